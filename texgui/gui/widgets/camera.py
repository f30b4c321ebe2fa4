"""The part of the image in view and the pixel pointed at, shared by several canvases."""

from PySide6.QtCore import QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QTransform

_CLOSEST = 8
"""The fewest pixels across that a zoom can show."""


class Camera(QObject):
    moved = Signal()
    pointed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.bounds = self.rect = QRectF(0, 0, 1, 1)
        self.pinned = (0, 0)
        self.hovered: tuple[int, int] | None = None

    @property
    def point(self) -> tuple[int, int]:
        """The x and y under the pointer, or else those of the last click."""
        return self.hovered or self.pinned

    def frame(self, width: int, height: int) -> None:
        """An image of the same size as the last keeps the zoom, so that the two can be compared."""
        if (bounds := QRectF(0, 0, width, height)) != self.bounds:
            self.bounds, self.pinned, self.hovered = bounds, (width // 2, height // 2), None
            self.fit()

    def fit(self) -> None:
        self._show(self.bounds)

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        about = self.rect.center() if about is None else about
        side = max(self.rect.width(), self.rect.height())
        factor = min(factor, max(1, side / _CLOSEST))
        if self.rect.width() / factor >= self.bounds.width():
            self.fit()
        else:
            corner = about + (self.rect.topLeft() - about) / factor
            self._show(QRectF(corner, self.rect.size() / factor))

    def pan(self, shift: QPointF) -> None:
        self._show(self.rect.translated(shift))

    def hover(self, place: QPointF | None) -> None:
        inside = place is not None and self._holds(place)
        hovered = (int(place.x()), int(place.y())) if place is not None and inside else None
        if hovered != self.hovered:
            self.hovered = hovered
            self.pointed.emit()

    def pin(self, place: QPointF) -> None:
        if self._holds(place):
            self.pinned, self.hovered = (int(place.x()), int(place.y())), None
            self.pointed.emit()

    def onto(self, target: QRectF) -> QTransform:
        """From the image's coordinates to those of a target, in whose middle the view fits."""
        scale = min(target.width() / self.rect.width(), target.height() / self.rect.height())
        shift = target.center() - self.rect.center() * scale
        return QTransform(scale, 0, 0, scale, shift.x(), shift.y())

    def _holds(self, place: QPointF) -> bool:
        return 0 <= place.x() < self.bounds.width() and 0 <= place.y() < self.bounds.height()

    def _show(self, rect: QRectF) -> None:
        left = min(max(rect.left(), 0), self.bounds.width() - rect.width())
        top = min(max(rect.top(), 0), self.bounds.height() - rect.height())
        self.rect = QRectF(QPointF(left, top), rect.size())
        self.moved.emit()

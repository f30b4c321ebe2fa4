"""Draws layers through a camera, and turns the mouse and keys into panning, zooming and probing."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from texgui.gui.layers import Layer
from texgui.gui.theme import Role, colour
from texgui.gui.widgets.camera import Camera

Stack = Sequence[tuple[Layer, float]]
"""Layers from the bottom up, each with its opacity."""

_ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class Overlay(QObject):
    """Something drawn over canvases, which may take the mouse. Places are in the image's pixels;
    `reach` is how many of those a few dots on the screen span."""

    changed = Signal()

    def paint(self, painter: QPainter, to_screen: QTransform) -> None:
        """The painter's coordinates are the screen's."""

    def press(self, place: QPointF, reach: float) -> bool:
        """True takes the drag that follows."""
        return False

    def drag(self, place: QPointF) -> None: ...

    def release(self) -> None: ...

    def click(self, place: QPointF) -> None:
        """A press that nothing took, and that did not become a pan."""

    def finish(self) -> bool:
        """A double click or the Enter key. True takes it."""
        return False

    def cursor(self, place: QPointF, reach: float) -> Qt.CursorShape | None:
        return None


def paint_stack(painter: QPainter, stack: Stack, camera: Camera, target: QRectF) -> None:
    to_screen = camera.onto(target)
    visible = to_screen.inverted()[0].mapRect(target).intersected(camera.bounds)
    if visible.isEmpty():
        return
    painter.save()
    painter.setClipRect(to_screen.mapRect(visible))
    painter.setTransform(to_screen, True)
    for layer, opacity in stack:
        painter.setOpacity(opacity)
        layer.paint(painter, visible)
    painter.restore()


def paint_badge(painter: QPainter, corner: QPointF, text: str) -> None:
    box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(0, 0, 10, 2)
    box.moveTopLeft(corner)
    painter.setOpacity(0.85)
    painter.fillRect(box, colour(Role.Base))
    painter.setOpacity(1)
    painter.setPen(colour(Role.Text))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class Canvas(QWidget):
    enlarged = Signal()

    def __init__(self, camera: Camera, overlays: Sequence[Overlay] = ()) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.camera, self._overlays = camera, overlays
        self.stack: Stack = ()
        self.badge = ""
        self._pressed: QPointF | None = None
        self._grabbed: Overlay | None = None
        self._panning = False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(QSize(24, 24))
        camera.moved.connect(self.update)
        for overlay in overlays:
            overlay.changed.connect(self.update)

    def draw(self, stack: Stack, badge: str = "") -> None:
        if (stack, badge) != (self.stack, self.badge):
            self.stack, self.badge = stack, badge
            self.update()

    def to_screen(self) -> QTransform:
        return self.camera.onto(QRectF(self.rect()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_stack(painter, self.stack, self.camera, QRectF(self.rect()))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for overlay in self._overlays if self.stack else ():
                overlay.paint(painter, self.to_screen())
            if self.badge:
                paint_badge(painter, QPointF(4, 4), self.badge)
            if self.hasFocus() and self.window().testAttribute(_FOCUS_BY_KEY):
                painter.setPen(colour(Role.Highlight))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.rect())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            return
        self._pressed, self._panning = event.position(), False
        if event.button() == Qt.MouseButton.LeftButton:
            place = self._place(event.position())
            self._grabbed = next((o for o in self._overlays if o.press(place, self._reach())), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._place(event.position())
        if self._grabbed:
            self._grabbed.drag(place)
        elif self._pressed is not None:
            moved = (event.position() - self._pressed).manhattanLength()
            if self._panning or moved >= QApplication.startDragDistance() / 2:
                self.camera.pan(self._place(self._pressed) - place)
                self._pressed, self._panning = event.position(), True
        else:
            self.camera.hover(place)
            wishes = (overlay.cursor(place, self._reach()) for overlay in self._overlays)
            self.setCursor(next(filter(None, wishes), Qt.CursorShape.ArrowCursor))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grabbed:
            self._grabbed.release()
        elif self._pressed is not None and not self._panning:
            self.camera.pin(self._place(self._pressed))
            for overlay in self._overlays:
                overlay.click(self._place(self._pressed))
        self._pressed = self._grabbed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._finish_or_enlarge()

    def leaveEvent(self, event: QEvent) -> None:
        self.camera.hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.camera.zoom(1.25 ** (event.angleDelta().y() / 120), self._place(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _ARROWS.get(Qt.Key(event.key()))
        if step is not None and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.camera.pan(step * self.camera.rect.width() / 8)
        elif step is not None:
            self.camera.pin(QPointF(*self.camera.point) + step)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish_or_enlarge()
        else:
            event.ignore()

    def _finish_or_enlarge(self) -> None:
        if not any(overlay.finish() for overlay in self._overlays):
            self.enlarged.emit()

    def _place(self, position: QPointF) -> QPointF:
        return self.to_screen().inverted()[0].map(position)

    def _reach(self) -> float:
        return 7 / self.to_screen().m11()


_FOCUS_BY_KEY = Qt.WidgetAttribute.WA_KeyboardFocusChange

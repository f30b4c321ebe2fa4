"""One entry as a picture. A tile or region can be shown where it lies in its image."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from texgui.gui.inspect.region_editor import outline
from texgui.gui.jobs import Runner
from texgui.gui.theme import LIT
from texgui.gui.thumbnails import thumbnail
from texgui.gui.widgets.item_grid import paint_thumbnail
from texgui.project import Subject
from texgui.regions import Region


class Preview(QWidget):
    def __init__(self, *, in_place: bool) -> None:
        super().__init__()
        self._in_place = in_place
        self.image: QImage | None = None
        self.region: Region | None = None
        self._size = QSize(1, 1)
        self._runner = Runner(self, self._take, lambda _: self._take((QImage(), self._size, None)))

    def draw(self, subject: Subject | None) -> None:
        if subject is None:
            self._runner.cancel()
            self._take((None, self._size, None))
            return
        item, region = subject.item, subject.region
        if self._in_place and item.box:
            region, item = Region("tile", "rectangle", item.box), replace(item, box=None)
        self._runner.run(partial(_read, Subject(item, region)), subject)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            place = paint_thumbnail(painter, self.image, QRectF(self.rect()))
            if self.region:
                scale = place.width() / self._size.width()
                path = QTransform(scale, 0, 0, scale, place.x(), place.y()).map(
                    outline(self.region)
                )
                painter.strokePath(path, QPen(QColor("black"), 4))
                painter.strokePath(path, QPen(QColor(LIT), 2))

    def _take(self, result: tuple[QImage | None, QSize, Region | None]) -> None:
        self.image, self._size, self.region = result
        self.update()


def _read(subject: Subject) -> tuple[QImage, QSize, Region | None]:
    pixels = subject.item.read()
    return thumbnail(pixels), QSize(pixels.shape[1], len(pixels)), subject.region

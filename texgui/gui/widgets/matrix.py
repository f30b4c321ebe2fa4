"""A small table of numbers as a picture, whose cells can be pointed at."""

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from texgui.gui.layers import ramp, to_qimage
from texgui.gui.theme import Role, colour, small_font
from texgui.pixels import Array


class Matrix(QWidget):
    """Colours follow the square root of the values, so that rare cells still show."""

    pointed = Signal(int, int)
    """Row and column, or −1 and −1 when the pointer leaves."""

    def __init__(self) -> None:
        super().__init__(mouseTracking=True)
        self.values = np.zeros((1, 1))
        self._caption, self._image = "", QImage()
        self.setFont(small_font(self, 0.82))
        self.setMinimumSize(32, 40)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def draw(self, values: Array, caption: str, most: float) -> None:
        self.values, self._caption = values, caption
        shades = np.sqrt(np.nan_to_num(values / (most or 1)).clip(0, 1)) * 255
        self._image = to_qimage(ramp("amount")[shades.astype(np.uint8)])
        self.update()

    def picture_rect(self) -> QRectF:
        text = self.fontMetrics().height()
        side = min(self.width(), self.height() - text)
        return QRectF((self.width() - side) / 2, (self.height() - text - side) / 2, side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        picture = self.picture_rect()
        with QPainter(self) as painter:
            painter.drawImage(picture, self._image)
            painter.setPen(colour(Role.PlaceholderText))
            below = QRectF(0, picture.bottom(), self.width(), self.fontMetrics().height())
            painter.drawText(below, Qt.AlignmentFlag.AlignCenter, self._caption)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        picture = self.picture_rect()
        share = (event.position() - picture.topLeft()) / picture.width()
        rows, columns = self.values.shape
        if 0 <= share.x() < 1 and 0 <= share.y() < 1:
            self.pointed.emit(int(share.y() * rows), int(share.x() * columns))
        else:
            self.pointed.emit(-1, -1)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(-1, -1)

"""A few rows of short text that change many times a second."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from texgui.gui.theme import Role, colour, small_font


class TextTable(QWidget):
    """The first row is the header, and the first column takes `first` shares of the width."""

    def __init__(self, first: float = 1) -> None:
        super().__init__()
        self.rows: Sequence[Sequence[str]] = ()
        self._tints: Sequence[str] = ()
        self._first = first
        self.setFont(small_font(self, 0.85))

    def draw(self, rows: Sequence[Sequence[str]], tints: Sequence[str] = ()) -> None:
        """`tints` colour the first cells of the body's rows in turn."""
        self.rows, self._tints = rows, tints
        self.setAccessibleDescription("\n".join(map(" ".join, rows)))
        if rows:
            self.setFixedHeight(len(rows) * self._line())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for index, cells in enumerate(self.rows):
                share = self.width() / (len(cells) - 1 + self._first)
                line = QRectF(0, index * self._line(), self.width(), self._line())
                if index % 2:
                    painter.fillRect(line, colour(Role.AlternateBase))
                painter.setPen(colour(Role.PlaceholderText))
                if index and self._tints:
                    painter.setPen(QColor(self._tints[(index - 1) % len(self._tints)]))
                painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, cells[0])
                painter.setPen(colour(Role.Text if index else Role.PlaceholderText))
                for place, cell in enumerate(cells[1:], 1):
                    line.setWidth(share * (self._first + place) - 2)
                    flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                    painter.drawText(line, flags, cell)

    def _line(self) -> int:
        return self.fontMetrics().height()

"""A labelled grid of coloured cells, which can be chosen by mouse or keys."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from texgui.gui.theme import Role, colour, small_font
from texgui.gui.widgets.controls import tooltip

Align = Qt.AlignmentFlag
Key = Qt.Key
Place = tuple[int, int]

_LONGEST_LABEL, _LARGEST_CELL, _GAP = 90, (150, 84), 5
_STEPS = {Key.Key_Left: (0, -1), Key.Key_Right: (0, 1), Key.Key_Up: (-1, 0), Key.Key_Down: (1, 0)}


class Cell(NamedTuple):
    text: str
    fill: QColor


class Side(NamedTuple):
    title: str
    labels: Sequence[str]


def _label_step(line: int, cell: float) -> int:
    """Labels may stand a little tight if that lets every cell have one."""
    return 1 if cell >= 0.75 * line else ceil(1.1 * line / cell)


class HeatTable(QWidget):
    chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.cells: dict[Place, Cell] = {}
        self.current: Place | None = None
        self._down = self._across = Side("", [""])
        self._explain: Callable[[int, int], str] = lambda *_: ""
        self.setFont(small_font(self, 0.82))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(220, 180)

    def draw(
        self, down: Side, across: Side, cells: dict[Place, Cell], explain: Callable[[int, int], str]
    ) -> None:
        """Cells that are left out stay blank. `explain` gives a cell's tooltip."""
        self._down, self._across, self.cells, self._explain = down, across, cells, explain
        self.update()

    def mark(self, place: Place | None) -> None:
        self.current = place
        self.setAccessibleDescription(self._explain(*place) if place else "")
        self.update()

    def cell_rect(self, row: int, column: int) -> QRectF:
        return self._cell(self._grid()[0], row, column)

    def paintEvent(self, event: QPaintEvent) -> None:
        grid, upright = self._grid()
        first = self._cell(grid, 0, 0)
        with QPainter(self) as painter:
            painter.fillRect(grid, colour(Role.AlternateBase))
            for place, cell in self.cells.items():
                painter.fillRect(self._cell(grid, *place), cell.fill)
            if first.height() > 8:
                painter.setPen(colour(Role.Base))
                for row in range(1, len(self._down.labels)):
                    y = round(grid.top() + row * first.height())
                    painter.drawLine(QPointF(grid.left(), y), QPointF(grid.right(), y))
                for column in range(1, len(self._across.labels)):
                    x = round(grid.left() + column * first.width())
                    painter.drawLine(QPointF(x, grid.top()), QPointF(x, grid.bottom()))
            self._paint_labels(painter, grid, upright)
            if self.current:
                for role, width in ((Role.Base, 6), (Role.Text, 2)):  # to show on any colour
                    painter.setPen(QPen(colour(role), width if first.height() > 30 else 2))
                    painter.drawRect(self._cell(grid, *self.current))
            self._paint_texts(painter, grid)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position().toPoint())
        if place and event.button() == Qt.MouseButton.LeftButton:
            self.chosen.emit(*place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(Key(event.key())):
            last = len(self._down.labels) - 1, len(self._across.labels) - 1
            moved = np.clip(np.add(self.current, step), 0, last) if self.current else (0, 0)
            self.mark((int(moved[0]), int(moved[1])))
        elif self.current and event.key() in (Key.Key_Return, Key.Key_Enter, Key.Key_Space):
            self.chosen.emit(*self.current)
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (place := self._place_at(event.pos())):
            area = self.cell_rect(*place).toRect()
            QToolTip.showText(event.globalPos(), tooltip(self._explain(*place)), self, area)
            return True
        return super().event(event)

    def _room_for(self, side: Side) -> int:
        return min(max(map(self.fontMetrics().horizontalAdvance, side.labels)) + 2, _LONGEST_LABEL)

    def _grid(self) -> tuple[QRectF, bool]:
        """Where the cells are, and whether the labels under them can stand upright."""
        line, columns = self.fontMetrics().height(), len(self._across.labels)
        left = line + self._room_for(self._down) + 2 * _GAP
        width = min(self.width() - left - 2, columns * _LARGEST_CELL[0])
        upright = self._room_for(self._across) + 2 <= width / columns
        below = line + (line if upright else self._room_for(self._across)) + 2 * _GAP
        height = min(self.height() - below - 2, len(self._down.labels) * _LARGEST_CELL[1])
        x, y = (self.width() + left - width) // 2, (self.height() - below - height) // 2
        return QRectF(x, y, width, height), upright

    def _cell(self, grid: QRectF, row: int, column: int) -> QRectF:
        width, height = (
            grid.width() / len(self._across.labels),
            grid.height() / len(self._down.labels),
        )
        return QRectF(grid.left() + column * width, grid.top() + row * height, width, height)

    def _place_at(self, point: QPoint) -> Place | None:
        first = self.cell_rect(0, 0)
        row = int((point.y() - first.top()) // first.height())
        column = int((point.x() - first.left()) // first.width())
        inside = 0 <= row < len(self._down.labels) and 0 <= column < len(self._across.labels)
        return (row, column) if inside else None

    def _paint_texts(self, painter: QPainter, grid: QRectF) -> None:
        """As large as the cells allow. In cells that are too small, the colour has to do."""
        first, metrics = self._cell(grid, 0, 0), self.fontMetrics()
        texts = {cell.text for cell in self.cells.values()}
        widest = max(map(metrics.horizontalAdvance, texts), default=0) + 3
        share = min(1.25, first.width() / widest, 1.1 * first.height() / metrics.height())
        painter.setFont(small_font(self, max(share, 0.1)))
        for place, cell in self.cells.items() if share > 0.65 else ():
            ink = QColor(
                "#14171c" if cell.fill.lightnessF() + cell.fill.greenF() > 1.1 else "white"
            )
            painter.setPen(ink if cell.fill.alpha() > 200 else colour(Role.Text))
            painter.drawText(self._cell(grid, *place), Align.AlignCenter, cell.text)

    def _paint_labels(self, painter: QPainter, grid: QRectF, upright: bool) -> None:
        line, first = self.fontMetrics().height(), self._cell(grid, 0, 0)
        left, below = self._room_for(self._down), line if upright else self._room_for(self._across)

        def write(text: str, x: float, y: float, room: float, flag: Align, turned: bool) -> None:
            painter.save()
            painter.translate(x, y)
            painter.rotate(-90 * turned)
            short = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(room))
            painter.drawText(
                QRectF(-room / 2, -line, room, 2 * line), flag | Align.AlignVCenter, short
            )
            painter.restore()

        painter.setPen(colour(Role.Text))
        x, y = grid.left() - _GAP - left / 2, grid.bottom() + _GAP + below / 2
        for row in range(0, len(self._down.labels), _label_step(line, first.height())):
            at = self._cell(grid, row, 0).center().y()
            write(self._down.labels[row], x, at, left, Align.AlignRight, False)
        flag, room = (Align.AlignHCenter, first.width()) if upright else (Align.AlignRight, below)
        for column in range(0, len(self._across.labels), _label_step(line, first.width())):
            at = self._cell(grid, 0, column).center().x()
            write(self._across.labels[column], at, y, room, flag, not upright)
        painter.setPen(colour(Role.PlaceholderText))
        x, y = x - (left + line) / 2 - _GAP, y + (below + line) / 2 + _GAP
        write(self._down.title, x, grid.center().y(), self.height(), Align.AlignHCenter, True)
        write(self._across.title, grid.center().x(), y, self.width(), Align.AlignHCenter, False)

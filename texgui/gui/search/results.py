"""Thumbnails that carry a mark: a tick for relevant, a cross for irrelevant."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from texgui.gui.theme import IRRELEVANT, RELEVANT, Role, colour
from texgui.gui.thumbnails import Thumbnails
from texgui.gui.widgets.item_grid import ItemGrid
from texgui.gui.widgets.map_view import number
from texgui.project import Marks
from texgui.search.library import Hit

_BUTTON = 24
_UNSET = QColor(40, 44, 52, 215)
_TICK = [((-2, 0), (-0.6, 1.5), (2, -1.5))]
_CROSS = [((-1.6, -1.6), (1.6, 1.6)), ((-1.6, 1.6), (1.6, -1.6))]


def paint_mark(painter: QPainter, box: QRectF, relevant: bool, is_set: bool) -> None:
    """A circle or a square, so that neither the colour nor the sign has to be made out."""
    painter.setPen(QPen(QColor(255, 255, 255, 255 if is_set else 150), 1))
    painter.setBrush(QColor(RELEVANT if relevant else IRRELEVANT) if is_set else _UNSET)
    rounding = box.width() / (2 if relevant else 8)
    painter.drawRoundedRect(box, rounding, rounding)
    painter.setPen(QPen(QColor("white"), box.width() / 11, c=Qt.PenCapStyle.RoundCap))
    for stroke in _TICK if relevant else _CROSS:
        painter.drawPolyline([box.center() + QPointF(*at) * box.width() / 9 for at in stroke])


class MarkedGrid(ItemGrid):
    marks: Marks = {}  # noqa: RUF012 - replaced, never changed

    def show_marks(self, marks: Marks) -> None:
        if marks is not self.marks:
            self.marks = marks
            self.viewport().update()

    def paint_cell(self, painter: QPainter, row: int, cell: QRectF) -> None:
        super().paint_cell(painter, row, cell)
        self.paint_marks(painter, row, self.picture_box(cell))

    def paint_marks(self, painter: QPainter, row: int, picture: QRectF) -> None:
        box = QRectF(picture.topLeft() + QPointF(2, 2), picture.topLeft() + QPointF(18, 18))
        paint_mark(painter, box, self.marks.get(self.items[row], False), True)


class Results(MarkedGrid):
    marked = Signal(object, bool)
    """An item, and which of its two buttons was pressed."""

    def __init__(self, thumbnails: Thumbnails) -> None:
        help = (
            "Mark a result with its ✓ or ✕, or with the Y and N keys. Double click to inspect it."
        )
        super().__init__(thumbnails, "Results", help, 102, lines=2)
        self.hits: Sequence[Hit] = ()

    def show_hits(self, hits: Sequence[Hit]) -> None:
        current, self.hits = self.current, hits
        items = [hit.item for hit in hits]
        self.hold(items)
        self.point_at(items.index(current) if current in items else None)

    def button_box(self, picture: QRectF, relevant: bool) -> QRectF:
        x = picture.left() + 4 if relevant else picture.right() - _BUTTON - 4
        return QRectF(x, picture.bottom() - _BUTTON - 4, _BUTTON, _BUTTON)

    def paint_marks(self, painter: QPainter, row: int, picture: QRectF) -> None:
        mark = self.marks.get(self.items[row])
        if mark is False:
            veil = colour(Role.Base)
            veil.setAlphaF(0.55)
            painter.fillRect(picture, veil)
        for relevant in (True, False):
            paint_mark(painter, self.button_box(picture, relevant), relevant, mark is relevant)
        line = QRectF(
            picture.x() + 1, picture.bottom() + 1, picture.width() - 2, self.fontMetrics().height()
        )
        painter.setPen(colour(Role.Text))
        painter.drawText(line, Qt.AlignmentFlag.AlignRight, number(self.hits[row].distance))
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        painter.drawText(line, Qt.AlignmentFlag.AlignLeft, f"#{row + 1}")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._press_button(event):
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._press_button(event):
            super().mouseDoubleClickEvent(event)

    def _press_button(self, event: QMouseEvent) -> bool:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            picture = self.picture_box(QRectF(self.visualRect(index)))
            for relevant in (True, False):
                target = self.button_box(picture, relevant).adjusted(-4, -4, 4, 4)
                if target.contains(event.position()):
                    self.marked.emit(self.items[index.row()], relevant)
                    return True
        return False

"""A grid of thumbnails that costs only what is in sight."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    QSizeF,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from texgui.gui.picture import short_name
from texgui.gui.theme import Role, colour, small_font
from texgui.gui.thumbnails import Thumbnails
from texgui.gui.widgets.controls import named, tooltip
from texgui.io.items import Item
from texgui.io.names import display_name

Index = QModelIndex | QPersistentModelIndex
_PAD = 3


def paint_thumbnail(painter: QPainter, image: QImage | None, box: QRectF) -> QRectF:
    """Whole and undistorted, in the middle of the box. Returns where."""
    if image is None or image.isNull():
        painter.fillRect(box, colour(Role.Midlight))
        painter.setPen(colour(Role.PlaceholderText))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "" if image is None else "unreadable")
        return box
    target = QRectF(
        box.topLeft(), QSizeF(image.size()).scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
    )
    target.moveCenter(box.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(target, image)
    return target


class _Rows(QStringListModel):
    """Qt counts and lays out these blank rows without calling Python for each."""

    items: Sequence[Item] = ()

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(display_name(self.items[index.row()]))
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return short_name(self.items[index.row()])
        return None


class _Delegate(QStyledItemDelegate):
    def __init__(self, grid: "ItemGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._grid.paint_cell(painter, index.row(), QRectF(option.rect))
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(colour(Role.Highlight), 3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5), 4, 4)
        painter.restore()


class ItemGrid(QListView):
    picked = Signal(object)
    """An item was clicked, or reached with the keys."""
    opened = Signal(object)
    """Double click, or Enter."""

    def __init__(
        self, thumbnails: Thumbnails, name: str, help: str, side: int, lines: int = 0
    ) -> None:
        """Cells are at least `side` wide, with `lines` of text under the picture."""
        super().__init__(uniformItemSizes=True, isWrapping=True)
        named(self, name, help)
        self.thumbnails, self._side, self._lines = thumbnails, side, lines
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.setItemDelegate(_Delegate(self))
        self.setFont(small_font(self))
        self.setProperty("card", True)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        bar = self.verticalScrollBar()  # always there, so that the cells keep their width
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        self.doubleClicked.connect(lambda index: self.opened.emit(self.items[index.row()]))
        self.clicked.connect(self._pick)
        thumbnails.arrived.connect(self.viewport().update)

    @property
    def items(self) -> Sequence[Item]:
        return self._rows.items

    @property
    def current(self) -> Item | None:
        index = self.currentIndex()
        return self.items[index.row()] if self.selectionModel().isSelected(index) else None

    def hold(self, items: Sequence[Item]) -> None:
        """Keeps the scroll position."""
        if items is not self.items:
            scrolled, self._rows.items = self.verticalScrollBar().value(), items
            if len(items) != self._rows.rowCount():
                self._rows.setStringList([""] * len(items))
                self.doItemsLayout()
                self.verticalScrollBar().setValue(scrolled)
            self.viewport().update()

    def point_at(self, row: int | None, *, scroll: bool = True) -> None:
        """Select without signalling it."""
        if row is None:
            self.selectionModel().clear()
        else:
            self.setAutoScroll(scroll)
            self.setCurrentIndex(self._rows.index(row))
            self.setAutoScroll(True)

    def picture_box(self, cell: QRectF) -> QRectF:
        return QRectF(cell.x(), cell.y(), cell.width(), cell.width()).adjusted(
            _PAD, _PAD, -_PAD, -_PAD
        )

    def paint_cell(self, painter: QPainter, row: int, cell: QRectF) -> None:
        paint_thumbnail(painter, self.thumbnails.get(self.items[row]), self.picture_box(cell))
        if self._lines:
            self.paint_line(painter, cell, self._lines - 1, short_name(self.items[row]))

    def paint_line(self, painter: QPainter, cell: QRectF, line: int, text: str) -> None:
        box, height = self.picture_box(cell), self.fontMetrics().height()
        place = QRectF(box.x() + 1, box.bottom() + 1 + line * height, box.width() - 2, height)
        painter.setPen(colour(Role.PlaceholderText if line == self._lines - 1 else Role.Text))
        short = self.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideMiddle, int(place.width())
        )
        painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, short)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.viewport().width() - 2
        width = room // max(1, room // self._side)
        self.setGridSize(
            QSize(width, width + self._lines * self.fontMetrics().height() + bool(self._lines))
        )
        super().resizeEvent(event)
        self.verticalScrollBar().setSingleStep(24)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.current
        if before and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit(before)
        else:
            super().keyPressEvent(event)
            if self.current not in (before, None):
                self._pick(self.currentIndex())

    def keyboardSearch(self, search: str) -> None:
        """The rows have no text to search."""

    def _pick(self, index: QModelIndex) -> None:
        self.picked.emit(self.items[index.row()])

"""The headline figure, and the methods side by side."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QFrame, QHeaderView, QTableWidget, QTableWidgetItem

from texgui.evaluation.results import Result
from texgui.gui.evaluate.plots import series_colour
from texgui.gui.theme import small_font
from texgui.gui.widgets.controls import column, label, named, row

Align = Qt.AlignmentFlag
Columns = Mapping[str, Sequence[float | None]]

_ROWS_IN_SIGHT = 5
_STYLE = """
QTableView { border: none; selection-background-color: palette(midlight);
    selection-color: palette(text); }
QHeaderView, QHeaderView::section { background: transparent; border: none; }
QHeaderView::section { color: palette(placeholder-text); padding: 2px 1px; }
"""


class Scoreboard(QFrame):
    selected = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("card", True)
        self.headline, self.caption = label(role="title"), label(role="quiet")
        self.caveats = label(role="quiet", wrap=True)
        for quiet in (self.caption, self.caveats):
            quiet.setFont(small_font(self))
        self.table = table = named(QTableWidget(), "Side by side", "Click a method for its details")
        table.setStyleSheet(_STYLE)
        table.setShowGrid(False)
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.setEditTriggers(table.EditTrigger.NoEditTriggers)
        table.setSelectionBehavior(table.SelectionBehavior.SelectRows)
        table.setSelectionMode(table.SelectionMode.SingleSelection)
        table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        table.horizontalHeader().setHighlightSections(False)
        table.itemSelectionChanged.connect(self.selected)
        top = row(
            column(None, self.headline, self.caption, None, spacing=0), (table, 1), spacing=22
        )
        self.setLayout(column(top, self.caveats, margin=8, spacing=4))

    @property
    def current(self) -> int:
        return max(0, self.table.currentRow())

    def draw(self, results: Sequence[Result], columns: Columns) -> None:
        """A column without any figure is left out, and the time per image is added."""
        columns = {name: cells for name, cells in columns.items() if set(cells) != {None}}
        columns["ms / image"] = [result.described.milliseconds for result in results]
        table, current = self.table, min(self.current, len(results) - 1)
        table.blockSignals(True)
        table.setRowCount(len(results))
        table.setColumnCount(len(columns) + 1)
        table.setHorizontalHeaderItem(0, _item("Method", Align.AlignLeft))
        for line, result in enumerate(results):
            method = _item(result.method, Align.AlignLeft)
            method.setIcon(_swatch(line))
            table.setItem(line, 0, method)
        for place, (name, cells) in enumerate(columns.items(), 1):
            table.setHorizontalHeaderItem(place, _item(name))
            width = max(map(self.fontMetrics().horizontalAdvance, (name, "100.00")))
            table.setColumnWidth(place, width + 20)
            for line, cell in enumerate(cells):
                table.setItem(line, place, _item("" if cell is None else f"{cell:.2f}"))
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        table.selectRow(current)
        table.blockSignals(False)
        rows = min(len(results), _ROWS_IN_SIGHT) * table.rowHeight(0)
        table.setFixedHeight(table.horizontalHeader().sizeHint().height() + rows + 2)

    def head(self, result: Result, score: float, caption: str) -> None:
        self.headline.setText(f"{score:.2f} %")
        self.caption.setText(caption)
        self.caveats.setText(" ".join(result.caveats))
        self.caveats.setVisible(bool(result.caveats))


def _swatch(series: int) -> QIcon:
    pixmap = QPixmap(11, 11)
    pixmap.fill(QColor(series_colour(series)))
    swatch = QIcon(pixmap)
    swatch.addPixmap(pixmap, QIcon.Mode.Selected)  # or selecting would tint it
    return swatch


def _item(text: str, side: Align = Align.AlignRight) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setTextAlignment(side | Align.AlignVCenter)
    return item

"""The regions of the image with their features, to rename, delete and copy."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QTableView

from texgui.analysis.measure import region_table
from texgui.gui.jobs import Runner
from texgui.gui.session import Session, View
from texgui.gui.widgets.controls import (
    Elided,
    action,
    action_button,
    card,
    column,
    named,
    row,
    tooltip,
)
from texgui.gui.widgets.notice import Notice
from texgui.io.tables import Table, to_tsv

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
_ROOT = QModelIndex()


class RegionModel(QAbstractTableModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.table = Table({})

    def hold(self, table: Table) -> None:
        """A table of the same shape only changes its values, so that the scrolling survives."""
        if len(table) and (len(table), table.names) == (len(self.table), self.table.names):
            self.table = table
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(table) - 1, self.columnCount() - 1)
            )
        else:
            self.beginResetModel()
            self.table = table
            self.endResetModel()

    def name(self, line: int) -> str | None:
        """None for the whole image."""
        names = self.table.columns.get("region")
        return str(names[line]) if names else None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.table)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 2 + len(self.table.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == ItemRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            name = ("Region", "Pixels")[section] if section < 2 else self.table.names[section - 2]
            return name.replace("_", "\n", 3)
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        is_name = index.column() == 0 and "region" in self.table.columns
        return flags | Qt.ItemFlag.ItemIsEditable if is_name else flags

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        line, place = index.row(), index.column()
        if role == ItemRole.TextAlignmentRole and place:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == ItemRole.ToolTipRole and (notes := self.table.columns["notes"][line]):
            return tooltip(notes)
        if role not in (ItemRole.DisplayRole, ItemRole.EditRole) or self.table.values is None:
            return None
        if place < 2:
            return (self.name(line) or "Whole image", f"{self.table.columns['pixels'][line]:,}")[
                place
            ]
        return f"{self.table.values[line, place - 2]:.4g}".replace("nan", "NaN")

    def setData(self, index: Index, value: Any, role: int = ItemRole.EditRole) -> bool:
        old, new = self.name(index.row()), " ".join(str(value).split())
        regions = self._session.regions
        if not new or new == old:
            return False
        if any(region.name == new for region in regions):
            self._session.complained.emit(f"Another region is called {new}. Choose another name.")
            return False
        regions = tuple(replace(r, name=new) if r.name == old else r for r in regions)
        renamed = next((region for region in regions if region.name == new), None)
        self._session.edit_regions("Rename region", regions, renamed)
        return True


class RegionTable(View):
    def __init__(self, session: Session, *buttons: QAction) -> None:
        super().__init__(session)
        self.model, self.notice, self._hint = RegionModel(session), Notice(), Elided(role="quiet")
        help = "The features of each region. Double click a name to change it."
        self.view = named(QTableView(showGrid=False), "Regions", help)
        self.view.setAlternatingRowColors(True)
        self.view.setModel(self.model)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setTabKeyNavigation(False)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.view.selectionModel().currentRowChanged.connect(self._picked)
        self.copy = action(
            self,
            "&Copy table",
            "Copy all rows for a spreadsheet",
            self._copy,
            QKeySequence.StandardKey.Copy,
        )
        bar = row((self._hint, 1), *map(action_button, (*buttons, self.copy)))
        self.setLayout(column(card(bar, self.notice, (self.view, 1))))
        self._runner = Runner(self, self._measured, self._failed)
        self._copier = Runner(self, self._copied, session.complained.emit)
        self._following = self._renaming = False

    def refresh(self) -> None:
        picture, project, regions = self.session.picture, self.session.project, self.session.regions
        self._hint.setText("" if regions else "Draw a region with the tools above.")
        if picture:
            descriptor = project.descriptors[project.inspected]
            work = partial(region_table, descriptor, picture.item, picture.pixels, regions)
            live = picture.pixels.size < 2**23 and len(regions) < 50
            self._runner.run(work, (picture, regions, descriptor.key()), live=live)
        self._select()

    def rename(self) -> None:
        """Once the table has the region's row."""
        self._renaming = True
        self._select()

    def _measured(self, table: Table) -> None:
        self.notice.clear()
        is_new, self._following = table.names != self.model.table.names, True
        self.model.hold(table)
        self._following = False
        if is_new:
            self._size_columns(table)
        self._select()

    def _size_columns(self, table: Table) -> None:
        widest = max((part for name in table.names for part in name.split("_", 3)), key=len)
        width = max(76, self.fontMetrics().horizontalAdvance(widest) + 20)
        self.view.horizontalHeader().setDefaultSectionSize(width)
        for place in (0, 1):
            self.view.setColumnWidth(place, (110, 70)[place])

    def _failed(self, message: str) -> None:
        self.model.hold(Table({}))
        self.notice.complain(message)

    def _select(self) -> None:
        region, names = self.session.region, list(self.model.table.columns.get("region", ()))
        line = names.index(region.name) if region and region.name in names else -1
        if line != self.view.currentIndex().row():
            self._following = True
            self.view.setCurrentIndex(self.model.index(line, 0))
            self._following = False
        if self._renaming and line >= 0:
            self._renaming = False
            self.view.edit(self.model.index(line, 0))

    def _picked(self, index: QModelIndex) -> None:
        if index.isValid() and not self._following:
            name = self.model.name(index.row())
            self.session.select(next((r for r in self.session.regions if r.name == name), None))

    def _copy(self) -> None:
        picture, project = self.session.picture, self.session.project
        if picture:
            given = project.descriptors[project.inspected], picture.item, picture.pixels
            regions, decimal = self.session.regions, self.locale().decimalPoint()
            self._copier.run(lambda: to_tsv(region_table(*given, regions), decimal))

    def _copied(self, text: str) -> None:
        QApplication.clipboard().setText(text)
        self.session.told.emit("The table is on the clipboard. Paste it into a spreadsheet.")

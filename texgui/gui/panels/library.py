"""The open folder's images or tiles."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog, QLineEdit, QPlainTextEdit

from texgui.gui.catalogue import Catalogue
from texgui.gui.jobs import Runner
from texgui.gui.session import Session, View
from texgui.gui.thumbnails import Thumbnails
from texgui.gui.widgets.controls import (
    Choice,
    Elided,
    action,
    action_button,
    button,
    column,
    label,
    named,
    row,
    tooltip,
)
from texgui.gui.widgets.item_grid import ItemGrid
from texgui.io.items import Item
from texgui.io.names import display_name, folded
from texgui.workers import checkpoint

_TILES = (64, 128, 256, 512)
_OTHER = -1
_MOST_REMARKS = 1000


class LibraryPanel(View):
    picked = Signal(object)

    def __init__(
        self, session: Session, catalogue: Catalogue, thumbnails: Thumbnails, open_folder: QAction
    ) -> None:
        super().__init__(session)
        self._catalogue = catalogue
        self._folder, self.count = Elided(role="heading"), label(role="quiet", wrap=True)
        self.filter = QLineEdit(placeholderText="Filter by name", clearButtonEnabled=True)
        named(self.filter, "Filter", "Show only the files whose path holds all of these words")
        self.tiles = Choice("Tiles", "Search whole images, or cut each into squares", self._cut)
        self.grid = ItemGrid(thumbnails, "Library", "Click to use; double click to inspect", 60)
        self.left_out = button("", "Show which files, and why", self._show_remarks, "link")
        self.remarks = named(QPlainTextEdit(readOnly=True), "Notes", "Notes on the folder's files")
        self.remarks.hide()
        self._open = action_button(open_folder, "Open folder…")
        head = self._folder, row(self.tiles), self.filter
        foot = self.count, self.left_out, self._open
        self.setLayout(column(*head, (self.grid, 3), *foot, (self.remarks, 1), spacing=4))
        self.layout().setContentsMargins(6, 0, 0, 0)  # type: ignore[union-attr]
        self.cut = action(
            self, "Cut into t&iles…", "Choose the size of the tiles", partial(self._cut, _OTHER)
        )
        self._filterer = Runner(self, self._show, session.complained.emit)
        self._finder = Runner(self, self._highlight, session.complained.emit)
        self._listed: object = None
        self._filtered_folder = session.project.folder
        self._scrolled_to: Item | None = None
        self.cut.setEnabled(False)
        self.grid.picked.connect(self.picked)
        self.grid.opened.connect(session.inspect)
        self.filter.textChanged.connect(self.follow)
        catalogue.changed.connect(self.follow)

    def refresh(self) -> None:
        project, items = self.session.project, self._catalogue.items
        if project.folder != self._filtered_folder:
            self._filtered_folder = project.folder
            self.filter.clear()
        self._folder.setText(display_name(project.folder.name) if project.folder else "No folder")
        self._folder.setToolTip(tooltip(display_name(project.folder or "")))
        sizes = sorted({*_TILES, project.tile or _TILES[0]})
        choices = [("Whole images", None), *((f"Tiles of {size}", size) for size in sizes)]
        self.tiles.offer([*choices, ("Other tile size…", _OTHER)], project.tile)
        for control in (self.tiles, self.filter, self.cut):
            control.setEnabled(project.folder is not None)
        self._open.setVisible(not items and not self._catalogue.indexer.busy)
        if words := folded(self.filter.text()).split():
            start = len(str(project.folder))
            self._filterer.run(partial(_matching, items, words, start), (items, words))
        else:
            self._filterer.cancel()
            self._show(items)
        self._find_current()
        self._follow_remarks()

    def _show(self, items: Sequence[Item]) -> None:
        if items is not self.grid.items:
            self.grid.hold(items)
            self._finder.cancel()
            self._find_current()
        catalogue, project = self._catalogue, self.session.project
        total = len(catalogue.items)
        kind = "tile" if project.tile and catalogue.entries else "image"
        text = f"{total:,} {kind}{'s' * (total != 1)}"
        if project.folder is None:
            text = "Open a folder to browse and search its images."
        elif not total:
            text = "Looking for images…" if catalogue.indexer.busy else "This folder has no images."
        self.count.setText(
            catalogue.error or (text if len(items) == total else f"{len(items):,} of {text}")
        )

    def _find_current(self) -> None:
        image = self.session.project.image
        entry = image and replace(image, page=0)
        if entry == self.grid.current:
            self._finder.cancel()
            self._scrolled_to = entry
        else:
            self.grid.point_at(None)
            self._finder.run(partial(_row_of, entry, self.grid.items), entry)

    def _highlight(self, row: int | None) -> None:
        """It scrolls once for each image, so that indexing does not pull the list about."""
        if row is not None:
            entry = self.grid.items[row]
            self.grid.point_at(row, scroll=entry != self._scrolled_to)
            self._scrolled_to = entry

    def _follow_remarks(self) -> None:
        if self._listed is self._catalogue.remarks:
            return
        problems, notes = self._listed = self._catalogue.remarks
        counts = [f"{len(problems):,} left out"] * bool(problems)
        counts += [f"{len(notes):,} note{'s' * (len(notes) > 1)}"] * bool(notes)
        self.left_out.setText(", ".join(counts))
        self.left_out.setAccessibleName("Files left out, and notes")
        self.left_out.setVisible(bool(counts))
        lines = [*problems, *notes]
        if (more := len(lines) - _MOST_REMARKS) > 0:
            lines[_MOST_REMARKS:] = [f"… and {more:,} more. `texgui index` lists all."]
        self.remarks.setPlainText("\n\n".join(lines))
        if not counts:
            self.remarks.hide()

    def _show_remarks(self) -> None:
        self.remarks.setVisible(self.remarks.isHidden())

    def _cut(self, tile: int | None) -> None:
        project = self.session.project
        if tile == _OTHER:
            size, given = QInputDialog.getInt(
                self, "Tiles", "Side in pixels", project.tile or 128, 8, 8192
            )
            tile = size if given else project.tile
        if tile != project.tile:
            self.session.edit(
                "Change tiles", replace(project.with_query(None), tile=tile, image=None)
            )
        self.refresh()


def _row_of(item: Item | None, items: Sequence[Item]) -> int | None:
    try:
        return items.index(item) if item else None
    except ValueError:
        return None


def _matching(items: Sequence[Item], words: list[str], start: int) -> list[Item]:
    kept = []
    for item in items:
        checkpoint()
        name = folded(str(item.path)[start:])
        if all(word in name for word in words):
            kept.append(item)
    return kept

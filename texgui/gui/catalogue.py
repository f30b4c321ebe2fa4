"""Keeps the library in step with the project's folder, tile size and search parameters."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import overload

from PySide6.QtCore import QObject, QTimer, Signal

from texgui.gui.jobs import Runner
from texgui.gui.session import Session
from texgui.gui.warm_up import warm_up
from texgui.io.folders import Found, find_images
from texgui.io.items import Item
from texgui.search.library import Library

_QUICK_SECONDS = 1.0


@dataclass(frozen=True, eq=False)
class _Files(Sequence[Item]):
    """Makes each item when it is asked for, as a folder may hold 100,000."""

    found: list[Found]

    def __len__(self) -> int:
        return len(self.found)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | Sequence[Item]:
        if isinstance(index, slice):
            return _Files(self.found[index])
        return Item(Path(self.found[index].path))

    def index(self, value: Item, start: int = 0, stop: int | None = None) -> int:
        return [found.path for found in self.found[:stop]].index(str(value), start)


class Catalogue(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.library: Library | None = None
        """The one to search. With new parameters, the old one serves until the new is ready."""
        self.entries: Sequence[Item] = ()
        """Those of `library`, when it was last looked at."""
        self.complete = False
        self.error = ""
        self.remarks: tuple[list[str], list[str]] = ([], [])
        """The files that were left out, and other notes."""
        self.is_quick = False
        """The last new index of this folder took under a second."""
        self._files: Sequence[Item] | None = None
        self._wanted: tuple[object, ...] = (None, None, session.project.searched.key())
        self._newest: Library | None = None
        self._began = 0.0
        self._to_read = 0
        self._is_new = False
        self.indexer = Runner(self, self._indexed, self._failed)
        self._lister = Runner(self, self._listed, self._failed)
        self.indexer.progressed.connect(self._progressed)
        self.indexer.busy_changed.connect(self._settle)
        self._glance = QTimer(self, interval=250)
        self._glance.timeout.connect(self._look)
        session.changed.connect(self._follow)

    @property
    def items(self) -> Sequence[Item]:
        """What to show. Files are known long before they are indexed; tiles are not."""
        waiting = not self.entries or not self._session.project.tile
        return self._files if self._files is not None and waiting else self.entries

    @property
    def stopped(self) -> bool:
        return bool(self._newest) and not (self.complete or self.indexer.busy or self.error)

    @property
    def is_partial(self) -> bool:
        return self._is_new and self.library is self._newest and self.indexer.busy

    def update(self) -> None:
        """Catch up with the folder."""
        if library := self._newest:
            self.complete, self.error, self._to_read = False, "", 0
            self.indexer.run(partial(self._index, library))
            self._glance.start()
            self._session.task_started.emit(self.indexer, "Indexing")
        self.changed.emit()

    def _follow(self) -> None:
        project = self._session.project
        wanted = (project.folder, project.tile, project.searched.key())
        if wanted == self._wanted:
            return
        elsewhere, self._wanted = wanted[:2] != self._wanted[:2], wanted
        self.indexer.cancel()
        self._newest, self.error, self._is_new = None, "", True
        try:
            if project.folder:
                self._newest = Library(project.folder, project.searched, project.tile)
        except ValueError as error:
            self.error = str(error)
        if elsewhere or not self.entries or self.error:
            self._lister.cancel()
            self.library, self.entries, self.remarks = self._newest, (), ([], [])
            self._files, self.is_quick = None, False
        self.update()

    def _index(self, library: Library) -> tuple[list[str], list[str]]:
        def report(done: int, total: int) -> None:
            self.indexer.report(done, total)
            warm_up()

        library.update(report)
        return list(map(str, library.problems)), library.notes

    def _progressed(self, done: int, total: int) -> None:
        if total and not self._to_read:
            self._to_read, self._began = total, time.monotonic()
            if self.library and not self.entries:
                self._lister.run(partial(_list, self.library.folder))

    def _listed(self, files: _Files) -> None:
        self._files = files
        self.changed.emit()

    def _look(self) -> None:
        if self.library and self.library.items is not self.entries:
            self.entries = self.library.items
            self.changed.emit()

    def _indexed(self, remarks: tuple[list[str], list[str]]) -> None:
        self._lister.cancel()
        if self._is_new and self._to_read:
            self.is_quick = time.monotonic() - self._began < _QUICK_SECONDS
        self._is_new = False
        self.complete, self.remarks, self._files = True, remarks, None
        self.library = self._newest
        self._look()

    def _failed(self, message: str) -> None:
        self.error = message
        self.changed.emit()

    def _settle(self, busy: bool) -> None:
        if not busy:
            self._glance.stop()
            self.library = self._newest
            self._look()
            self.changed.emit()


def _list(folder: Path) -> _Files:
    return _Files(find_images(folder).files)

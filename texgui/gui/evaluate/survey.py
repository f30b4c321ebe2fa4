"""Reads the folder's labels ahead of any run, and notices when files or labels change."""

from collections import Counter
from functools import partial
from statistics import median_low
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from texgui.gui.catalogue import Catalogue
from texgui.gui.evaluate.plan import Source
from texgui.gui.jobs import Runner
from texgui.io.folders import stamp_of
from texgui.io.labels import outex


class _Found(NamedTuple):
    source: Source
    summary: str
    outex_problems: list[str]
    state: int
    class_size: int | None


class Survey(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, catalogue: Catalogue) -> None:
        super().__init__(parent)
        self.summary = self.error = ""
        self.outex_problems: list[str] = []
        self.class_size: int | None = None
        """How many entries a usual class has. It is not known of tiles."""
        self.edition = 0
        """It rises when a source's images or labels are found to have changed."""
        self._states: dict[Source, int] = {}
        self._catalogue, self._updates, self._complete = catalogue, 0, catalogue.complete
        self._runner = Runner(self, self._found, self._failed)
        catalogue.changed.connect(self._count_update)

    def follow(self, source: Source | None) -> None:
        if source:
            self._runner.run(partial(_look, source), (source, self._updates))
        else:
            self._runner.cancel()
            self.summary, self.error, self.outex_problems = "", "", []

    def _count_update(self) -> None:
        """The folder is looked at again whenever the library has been."""
        was_complete, self._complete = self._complete, self._catalogue.complete
        if self._complete and not was_complete:
            self._updates += 1
            self.changed.emit()

    def _found(self, found: _Found) -> None:
        self.edition += self._states.get(found.source, found.state) != found.state
        self._states[found.source] = found.state
        self.class_size = found.class_size
        self.summary, self.error, self.outex_problems = found.summary, "", found.outex_problems
        self.changed.emit()

    def _failed(self, message: str) -> None:
        self.summary, self.error = "", message
        self.changed.emit()


def _look(source: Source) -> _Found:
    dataset = source.read()
    summary = (
        f"{len(dataset.files):,} images in {len(dataset.classes):,} classes. "
        f"Labels from {dataset.source}."
    )
    state = hash(tuple((file, stamp_of(file.path)) for file in dataset.files))
    problems = [folder.name for folder in outex.problems(source.folder)]
    size = median_low(Counter(file.label for file in dataset.files).values())
    return _Found(source, summary, problems, state, None if source.tile else size)

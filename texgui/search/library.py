"""A folder of images that can be searched."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, Self

from texgui.descriptors.base import Descriptor
from texgui.descriptors.registry import DEFAULT, create
from texgui.io.folders import stamp_of
from texgui.io.items import Item, Problem
from texgui.io.labels import read_dataset
from texgui.io.names import PathLike, display_name
from texgui.pixels import Array
from texgui.presets import Preset, under_preset
from texgui.search.distances import choose_distance
from texgui.search.extraction import check_job
from texgui.search.feedback import choose_feedback
from texgui.search.indexer import Indexer
from texgui.search.pipeline import Pipeline, check_pipeline
from texgui.search.queries import Hit, Marks, Query, Resolver
from texgui.search.ranker import Ranker
from texgui.search.snapshot import Snapshot
from texgui.workers import Progress, checkpoint, no_progress

__all__ = ["Explanation", "Hit", "Library", "Query"]


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why a hit matched. `descriptor.split` cuts the raw vectors into their blocks."""

    query: Array
    hit: Array
    shares: dict[str, float]
    """Each block's part of the distance before any re-ranking; all 0 for equal vectors."""


class Library:
    """`search` may run on any thread, also during `update`, and sees what is indexed so far."""

    def __init__(
        self, folder: PathLike, descriptor: str | Descriptor = DEFAULT, tile: int | None = None
    ) -> None:
        """Touches no file: the library is empty until `update`."""
        self.folder = Path(os.path.abspath(os.path.expanduser(folder)))  # noqa: PTH100, PTH111
        self.descriptor = create(descriptor)
        check_job(self.descriptor, tile)
        self.tile = None if tile is None else int(tile)
        self._indexer = Indexer(self.folder, self.descriptor, self.tile)
        self._updating = Lock()
        self._last_pipeline: tuple[tuple[object, ...], Pipeline] | None = None
        self.options: dict[str, Any] = {"feedback": "elm", "labels": "auto"}
        """What `search` takes where it is given no `distance`, `feedback`, `pipeline`, `labels`."""

    @classmethod
    def open(
        cls,
        folder: PathLike,
        descriptor: str | Descriptor | None = None,
        tile: int | None = None,
        *,
        preset: PathLike | Preset | None = None,
        pipeline: str | None = None,
        labels: PathLike | None = None,
        progress: Progress = no_progress,
        scheduler: str | None = None,
        **parameters: Any,
    ) -> Self:
        """Index what is new or changed in a folder and below it, whole or in square tiles.

        Without a descriptor, it is the preset's or the default. Parameters go over a preset's.
        """
        method, options = under_preset(preset, descriptor, parameters)
        library = cls(folder, method, tile)
        library.options |= options
        library.options = library._options(pipeline=pipeline, labels=labels)
        library.update(progress, scheduler=scheduler)
        return library

    def update(self, progress: Progress = no_progress, *, scheduler: str | None = None) -> None:
        """Catch up with the folder. Progress counts the files that have to be read."""
        while not self._updating.acquire(timeout=0.1):
            checkpoint()
        try:
            self._last_pipeline = None
            self._indexer.update(progress, scheduler)
        finally:
            self._updating.release()

    def __len__(self) -> int:
        return len(self.items)

    def __bool__(self) -> bool:
        """True even while it is empty."""
        return True

    @property
    def items(self) -> Sequence[Item]:
        """The entries as they are now. A later update leaves this sequence as it is."""
        return self._indexer.snapshot

    @property
    def problems(self) -> list[Problem]:
        """The files and folders that were left out, and why."""
        reports = self._indexer.snapshot.reports()
        stored = [Problem(path, reason) for path, reason, _ in reports if reason is not None]
        return self._indexer.problems + stored

    @property
    def notes(self) -> list[str]:
        """What else a user should know, about the cache and about single files."""
        return self._indexer.notes + [
            f"{display_name(path)}: {note}"
            for path, _, notes in self._indexer.snapshot.reports()
            for note in notes
        ]

    def vectors(self) -> Array:
        """The raw vectors of `items`, as float32 rows, before anything is fitted to them."""
        return self._indexer.vectors()

    def search(
        self,
        query: Query,
        top: int = 25,
        relevant: Marks = (),
        irrelevant: Marks = (),
        *,
        distance: str | None = None,
        feedback: str | None = None,
        mask: Any = None,
        pipeline: str | None = None,
        labels: PathLike | None = None,
    ) -> list[Hit]:
        """The nearest entries, best first. `mask` picks a region of the query.

        A query that is an entry comes first, then its duplicates and the relevant marks.
        Irrelevant marks come after all else. Distances never fall along the list.
        Only a `pipeline` reads `labels`; `pipeline=""` turns that of a preset off.
        """
        entries = self._indexer.snapshot
        options = self._options(
            distance=distance, feedback=feedback, pipeline=pipeline, labels=labels
        )
        resolver = Resolver(self.descriptor, entries)
        example, marks = resolver.query(query, mask), resolver.marks(relevant, irrelevant)
        if entries.ranker is None:
            if entries.fingerprint:
                raise ValueError(f"{display_name(self.folder)} holds no image that can be read.")
            return []
        rank = entries.ranker.rank
        if options.get("pipeline"):
            chosen = self._pipeline(entries, entries.ranker, options["pipeline"], options["labels"])
            rank = partial(chosen.rank, source=resolver.source(query))
        rows, distances = rank(
            example, top, *marks, distance=options.get("distance"), feedback=options["feedback"]
        )
        return list(map(Hit, map(entries.__getitem__, rows.tolist()), distances.tolist()))

    def explain(
        self, query: Query, hit: Query, *, distance: str | None = None, mask: Any = None
    ) -> Explanation:
        """Set a hit beside its query, block by block."""
        entries = self._indexer.snapshot
        if entries.ranker is None:
            raise ValueError(f"Nothing in {display_name(self.folder)} has been indexed.")
        resolver = Resolver(self.descriptor, entries)
        vectors = resolver.vector(query, mask), resolver.vector(hit)
        shares = entries.ranker.shares(*vectors, distance or self.options.get("distance"))
        return Explanation(*vectors, shares)

    def _options(self, **given: Any) -> dict[str, Any]:
        options = self.options | {name: value for name, value in given.items() if value is not None}
        choose_distance(self.descriptor, options.get("distance"))
        choose_feedback(options["feedback"])
        if options.get("pipeline"):
            check_pipeline(options["pipeline"])
        return options

    def _pipeline(self, entries: Snapshot, ranker: Ranker, name: str, labels: PathLike) -> Pipeline:
        """The last one is kept, with its trained ELMs, until the entries or a CSV file change."""
        key = (ranker, name, labels, stamp_of(Path(labels)), stamp_of(self.folder / labels))
        last = self._last_pipeline
        if last is None or last[0] != key:
            dataset = read_dataset(self.folder, labels, self.tile)
            last = self._last_pipeline = key, Pipeline(ranker, entries.labels(dataset), name)
        return last[1]

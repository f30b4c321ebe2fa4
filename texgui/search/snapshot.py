"""A library at one moment: its entries, their points, and what is to be said about its files."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self, overload

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.io.folders import stamp_of
from texgui.io.items import Item
from texgui.io.labels import Dataset
from texgui.pixels import Array
from texgui.search.ranker import Ranker
from texgui.search.spaces import SPACES
from texgui.search.store import Record, Store

Stamps = Mapping[str, str]
"""For each file, by its name within the folder, text that changes when the file does."""


def fingerprint_of(descriptor: Descriptor, stamps: Stamps) -> str:
    """Equal only where the same points would be made."""
    text = "\0".join([str(SPACES[descriptor.kind].revision), *stamps, *stamps.values()])
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


@dataclass(frozen=True, eq=False)
class Snapshot(Sequence[Item]):
    """It never changes. As a sequence, it makes each item when that is asked for."""

    folder: Path
    fingerprint: str = ""
    stamps: Stamps = field(default_factory=dict, repr=False)
    arrays: Mapping[str, Array] = field(default_factory=dict, repr=False)
    """All that the cache keeps; see `computed`."""
    ranker: Ranker | None = None

    @classmethod
    def of(
        cls,
        folder: Path,
        descriptor: Descriptor,
        stamps: Stamps,
        key: str,
        arrays: dict[str, Array],
    ) -> Self:
        state = {name[6:]: array for name, array in arrays.items() if name.startswith("state.")}
        space = SPACES[descriptor.kind](descriptor, state)
        ranker = Ranker(space, arrays["points"]) if "points" in arrays else None
        return cls(folder, key, stamps, arrays, ranker)

    def __len__(self) -> int:
        return len(self.ranker or ())

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        row = range(len(self))[index]
        x, y, width, height = self.arrays["boxes"][row].tolist()
        name = self._names[self.arrays["files"][row]]
        return Item(self.folder / name, (x, y, width, height) if width else None)

    def __contains__(self, item: object) -> bool:
        return isinstance(item, Item) and self.row_of(item) is not None

    def index(self, value: Item, start: int = 0, stop: int | None = None) -> int:
        row = self.row_of(value)
        if row is None or row not in range(len(self))[start:stop]:
            raise ValueError(f"{value} is not an entry of the library.")
        return row

    def reports(self) -> list[tuple[Path, str | None, list[str]]]:
        """Each file about which there is something to say: why it has no entry, and its notes."""
        reports = json.loads(self.arrays["reports"].tobytes()) if self.arrays else []
        return [(self.folder / self._names[n], reason, notes) for n, (reason, *notes) in reports]

    def labels(self, dataset: Dataset) -> Array:
        """Each entry's label, or None where the data set does not list its file."""
        by_path = {str(file.path): file.label for file in dataset.files}
        start = os.path.join(self.folder, "")  # noqa: PTH118
        labels = np.array([by_path.get(start + name) for name in self.stamps], object)
        return np.asarray(labels[self.arrays["files"]])

    def rows_of_file(self, path: Path) -> range:
        """A file's entries, under whichever of its names it is given."""
        number = self._number(path) if self else None
        if number is None:
            return range(0)
        return range(*self.arrays["files"].searchsorted([number, number + 1]))

    def row_of(self, item: Item) -> int | None:
        rows = self.rows_of_file(item.path)
        if item.page or not rows:
            return None
        boxes = self.arrays["boxes"][rows.start : rows.stop]
        same = (boxes == (item.box or 0)).all(axis=1) & ((boxes[:, 2] > 0) == bool(item.box))
        return rows[int(same.argmax())] if same.any() else None

    def is_current(self, row: int) -> bool:
        """False once an entry's file has other content. A deleted file is still what it was."""
        name = self._names[self.arrays["files"][row]]
        return stamp_of(self.folder / name) in ("", self.stamps[name])

    @cached_property
    def _names(self) -> list[str]:
        return list(self.stamps)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.stamps)}

    @cached_property
    def _stamp_list(self) -> list[str]:
        return list(self.stamps.values())

    def _number(self, path: Path) -> int | None:
        if path.is_relative_to(self.folder):
            number = self._numbers.get(str(path.relative_to(self.folder)))
            if number is not None:
                return number
        try:  # through a link, or in another case: the stamp is the same
            number = self._stamp_list.index(stamp_of(path))
            return number if path.samefile(self.folder / self._names[number]) else None
        except (ValueError, OSError):
            return None


def computed(descriptor: Descriptor, records: Sequence[Record], store: Store) -> dict[str, Array]:
    """A snapshot's arrays. They follow from the files alone, not from when these were stored."""
    counts = np.array([record.entries for record in records], np.int64)
    files = np.repeat(np.arange(len(records)), counts)
    firsts = np.array([record.first for record in records], np.int64)
    ids = (firsts - (counts.cumsum() - counts))[files] + np.arange(len(files))
    reports = ",".join(
        f"[{n},{record.report}]" for n, record in enumerate(records) if record.report
    )
    arrays = {"files": files, "ids": ids, "reports": np.frombuffer(f"[{reports}]".encode(), "u1")}
    if not len(ids):
        return arrays

    kind = SPACES[descriptor.kind]
    boxes = np.empty((len(ids), 4), np.int32)
    if kind.sample_size is None:
        vectors = raw_vectors(store, ids, boxes)
        space = kind.fit(descriptor, vectors)
        points = space.transform(vectors)
    else:
        space = kind.fit(descriptor, raw_vectors(store, ids[kind.sample(len(ids))]))
        parts = []
        for rows, entries in store.entries(ids):
            boxes[rows] = entries["box"]
            parts.append(space.transform(np.ascontiguousarray(entries["vector"])))
        points = np.concatenate(parts)
    state = {f"state.{name}": array for name, array in space.state.items()}
    return arrays | {"boxes": boxes, "points": points} | state


def raw_vectors(store: Store, ids: Array, boxes: Array | None = None) -> Array:
    """The vectors of some entries; their boxes go into `boxes` on the way."""
    vectors = np.empty((len(ids), *store.layout["vector"].shape), np.float32)
    for rows, entries in store.entries(ids):
        vectors[rows] = entries["vector"]
        if boxes is not None:
            boxes[rows] = entries["box"]
    return vectors

"""What can be asked of a library, and how it becomes one of its rows or a raw vector."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.io.folders import stamp_of
from texgui.io.items import Box, Item, parse_item
from texgui.io.names import PathLike, display_name
from texgui.pixels import Array
from texgui.search.ranker import Example
from texgui.search.snapshot import Snapshot
from texgui.search.spaces import single


@dataclass(frozen=True, slots=True)
class Hit:
    item: Item
    distance: float

    @property
    def path(self) -> Path:
        return self.item.path

    @property
    def box(self) -> Box | None:
        """x, y, width and height, in a tiled library."""
        return self.item.box


Query = Hit | Item | PathLike | Array
"""A path may end in `@X,Y,W,H`. An array holds pixels."""
Marks = Query | Iterable[Query] | None


@dataclass(frozen=True)
class Resolver:
    descriptor: Descriptor
    entries: Snapshot

    def query(self, query: Query, mask: Any = None) -> Example:
        if mask is None and not isinstance(query, np.ndarray):
            row = self.entries.row_of(self._item(query))
            if row is not None and self.entries.is_current(row):
                return row
        return self.vector(query, mask)

    def vector(self, query: Query, mask: Any = None) -> Array:
        if isinstance(query, np.ndarray):
            return _vector(self.descriptor, query, mask, "The query")
        item = self._item(query)
        if mask is None:
            return _vector_of_file(self.descriptor, item, stamp_of(item.path)).copy()
        return _vector(self.descriptor, item.read(), mask, display_name(item))

    def source(self, query: Query) -> int | None:
        """The entry that is the whole of a query's file, if there is one."""
        if isinstance(query, np.ndarray):
            return None
        return self.entries.row_of(Item(self._item(query).path))

    def marks(self, relevant: Marks, irrelevant: Marks) -> tuple[list[Example], list[Example]]:
        """A mark on a whole file goes to all its tiles, but for those that have their own."""
        exact: tuple[list[Example], list[Example]] = ([], [])
        files: tuple[set[int], set[int]] = (set(), set())
        for given, examples, tiles in zip((relevant, irrelevant), exact, files, strict=True):
            for mark in [given] if isinstance(given, _ONE_MARK) else given or ():
                if isinstance(mark, np.ndarray):
                    examples.append(self.vector(mark))
                elif (row := self.entries.row_of(item := self._item(mark))) is not None:
                    examples.append(row)
                elif item == Item(item.path) and (rows := self.entries.rows_of_file(item.path)):
                    tiles.update(rows)
                else:
                    examples.append(self.vector(item))
        own = {mark for mark in (*exact[0], *exact[1]) if isinstance(mark, int)}
        return [*exact[0], *files[0] - own], [*exact[1], *files[1] - own]

    def _item(self, query: Hit | Item | PathLike) -> Item:
        """A relative path is looked for in the working folder, and then in the library's."""
        if not isinstance(query, Hit | Item | str | os.PathLike):
            raise ValueError(
                f"A query or mark must be a hit, a path or an array, not {type(query).__name__}."
            )
        item = query.item if isinstance(query, Hit) else query
        item = item if isinstance(item, Item) else parse_item(item)
        path = Path(os.path.expanduser(item.path))  # noqa: PTH111 (leaves `~name.png` alone)
        within = self.entries.folder / path
        if not path.is_absolute() and not os.path.lexists(path) and os.path.lexists(within):
            path = within
        return replace(item, path=path.absolute())


_ONE_MARK = (Hit, Item, str, os.PathLike, np.ndarray)


@lru_cache(64)
def _vector_of_file(descriptor: Descriptor, item: Item, stamp: str) -> Array:
    """Kept, as each round of feedback asks again. The stamp tells a changed file apart."""
    return _vector(descriptor, item.read(), None, display_name(item))


def _vector(descriptor: Descriptor, pixels: Array, mask: Any, name: str) -> Array:
    try:
        description = descriptor.describe(pixels, mask)
    except ValueError as error:
        raise ValueError(f"{name} cannot be searched for. {error}") from None
    if np.isnan(single(description.vector)).all():
        raise ValueError(f"{name} cannot be searched for. {' '.join(description.notes)}")
    return description.vector

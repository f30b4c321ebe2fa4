"""The work on one image file, and the same for many: read once, cut up, describe."""

import hashlib
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.io.images import read_image
from texgui.io.items import Item, Problem, tiles
from texgui.io.names import PathLike, display_name
from texgui.pixels import Array
from texgui.search.cluster import on_cluster
from texgui.workers import CORES, Progress, no_progress, parallel_map

_BATCH_SECONDS = 0.4
_BATCH_FILES = 2_048
_BATCH_BYTES = 2**26  # on disk; it limits how many large files are in memory at once
_DIGEST_BYTES = 2**28  # a larger file is mostly a stack, whose first page is read much faster


@dataclass(frozen=True, eq=False)
class Row:
    """One whole image, tile or region."""

    item: Item
    vector: Array
    notes: tuple[str, ...] = ()
    region: str | None = None


@dataclass(frozen=True, eq=False)
class Extracted:
    """What became of one file: rows, or a problem."""

    path: Path
    rows: list[Row] = field(default_factory=list)
    remarks: tuple[str, ...] = ()
    """About the file as a whole."""
    problem: Problem | None = None
    transient: bool = False
    """The problem lies outside the file, as with permissions, so another try may work."""
    digest: bytes = b""

    @property
    def notes(self) -> list[str]:
        """The remarks, and each of the rows' notes once."""
        counts = Counter(note for row in self.rows for note in row.notes)
        if len(self.rows) <= 1:
            return [*self.remarks, *counts]
        parts = f"{len(self.rows)} {'tiles' if self.rows[0].region is None else 'regions'}"
        return [*self.remarks, *(f"In {n} of {parts}: {note}" for note, n in counts.items())]


def check_job(descriptor: Descriptor, tile: int | None) -> None:
    """Refuse what would fail for every file."""
    descriptor.check_vector()
    least = descriptor.least_size()
    if tile is not None and (not isinstance(tile, int | np.integer) or tile < least):
        raise ValueError(
            f"The tile size is {tile!r}, but {descriptor.name} with these parameters needs a "
            f"whole number of at least {least} pixels."
        )


def digest_of(path: PathLike) -> bytes:
    """What tells that a file has moved but not changed. Empty where that cannot be told."""
    try:
        with Path(path).open("rb", buffering=0) as file:
            digest = hashlib.sha256()
            if (size := file.seek(0, 2)) > _DIGEST_BYTES:
                return b""
            file.seek(0)
            for _ in range(0, size, 2**20):
                digest.update(file.read(min(size, 2**20)))
            return digest.digest()
    except OSError:
        return b""


def extract_file(
    path: PathLike, descriptor: Descriptor, tile: int | None = None, *, digest: bool = False
) -> Extracted:
    """Describe a file's first page, whole or in tiles. A bad file gives a problem, not an error."""
    path = Path(path)
    signature = digest_of(path) if digest else b""
    try:
        image = read_image(path)
        remarks = [f"Page 1 of {image.pages} was used."] if image.pages > 1 else []
        items = [Item(path)]
        if tile:
            height, width = image.pixels.shape[:2]
            boxes = tiles((height, width), tile)
            if not boxes:
                remarks.append(f"It is smaller than a tile of {tile}, and was used whole.")
            items = [Item(path, box) for box in boxes or [(0, 0, width, height)]]

        def row(item: Item) -> Row:
            description = descriptor.describe(item.cut(image.pixels))
            return Row(item, description.vector, description.notes)

        return Extracted(path, parallel_map(row, items), tuple(remarks), digest=signature)
    except MemoryError:
        reason = "It does not fit in memory. Crop it or close other programs."
        return Extracted(path, problem=Problem(path, reason), transient=True)
    except (OSError, ValueError) as error:
        return Extracted(path, problem=Problem(path, str(error)), transient=_is_transient(error))


def _is_transient(error: BaseException | None) -> bool:
    """Whether the system, not the file's content, is at the root of an error."""
    while error is not None:
        if isinstance(error, MemoryError) or getattr(error, "errno", None):
            return True
        error = error.__context__
    return False


def extract_batches(
    paths: Sequence[PathLike],
    descriptor: Descriptor,
    tile: int | None = None,
    *,
    progress: Progress = no_progress,
    scheduler: str | None = None,
    digest: bool = False,
) -> Iterator[list[Extracted]]:
    """`extract_file` of each path, in order, on all cores or on the Dask cluster at `scheduler`.

    A batch is a fraction of a second's work, and counts as done when the next is asked for.
    """
    check_job(descriptor, tile)
    work = partial(extract_file, descriptor=descriptor, tile=tile, digest=digest)
    done = 0
    progress(done, len(paths))
    for batch in on_cluster(scheduler, work, paths) if scheduler else _on_cores(work, paths):
        yield batch
        done += len(batch)
        progress(done, len(paths))


def _on_cores(
    work: Callable[[PathLike], Extracted], paths: Sequence[PathLike]
) -> Iterator[list[Extracted]]:
    start, count = 0, 2 * CORES
    while start < len(paths):
        end, size = start, 0
        while end < min(start + count, len(paths)) and size < _BATCH_BYTES:
            size, end = size + _size(paths[end]), end + 1
        began = time.monotonic()
        batch = parallel_map(work, paths[start:end])
        growth = min(4, _BATCH_SECONDS / (time.monotonic() - began + 1e-3))
        count = CORES * max(1, int(min(growth * len(batch), _BATCH_FILES)) // CORES)
        start = end
        yield batch


def _size(path: PathLike) -> int:
    try:
        return Path(path).stat().st_size
    except OSError:
        return 0


@dataclass(frozen=True, eq=False)
class Features:
    rows: list[Row]
    problems: list[Problem]
    notes: list[str]

    def vectors(self) -> Array:
        return np.array([row.vector for row in self.rows])


def extract(
    paths: Sequence[PathLike],
    descriptor: Descriptor,
    tile: int | None = None,
    *,
    progress: Progress = no_progress,
    scheduler: str | None = None,
) -> Features:
    """The rows of all files together, without the cache."""
    features = Features([], [], [])
    for batch in extract_batches(paths, descriptor, tile, progress=progress, scheduler=scheduler):
        for file in batch:
            features.rows.extend(file.rows)
            features.problems.extend([file.problem] if file.problem else [])
            features.notes.extend(f"{display_name(file.path)}: {note}" for note in file.notes)
    return features

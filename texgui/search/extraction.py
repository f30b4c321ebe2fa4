"""The work on one image file, and the same for many: read once, cut up, describe."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.io.images import read_image
from texgui.io.items import Box, Item, Problem, tiles
from texgui.io.masks import MaskFinder, read_regions
from texgui.io.names import PathLike, display_name
from texgui.pixels import Array
from texgui.search.batches import on_cluster, on_cores
from texgui.workers import Progress, no_progress, parallel_map

_Job = tuple[PathLike, Path | Problem | None]
"""An image, and its mask or why it has none."""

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
    digest: str = ""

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


def digest_of(path: PathLike) -> str:
    """What tells that a file has moved but not changed. Empty where that cannot be told."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            digest = hashlib.sha256()
            if (size := file.seek(0, 2)) > _DIGEST_BYTES:
                return ""
            file.seek(0)
            for _ in range(0, size, 2**20):
                digest.update(file.read(min(size, 2**20)))
            return digest.hexdigest()
    except OSError:
        return ""


def extract_file(
    path: PathLike,
    descriptor: Descriptor,
    tile: int | None = None,
    *,
    mask: PathLike | None = None,
    digest: bool = False,
) -> Extracted:
    """Describe a file's first page: whole, in tiles, or in the regions of a mask file.

    A bad file gives a problem, not an error.
    """
    path = path if isinstance(path, Path) else Path(path)
    signature = digest_of(path) if digest else ""  # first: a later change must not pass as a move
    try:
        image = read_image(path)
        height, width = image.pixels.shape[:2]
        remarks = [f"Page 1 of {image.pages} was used."] if image.pages > 1 else []
        parts: list[tuple[Box | None, Array | None, str | None]] = [(None, None, None)]
        if mask is not None:
            regions = read_regions(mask, (height, width), image.orientation)
            parts = [(region.box, region.mask, name) for name, region in regions.items()]
        elif tile:
            parts = [(box, None, None) for box in tiles((height, width), tile)]
            if not parts:
                remarks.append(f"It is smaller than a tile of {tile}, and was used whole.")
                parts = [((0, 0, width, height), None, None)]

        def row(part: tuple[Box | None, Array | None, str | None]) -> Row:
            box, inside, region = part
            item = Item(path, box)
            description = descriptor.describe(item.cut(image.pixels), inside)
            return Row(item, description.vector, description.notes, region)

        return Extracted(path, parallel_map(row, parts), tuple(remarks), digest=signature)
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
    masks: MaskFinder | None = None,
    progress: Progress = no_progress,
    scheduler: str | None = None,
    digest: bool = False,
) -> Iterator[list[Extracted]]:
    """`extract_file` of each path, in order, on all cores or on the Dask cluster at `scheduler`.

    A batch is a fraction of a second's work, and counts as done when the next is asked for.
    Paths that are themselves among the `masks` are passed over.
    """
    check_job(descriptor, tile)
    if masks and tile:
        raise ValueError("Give either masks or a tile size, not both.")
    jobs = [_job(path, masks) for path in paths if not (masks and masks.is_mask(path))]
    work = partial(_work, descriptor=descriptor, tile=tile, digest=digest)
    done = 0
    progress(done, len(jobs))
    for batch in on_cluster(scheduler, work, jobs) if scheduler else on_cores(work, jobs, _size):
        yield batch
        done += len(batch)
        progress(done, len(jobs))


def _job(path: PathLike, masks: MaskFinder | None) -> _Job:
    try:
        return path, masks.find(path) if masks else None
    except ValueError as error:
        return path, Problem(Path(path), str(error))


def _work(job: _Job, descriptor: Descriptor, tile: int | None, digest: bool) -> Extracted:
    path, mask = job
    if isinstance(mask, Problem):
        return Extracted(mask.path, problem=mask)
    return extract_file(path, descriptor, tile, mask=mask, digest=digest)


def _size(job: _Job) -> int:
    try:
        return os.stat(job[0]).st_size  # noqa: PTH116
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
    masks: MaskFinder | None = None,
    progress: Progress = no_progress,
    scheduler: str | None = None,
) -> Features:
    """The rows of all files together, without the cache."""
    features = Features([], [], [])
    for batch in extract_batches(
        paths, descriptor, tile, masks=masks, progress=progress, scheduler=scheduler
    ):
        for file in batch:
            features.rows.extend(file.rows)
            features.problems.extend([file.problem] if file.problem else [])
            features.notes.extend(f"{display_name(file.path)}: {note}" for note in file.notes)
    return features

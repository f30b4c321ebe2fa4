"""The work on one image file, and the same for many: read once, cut up, describe."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.io.images import read_image
from texgui.io.items import Box, Item, Problem, tiles
from texgui.io.masks import MaskFinder, MaskRegion, read_regions
from texgui.io.names import PathLike, display_name
from texgui.pixels import Array
from texgui.regions import Region
from texgui.search.batches import on_cluster, on_cores
from texgui.workers import Progress, no_progress, parallel_map

Source = PathLike | Item
"""A file's first page, or the page or the part of one that an item names."""
Regions = Sequence[Region] | Mapping[Item, Sequence[Region]]
"""Drawn regions: the same for every source, or each one's own."""

_Job = tuple[Source, Path | Problem | None, Sequence[Region]]
"""An image, its mask or why it has none, and its drawn regions."""

_DIGEST_BYTES = 2**28  # a larger file is mostly a stack, whose first page is read much faster


@dataclass(frozen=True, eq=False)
class Row:
    """One whole image, tile or region."""

    item: Item
    vector: Array
    notes: tuple[str, ...] = ()
    region: str | None = None
    pixels: int = 0
    """How many it covers."""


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
            if os.fstat(file.fileno()).st_size > _DIGEST_BYTES:
                return ""
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def describe_part(
    descriptor: Descriptor,
    item: Item,
    pixels: Array,
    part: Region | MaskRegion | Box | None = None,
    name: str | None = None,
) -> Row:
    """An item's pixels, or a part of them. The row's box is counted from the page's corner."""
    if isinstance(part, Region):
        name, part = part.name, part.on(pixels.shape)
    box, inside = (part.box, part.mask) if isinstance(part, MaskRegion) else (part, None)
    if box is not None:
        (x, y, width, height), (left, top, *_) = box, item.box or (0, 0)
        pixels = pixels[y : y + height, x : x + width]
        item = Item(item.path, (left + x, top + y, width, height), item.page)
    description = descriptor.describe(pixels, inside)
    count = pixels.shape[0] * pixels.shape[1] if inside is None else int(np.count_nonzero(inside))
    return Row(item, description.vector, description.notes, name, count)


def extract_file(
    source: Source,
    descriptor: Descriptor,
    tile: int | None = None,
    *,
    mask: PathLike | None = None,
    regions: Sequence[Region] = (),
    digest: bool = False,
) -> Extracted:
    """Describe an image: whole, in tiles, in the regions of a mask file or in drawn regions.

    A bad file gives a problem, not an error.
    """
    item = _item(source)
    path = item.path
    signature = digest_of(path) if digest else ""  # first: a later change must not pass as a move
    try:
        image = read_image(path, item.page)
        pixels = item.cut(image.pixels)
        height, width = pixels.shape[:2]
        remarks = [f"Page {item.page + 1} of {image.pages} was used."] if image.pages > 1 else []
        parts: list[tuple[Region | MaskRegion | Box | None, str | None]] = [(None, None)]
        if mask is not None:
            if item.box:
                raise ValueError("A mask file needs the whole image. Leave out @X,Y,W,H.")
            found = read_regions(mask, (height, width), image.orientation, item.page)
            parts = [(region, name) for name, region in found.items()]
        elif regions:
            parts = [(region, None) for region in regions]
        elif tile:
            parts = [(box, None) for box in tiles((height, width), tile)]
            if not parts:
                remarks.append(f"It is smaller than a tile of {tile}, and was used whole.")
                parts = [((0, 0, width, height), None)]
        rows = parallel_map(lambda part: describe_part(descriptor, item, pixels, *part), parts)
        return Extracted(path, rows, tuple(remarks), digest=signature)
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
    paths: Sequence[Source],
    descriptor: Descriptor,
    tile: int | None = None,
    *,
    masks: MaskFinder | None = None,
    regions: Regions = (),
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
    if regions and (masks or tile):
        raise ValueError("Drawn regions go with neither masks nor a tile size.")
    if masks:
        paths = [path for path in paths if not masks.is_mask(_item(path).path)]
    jobs = [_job(path, masks, regions) for path in paths]
    work = partial(_work, descriptor=descriptor, tile=tile, digest=digest)
    done = 0
    progress(done, len(jobs))
    for batch in on_cluster(scheduler, work, jobs) if scheduler else on_cores(work, jobs, _size):
        yield batch
        done += len(batch)
        progress(done, len(jobs))


def _item(source: Source) -> Item:
    if isinstance(source, Item):
        return source
    return Item(source if isinstance(source, Path) else Path(source))


def _job(source: Source, masks: MaskFinder | None, regions: Regions) -> _Job:
    own = regions.get(_item(source), ()) if isinstance(regions, Mapping) else regions
    try:
        return source, masks.find(_item(source).path) if masks else None, own
    except ValueError as error:
        return source, Problem(_item(source).path, str(error)), own


def _work(job: _Job, descriptor: Descriptor, tile: int | None, digest: bool) -> Extracted:
    source, mask, regions = job
    if isinstance(mask, Problem):
        return Extracted(mask.path, problem=mask)
    return extract_file(source, descriptor, tile, mask=mask, regions=regions, digest=digest)


def _size(job: _Job) -> int:
    try:
        return os.stat(job[0].path if isinstance(job[0], Item) else job[0]).st_size  # noqa: PTH116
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
    paths: Sequence[Source],
    descriptor: Descriptor,
    tile: int | None = None,
    *,
    masks: MaskFinder | None = None,
    regions: Regions = (),
    progress: Progress = no_progress,
    scheduler: str | None = None,
) -> Features:
    """The rows of all files together, without the cache."""
    features = Features([], [], [])
    for batch in extract_batches(
        paths,
        descriptor,
        tile,
        masks=masks,
        regions=regions,
        progress=progress,
        scheduler=scheduler,
    ):
        for file in batch:
            features.rows.extend(file.rows)
            features.problems.extend([file.problem] if file.problem else [])
            features.notes.extend(f"{display_name(file.path)}: {note}" for note in file.notes)
    return features

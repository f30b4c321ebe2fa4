"""Features of images, tiles and regions, and search results, as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.descriptors.results import Description
from texgui.io.folders import find_images
from texgui.io.items import Item, Problem
from texgui.io.masks import MaskFinder
from texgui.io.names import PathLike
from texgui.io.tables import Table
from texgui.pixels import Array
from texgui.project import Subject
from texgui.regions import Region
from texgui.search.extraction import Row, extract
from texgui.search.queries import Hit
from texgui.workers import CORES, Progress, no_progress, parallel_map

Regions = Sequence[Region] | Mapping[Item, Sequence[Region]]
"""The same for every image, or each image's own."""


@dataclass(frozen=True)
class Measured:
    table: Table
    problems: list[Problem]
    notes: list[str]


def read_subject(subject: Subject) -> tuple[Array, Array | None]:
    """The pixels, cut to the box of the region, and the region's mask inside that box."""
    pixels = subject.item.read()
    if subject.region is None:
        return pixels, None
    found = subject.region.on(pixels.shape)
    return found.cut(pixels).copy(), found.mask


def describe_region(descriptor: Descriptor, pixels: Array, region: Region | None) -> Description:
    if region is None:
        return descriptor.describe(pixels)
    found = region.on(pixels.shape)
    return descriptor.describe(found.cut(pixels), found.mask)


def region_table(
    descriptor: Descriptor,
    item: Item,
    pixels: Array,
    regions: Sequence[Region] = (),
    progress: Progress = no_progress,
) -> Table:
    """One row for each region of an item's pixels, or one for all of them if there is none."""

    def row(region: Region | None) -> tuple[Row, int]:
        described = describe_region(descriptor, pixels, region)
        if region is None:
            return Row(item, described.vector, described.notes), pixels.shape[0] * pixels.shape[1]
        found = region.on(pixels.shape)
        (x, y, width, height), (left, top, *_) = found.box, item.box or (0, 0)
        boxed = Item(item.path, (left + x, top + y, width, height), item.page)
        return Row(boxed, described.vector, described.notes, region.name), int(found.mask.sum())

    wanted: Sequence[Region | None] = regions or [None]
    rows: list[tuple[Row, int]] = []
    for start in range(0, len(wanted), 16 * CORES):
        rows += parallel_map(row, wanted[start : start + 16 * CORES])
        progress(len(rows), len(wanted))
    return _table(descriptor, [row for row, _ in rows], [count for _, count in rows])


def feature_table(
    paths: Sequence[Item | PathLike],
    descriptor: Descriptor,
    tile: int | None = None,
    mask: PathLike | None = None,
    regions: Regions = (),
    progress: Progress = no_progress,
    scheduler: str | None = None,
) -> Measured:
    """One row for each image, tile or region of the files and folders."""
    if regions:
        raise ValueError("Drawn regions cannot be measured in a batch yet. Use a mask file.")
    listing = find_images(*map(str, paths))
    found = extract(
        [file.path for file in listing.files],
        descriptor,
        tile,
        masks=MaskFinder(mask) if mask else None,
        progress=progress,
        scheduler=scheduler,
    )
    table = _table(descriptor, found.rows, [None] * len(found.rows))
    return Measured(table, listing.problems + found.problems, found.notes)


def hits_table(
    hits: Sequence[Hit],
    descriptor: Descriptor | None = None,
    marks: Mapping[Item, bool] | None = None,
    metadata: Mapping[str, Any] | None = None,
) -> Table:
    """Best first. `metadata` is what else holds for the search, such as its query."""
    columns: dict[str, Sequence[Any]] = {"rank": range(1, len(hits) + 1)}
    columns |= _places([hit.item for hit in hits])
    columns["distance"] = [hit.distance for hit in hits]
    if marks:
        words = {True: "relevant", False: "irrelevant", None: ""}
        columns["mark"] = [words[marks.get(hit.item)] for hit in hits]
    made_by = provenance(descriptor) if descriptor else {}
    return Table(columns, metadata={**(metadata or {}), **made_by})


def provenance(descriptor: Descriptor) -> dict[str, Any]:
    """What an exported file says about the descriptor that made it."""
    return {"descriptor": descriptor.name, "parameters": descriptor.values()}


def _table(descriptor: Descriptor, rows: Sequence[Row], counts: Sequence[int | None]) -> Table:
    columns = _places([row.item for row in rows])
    if any(row.region is not None for row in rows):
        columns = {"file": columns["file"], "region": [row.region for row in rows]} | columns
    columns |= {"pixels": counts, "notes": [" ".join(row.notes) for row in rows]}
    names = descriptor.columns()
    values = np.array([row.vector for row in rows]).reshape(len(rows), len(names))
    return Table(columns, names, values, provenance(descriptor))


def _places(items: Sequence[Item]) -> dict[str, Sequence[Any]]:
    """Pages count from 1. Pages and boxes have columns only where some item has one."""
    columns: dict[str, Sequence[Path | int | None]] = {"file": [item.path for item in items]}
    if any(item.page for item in items):
        columns["page"] = [item.page + 1 for item in items]
    if any(item.box for item in items):
        for at, name in enumerate(("x", "y", "width", "height")):
            columns[name] = [item.box[at] if item.box else None for item in items]
    return columns

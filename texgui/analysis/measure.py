"""Features of images, tiles and regions, and search results, as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.io.folders import find_images
from texgui.io.items import Item, Problem, parse_item
from texgui.io.masks import MaskFinder
from texgui.io.names import PathLike, display_name
from texgui.io.tables import Table
from texgui.pixels import Array
from texgui.project import Subject
from texgui.regions import Region
from texgui.search.extraction import Regions, Row, Source, describe_part, extract
from texgui.search.queries import Hit
from texgui.workers import CORES, Progress, no_progress, parallel_map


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


def region_table(
    descriptor: Descriptor,
    item: Item,
    pixels: Array,
    regions: Sequence[Region] = (),
    progress: Progress = no_progress,
) -> Table:
    """One row for each region of an item's pixels, or one for all of them if there is none."""
    wanted: Sequence[Region | None] = regions or [None]
    rows: list[Row] = []
    for start in range(0, len(wanted), 16 * CORES):
        some = wanted[start : start + 16 * CORES]
        rows += parallel_map(partial(describe_part, descriptor, item, pixels), some)
        progress(len(rows), len(wanted))
    return _table(descriptor, rows)


def feature_table(
    paths: Sequence[Source],
    descriptor: Descriptor,
    tile: int | None = None,
    mask: PathLike | None = None,
    regions: Regions = (),
    progress: Progress = no_progress,
    scheduler: str | None = None,
) -> Measured:
    """One row for each image, tile or region of some files, folders and `FILE@X,Y,W,H`.

    `mask` is one file for all, or a folder with one for each. No row at all is a ValueError.
    """
    items = [path if isinstance(path, Item) else parse_item(path) for path in paths]
    listings = [find_images(item.path) for item in items]
    files = {
        replace(item, path=Path(file.path)): None
        for item, listing in zip(items, listings, strict=True)
        for file in listing.files
    }
    problems = [problem for listing in listings for problem in listing.problems]
    found = extract(
        list(files),
        descriptor,
        tile,
        masks=MaskFinder(mask, _root(items)) if mask else None,
        regions=regions,
        progress=progress,
        scheduler=scheduler,
    )
    problems += found.problems
    if not found.rows:
        names = ", ".join(display_name(item) for item in items[:3])
        more = f" None of the other {len(problems) - 1:,} could be used." if problems[1:] else ""
        raise ValueError(f"{problems[0]}{more}" if problems else f"There are no images in {names}.")
    return Measured(_table(descriptor, found.rows), problems, found.notes)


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


def _root(items: Sequence[Item]) -> Path | None:
    """The folder whose sub-folders a folder of masks may repeat."""
    if len(items) == 1:
        return items[0].path if items[0].path.is_dir() else None
    parents = {item.path.absolute().parent for item in items}
    return parents.pop() if len(parents) == 1 else None


def _table(descriptor: Descriptor, rows: Sequence[Row]) -> Table:
    columns = _places([row.item for row in rows])
    if any(row.region is not None for row in rows):
        columns = {"file": columns["file"], "region": [row.region for row in rows]} | columns
    columns |= {
        "pixels": [row.pixels for row in rows],
        "notes": [" ".join(row.notes) for row in rows],
    }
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

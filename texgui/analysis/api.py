"""The window's measurements as plain calls, for scripts and for the commands."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from texgui.analysis import compare as vectors
from texgui.analysis.find import THRESHOLD, WINDOW, TextureField, thresholded
from texgui.analysis.measure import feature_table
from texgui.descriptors import DEFAULT, Descriptor, create
from texgui.descriptors.patch import bounds
from texgui.descriptors.results import Map
from texgui.io.images import read_image
from texgui.io.items import Item, parse_item
from texgui.io.masks import MaskRegion, find_mask, read_regions
from texgui.io.names import PathLike, display_name
from texgui.io.tables import Table
from texgui.pixels import Array
from texgui.regions import Region, as_region
from texgui.workers import Progress, no_progress

make_descriptor = create


@dataclass(frozen=True, eq=False)
class Found:
    """What `find_texture` and `find_defects` give. Both arrays have the image's size."""

    heat: Array = field(repr=False)
    """From 0 to 1, and NaN where the image has no values."""
    mask: Array = field(repr=False)
    area_fraction: float
    window: int
    """The one that was used, which a very large image makes wider."""


def read_region(
    image: Item | PathLike,
    region: Region | str | None = None,
    *,
    mask: PathLike | None = None,
    whole: bool = False,
) -> tuple[Array, Array | None]:
    """The pixels of `FILE` or `FILE@X,Y,W,H`, and the mask of a region or of a mask file.

    Both are cut to the region's box, unless `whole` is true.
    """
    if region is not None and mask is not None:
        raise ValueError("Give either a region or a mask file, not both.")
    item = image if isinstance(image, Item) else parse_item(image)
    page = read_image(item.path, item.page)
    pixels = item.cut(page.pixels)
    if mask is not None:
        shape, inside = page.pixels.shape, np.zeros(page.pixels.shape[:2], bool)
        for part in read_regions(
            find_mask(item.path, mask), shape, page.orientation, item.page
        ).values():
            part.cut(inside)[part.mask] = True
        found = _placed(item.cut(inside), pixels.shape)
    elif region is not None:
        found = _placed(region, pixels.shape)
    else:
        return pixels, None
    if not found.mask.any():
        raise ValueError(
            f"The region holds no pixel of {display_name(item)}, which is {pixels.shape[1]} × "
            f"{pixels.shape[0]} pixels."
        )
    return (pixels, found.full(pixels.shape)) if whole else (found.cut(pixels), found.mask)


def features(
    paths: Item | PathLike | Iterable[Item | PathLike],
    descriptor: str | Descriptor = DEFAULT,
    *,
    tile: int | None = None,
    mask: PathLike | None = None,
    regions: Region | str | Iterable[Region | str] = (),
    progress: Progress = no_progress,
    scheduler: str | None = None,
    **parameters: Any,
) -> Table:
    """One row for each image, tile or region of files and folders. Skipped files are warnings."""
    listed = [paths] if isinstance(paths, Item | str | os.PathLike) else list(paths)
    drawn = list(map(as_region, [regions] if isinstance(regions, Region | str) else regions))
    method = create(descriptor, **parameters)
    measured = feature_table(listed, method, tile, mask, drawn, progress, scheduler)
    for remark in (*measured.problems, *measured.notes):
        warnings.warn(str(remark), stacklevel=2)
    return measured.table


def compare(
    a: Any,
    b: Any,
    descriptor: str | Descriptor = DEFAULT,
    *,
    mask_a: Any = None,
    mask_b: Any = None,
    descriptor_b: str | Descriptor | None = None,
    distance: str | None = None,
) -> float:
    """The distance between two arrays of pixels. For parameters, pass a `make_descriptor`."""
    first, second = create(descriptor), create(descriptor_b or descriptor)
    described = first.describe(a, mask_a), second.describe(b, mask_b)
    for side, description in zip("AB", described, strict=True):
        for note in description.notes:
            warnings.warn(f"{side}: {note}", stacklevel=2)
    return vectors.compare(first, described[0].vector, described[1].vector, distance, second)


def find_texture(
    pixels: Any, region: Region | str | Array, window: int = WINDOW, threshold: float = THRESHOLD
) -> Found:
    """Where the image looks like a region of it, which may also be given as a mask."""
    texture = TextureField(pixels, window)
    return _found(texture, texture.likeness(_placed(region, texture.shape)), threshold)


def find_defects(
    pixels: Any,
    region: Region | str | Array | None = None,
    window: int = WINDOW,
    threshold: float = THRESHOLD,
) -> Found:
    """What differs from a region that is good, or else from the image's prevailing texture."""
    texture = TextureField(pixels, window)
    good = None if region is None else _placed(region, texture.shape)
    return _found(texture, texture.oddness(good), threshold)


def _found(texture: TextureField, heat: Map, threshold: float) -> Found:
    mask, fraction = thresholded(heat, threshold, texture.shape)
    return Found(heat.aligned(texture.shape), mask, fraction, texture.window)


def _placed(region: Region | str | Array, shape: tuple[int, ...]) -> MaskRegion:
    if not isinstance(region, np.ndarray):
        return as_region(region).on(shape)
    if region.shape != shape[:2]:
        raise ValueError(f"The mask has the shape {region.shape}, but the image has {shape[:2]}.")
    rows, columns = bounds(region)
    mask = region[rows, columns] != 0
    return MaskRegion((columns.start, rows.start, mask.shape[1], mask.shape[0]), mask)

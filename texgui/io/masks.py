"""Regions from a mask or label image, as drawing and segmentation programs save them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from texgui.io.formats import decode
from texgui.io.formats.decoded import Decoded, Refusal
from texgui.io.items import Box
from texgui.io.mask_names import MaskFinder, find_mask
from texgui.io.names import PathLike, display_name
from texgui.pixels import Array

__all__ = ["MaskFinder", "MaskRegion", "find_mask", "read_regions"]

_Labels = tuple[Array, Callable[[int], str]]
"""A number for each pixel, 0 outside all regions, and the name of a number's region."""

_WHITE = 0xFFFFFF
_MOST_DIRECT_LABELS = 2**20


@dataclass(frozen=True, eq=False)
class MaskRegion:
    """A bounding box and the mask inside it, so that thousands of regions take little memory."""

    box: Box
    mask: Array

    def cut(self, pixels: Array) -> Array:
        """The part of the image that `mask` lies on, as a view."""
        x, y, width, height = self.box
        return pixels[y : y + height, x : x + width]

    def full(self, shape: tuple[int, ...]) -> Array:
        whole = np.zeros(shape[:2], bool)
        self.cut(whole)[:] = self.mask
        return whole


def read_regions(
    path: PathLike, shape: tuple[int, ...], orientation: int = 1, page: int = 0
) -> dict[str, MaskRegion]:
    """The regions, named by their value or colour. A blank mask gives one, named "empty".

    `shape`, `orientation` and `page` are the image's. A mask of one page serves for all pages.
    """
    decoded = decode(Path(path))
    if page and decoded.pages > 1:
        decoded = decode(Path(path), page)
    if decoded.upright().shape[:2] != shape[:2] and decoded.orientation == 1:
        decoded.orientation = orientation  # It may have been drawn on the photograph as stored.
    if decoded.upright().shape[:2] != shape[:2]:
        rows, columns = decoded.samples.shape[:2]
        raise ValueError(
            f"The mask {display_name(path)} is {columns} × {rows} pixels, but the image is "
            f"{shape[1]} × {shape[0]}. Save the mask at the image's size."
        )
    try:
        regions = _regions(*_labels(decoded))
    except Refusal as refusal:
        raise ValueError(f"The mask {display_name(path)} {refusal}") from None
    return regions or {"empty": MaskRegion((0, 0, 1, 1), np.zeros((1, 1), bool))}


def _labels(decoded: Decoded) -> _Labels:
    from texgui.io import soft_masks

    samples = np.atleast_3d(decoded.upright())
    colours = samples[..., :3] if samples.shape[2] >= 3 else samples[..., :1]
    if decoded.palette is not None:
        return colours[..., 0], str
    if decoded.inverted_by_viewer:
        colours = decoded.white - colours
    if samples.shape[2] in (2, 4) and np.ptp(alpha := samples[..., -1]):
        painted = alpha > alpha.max() / 2
        codes = (_colour_codes(colours) + 1) * painted
        if decoded.lossy or soft_masks.is_photograph(codes, in_colour=True):  # A cut-out.
            return painted.view(np.uint8), str
        return soft_masks.without_blends(codes), lambda code: f"#{code - 1:06x}"
    if decoded.lossy:
        return soft_masks.from_lossy(colours).view(np.uint8), lambda _: "255"
    is_grey = colours.shape[2] == 1 or (colours == colours[..., :1]).all()
    labels = _whole_numbers(colours[..., 0]) if is_grey else _colour_codes(colours)
    if soft_masks.is_photograph(labels, in_colour=not is_grey):
        raise Refusal("looks like a photograph. A mask has one flat value for each region.")
    if is_grey:
        return soft_masks.without_soft_edges(labels), str
    if labels.all():  # With no black, the paper is white.
        labels[labels == _WHITE] = 0
    return soft_masks.without_blends(labels), lambda code: f"#{code:06x}"


def _colour_codes(colours: Array) -> Array:
    if colours.dtype.kind == "f":
        colours = np.rint(np.nan_to_num(colours).clip(0, 1) * 255)
    elif colours.max() > 255:
        colours = colours >> 8 * (colours.itemsize - 1)
    red, green, blue = (colours[..., at % colours.shape[2]].astype(np.int32) for at in range(3))
    codes: Array = red << 16 | green << 8 | blue
    return codes


def _whole_numbers(values: Array) -> Array:
    if values.dtype.kind != "f":
        return values.astype(values.dtype.newbyteorder("="), copy=False)
    values = np.nan_to_num(values, posinf=0, neginf=0)
    if (values % 1).any():
        raise Refusal("holds fractions. Threshold it, or number its regions 1, 2, 3 and so on.")
    return values.astype(np.int64)


def _regions(labels: Array, name: Callable[[int], str]) -> dict[str, MaskRegion]:
    from scipy.ndimage import find_objects

    if labels.min() >= 0 and labels.max() <= _MOST_DIRECT_LABELS:
        values, numbered = np.arange(1, int(labels.max()) + 1), labels
    else:
        values = np.unique(labels[labels != 0])
        numbered = (np.searchsorted(values, labels) + 1) * (labels != 0)
    regions = {}
    for value, found in zip(values, find_objects(numbered), strict=True):
        if found:
            rows, columns = found
            box = columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start
            regions[name(int(value))] = MaskRegion(box, labels[found] == value)
    return regions

"""The pixels that a descriptor may look at, checked once so that kernels need not."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from texgui.descriptors.kernels.bands import bands
from texgui.descriptors.kernels.moments import moments, rescale
from texgui.pixels import Array, to_grey, white_of
from texgui.workers import parallel_map

MOST_PIXELS = 2**30
_KERNEL_TYPES = (np.uint8, np.uint16, np.float32, np.float64)


@dataclass(frozen=True, eq=False)
class Patch:
    """An image, or the bounding box of a region. Statistics are those of the inside alone."""

    grey: Array
    """C-contiguous, and 0 wherever `inside` is false."""
    inside: Array | None
    """None where every pixel is inside. NaN and infinite pixels never are."""
    colour: Array | None
    white: float
    count: int
    mean: float
    deviation: float
    corner: tuple[int, int] = (0, 0)
    """Row and column of the first pixel in the image that it was cut from."""
    is_region: bool = False
    has_holes: bool = False
    """Some pixels were NaN or infinite, and are left out exactly as a mask would leave them."""

    @classmethod
    def of(cls, pixels: Any, mask: Any = None, channel: str = "luminance") -> "Patch":
        pixels, corner, inside = checked_pixels(pixels), (0, 0), None
        if mask is not None:
            pixels, inside, corner = _trimmed(pixels, _checked_mask(mask, pixels.shape[:2]), corner)
        grey = _for_kernels(to_grey(pixels, channel))
        count, mean, deviation = moments(grey if inside is None else grey[inside][None])
        if has_holes := not np.isfinite(deviation):
            finite = np.isfinite(grey) & (True if inside is None else inside)
            grey = np.ascontiguousarray(grey[bounds(finite)])
            pixels, inside, corner = _trimmed(pixels, finite, corner)
            count, mean, deviation = moments(grey if inside is None else grey[inside][None])
            if not np.isfinite(deviation):
                raise ValueError("The pixel values are too large to square; scale them down.")
        if inside is not None:
            grey = np.where(inside, grey, grey.dtype.type(0))
        colour = pixels[..., :3] if pixels.ndim == 3 else None
        statistics = (white_of(pixels), count, mean, deviation)
        return cls(grey, inside, colour, *statistics, corner, mask is not None, has_holes)

    @property
    def shape(self) -> tuple[int, int]:
        return self.grey.shape[0], self.grey.shape[1]

    @property
    def tie(self) -> float:
        """In deviations, the difference below which two samples differ by rounding alone."""
        stored = 6e-8 * abs(self.mean) if self.grey.dtype == np.float32 else 0.0
        return 1e-6 + stored / (self.deviation or np.inf)

    def standard(self, rows: slice = slice(None)) -> Array:
        """Some rows at mean 0 and deviation 1, as float32."""
        return self.rescaled(1 / (self.deviation or np.inf), 0.0, rows)

    @property
    def noun(self) -> str:
        return "region" if self.is_region else "image"

    def notes(self) -> tuple[str, ...]:
        """Why it has no texture for any descriptor to find, if that is so."""
        if not self.count:
            return ("The region is empty." if self.is_region else "No pixel has a finite value.",)
        return () if self.deviation else (f"The {self.noun} is constant: it has no texture.",)

    def rescaled(self, gain: float, mean: float, rows: slice = slice(None)) -> Array:
        source = self.grey[rows]
        result = np.empty(source.shape, np.float32)
        parallel_map(
            lambda band: rescale(source[band], self.mean, gain, mean, result[band]),
            bands(len(source), source.shape[1], pixels=2**20),
        )
        return result


def checked_pixels(pixels: Any) -> Array:
    array: Array = pixels if isinstance(pixels, np.ndarray) else np.asarray(pixels)
    if array.dtype.kind not in "buif":
        raise ValueError(
            f"Pixels must be an array of real numbers, not {array.dtype}. "
            "For a file, pass texgui.read_image(path).pixels."
        )
    if isinstance(array, np.ma.MaskedArray):
        raise ValueError("Pass a masked array as its .data, with mask=~array.mask.")
    if array.ndim == 3 and array.shape[2] in (1, 2):
        array = array[..., 0]
    if array.ndim != 2 and not (array.ndim == 3 and array.shape[2] in (3, 4)):
        raise ValueError(
            f"Pixels must have the shape (rows, columns) or (rows, columns, 3), not {array.shape}."
        )
    if not 0 < array.shape[0] * array.shape[1] <= MOST_PIXELS:
        raise ValueError(
            f"The image must have 1 to {MOST_PIXELS:,} pixels, but its shape is {array.shape}."
        )
    return array


def bounds(mask: Array) -> tuple[slice, slice]:
    """The rows and columns that hold all of a mask; one pixel for an empty mask."""
    rows = np.flatnonzero(mask.any(axis=1))
    if not len(rows):
        return slice(0, 1), slice(0, 1)
    columns = np.flatnonzero(mask[rows[0] : rows[-1] + 1].any(axis=0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def _trimmed(
    pixels: Array, inside: Array, corner: tuple[int, int]
) -> tuple[Array, Array | None, tuple[int, int]]:
    rows, columns = bounds(inside)
    inside = np.ascontiguousarray(inside[rows, columns])
    corner = corner[0] + rows.start, corner[1] + columns.start
    return pixels[rows, columns], None if inside.all() else inside, corner


def _checked_mask(mask: Any, shape: tuple[int, ...]) -> Array:
    array = np.asarray(mask)
    if array.shape != shape or array.dtype.kind not in "buif":
        raise ValueError(
            f"The mask must be an array of the image's shape {shape}, true inside the region; "
            f"this one has the shape {array.shape}."
        )
    return array if array.dtype == bool else (array != 0) & (array == array)


def _for_kernels(grey: Array) -> Array:
    """Few types and one layout, since each further one would be compiled anew."""
    kind = grey.dtype.type
    if kind not in _KERNEL_TYPES:
        kind = np.uint8 if kind is np.bool_ else np.float32 if grey.itemsize <= 2 else np.float64
    return np.ascontiguousarray(grey, kind)

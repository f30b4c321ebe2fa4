"""Arrays of pixels: which value is white, and how colour becomes grey."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texgui.workers import checkpoint

Array = NDArray[Any]

CHANNELS = ("luminance", "red", "green", "blue")
_LUMA = (0.299, 0.587, 0.114)


class Pixels(np.ndarray[Any, np.dtype[Any]]):
    """An array that knows its white where the type does not tell: 4-bit data, or a luminance.

    Slices and copies keep the white. Arithmetic gives a plain array, since it changes the scale.
    """

    white: float | None

    def __array_finalize__(self, source: Any) -> None:
        self.white = getattr(source, "white", None)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


def white_of(pixels: Array) -> float:
    """The value of full brightness: an integer type's maximum, or 1 for floats."""
    known = getattr(pixels, "white", None)
    if known is not None:
        return float(known)
    return float(np.iinfo(pixels.dtype).max) if pixels.dtype.kind in "iu" else 1.0


def with_white(pixels: Array, white: float) -> Array:
    if white == white_of(pixels):
        return pixels
    tagged = pixels.view(Pixels)
    tagged.white = white
    return tagged


def to_grey(pixels: Array, channel: str = "luminance") -> Array:
    """One channel of an RGB array, or its luminance, unrounded. A grey array comes back as is."""
    if pixels.ndim == 2:
        return pixels
    if channel != "luminance":
        return pixels[..., CHANNELS.index(channel) - 1]
    kind = np.result_type(pixels.dtype, np.float32)
    grey = np.empty(pixels.shape[:2], kind)
    weights = np.array(_LUMA, kind)
    # A few rows at a time, so that the float copy of the colours stays in the cache.
    step = max(1, 2**15 // max(1, pixels.shape[1]))
    with np.errstate(invalid="ignore"):
        for top in range(0, len(pixels), step):
            checkpoint()
            rows = np.asarray(pixels[top : top + step, :, :3], kind)
            # Written around green, so that a grey stored as RGB keeps its exact values.
            green = rows[..., 1]
            tint = weights[0] * (rows[..., 0] - green) + weights[2] * (rows[..., 2] - green)
            np.add(green, tint, out=grey[top : top + step])
    return with_white(grey, white_of(pixels))

"""The colours of a window and how they vary, whatever the strength of the light."""

import numpy as np

from texgui.descriptors.kernels.pyramid import Layer
from texgui.jit import summing_kernel
from texgui.pixels import Array

BINS = 7
"""Along each of the two colour axes; grey lies in the middle."""
VARIATIONS = ("red_with_grey", "yellow_with_grey", "red", "yellow", "orange", "lime")
SIZES = ("medium", "coarse")
"""Finer colour detail is mostly the work of the lens, the sensor and compression."""
GREY = np.eye(1, 2 + BINS**2 + len(SIZES) * len(VARIATIONS), 2 + BINS**2 // 2)[0]
"""What `tints` gives where there is no colour."""

_FAINT = 0.02  # the chroma below which a hue fades into grey


def chroma(colour: Array, brightness: float) -> Array:
    """Two planes, green to red and blue to yellow, as shares of each pixel's brightness."""
    with np.errstate(all="ignore"):
        planes = np.moveaxis(np.asarray(colour), 2, 0).astype(np.float32, order="C")
        red, green, blue = planes
        # A little of the image's brightness keeps the noise of dark pixels from counting as colour.
        total = abs(planes).sum(axis=0) + np.float32(brightness / 4)
        result = np.stack([red - green, (red + green - 2 * blue) / np.float32(3**0.5)]) / total
    result[~np.isfinite(result)] = 0
    return np.asarray(result)


def tints(layer: Layer) -> Array:
    """Mean colour, histogram and variations of three planes: grey, then the two of `chroma`."""
    halved = layer.smoothed(1.0, 2.0)
    if halved.inside is not None and not halved.inside.any():
        halved = layer
    fine, medium, coarse = halved.values(), *(halved.smoothed(s).values() for s in (1.0, 3.0))
    mean = fine[1:].mean(axis=1, dtype=float)
    hue = mean / np.sqrt(np.hypot(*mean) + _FAINT)
    details = (medium - coarse, coarse)
    variations = np.concatenate([_variations(detail) for detail in details])
    return np.concatenate([3 * hue, np.sqrt(_histogram(fine)), np.arcsinh(variations / 0.005)])


def _variations(detail: Array) -> Array:
    """How far the colour follows the grey, and its deviation along four axes besides."""
    moments = np.cov(detail, bias=True)
    following = moments[0, 1:] / np.sqrt(moments[0, 0] + 1e-6)
    (red, both), (_, yellow) = moments[1:, 1:] - np.outer(following, following)
    rest = [red, yellow, (red + yellow) / 2 + both, (red + yellow) / 2 - both]
    return np.concatenate([following, np.sqrt(np.maximum(rest, 0))])


@summing_kernel
def _histogram(values: Array) -> Array:
    """Each pixel is shared among the four nearest bins, which are narrow near grey."""
    counts, middle = np.zeros((BINS + 1, BINS + 1)), BINS // 2
    for i in range(values.shape[1]):
        red, yellow = values[1, i], values[2, i]
        gain = 4 / np.sqrt(np.sqrt(red * red + yellow * yellow) + _FAINT)
        down = min(max(red * gain, -middle), middle) + middle
        across = min(max(yellow * gain, -middle), middle) + middle
        row, column = int(down), int(across)
        down, across = down - row, across - column
        counts[row, column] += (1 - down) * (1 - across)
        counts[row, column + 1] += (1 - down) * across
        counts[row + 1, column] += down * (1 - across)
        counts[row + 1, column + 1] += down * across
    return np.asarray(counts[:BINS, :BINS].ravel() / values.shape[1])

"""The grey structure of a window, measured alike at each level of a half-octave pyramid."""

from typing import NamedTuple

import numpy as np

from texgui.descriptors.kernels import shapes
from texgui.descriptors.kernels.filters import eroded
from texgui.descriptors.kernels.pyramid import Layer
from texgui.pixels import Array

LEVELS = 5
PAIRS = np.triu_indices(len(shapes.RESPONSES))
SCALES = ((0.0, 0.8), (1.2, 1.4), (2.7, 2.8))
"""Within a level: the smoothing that is added, and about the scale that the jet then has."""
SURROUNDINGS = 3.0

_LEAST_PIXELS = 25
_TWICE_OFF_DIAGONAL = np.where(PAIRS[0] == PAIRS[1], 1, np.sqrt(2))


class Structure(NamedTuple):
    """A row for each level. Where too few pixels count, the count and the values are 0."""

    counts: Array
    pattern: Array
    strength: Array
    alignment: Array
    orientation: Array


def structure(layer: Layer) -> Structure:
    """Of one plane, at about a deviation of 1."""
    counts, strength = np.zeros((2, LEVELS, 1))
    products = np.zeros((LEVELS, len(shapes.RESPONSES), len(shapes.RESPONSES)))
    harmonics = np.zeros((LEVELS, len(shapes.HARMONICS)), complex)
    for level in range(LEVELS):
        if level:
            # The first step smooths more, since the image itself is sharper than its levels.
            layer = layer.smoothed(0.96 if level == 1 else 0.75, np.sqrt(2))
        if min(layer.planes.shape[1:]) < 3:
            break
        finest = jet_of(layer, *SCALES[0])
        fine = finest.values()
        if fine.shape[1] < _LEAST_PIXELS:
            break
        coarser = [jet_of(layer, *scale).values() for scale in SCALES[1:]]
        for jet in coarser:
            shapes.normalise(jet)
        counts[level], strength[level] = fine.shape[1], np.log(shapes.normalise(fine))
        around = finest.holding(shapes.grain(fine)).smoothed(SURROUNDINGS).values()
        products[level] = shapes.mean_products(fine, coarser[0], coarser[1], around)
        harmonics[level] = shapes.harmonics(fine)
    alignment = np.sqrt(abs(harmonics) + 0.01)
    orientation = (harmonics / alignment).view(float)
    return Structure(counts, _fourth_roots(products), strength, alignment, orientation)


def jet_of(layer: Layer, smoothing: float, scale: float) -> Layer:
    """The derivatives at the pixels whose eight neighbours are inside: one less on each side."""
    plane = (layer.smoothed(smoothing) if smoothing else layer).planes[0]
    jet, inside = shapes.derivatives(plane, scale), layer.inside
    if inside is not None:
        inside = eroded(inside.ravel(), inside.shape[1], 1).reshape(inside.shape)[1:-1, 1:-1]
    return Layer(jet, inside)


def _fourth_roots(products: Array) -> Array:
    """The root of a matrix evens out its strong and weak directions, so Euclid's distance suits."""
    values, axes = np.linalg.eigh(products, "U")
    roots = (axes * (abs(values[:, None]) + 1e-4) ** 0.25) @ axes.swapaxes(1, 2)
    return np.asarray(roots[:, *PAIRS] * _TWICE_OFF_DIAGONAL)

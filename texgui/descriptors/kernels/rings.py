"""Bilinear samples on a circle around every pixel, and the bits that comparing them gives."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from texgui.descriptors.kernels.filters import UNFILTERED, Gaussian, Median
from texgui.descriptors.kernels.moments import counted_sum
from texgui.jit import inline, kernel
from texgui.pixels import Array

ABOVE, BELOW, APART = range(3)
"""Which difference of sample and reference is held against a threshold: s − r, r − s, |s − r|."""


@dataclass(frozen=True)
class Ring:
    """Sample n lies at n·360°/samples, counter-clockwise from the right, on a filtered image.

    The default is the pixel itself. Any other ring has a multiple of four samples.
    """

    radius: float = 0.0
    samples: int = 1
    filter: Gaussian | Median = UNFILTERED

    @property
    def reach(self) -> int:
        return math.ceil(self.radius) + self.filter.lost

    def points(self) -> Array:
        """Row and column offsets. Rounding makes those on the axes exactly whole."""
        angles = np.arange(self.samples) * 2 * np.pi / self.samples
        directions: Array = np.stack([-np.sin(angles), np.cos(angles)], axis=1)
        return np.round(self.radius * directions, 12)

    @lru_cache(maxsize=256)  # noqa: B019 - rings are small values, and the cache is bounded
    def taps(self, width: int) -> Array:
        """For each sample, the flat offsets of its four pixels, then its two fractions."""
        points = self.points()
        (top, left), (bottom, right) = np.floor(points).T, np.ceil(points).T
        corners = [row * width + column for row in (top, bottom) for column in (left, right)]
        return np.stack([*corners, points[:, 1] - left, points[:, 0] - top], axis=1)


@inline
def tap_at(taps: Array, direction: int, first: int) -> Any:
    """A tap as a tuple, which stays in registers. Unsigned, as numba checks signed indices."""
    tap = taps[direction % len(taps)]
    return (
        np.uint64(first + int(tap[0])),
        np.uint64(first + int(tap[1])),
        np.uint64(first + int(tap[2])),
        np.uint64(first + int(tap[3])),
        np.float32(tap[4]),
        np.float32(tap[5]),
    )


@inline
def cross_at(taps: Array, direction: int, quarter: int, first: int) -> Any:
    """Four taps a quarter turn apart. A loop that takes all four writes its result only once."""
    return (
        tap_at(taps, direction, first),
        tap_at(taps, direction + quarter, first),
        tap_at(taps, direction + 2 * quarter, first),
        tap_at(taps, direction + 3 * quarter, first),
    )


@inline
def is_whole(cross: Any) -> bool:
    """Whether it lies on pixels, and needs no interpolation."""
    return bool(cross[0][0] == cross[0][3])


@inline
def sample(plane: Array, index: Any, tap: Any, whole: bool) -> Any:
    """Exact on equal values. With a constant for `whole`, the loop around it has no branch."""
    top = plane[tap[0] + index]
    if whole:
        return top
    bottom = plane[tap[2] + index]
    top += tap[4] * (plane[tap[1] + index] - top)
    bottom += tap[4] * (plane[tap[3] + index] - bottom)
    return top + tap[5] * (bottom - top)


@kernel
def samples_at(plane: Array, taps: Array, position: int) -> Array:
    values = np.empty(len(taps), np.float32)
    for direction in range(len(taps)):
        values[direction] = sample(plane, np.uint64(0), tap_at(taps, direction, position), False)
    return values


@inline
def _compare_cross(ours: Any, theirs: Any, limits: Any, bits: Any, codes: Array) -> None:
    """Each side is a plane, a cross and whether that is whole. `bits` is the first and the step."""
    for index in range(np.uint64(len(codes))):
        code = codes[index]
        for arm in range(4):
            value = sample(ours[0], index, ours[1][arm], ours[2])
            difference = value - sample(theirs[0], index, theirs[1][arm], theirs[2])
            if (difference >= limits[0]) | (difference <= limits[1]):
                code = np.uint32(code | 1 << bits[0] + arm * bits[1])
        codes[index] = code


@kernel
def compare(
    plane: Array,
    taps: Array,
    reference: Array,
    reference_taps: Array,
    first: int,
    relation: int,
    threshold: float,
    codes: Array,
) -> None:
    """Set bit n where sample n differs from the reference's by at least the threshold."""
    limits = (
        np.float32(np.inf if relation == BELOW else threshold),
        np.float32(-np.inf if relation == ABOVE else -threshold),
    )
    quarter = len(taps) // 4
    codes[:] = 0
    for direction in range(quarter):
        ours = cross_at(taps, direction, quarter, first)
        theirs, bits = cross_at(reference_taps, direction, quarter, first), (direction, quarter)
        if not is_whole(theirs):
            _compare_cross((plane, ours, False), (reference, theirs, False), limits, bits, codes)
        elif not is_whole(ours):
            _compare_cross((plane, ours, False), (reference, theirs, True), limits, bits, codes)
        else:
            _compare_cross((plane, ours, True), (reference, theirs, True), limits, bits, codes)


@kernel
def ring_mean(plane: Array, taps: Array, first: int, count: int) -> Array:
    """A plane of each pixel's mean sample. Summed as differences, it is exact on equal values."""
    result = np.zeros(len(plane), np.float32)
    out, base = result[first : first + count], tap_at(taps, 0, first)
    for direction in range(1, len(taps)):
        tap = tap_at(taps, direction, first)
        for index in range(np.uint64(count)):
            out[index] += sample(plane, index, tap, False) - sample(plane, index, base, False)
    for index in range(np.uint64(count)):
        out[index] = sample(plane, index, base, False) + out[index] / np.float32(len(taps))
    return result


@kernel
def summed_distance(plane: Array, taps: Array, first: int, counted: Array) -> float:
    """Σ |sample − centre| over all samples of the counted pixels."""
    sizes, centre = np.zeros(len(counted), np.float32), plane[first:]
    for direction in range(len(taps)):
        tap = tap_at(taps, direction, first)
        for index in range(np.uint64(len(sizes))):
            sizes[index] += abs(sample(plane, index, tap, False) - centre[index])
    return counted_sum(sizes, counted)

"""Bilinear samples on a circle around every pixel, and the bits that comparing them gives."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from texgui.descriptors.kernels.filters import CHUNK, UNFILTERED, Gaussian, Median
from texgui.jit import inline, kernel
from texgui.pixels import Array

ABOVE, BELOW, APART = range(3)
"""Which difference of sample and reference is held against a threshold: s − r, r − s, |s − r|."""


@dataclass(frozen=True)
class Ring:
    """Sample n lies at n·360°/samples, counter-clockwise from the right, on a filtered image.

    The default is the pixel itself.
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
def sample(plane: Array, start: int, tap: Array, buffer: Array) -> Array:
    """One sample of as many pixels from `start` on as `buffer` holds. Exact on equal values."""
    top_left = plane[start + int(tap[0]) :]
    if tap[0] == tap[3]:
        return top_left
    top_right = plane[start + int(tap[1]) :]
    bottom_left = plane[start + int(tap[2]) :]
    bottom_right = plane[start + int(tap[3]) :]
    across, down = np.float32(tap[4]), np.float32(tap[5])
    for index in range(len(buffer)):
        top = top_left[index] + across * (top_right[index] - top_left[index])
        bottom = bottom_left[index] + across * (bottom_right[index] - bottom_left[index])
        buffer[index] = top + down * (bottom - top)
    return buffer


@kernel
def samples_at(plane: Array, taps: Array, position: int) -> Array:
    values, buffer = np.empty(len(taps), np.float32), np.empty(1, np.float32)
    for direction in range(len(taps)):
        values[direction] = sample(plane, position, taps[direction], buffer)[0]
    return values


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
    buffer, other_buffer = np.empty(CHUNK, np.float32), np.empty(CHUNK, np.float32)
    at_least = np.float32(np.inf if relation == BELOW else threshold)
    at_most = np.float32(-np.inf if relation == ABOVE else -threshold)
    for done in range(0, len(codes), CHUNK):
        out = codes[done : done + CHUNK]
        out[:] = 0
        for direction in range(len(taps)):
            values = sample(plane, first + done, taps[direction], buffer[: len(out)])
            tap = reference_taps[direction % len(reference_taps)]
            others = sample(reference, first + done, tap, other_buffer[: len(out)])
            bit = np.uint32(1 << direction)
            for index in range(len(out)):
                difference = values[index] - others[index]
                passes = (difference >= at_least) | (difference <= at_most)
                out[index] |= bit if passes else np.uint32(0)


@kernel
def ring_mean(plane: Array, taps: Array, first: int, count: int) -> Array:
    """A plane of each pixel's mean sample. Summed as differences, it is exact on equal values."""
    result = np.zeros(len(plane), np.float32)
    buffer, base_buffer = np.empty(CHUNK, np.float32), np.empty(CHUNK, np.float32)
    for start in range(first, first + count, CHUNK):
        out = result[start : min(start + CHUNK, first + count)]
        base = sample(plane, start, taps[0], base_buffer[: len(out)])
        for direction in range(1, len(taps)):
            values = sample(plane, start, taps[direction], buffer[: len(out)])
            for index in range(len(out)):
                out[index] += values[index] - base[index]
        for index in range(len(out)):
            out[index] = base[index] + out[index] / np.float32(len(taps))
    return result


@kernel
def summed_distance(plane: Array, taps: Array, first: int, counted: Array) -> float:
    """Σ |sample − centre| over all samples of the counted pixels."""
    buffer, sums = np.empty(CHUNK, np.float32), np.zeros(CHUNK, np.float32)
    for done in range(0, len(counted), CHUNK):
        counts, centre = counted[done : done + CHUNK], plane[first + done :]
        for direction in range(len(taps)):
            values = sample(plane, first + done, taps[direction], buffer[: len(counts)])
            for index in range(len(counts)):
                sums[index] += abs(values[index] - centre[index]) * np.float32(counts[index])
    return float(sums.astype(np.float64).sum())

"""Filters on a band of rows held as one flat array.

Flat arrays give long loops that vectorise, however narrow the image. The price is that values
within a filter's `lost` pixels of an edge are meaningless; such pixels are never counted.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from texgui.jit import kernel
from texgui.pixels import Array

CHUNK = 1024
"""Pixels at a time, few enough for a kernel's buffers to stay in the first-level cache."""


@dataclass(frozen=True)
class Gaussian:
    """Cut off at three deviations. With a deviation of 0 it leaves the image as it is."""

    sigma: float = 0.0

    @property
    def margin(self) -> int:
        return math.ceil(3 * self.sigma)

    @property
    def lost(self) -> int:
        return self.margin

    def apply(self, plane: Array, width: int) -> Array:
        if not self.sigma:
            return plane
        weights = gaussian_weights(self.sigma)
        return correlate(correlate(plane, weights, 1), weights, width)


UNFILTERED = Gaussian()


@dataclass(frozen=True)
class Median:
    """The image is mirrored at its edges, so that wide windows cost a small image no pixels."""

    size: int
    lost = 0

    @property
    def margin(self) -> int:
        return self.size // 2

    def apply(self, plane: Array, width: int) -> Array:
        steps = np.arange(self.size)
        offsets = (steps[:, None] * (width + 2 * self.margin) + steps).ravel()
        network = _median_network(len(offsets))
        return mirrored(plane, width, self.margin, lambda wide, _: _select(wide, offsets, network))


def mirrored(plane: Array, width: int, margin: int, work: Callable[[Array, int], Array]) -> Array:
    """Apply a flat filter, which takes a plane and its width, as if the edges were mirrors."""
    if not margin:
        return plane
    wide = np.pad(plane.reshape(-1, width), margin, "symmetric")
    filtered = work(wide.ravel(), wide.shape[1]).reshape(wide.shape)
    return filtered[margin:-margin, margin:-margin].ravel()


@cache
def gaussian_weights(sigma: float) -> Array:
    margin = Gaussian(sigma).margin
    weights = np.exp(-0.5 * (np.arange(-margin, margin + 1) / sigma) ** 2)
    return np.asarray(weights / weights.sum(), np.float32)


@kernel
def correlate(plane: Array, weights: Array, stride: int) -> Array:
    """Along rows with a stride of 1, and down columns with a stride of the width."""
    margin = len(weights) // 2 * stride
    result = np.zeros(len(plane), np.float32)
    for start in range(margin, len(plane) - margin, CHUNK):
        out = result[start : min(start + CHUNK, len(plane) - margin)]
        middle = plane[start:]
        for index in range(len(out)):
            out[index] = weights[len(weights) // 2] * middle[index]
        for tap in range(len(weights) // 2):
            before = plane[start - margin + tap * stride :]
            after = plane[start + margin - tap * stride :]
            first, last = weights[tap], weights[len(weights) - 1 - tap]
            for index in range(len(out)):
                out[index] += first * before[index] + last * after[index]
    return result


@kernel
def keep_inside(inside: Array, first: int, offsets: Array, counted: Array) -> None:
    """Clear each pixel, counting from `first`, that has an outside pixel at any of the offsets."""
    for offset in offsets:
        shifted = inside[first + offset :]
        for index in range(len(counted)):
            counted[index] &= shifted[index]


def eroded(inside: Array, width: int, margin: int) -> Array:
    """True where the whole square of that margin is inside."""
    for stride in (1, width) if margin else ():
        first = margin * stride
        result = inside.copy()
        offsets = np.arange(-margin, margin + 1) * stride
        keep_inside(inside, first, offsets, result[first : max(first, len(result) - first)])
        inside = result
    return inside


@cache
def _median_network(count: int) -> Array:
    """The exchanges of Batcher's merge sort that the middle value depends on."""
    exchanges = []
    run = 1
    while run < count:
        gap = run
        while gap:
            for start in range(gap % run, count - gap, 2 * gap):
                for low in range(start, min(start + gap, count - gap)):
                    if low // (2 * run) == (low + gap) // (2 * run):
                        exchanges.append((low, low + gap))
            gap //= 2
        run *= 2
    needed, kept = {count // 2}, []
    for pair in reversed(exchanges):
        if needed.intersection(pair):
            needed.update(pair)
            kept.append(pair)
    return np.array(kept[::-1], np.uint64).reshape(-1, 2)


@kernel
def _select(plane: Array, offsets: Array, network: Array) -> Array:
    """Run the network on many windows side by side: it has no branches, so it vectorises."""
    lanes = np.uint64(256)
    result = np.zeros(len(plane), np.float32)
    wires = np.zeros(len(offsets) * 256, np.float32)
    middle = len(offsets) // 2
    for start in range(0, len(plane) - offsets[-1], 256):
        count = min(256, len(plane) - offsets[-1] - start)
        for wire in range(len(offsets)):
            source, target = plane[start + offsets[wire] :], wires[wire * 256 :]
            for index in range(count):
                target[index] = source[index]
        for step in range(len(network)):
            low, high = network[step, 0] * lanes, network[step, 1] * lanes
            for lane in range(lanes):
                one, other = wires[low + lane], wires[high + lane]
                wires[low + lane] = one if one < other else other
                wires[high + lane] = one if one > other else other
        source, target = wires[middle * 256 :], result[start + offsets[middle] :]
        for index in range(count):
            target[index] = source[index]
    return result

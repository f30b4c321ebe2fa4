"""Gaussian smoothing and shrinking that read only what is inside an image or a region."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from texgui.descriptors.kernels.filters import correlate
from texgui.jit import kernel, summing_kernel
from texgui.pixels import Array


@dataclass(frozen=True)
class Layer:
    """Float32 planes of one size, as (planes, rows, columns), and where the region lies in them."""

    planes: Array
    inside: Array | None

    def smoothed(self, sigma: float, step: float = 1.0) -> "Layer":
        """Weighted means of the pixels inside, `step` apart on a grid about the same centre."""
        if self.inside is None:
            return Layer(_smoothed(self.planes, sigma, step), None)
        cover = _smoothed(self.inside[None].astype(np.float32), sigma, step)[0]
        # Just over a half, so that rounding does not decide along a straight edge.
        inside = self.inside if step == 1 else cover > 0.51
        gain = inside / np.maximum(cover, np.float32(1e-6))
        return Layer(_smoothed(self.planes * self.inside, sigma, step) * gain, inside)

    def values(self) -> Array:
        """A row for each plane and a column for each pixel inside."""
        flat = self.planes.reshape(len(self.planes), -1)
        return flat if self.inside is None else flat.compress(self.inside.ravel(), axis=1)

    def holding(self, values: Array) -> "Layer":
        """The same pixels with other values, laid out as `values` gives them."""
        if self.inside is None:
            return Layer(values.reshape(-1, *self.planes.shape[1:]), None)
        planes = np.zeros((len(values), *self.inside.shape), np.float32)
        planes[:, self.inside] = values
        return Layer(planes, self.inside)


def _smoothed(planes: Array, sigma: float, step: float) -> Array:
    if step == 1:
        return _blurred(planes, *_bell(planes.shape[1], sigma), _bell(planes.shape[2], sigma)[1])
    down, across = (_taps(length, sigma, step) for length in planes.shape[1:])
    return _mix_and_transpose(_mix_and_transpose(planes, *down), *across)


@lru_cache(maxsize=1024)
def _bell(length: int, sigma: float) -> tuple[Array, Array]:
    """Gaussian weights, and for each place the gain that makes those inside sum to 1."""
    reach = int(3 * sigma)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    inside = np.convolve(np.ones(length), weights)[reach : reach + length]
    return weights.astype(np.float32), (1 / inside).astype(np.float32)


@kernel
def _blurred(planes: Array, weights: Array, down: Array, across: Array) -> Array:
    """Rows lie end to end with zeros between them, so that short rows still make long loops."""
    gap, (count, height, width) = len(weights) // 2, planes.shape
    stride = width + gap
    flat, result = np.zeros((height + 2 * gap) * stride, np.float32), np.empty_like(planes)
    for index in range(count):
        for row in range(height):
            source, target = planes[index, row], flat[(row + gap) * stride :]
            for x in range(width):
                target[x] = source[x]
        blurred = correlate(correlate(flat, weights, stride), weights, 1)
        for row in range(height):
            source, target = blurred[(row + gap) * stride :], result[index, row]
            for x in range(width):
                target[x] = source[x] * across[x] * down[row]
    return result


@lru_cache(maxsize=1024)
def _taps(length: int, sigma: float, step: float) -> tuple[Array, Array]:
    """For each new row, the old rows that it mixes (a multiple of four) and their weights."""
    count = max(1, round(length / step))
    centres = (np.arange(count)[:, None] - (count - 1) / 2) * step + (length - 1) / 2
    reach = 3 * sigma
    rows = np.ceil(centres - reach) + np.arange(4 * math.ceil((int(2 * reach) + 1) / 4))
    used = (abs(rows - centres) <= reach) & (rows >= 0) & (rows < length)
    weights = used * np.exp(-0.5 * ((rows - centres) / sigma) ** 2)
    weights = weights / weights.sum(axis=1, keepdims=True)
    return rows.clip(0, length - 1).astype(np.intp), weights.astype(np.float32)


@summing_kernel
def _mix_and_transpose(planes: Array, rows: Array, weights: Array) -> Array:
    width = planes.shape[2]
    result = np.empty((len(planes), width, len(rows)), np.float32)
    mixed = np.empty(width, np.float32)
    for index in range(len(planes)):
        plane, out = planes[index], result[index]
        for row in range(len(rows)):
            mixed[:] = 0
            for tap in range(0, rows.shape[1], 4):
                a, b, c, d = (
                    rows[row, tap],
                    rows[row, tap + 1],
                    rows[row, tap + 2],
                    rows[row, tap + 3],
                )
                wa, wb = weights[row, tap], weights[row, tap + 1]
                wc, wd = weights[row, tap + 2], weights[row, tap + 3]
                for x in range(width):
                    mixed[x] += (
                        wa * plane[a, x] + wb * plane[b, x] + wc * plane[c, x] + wd * plane[d, x]
                    )
            for x in range(width):
                out[x, row] = mixed[x]
    return result

"""Mean and deviation of an image in one pass, and its change of scale."""

import math

import numpy as np

from texgui.descriptors.kernels.bands import bands
from texgui.jit import kernel, summing_kernel
from texgui.pixels import Array
from texgui.workers import parallel_map


def moments(grey: Array) -> tuple[int, float, float]:
    """Count, mean and standard deviation. The last is not finite if any value is not."""
    if not grey.size:
        return 0, 0.0, 0.0
    parts = bands(grey.shape[0], grey.shape[1], pixels=2**21)
    if grey.dtype == np.uint8:
        pivot = 0.0
        sums = parallel_map(lambda band: _byte_sums(grey[band].ravel()), parts)
    else:
        # Sums about a value of the image keep their digits, and are 0 for a constant one.
        pivot = float(grey[len(grey) // 2, grey.shape[1] // 2])
        sums = parallel_map(lambda band: _sums(grey[band].ravel(), pivot), parts)
    mean, square = (sum(column) / grey.size for column in zip(*sums, strict=True))
    variance = square - mean * mean
    return grey.size, pivot + mean, 0.0 if variance < 0 else math.sqrt(variance)


@summing_kernel
def _sums(values: Array, pivot: float) -> tuple[float, float]:
    total = squares = 0.0
    for index in range(len(values)):
        value = np.float64(values[index]) - pivot
        total += value
        squares += value * value
    return total, squares


@kernel
def _byte_sums(values: Array) -> tuple[float, float]:
    total = squares = 0
    # Runs short enough for 32-bit sums, which fill vectors twice as well.
    for start in range(0, len(values), 2**15):
        run = values[start : start + 2**15]
        run_total = run_squares = np.int32(0)
        for index in range(len(run)):
            value = np.int32(run[index])
            run_total = np.int32(run_total + value)
            run_squares = np.int32(run_squares + value * value)
        total += int(run_total)
        squares += int(run_squares)
    return float(total), float(squares)


@kernel
def rescale(source: Array, old_mean: float, gain: float, new_mean: float, out: Array) -> None:
    values, results = source.ravel(), out.ravel()
    for index in range(len(values)):
        results[index] = (values[index] - old_mean) * gain + new_mean


@summing_kernel
def counted_sum(values: Array, counted: Array) -> float:
    total = 0.0
    for index in range(len(values)):
        total += values[index] * np.float32(counted[index])
    return total

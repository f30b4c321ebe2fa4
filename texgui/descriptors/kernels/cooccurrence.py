"""Grey levels, their co-occurrence matrices, and the matrices' properties."""

import numpy as np

from texgui.descriptors.kernels.codes import add_up
from texgui.descriptors.kernels.filters import CHUNK
from texgui.jit import kernel, summing_kernel
from texgui.pixels import Array
from texgui.workers import serial_blas

PAPER = ("contrast", "correlation", "homogeneity", "energy")
HARALICK = (
    "angular_second_moment",
    "variance",
    "inverse_difference_moment",
    "sum_average",
    "sum_variance",
    "sum_entropy",
    "entropy",
    "difference_variance",
    "difference_entropy",
    "information_correlation_1",
    "information_correlation_2",
    "maximal_correlation",
)


@kernel
def quantise(grey: Array, low: float, gain: float, levels: int) -> Array:
    values = grey.ravel()
    result = np.empty(len(values), np.uint16)
    # A value on a border between levels goes up, whichever way its type has rounded it.
    start, top = 1e-4 - low * gain, levels - 1.0
    for index in range(len(values)):
        level = values[index] * gain + start
        level = level if level > 0.0 else 0.0
        result[index] = np.int32(level if level < top else top)
    return result.reshape(grey.shape)


@kernel
def count_pairs(levels: Array, skipped: int, steps: Array, size: int) -> Array:
    """For each (row, column) step, count the pairs that start after the first `skipped` rows.

    Steps never go down. The last of the `size` levels stands for outside.
    """
    height, width = levels.shape
    flat, base = levels.ravel(), np.uint32(size)
    counts = np.zeros((len(steps), size, size), np.int64)
    buffer = np.empty(CHUNK, np.uint32)
    for angle in range(len(steps)):
        down, across = steps[angle]
        top = max(skipped, -down)
        if top >= height or abs(across) >= width:
            continue
        tallies = np.zeros((4, size * size), np.uint32)
        # One flat run takes in pairs that wrap round a row's end; those are taken out below.
        jump, stop = down * width + across, height * width - max(0, across)
        for start in range(top * width + max(0, -across), stop, CHUNK):
            bins, firsts, seconds = (
                buffer[: min(CHUNK, stop - start)],
                flat[start:],
                flat[start + jump :],
            )
            for index in range(len(bins)):
                bins[index] = firsts[index] * base + seconds[index]
            add_up(bins, tallies)
        matrix = counts[angle].ravel()
        for row in range(top + 1, height):
            edge = row * width - max(0, across)
            for at in range(edge, edge + abs(across)):
                matrix[flat[at] * size + flat[at + jump]] -= 1
        for part in range(4):
            for index in range(len(matrix)):
                matrix[index] += tallies[part, index]
    return counts


@kernel
def symmetric_shares(counts: Array) -> Array:
    """Drop the outside level, add the transpose and divide by the sum: NaN if there is no pair."""
    size = counts.shape[1] - 1
    result = np.empty((len(counts), size, size))
    for angle in range(len(counts)):
        pairs = 2.0 * counts[angle, :size, :size].sum()
        for i in range(size):
            for j in range(size):
                result[angle, i, j] = (counts[angle, i, j] + counts[angle, j, i]) / pairs
    return result


@summing_kernel
def paper_properties(matrices: Array) -> Array:
    """The `PAPER` properties of each symmetric matrix. One level alone has correlation 1."""
    result = np.empty((len(matrices), 4))
    size = matrices.shape[1]
    for angle in range(len(matrices)):
        matrix = matrices[angle]
        mean = contrast = homogeneity = squares = variance = 0.0
        for i in range(size):
            for j in range(size):
                mean += i * matrix[i, j]
                contrast += (i - j) ** 2 * matrix[i, j]
                homogeneity += matrix[i, j] / (1 + abs(i - j))
                squares += matrix[i, j] ** 2
        for i in range(size):
            for j in range(size):
                variance += (i - mean) ** 2 * matrix[i, j]
        correlation = 1.0 if contrast == 0 else 1 - contrast / (2 * variance)
        for column, value in enumerate((contrast, correlation, homogeneity, np.sqrt(squares))):
            result[angle, column] = value
    return result


@serial_blas
def haralick_properties(matrix: Array) -> list[float]:
    """The `HARALICK` properties of a symmetric matrix, with levels from 0 and entropy in bits."""
    if np.isnan(matrix[0, 0]):
        return [np.nan] * len(HARALICK)
    i, j = np.indices(matrix.shape)
    marginal = matrix.sum(axis=0)
    sums = np.bincount((i + j).ravel(), matrix.ravel())
    differences = np.bincount(np.abs(i - j).ravel(), matrix.ravel())
    entropy, marginal_entropy = _entropy(matrix), _entropy(marginal)
    information = max(0.0, 2 * marginal_entropy - entropy)
    used = marginal > 0
    roots = np.sqrt(marginal[used])
    strengths = np.abs(np.linalg.eigvalsh(matrix[used][:, used] / np.outer(roots, roots)))
    return [
        np.sum(matrix**2),
        _variance(marginal),
        np.sum(matrix / (1 + (i - j) ** 2)),
        float(sums @ np.arange(len(sums))),
        _variance(sums),
        _entropy(sums),
        entropy,
        _variance(differences),
        _entropy(differences),
        -information / (marginal_entropy or 1),
        np.sqrt(1 - np.exp(-2 * information)),
        np.sort(strengths)[-2] if len(strengths) > 1 else 1.0,
    ]


def _entropy(shares: Array) -> float:
    present = shares[shares > 0]
    return float(0 - present @ np.log2(present))


def _variance(shares: Array) -> float:
    values = np.arange(len(shares))
    return float(shares @ (values - shares @ values) ** 2)

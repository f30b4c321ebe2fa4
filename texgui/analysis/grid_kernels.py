"""The loops of a texture field: filters on planes, and smoothing on a grid of feature vectors."""

import numpy as np

from texgui.jit import kernel, summing_kernel
from texgui.pixels import Array

RESPONSES = 12


@kernel
def binomial(padded: Array, gap: int, step: int) -> Array:
    """(1, 2, 1) twice in each direction, with taps `gap` apart, of a plane padded by two gaps."""
    height, width = padded.shape[0] - 4 * gap, padded.shape[1] - 4 * gap
    result = np.empty((-(-height // step), -(-width // step)), np.float32)
    line = np.empty(padded.shape[1], np.float32)
    four, six, scale = np.float32(4), np.float32(6), np.float32(1 / 256)
    for row in range(len(result)):
        a, b, c, d, e = [padded[row * step + tap * gap] for tap in range(5)]
        for x in range(len(line)):
            line[x] = a[x] + e[x] + four * (b[x] + d[x]) + six * c[x]
        a, b, c, d, e = [line[tap * gap :: step] for tap in range(5)]
        for x in range(result.shape[1]):
            result[row, x] = scale * (a[x] + e[x] + four * (b[x] + d[x]) + six * c[x])
    return result


@kernel
def responses(plane: Array, gap: int, cell: int) -> Array:
    """Each cell's mean of edges and of lines in four directions, then its mean square of light
    spots, dark spots, slope and curvature. Pixels at the border repeat those within."""
    width = plane.shape[1] - 2 * gap
    result = np.zeros((len(plane) // cell, plane.shape[1] // cell, RESPONSES), np.float32)
    sums = np.empty((RESPONSES, width), np.float32)
    for row in range(len(result)):
        sums[:] = 0
        for wanted in range(row * cell, (row + 1) * cell):
            y = min(max(wanted, gap), len(plane) - 1 - gap)
            nw, n, ne = plane[y - gap], plane[y - gap, gap:], plane[y - gap, 2 * gap :]
            w, c, e = plane[y], plane[y, gap:], plane[y, 2 * gap :]
            sw, s, se = plane[y + gap], plane[y + gap, gap:], plane[y + gap, 2 * gap :]
            for at, (before, after) in enumerate(((w, e), (sw, ne), (s, n), (se, nw))):
                edge, line = sums[at], sums[4 + at]
                for x in range(width):
                    edge[x] += abs(after[x] - before[x])
                    line[x] += abs((after[x] - c[x]) + (before[x] - c[x]))
            light, dark, slope, curvature = sums[8], sums[9], sums[10], sums[11]
            for x in range(width):
                spot = (c[x] - w[x]) + (c[x] - e[x]) + (c[x] - n[x]) + (c[x] - s[x])
                light[x] += (abs(spot) + spot) * spot
                dark[x] += (spot - abs(spot)) * spot
            for x in range(width):
                slope[x] += (e[x] - w[x]) * (e[x] - w[x]) + (s[x] - n[x]) * (s[x] - n[x])
            for x in range(width):
                bend = ((w[x] - c[x]) + (e[x] - c[x])) * ((n[x] - c[x]) + (s[x] - c[x]))
                twist = np.float32(0.25) * ((nw[x] - ne[x]) + (se[x] - sw[x]))
                curvature[x] += abs(bend - twist * twist)
        for column in range(result.shape[1]):
            for wanted in range(column * cell - gap, (column + 1) * cell - gap):
                x = min(max(wanted, 0), width - 1)
                for at in range(RESPONSES):
                    result[row, column, at] += sums[at, x]
    result *= np.float32(1 / cell**2)
    return result


@summing_kernel
def mix(values: Array, weights: Array) -> Array:
    """Weighted means along the middle one of three axes, of the taps that fall inside it."""
    result = np.zeros_like(values)
    reach, length = len(weights) // 2, values.shape[1]
    for outer in range(len(values)):
        for at in range(length):
            first, end = max(0, at - reach), min(length, at + reach + 1)
            out, total = result[outer, at], weights[first - at + reach : end - at + reach].sum()
            for tap in range(first, end):
                source, weight = values[outer, tap], weights[tap - at + reach] / total
                for index in range(len(out)):
                    out[index] += weight * source[index]
    return result

"""Local shape from Gaussian derivatives, in terms that do not change when the image turns.

A jet has a column for each pixel and five rows: the gradient (x, y), the Laplacian, and the two
parts (p, q) of the Hessian that turn at twice the image's angle. y points up.
"""

import numpy as np

from texgui.jit import inline, summing_kernel
from texgui.pixels import Array

SHAPES = ("edge", "spot", "line", "bend", "twist", "energy")
RESPONSES = (
    *(f"{shape}{scale}" for scale in (1, 2, 3) for shape in SHAPES),
    *("edges12", "lines12", "edges23", "lines23", "coherence", "activity", "flow", "one"),
)
HARMONICS = ("edge2", "edge4", "edge6", "edge8", "line2", "line4", "shading1")

_Index = int | np.uint64
"""An unsigned index needs no test for being negative, which would keep a loop from vectorising."""

_RUN = 256
"""Pixels at a time. Buffers with a constant stride let a loop with many outputs vectorise."""
_COUNT = len(RESPONSES)
_ZERO, _HALF, _ONE, _TWO, _FOUR = (np.float32(value) for value in (0, 0.5, 1, 2, 4))
_QUIET = np.float32(0.1)  # of the mean energy: shapes fainter than this fade out
_FLAT = np.float32(1e-3)  # of the mean energy: below this a direction means nothing
_NOISE = 1e-6


@summing_kernel
def derivatives(plane: Array, sigma: float) -> Array:
    """The jet of each pixel that has eight neighbours, in units of sigma: (5, rows, columns)."""
    height, width = plane.shape[0] - 2, plane.shape[1] - 2
    jet = np.empty((5, height, width), np.float32)
    first, second = np.float32(sigma / 6), np.float32(sigma * sigma)
    sixth = second / np.float32(6)
    for row in range(height):
        up, at, down = plane[row], plane[row + 1], plane[row + 2]
        x, y, spot, p, q = jet[0, row], jet[1, row], jet[2, row], jet[3, row], jet[4, row]
        for i in range(width):
            x[i] = first * (_FOUR * (at[i + 2] - at[i]) + up[i + 2] - up[i] + down[i + 2] - down[i])
        for i in range(width):
            ends = up[i] - down[i] + up[i + 2] - down[i + 2]
            y[i] = first * (_FOUR * (up[i + 1] - down[i + 1]) + ends)
        for i in range(width):
            sides = at[i] + at[i + 2] + up[i + 1] + down[i + 1]
            corners = up[i] + up[i + 2] + down[i] + down[i + 2]
            spot[i] = sixth * (_FOUR * sides + corners - np.float32(20) * at[i + 1])
        for i in range(width):
            p[i] = second * (at[i] + at[i + 2] - up[i + 1] - down[i + 1])
        for i in range(width):
            q[i] = second * _HALF * (up[i + 2] - up[i] + down[i] - down[i + 2])
    return jet


@summing_kernel
def normalise(jet: Array) -> float:
    """Bring a jet to a mean energy of 1, in place. Gives the root of the energy that it had."""
    values, total = jet.ravel(), 0.0
    for i in range(len(values)):
        total += values[i] * values[i]
    strength = (total / jet.shape[1] + _NOISE) ** 0.5
    gain = np.float32(1 / strength)
    for i in range(len(values)):
        values[i] *= gain
    return float(strength)


@inline
def _energy(jet: Array, i: _Index) -> np.float32:
    x, y, spot, p, q = jet[0, i], jet[1, i], jet[2, i], jet[3, i], jet[4, i]
    return np.float32(x * x + y * y + spot * spot + p * p + q * q)


@inline
def _edge_axis(jet: Array, i: _Index) -> tuple[np.float32, np.float32]:
    """Cosine and sine of twice the gradient's angle."""
    x, y = jet[0, i], jet[1, i]
    gain = _ONE / (x * x + y * y + _FLAT)
    return (x * x - y * y) * gain, _TWO * x * y * gain


@inline
def _line_axis(jet: Array, i: _Index) -> tuple[np.float32, np.float32]:
    p, q = jet[3, i], jet[4, i]
    gain = _ONE / np.sqrt(p * p + q * q + _FLAT)
    return p * gain, q * gain


@summing_kernel
def grain(jet: Array) -> Array:
    """The axis across edges and lines alike, as a vector at twice its angle, and the energy."""
    result = np.empty((3, jet.shape[1]), np.float32)
    cosines, sines, energies = result[0], result[1], result[2]
    x, y, spot, p, q = jet[0], jet[1], jet[2], jet[3], jet[4]
    for i in range(len(x)):
        energies[i] = _energy(jet, i)
    for i in range(len(x)):
        cosines[i] = (x[i] * x[i] - y[i] * y[i] + p[i] * spot[i]) / (energies[i] + _QUIET)
    for i in range(len(x)):
        sines[i] = (_TWO * x[i] * y[i] + q[i] * spot[i]) / (energies[i] + _QUIET)
    for i in range(len(x)):
        energies[i] = np.sqrt(np.sqrt(energies[i]))
    return result


@summing_kernel
def harmonics(jet: Array) -> Array:
    """Fourier coefficients of how edges, lines and shading are spread over the directions."""
    edge2 = edge4 = edge6 = edge8 = line2 = line4 = shading = np.complex64(0)
    edges = lines = _FLAT
    for i in range(jet.shape[1]):
        x, y, spot, p, q = jet[0, i], jet[1, i], jet[2, i], jet[3, i], jet[4, i]
        energy = _energy(jet, i)
        gain = _ONE / np.sqrt(energy + _QUIET)
        weight = gain * np.sqrt(np.sqrt(energy))
        edge, line = weight * np.sqrt(x * x + y * y), weight * np.sqrt(p * p + q * q)
        axis, ridge = complex(*_edge_axis(jet, i)), complex(*_line_axis(jet, i))
        doubled = axis * axis
        edge2 += edge * axis
        edge4 += edge * doubled
        edge6 += edge * doubled * axis
        edge8 += edge * doubled * doubled
        line2 += line * spot * gain * ridge
        line4 += line * ridge * ridge
        shading += _TWO * spot * gain * gain * complex(x, y)
        edges += edge
        lines += line
    sums = np.array([edge2, edge4, edge6, edge8, line2, line4, shading])
    return np.asarray(sums / np.array([edges, edges, edges, edges, lines, lines, jet.shape[1]]))


@summing_kernel
def _shapes(jet: Array, start: int, count: int, out: Array) -> None:
    for i in range(count):
        at = np.uint64(start + i)
        x, y, spot, p, q = jet[0, at], jet[1, at], jet[2, at], jet[3, at], jet[4, at]
        energy = _energy(jet, at)
        gain = _ONE / np.sqrt(energy + _QUIET)
        cosine, sine = _edge_axis(jet, at)
        out[i] = gain * np.sqrt(x * x + y * y)
        out[i + _RUN] = gain * spot
        out[i + 2 * _RUN] = gain * np.sqrt(p * p + q * q)
        out[i + 3 * _RUN] = gain * (p * cosine + q * sine)
        out[i + 4 * _RUN] = gain * abs(q * cosine - p * sine)
        out[i + 5 * _RUN] = np.sqrt(np.sqrt(energy))


@summing_kernel
def _agreement(finer: Array, coarser: Array, start: int, count: int, out: Array) -> None:
    """Whether edges, and lines, keep their direction from one scale to the next."""
    for i in range(count):
        at = np.uint64(start + i)
        (a, b), (c, d) = _edge_axis(finer, at), _edge_axis(coarser, at)
        out[i] = _HALF * (a * c + b * d)
    for i in range(count):
        at = np.uint64(start + i)
        (a, b), (c, d) = _line_axis(finer, at), _line_axis(coarser, at)
        out[i + _RUN] = _HALF * (a * c + b * d)


@summing_kernel
def _surroundings(around: Array, coarse: Array, start: int, count: int, out: Array) -> None:
    for i in range(count):
        at = np.uint64(start + i)
        (cosine, sine), a, b = _edge_axis(coarse, at), around[0, at], around[1, at]
        out[i] = _TWO * np.sqrt(a * a + b * b)
        out[i + _RUN] = around[2, at]
        out[i + 2 * _RUN] = _TWO * (a * cosine + b * sine)
        out[i + 3 * _RUN] = _ONE


@summing_kernel
def _add_products(values: Array, sums: Array) -> None:
    """Two rows by two, so that each value that is loaded serves twice."""
    for row in range(0, _COUNT, 2):
        for column in range(row, _COUNT, 2):
            one, other = values[row * _RUN :], values[column * _RUN :]
            aa = ab = ba = bb = _ZERO
            for i in range(_RUN):
                aa += one[i] * other[i]
                ab += one[i] * other[i + _RUN]
                ba += one[i + _RUN] * other[i]
                bb += one[i + _RUN] * other[i + _RUN]
            sums[row, column] += aa
            sums[row, column + 1] += ab
            sums[row + 1, column] += ba
            sums[row + 1, column + 1] += bb


@summing_kernel
def mean_products(fine: Array, medium: Array, coarse: Array, around: Array) -> Array:
    """The mean product of each pair of RESPONSES, in the upper triangle of a matrix.

    Takes normalised jets at three scales, and the smoothed `grain` of the finest.
    """
    sums = np.zeros((_COUNT, _COUNT))
    values = np.empty(_COUNT * _RUN, np.float32)
    for start in range(0, fine.shape[1], _RUN):
        count = min(_RUN, fine.shape[1] - start)
        if count < _RUN:
            values[:] = 0
        _shapes(fine, start, count, values)
        _shapes(medium, start, count, values[6 * _RUN :])
        _shapes(coarse, start, count, values[12 * _RUN :])
        _agreement(fine, medium, start, count, values[18 * _RUN :])
        _agreement(medium, coarse, start, count, values[20 * _RUN :])
        _surroundings(around, coarse, start, count, values[22 * _RUN :])
        _add_products(values, sums)
    return np.asarray(sums / fine.shape[1])

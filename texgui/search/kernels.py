"""Weighted sums of a term over the columns, for each query and each point."""

import numpy as np

from texgui.jit import inline, summing_kernel
from texgui.pixels import Array

_CHI2, _SQUARE, _ABSOLUTE, _CUBE, _EXCESS, _DIFFERENCE = range(6)
_ZERO = np.float32(0)
_TINY = np.float32(1e-30)  # turns the 0/0 of a bin that is empty in both into 0


@inline
def _term(kind: int, query: np.float32, point: np.float32) -> np.float32:
    difference = query - point
    if kind == _CHI2:
        return difference * difference / (query + point + _TINY)
    if kind == _SQUARE:
        return difference * difference
    if kind == _ABSOLUTE:
        return abs(difference)
    if kind == _CUBE:
        return abs(difference) * difference * difference
    if kind == _EXCESS:
        return difference if difference > _ZERO else _ZERO
    return difference


@inline
def _sums(kind: int, queries: Array, weights: Array, points: Array, out: Array, at: int) -> None:
    """Four points at a time share the loads of the query and the wait for memory."""
    last = len(points) - 1
    for row in range(len(queries)):
        query, weight, found = queries[row], weights[row], out[row, at:]
        for a in range(0, len(points), 4):
            b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
            sum_a = sum_b = sum_c = sum_d = _ZERO
            for column in range(len(query)):
                value, share = query[column], weight[column]
                sum_a += share * _term(kind, value, points[a, column])
                sum_b += share * _term(kind, value, points[b, column])
                sum_c += share * _term(kind, value, points[c, column])
                sum_d += share * _term(kind, value, points[d, column])
            found[d], found[c], found[b], found[a] = sum_d, sum_c, sum_b, sum_a


@summing_kernel
def chi2(queries: Array, weights: Array, points: Array, out: Array, at: int) -> None:
    _sums(_CHI2, queries, weights, points, out, at)


@summing_kernel
def squares(queries: Array, weights: Array, points: Array, out: Array, at: int) -> None:
    _sums(_SQUARE, queries, weights, points, out, at)


@summing_kernel
def absolutes(queries: Array, weights: Array, points: Array, out: Array, at: int) -> None:
    _sums(_ABSOLUTE, queries, weights, points, out, at)


@summing_kernel
def cubes(queries: Array, weights: Array, points: Array, out: Array, at: int) -> None:
    _sums(_CUBE, queries, weights, points, out, at)


@summing_kernel
def excesses(queries: Array, weights: Array, points: Array, out: Array, at: int) -> None:
    _sums(_EXCESS, queries, weights, points, out, at)


@summing_kernel
def differences(queries: Array, weights: Array, points: Array, out: Array, at: int) -> None:
    _sums(_DIFFERENCE, queries, weights, points, out, at)

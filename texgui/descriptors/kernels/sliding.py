"""Co-occurrence properties of the window around every pixel, with all angles in one matrix."""

from functools import lru_cache

import numpy as np

from texgui.descriptors.kernels.bands import bands
from texgui.jit import kernel
from texgui.pixels import Array
from texgui.workers import parallel_map

PROPERTIES = ("contrast", "correlation", "homogeneity", "energy", "entropy")
_ONE = 2**32
"""Fractions are summed as whole numbers of this unit, so that nothing drifts along a row."""


def sliding_properties(levels: Array, count: int, steps: Array, window: int) -> Array:
    """One map for each of `PROPERTIES`. The level `count` stands for outside.

    A window holds the pairs that lie wholly in it and inside; with none, its values are NaN.
    """
    padded = np.pad(levels, window // 2, constant_values=count)
    steps = steps[np.abs(steps).max(axis=1) < window]
    tables = _tables(len(steps) * window**2)
    result = np.empty((len(PROPERTIES), *levels.shape), np.float32)

    def work(rows: slice) -> None:
        part = padded[rows.start : rows.stop + window - 1]
        _slide(part, count, steps, window, tables, result, rows.start)

    parallel_map(work, bands(len(levels), levels.shape[1], pixels=2**15, least_rows=window))
    np.copyto(result, np.nan, where=levels == count)
    return result


@lru_cache(maxsize=4)
def _tables(most: int) -> Array:
    """What one more pair adds to Σ c² and to Σ c·log₂ c, by the number of such pairs so far.

    A pair of two levels fills two cells once, a pair of equal levels one cell twice, and a pair
    that is outside none. Each kind has its own third of the table, where its count starts.
    """
    pairs = np.arange(most + 1)

    def gains(cell: Array, cells: int) -> Array:
        logs = np.round(cell * np.log2(np.maximum(cell, 1)) * _ONE).astype(np.int64)
        return cells * np.diff(np.stack([cell**2, logs], axis=1), axis=0)

    return np.concatenate([gains(pairs, 2), gains(2 * pairs, 1), gains(pairs, 0)])


@kernel
def _add_row(columns: Array, bins: Array, terms: Array, sign: int) -> None:
    for x in range(len(bins)):
        for term in range(4):
            columns[x, term] += sign * terms[bins[x], term]


@kernel
def _slide(
    levels: Array, count: int, steps: Array, window: int, tables: Array, result: Array, top: int
) -> None:
    rows, width = len(levels) - window + 1, levels.shape[1]
    outside = count * count
    # Sums that are linear in the pairs are kept by column. Each of a bin's terms is what its pair
    # adds: 1 and i + j packed in one number, i² + j², (i − j)², and 1 / (1 + |i − j|).
    terms = np.zeros((outside + 1, 4), np.int64)
    empty = np.zeros(outside + 1, np.uint32)
    for i in range(count):
        for j in range(i, count):
            own = (_ONE + i + j, i * i + j * j, (j - i) * (j - i), _ONE // (1 + j - i))
            for term in range(4):
                terms[i * count + j, term] = own[term]
        empty[i * count + i] = len(tables) // 3
    empty[outside] = 2 * len(tables) // 3

    # A pair's bin is stored at the top left of its bounding box, by row and again by column.
    bins = np.full((len(steps), len(levels), width), outside, np.uint32)
    for angle in range(len(steps)):
        up, across = -steps[angle, 0], steps[angle, 1]
        for y in range(len(levels) - up):
            ones, others = levels[y + up][max(0, -across) :], levels[y][max(0, across) :]
            for x in range(width - abs(across)):
                low, high = min(ones[x], others[x]), max(ones[x], others[x])
                bins[angle, y, x] = low * count + high if high < count else outside
    by_column = np.ascontiguousarray(bins.transpose(0, 2, 1)).ravel()
    tall, wide = window + steps[:, 0], window - np.abs(steps[:, 1])

    columns = np.zeros((len(steps), width, 4), np.int64)
    for angle in range(len(steps)):
        for y in range(tall[angle] - 1):
            _add_row(columns[angle], bins[angle, y], terms, 1)
    for y in range(rows):
        for angle in range(len(steps)):
            _add_row(columns[angle], bins[angle, y + tall[angle] - 1], terms, 1)
            if y:
                _add_row(columns[angle], bins[angle, y - 1], terms, -1)
        counts = empty.copy()
        squares = logs = packed = level_squares = contrast = homogeneity = 0
        for x in range(1 - window, width - window + 1):
            for angle in range(len(steps)):
                leaving, entering = x - 1, x + wide[angle] - 1
                if leaving >= 0:
                    start = np.uint64((angle * width + leaving) * len(levels) + y)
                    for at in range(start, start + np.uint64(tall[angle])):
                        held = np.uint32(counts[by_column[at]] - np.uint32(1))
                        counts[by_column[at]] = held
                        squares -= tables[held, 0]
                        logs -= tables[held, 1]
                    packed -= columns[angle, leaving, 0]
                    level_squares -= columns[angle, leaving, 1]
                    contrast -= columns[angle, leaving, 2]
                    homogeneity -= columns[angle, leaving, 3]
                if entering >= 0:
                    start = np.uint64((angle * width + entering) * len(levels) + y)
                    for at in range(start, start + np.uint64(tall[angle])):
                        held = counts[by_column[at]]
                        counts[by_column[at]] = held + np.uint32(1)
                        squares += tables[held, 0]
                        logs += tables[held, 1]
                    packed += columns[angle, entering, 0]
                    level_squares += columns[angle, entering, 1]
                    contrast += columns[angle, entering, 2]
                    homogeneity += columns[angle, entering, 3]
            if x < 0:
                continue
            pairs, level_sum = packed >> 32, packed & (_ONE - 1)
            share = 1 / pairs if pairs else np.nan
            spread = 2 * pairs * level_squares - level_sum**2
            result[0, top + y, x] = contrast * share
            result[1, top + y, x] = 1 - (2 * pairs * contrast / spread if spread else 0 * share)
            result[2, top + y, x] = homogeneity * share / _ONE
            result[3, top + y, x] = np.sqrt(squares) * share / 2
            entropy = np.log2(2 * pairs) - logs * share / (2 * _ONE)
            result[4, top + y, x] = 0.0 if entropy < 1e-8 else entropy

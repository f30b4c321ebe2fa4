"""Points made ready for one distance, and the rule for values that a point lacks."""

import numpy as np

from texgui.pixels import Array
from texgui.search.distances import Distance

_TYPICAL_ROWS = 128


class Table:
    """Where a point has a gap (NaN), the gap costs what those columns cost a typical point.

    Scaling up the columns that are left would let poorly described points lead by chance.
    Queries have no gaps here: they are compared with a table of the columns that they have.
    """

    def __init__(self, distance: Distance, points: Array) -> None:
        self.distance, self.points = distance, points
        self._prepared = distance.prepared(points)
        self._pattern_of = np.full(len(points), -1)
        gappy = np.flatnonzero(np.isnan(points.sum(axis=1)))
        patterns: dict[bytes, int] = {}
        self._pattern_of[gappy] = [
            patterns.setdefault(np.isnan(points[row]).tobytes(), len(patterns)) for row in gappy
        ]
        self._patterns = [np.frombuffer(pattern, bool) for pattern in patterns]
        if patterns:
            whole = np.flatnonzero(self._pattern_of < 0)
            rows = spread(whole if len(whole) else gappy, _TYPICAL_ROWS)
            self._typical = filled(self._prepared[rows], column_means(self._prepared[rows]))

    def sums(
        self, queries: Array, rows: Array | None = None, weights: Array | None = None
    ) -> Array:
        """The distance's sums from each query to each point, or to those of `rows`."""
        queries = self.distance.prepared(queries)
        points = self._prepared if rows is None else self._prepared[rows]
        sums = self.distance.sums(queries, points, weights)
        for number, gaps in enumerate(self._patterns):
            alike = (self._pattern_of if rows is None else self._pattern_of[rows]) == number
            weight = 1 if weights is None else weights
            shared = self.distance.sums(queries, filled(points[alike], 0), weight * ~gaps)
            lacking = self.distance.sums(queries, self._typical, weight * gaps)
            sums[:, alike] = shared + lacking.mean(axis=1, keepdims=True)
        return sums

    def distances(
        self, queries: Array, rows: Array | None = None, weights: Array | None = None
    ) -> Array:
        return self.distance.rooted(self.sums(queries, rows, weights))


def spread(rows: Array, most: int) -> Array:
    """At most so many of the rows, in their order: a sample that is the same every time."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


def filled(points: Array, values: Array | float) -> Array:
    return np.where(np.isnan(points), values, points)


def column_means(points: Array) -> Array:
    """Over the values that are there; 0 for a column without any."""
    counts = (~np.isnan(points)).sum(axis=0, dtype=points.dtype)
    return np.asarray(np.nansum(points, axis=0) / np.maximum(counts, 1))


def nearest(scores: Array, count: int) -> Array:
    """The rows of the lowest scores, lowest first.

    Ties follow a fixed shuffle of the rows, since the order of files often follows their classes.
    """
    if count <= 0:
        return np.empty(0, np.intp)
    rows = np.arange(len(scores))
    if count < len(scores):
        rows = np.flatnonzero(scores <= np.partition(scores, count - 1)[count - 1])
    shuffle = (rows + 1).astype(np.uint32) * np.uint32(2654435761)
    return rows[np.lexsort((shuffle, scores[rows]))[:count]]


def ahead(rows: Array, scores: Array, distances: Array) -> Array:
    """New scores for some rows, with all other rows behind them in the order of `distances`."""
    merged = distances + np.float64(scores.max(initial=0))
    merged[rows] = scores
    return merged

"""Ranks the rows of a matrix of vectors for a query and its marks. It knows no file or label."""

from collections.abc import Iterable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple, Self

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.pixels import Array
from texgui.search.distances import Distance, choose_distance
from texgui.search.feedback import Evidence, Feedback, choose_feedback
from texgui.search.spaces import Space, fit_space, single
from texgui.search.table import Table, ahead, filled, nearest, spread
from texgui.workers import serial_blas

Example = int | np.integer | Array
"""A row of the ranker, or the raw vector of something from outside."""

_DUPLICATE = 1e-7  # the distance up to which two points differ by rounding alone
_MOST_EXAMPLES = 100  # of each kind of mark, to learn from; all marks still lead or trail


class Ranking(NamedTuple):
    rows: Array
    distances: Array


class Ranker:
    """It never changes, so any number of threads may use it."""

    def __init__(self, space: Space, points: Array) -> None:
        self.space, self.points = space, points
        self._table = lru_cache(3)(partial(_table, points))

    @classmethod
    def fit(cls, descriptor: Descriptor, vectors: Array) -> Self:
        """Over one or more raw vectors, one a row."""
        space = fit_space(descriptor, vectors)
        return cls(space, space.transform(single(vectors)))

    def __len__(self) -> int:
        return len(self.points)

    def point(self, example: Example) -> Array:
        if isinstance(example, np.ndarray):
            return np.asarray(self.space.transform(single(example[None]))[0])
        return np.asarray(self.points[example])

    @serial_blas
    def rank(
        self,
        query: Example,
        top: int = 25,
        relevant: Iterable[Example] = (),
        irrelevant: Iterable[Example] = (),
        *,
        distance: str | Distance | None = None,
        feedback: str | None = "elm",
        first: Array | None = None,
    ) -> Ranking:
        """The best rows, with distances that never fall.

        The order is: the query's own row, its duplicates, relevant rows (all three at distance 0),
        unmarked rows, irrelevant rows. With `feedback=None`, marks move their own rows alone.
        Unmarked rows for which `first` is true come before the others.
        """
        if not isinstance(top, int | np.integer) or top < 1:
            raise ValueError(f"top must be a whole number of at least 1, not {top!r}.")
        learn = None if feedback is None else choose_feedback(feedback)
        relevant, irrelevant = list(relevant), list(irrelevant)
        liked, rejected = rows_among(relevant), rows_among(irrelevant)
        if np.intersect1d(liked, rejected).size:
            raise ValueError("A result is marked both relevant and irrelevant. Drop one mark.")
        point = self.point(query)
        columns = self._columns(point)
        table = self._table(choose_distance(self.space.descriptor, distance), columns.tobytes())
        scores = plain = table.distances(point[None, columns])[0]

        wanted, unwanted, taught = point[None], point[None][:0], liked[:0]
        if learn and (relevant or irrelevant):
            wanted = np.concatenate([wanted, self._examples(relevant, point)])
            unwanted, taught = self._examples(irrelevant, point), np.union1d(liked, rejected)
            marks = (np.compress(columns, points, axis=1) for points in (wanted, unwanted))
            scores = learn.distances(Evidence(table, next(marks), next(marks), plain))
        if self.space.shortlist:
            rows = self._shortlist(scores, taught)
            again = self._ranked_again(rows, wanted, unwanted, table.distance, learn)
            scores = ahead(rows, again, scores)
        if first is not None:
            scores = ahead(first, scores[first], scores)

        tiers = np.full(len(self), 3, np.int8)
        tiers[liked] = 2
        tiers[plain <= _DUPLICATE] = 1
        tiers[rows_among([query])] = 0
        tiers[rejected] = 4
        return _ordered(tiers, scores, plain, top)

    def distances(self, vectors: Array, distance: str | Distance | None = None) -> Array:
        """From each raw vector to each row, before any re-ranking: for nearest neighbours."""
        chosen = choose_distance(self.space.descriptor, distance)
        points = self.space.transform(single(vectors))
        alike: dict[bytes, list[int]] = {}
        for number, point in enumerate(points):
            alike.setdefault(self._columns(point).tobytes(), []).append(number)
        found = np.empty((len(points), len(self)), np.float32)
        for columns, numbers in alike.items():
            queries = np.compress(np.frombuffer(columns, bool), points[numbers], axis=1)
            found[numbers] = self._table(chosen, columns).distances(queries)
        return found

    def shares(
        self, query: Array, other: Array, distance: str | Distance | None = None
    ) -> dict[str, float]:
        """Each block's part of the distance between two raw vectors. They sum to 1, or are all 0.

        A block's part is the distance that is left when the two differ in that block alone.
        """
        descriptor = self.space.descriptor
        chosen, blocks = choose_distance(descriptor, distance), descriptor.blocks()
        owner = np.repeat(np.arange(len(blocks)), [len(block.labels) for block in blocks])
        mixed = np.where(owner == np.arange(len(blocks))[:, None], filled(other, query), query)
        points = self.space.transform(single(np.vstack([query, mixed])))
        points = np.compress(self._columns(points[0]), points, axis=1)
        sums = Table(chosen, points[1:]).sums(points[:1])[0]
        parts = sums / (sums.sum() or 1)
        return {block.name: float(part) for block, part in zip(blocks, parts, strict=True)}

    def _shortlist(self, scores: Array, marked: Array) -> Array:
        rows = nearest(scores, self.space.shortlist + len(marked))
        rows = rows[~np.isin(rows, marked)][: self.space.shortlist]
        return np.asarray(rows[~np.isnan(self.points[rows]).any(axis=1)])

    def _ranked_again(
        self,
        rows: Array,
        wanted: Array,
        unwanted: Array,
        distance: Distance,
        learn: Feedback | None,
    ) -> Array:
        """The rows' scores once they, the query and the marks have been regrouped together."""
        if not len(rows):
            return np.empty(0)
        moved = self.space.regrouped(np.concatenate([wanted, unwanted, self.points[rows]]))
        wanted, unwanted, points = np.split(moved, np.cumsum([len(wanted), len(unwanted)]))
        table = Table(distance, points)
        plain: Array = table.distances(wanted[:1])[0]
        if learn and len(wanted) + len(unwanted) > 1:
            return learn.distances(Evidence(table, wanted, unwanted, plain))
        return plain

    @cached_property
    def _described(self) -> Array:
        """The columns that some entry has."""
        return np.asarray(~np.isnan(np.fmax.reduce(self.points, axis=0)))

    def _columns(self, point: Array) -> Array:
        columns = ~np.isnan(point) & self._described
        if not columns.any():
            raise ValueError(
                f"The query is too small or too thin for {self.space.descriptor.name} to compare "
                "it with the library. Choose a larger region."
            )
        return np.asarray(columns)

    def _examples(self, marks: list[Example], query: Array) -> Array:
        """The marks' points, in an order of their own. Their gaps say nothing against the query."""
        outside = [self.point(mark) for mark in marks if isinstance(mark, np.ndarray)]
        inside = self.points[spread(rows_among(marks), _MOST_EXAMPLES)]
        return filled(np.vstack([inside, *outside]), query)


def rows_among(examples: Iterable[Example]) -> Array:
    """The examples that are rows: sorted, and each once."""
    return np.array(sorted({int(e) for e in examples if not isinstance(e, np.ndarray)}), np.intp)


def _table(points: Array, distance: Distance, columns: bytes) -> Table:
    kept = np.frombuffer(columns, bool)
    return Table(distance, points if kept.all() else np.compress(kept, points, axis=1))


def _ordered(tiers: Array, scores: Array, plain: Array, top: int) -> Ranking:
    special = np.flatnonzero(tiers != 3)
    special = special[nearest(plain[special], len(special))]
    special = special[np.argsort(tiers[special], kind="stable")]
    leading, trailing = special[tiers[special] < 3], special[tiers[special] > 3]
    unmarked = np.where(tiers == 3, scores, np.inf)
    middle = nearest(unmarked, min(top - len(leading), len(tiers) - len(special)))
    rows = np.concatenate([leading, middle, trailing])[:top]
    distances = np.where(tiers[rows] < 3, 0.0, scores[rows])
    return Ranking(rows, np.maximum.accumulate(distances, dtype=np.float64))

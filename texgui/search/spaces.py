"""What is fitted to a library before its vectors are compared. No space sees a label."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.pixels import Array
from texgui.search.table import spread


def single(vectors: Array) -> Array:
    """Raw vectors as float32. A value too large to compute with, as from "no data", is a gap."""
    return np.where(abs(vectors) < 1e30, vectors, np.nan).astype(np.float32, copy=False)


@dataclass(frozen=True, eq=False)
class Space:
    """Turns a descriptor's raw vectors into points. This one leaves them as they are."""

    revision: ClassVar[int] = 1
    """Raise it when `fit` or `transform` changes, so that no saved points are used."""
    sample_size: ClassVar[int | None] = None
    """Where set, `fit` gets no more rows than this, and a library never holds all raw vectors."""
    shortlist: ClassVar[int] = 0
    """How many of the nearest points `rerank` puts in a new order."""

    descriptor: Descriptor
    state: dict[str, Array] = field(default_factory=dict)
    """All that was fitted, which is all that the cache keeps."""

    @classmethod
    def fit(cls, descriptor: Descriptor, vectors: Array) -> Self:
        """Fit to one or more float32 rows, which may have gaps (NaN)."""
        return cls(descriptor)

    def transform(self, vectors: Array) -> Array:
        """One float32 point for each float32 row. NaN in a point means: do not compare this."""
        return vectors

    def rerank(self, query: Array, points: Array, distances: Array) -> Array:
        """New distances, none below 0, for the shortlist's points, which come nearest first."""
        return distances

    def for_elm(self, points: Array) -> Array:
        """Points for a classifier that measures Euclidean distance."""
        return np.sqrt(points) if self.descriptor.kind == "histogram" else points

    @classmethod
    def sample(cls, count: int) -> Array:
        """The rows that `fit` gets, of so many."""
        return spread(np.arange(count), cls.sample_size or count)


class MinMax(Space):
    """Each feature spans 0 to 1 over the library. One that varies only by rounding becomes 0."""

    @classmethod
    def fit(cls, descriptor: Descriptor, vectors: Array) -> Self:
        low = np.nan_to_num(np.fmin.reduce(vectors, axis=0))
        high = np.nan_to_num(np.fmax.reduce(vectors, axis=0))
        size = np.maximum(abs(low), abs(high))
        rounding = 1e-6 * size + 1e-12 * size.max()
        span = np.where(high - low > rounding, high - low, np.inf)
        return cls(descriptor, {"low": low, "span": span})

    def transform(self, vectors: Array) -> Array:
        points = vectors - self.state["low"]
        with np.errstate(over="ignore"):
            points /= self.state["span"]
        return np.asarray(points.clip(-1e6, 1e6, out=points))  # a far query must not overflow


SPACES: dict[str, type[Space]] = {"histogram": Space, "features": MinMax}
"""By the descriptor's kind."""


def fit_space(descriptor: Descriptor, vectors: Array) -> Space:
    """The space of a descriptor, fitted as a library of these vectors would fit it."""
    kind = SPACES[descriptor.kind]
    chosen = vectors[kind.sample(len(vectors))] if kind.sample_size else vectors
    return kind.fit(descriptor, single(chosen))

"""What is fitted to a library before its vectors are compared. No space sees a label."""

from dataclasses import dataclass, field
from typing import ClassVar, Self, cast

import numpy as np

from texgui.descriptors.base import LARGEST_FEATURE, Descriptor
from texgui.descriptors.fused import Fused
from texgui.pixels import Array
from texgui.search import embedding
from texgui.search.diffusion import diffused
from texgui.search.table import spread


def single(vectors: Array) -> Array:
    """Raw vectors as float32. A value too large to compute with, as from "no data", is a gap."""
    usable = abs(vectors) < LARGEST_FEATURE
    return np.where(usable, vectors, np.nan).astype(np.float32, copy=False)


@dataclass(frozen=True, eq=False)
class Space:
    """Turns a descriptor's raw vectors into points. This one leaves them as they are."""

    revision: ClassVar[int] = 1
    """Raise it when `fit` or `transform` changes, so that no saved points are used."""
    sample_size: ClassVar[int | None] = None
    """Where set, `fit` gets no more rows than this, and a library never holds all raw vectors."""
    shortlist: ClassVar[int] = 0
    """How many of the nearest points `regrouped` puts in a new order."""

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

    def regrouped(self, points: Array) -> Array:
        """New points for the query, its marks and its shortlist, by which that is ranked again."""
        return points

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


class Embedded(Space):
    """The library's own noise is whitened away, and a shortlist is re-ranked by diffusion."""

    revision = 2
    sample_size = 3_000
    shortlist = 200

    @classmethod
    def fit(cls, descriptor: Descriptor, vectors: Array) -> Self:
        fused = cast(Fused, descriptor)
        knows_grey = np.array([fused.is_colourless(vectors).any()])
        return cls(fused, embedding.fit(vectors, fused.zoom_drift) | {"knows_grey": knows_grey})

    def transform(self, vectors: Array) -> Array:
        fused = cast(Fused, self.descriptor)
        if not self.state["knows_grey"][0] and (grey := fused.is_colourless(vectors)).any():
            # Among colour images alone, a grey one's colour is not grey but unknown.
            colours = np.array([name.startswith("colour_") for name in fused.columns()])
            vectors = np.where(grey[:, None] & colours, np.float32(np.nan), vectors)
        points = embedding.embed(vectors, self.state)
        points[np.isnan(vectors[:, 0])] = np.nan  # without even fine detail there is no texture
        return points

    def regrouped(self, points: Array) -> Array:
        return diffused(points)


SPACES: dict[str, type[Space]] = {"histogram": Space, "features": MinMax, "fused": Embedded}
"""By the descriptor's kind."""


def fit_space(descriptor: Descriptor, vectors: Array) -> Space:
    """The space of a descriptor, fitted as a library of these vectors would fit it."""
    kind = SPACES[descriptor.kind]
    chosen = vectors[kind.sample(len(vectors))] if kind.sample_size else vectors
    return kind.fit(descriptor, single(chosen))


def fit_elm_space(descriptor: Descriptor, vectors: Array) -> Space:
    """The space for an ELM that is trained on these vectors.

    It leaves out fused's alignment. That changes with the direction of the light, which a
    classifier cannot learn from training images that were all lit alike.
    """
    if descriptor.kind == "fused":
        vectors = np.where(
            ["_alignment_" in name for name in descriptor.columns()], np.nan, vectors
        )
    return fit_space(descriptor, vectors)

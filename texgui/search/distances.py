"""Distances between vectors. Each is a weighted sum of one term per column, or a root of one.

With query q and entry x:

    chi2            Σ (q − x)² / (q + x), skipping bins that are empty in both
    euclidean       (Σ (q − x)²)^½
    manhattan       Σ |q − x|
    minkowski       (Σ |q − x|³)^⅓
    cosine          1 − cos(q, x)
    spearman        1 − the correlation of the ranks; equal values share their mean rank
    intersection    1 − Σ min(q, x) / Σ q
    log-likelihood  Σ q log(q / x): the negative log-likelihood less the query's own
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.pixels import Array
from texgui.search import kernels
from texgui.workers import parallel_map

_EMPTY_BIN = 1e-5  # added to every bin before a logarithm: under one count of a 256² image
_CACHED_VALUES = 2**16
_TERMS_PER_TASK = 2**23


def _unit(vectors: Array) -> Array:
    """At length 1/√2, where a squared distance is 1 − cosine but is exactly 0 for equals."""
    lengths = np.sqrt(2 * np.einsum("ij,ij->i", *[np.nan_to_num(vectors)] * 2))
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1)[:, None])


def _unit_ranks(vectors: Array) -> Array:
    from scipy.stats import rankdata

    def centred(part: Array) -> Array:
        gaps = np.isnan(part)
        ranks = rankdata(np.where(gaps, np.inf, part), axis=1)
        ranks -= ((~gaps).sum(axis=1, keepdims=True) + 1) / 2
        return _unit(np.where(gaps, np.nan, ranks)).astype(np.float32)

    return np.concatenate(parallel_map(centred, np.array_split(vectors, len(vectors) // 2048 + 1)))


def _logarithms(vectors: Array) -> Array:
    return np.asarray(np.log(vectors + _EMPTY_BIN))


def _over_total(queries: Array) -> Array:
    totals = queries.sum(axis=1, keepdims=True)
    return np.ones_like(queries) / np.where(totals > 0, totals, 1)


@dataclass(frozen=True)
class Distance:
    name: str
    title: str
    _kernel: Callable[[Array, Array, Array, Array, int], None]
    power: int = 1
    """The distance is this root of the sum."""
    _prepare: Callable[[Array], Array] = np.asarray
    _weigh: Callable[[Array], Array] = np.ones_like

    def prepared(self, vectors: Array) -> Array:
        """Rows in the form that `sums` compares, which is worth keeping for a library."""
        return _packed(self._prepare(_packed(vectors)))

    def sums(self, queries: Array, points: Array, weights: Array | None = None) -> Array:
        """The summed terms of prepared rows, as (queries, points). `weights` has one a column."""
        queries, points = _packed(queries), _packed(points)
        if queries.ndim != 2 or points.ndim != 2 or queries.shape[1] != points.shape[1]:
            raise ValueError(f"Cannot compare vectors of {queries.shape} with {points.shape}.")
        shares = _packed(self._weigh(queries) * (1 if weights is None else weights))
        out = np.empty((len(queries), len(points)), np.float32)
        values = max(_CACHED_VALUES, _TERMS_PER_TASK // max(len(queries), 1))
        step = max(4, values // max(points.shape[1], 1))
        cached = step if len(queries) == 1 else max(4, _CACHED_VALUES // max(points.shape[1], 1))

        def scan(start: int) -> None:
            end = min(start + step, len(points))
            for at in range(start, end, cached):
                self._kernel(queries, shares, points[at : min(at + cached, end)], out, at)

        parallel_map(scan, range(0, len(points), step))
        return np.asarray(np.maximum(out, 0, out=out))

    def rooted(self, sums: Array) -> Array:
        return sums if self.power == 1 else (np.sqrt if self.power == 2 else np.cbrt)(sums)


def _packed(values: Array) -> Array:
    return np.require(values, np.float32, ["C", "W", "E"])


DISTANCES = {
    distance.name: distance
    for distance in (
        Distance("chi2", "χ²", kernels.chi2),
        Distance("euclidean", "Euclidean", kernels.squares, 2),
        Distance("manhattan", "Manhattan", kernels.absolutes),
        Distance("cosine", "Cosine", kernels.squares, 1, _unit),
        Distance("minkowski", "Minkowski (p = 3)", kernels.cubes, 3),
        Distance("spearman", "Spearman", kernels.squares, 1, _unit_ranks),
        Distance("intersection", "Histogram intersection", kernels.excesses, _weigh=_over_total),
        Distance("log-likelihood", "Log-likelihood", kernels.differences, 1, _logarithms, np.exp),
    )
}

_SUITED = {
    "histogram": tuple(DISTANCES),
    "features": ("euclidean", "manhattan", "cosine", "minkowski", "spearman"),
    "fused": ("cosine", "euclidean", "manhattan"),
}


def distances_for(descriptor: Descriptor) -> list[Distance]:
    """The distances that suit a descriptor, its default first."""
    return [DISTANCES[name] for name in _SUITED[descriptor.kind]]


def choose_distance(descriptor: Descriptor, name: str | Distance | None = None) -> Distance:
    """A distance by name, or the default. One that does not suit the descriptor is refused."""
    suited = _SUITED[descriptor.kind]
    name = name.name if isinstance(name, Distance) else (name or suited[0]).strip().lower()
    if name not in suited:
        cause = f"does not suit {descriptor.name}" if name in DISTANCES else "is unknown"
        raise ValueError(f"The distance {name!r} {cause}. Choose one of {', '.join(suited)}.")
    return DISTANCES[name]

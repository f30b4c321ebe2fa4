"""An image's cells sorted into a few kinds of texture.

It is a mixture model whose likelihoods are smoothed, so that kinds come in patches with clean
borders. Points are whitened: inside one texture, their covariance is about the unit matrix.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from texgui.analysis.grid import smoothed, squares, whitener
from texgui.pixels import Array
from texgui.workers import parallel_map

DOUBT = 12.0
"""The most that one cell can say against a kind, so that a strong texture does not spread."""
DISTINCT = 2.0
"""The gap from which a mean is surely that of another texture."""

_MOST_KINDS = 16
_ROUNDS = 6
_LOOKS = 50
"""How many independent looks it takes to tell a kind. A small image has fewer kinds."""
_PRIOR = 6
"""How many looks the image's usual spread counts for in a kind's own."""
_TAILS = 20
"""The degrees of freedom of a kind's distribution."""
_COMPACT, _COMPACT_IF_DISTINCT = 0.6, 0.4
"""The least share of a kind's neighbours that are of that kind."""
_RELATIVE = 0.6
"""The power to which a gap is counted relative to the gaps inside a texture."""


@dataclass(frozen=True)
class Kinds:
    means: Array
    covariances: Array
    looks: Array
    """How many independent looks at its texture each was fitted to."""

    @classmethod
    def fit(cls, points: Array, shares: Array, cells_a_look: float) -> Self:
        rows, unit = points.reshape(-1, points.shape[2]), np.eye(points.shape[2])
        prior = _PRIOR * cells_a_look

        def one(weights: Array) -> tuple[Array, Array]:
            own, weights = rows[weights > 0.02], weights[weights > 0.02]
            mean = weights @ own / max(weights.sum(), 1e-6)
            scatter = ((own - mean).T * weights) @ (own - mean)
            return mean, (scatter + prior * unit) / (weights.sum() + prior) + 0.05 * unit

        means, covariances = zip(*map(one, shares.reshape(len(rows), -1).T), strict=True)
        looks = 1 + shares.sum(axis=(0, 1)) / cells_a_look
        return cls(np.array(means, np.float32), np.array(covariances), looks)

    def misfits(self, points: Array) -> tuple[Array, Array]:
        """Each cell's squared distance from each kind, and its log-likelihood under Student's t."""
        rows, whiteners = points.reshape(-1, points.shape[2]), whitener(self.covariances)

        def one(kind: int) -> Array:
            white = rows @ whiteners[kind]
            return squares(np.subtract(white, self.means[kind] @ whiteners[kind], out=white))

        far = np.stack(parallel_map(one, range(len(whiteners))), 1).reshape(*points.shape[:2], -1)
        density = np.log(whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1)
        return far, density - (rows.shape[1] + _TAILS) / 2 * np.log1p(far / _TAILS)

    def gaps(self) -> Array:
        """Between the means of each two kinds, in units of their spread, as Bhattacharyya's."""
        far = self._gaps()[0]
        by_chance = self.means.shape[1] * (1 / self.looks[:, None] + 1 / self.looks)
        return np.asarray(np.maximum(far - by_chance, far / 4) / 8)

    def abruptness(self, points: Array, shares: Array, sigma: float) -> Array:
        """The part of each gap that lies right at the border between the two kinds. It is small
        where one fades into the other, as under uneven light, and 1 where they do not meet."""
        rows, own = points.reshape(-1, points.shape[2]), shares.reshape(-1, shares.shape[2])
        near = smoothed(shares, sigma).reshape(own.shape)
        contact = own.T @ near
        beside = np.array([(near * one[:, None]).T @ rows for one in own.T]) / (
            contact[..., None] + 1e-6
        )
        gaps, directions = self._gaps()
        step = ((beside - beside.swapaxes(0, 1)) * directions).sum(axis=2) / (gaps + 1e-6)
        trust = np.minimum(contact, contact.T) / sigma**2
        return np.asarray((step.clip(0.2, 1) * trust + 1) / (trust + 1))

    def _gaps(self) -> tuple[Array, Array]:
        differences = self.means[:, None] - self.means
        joint = (self.covariances[:, None] + self.covariances) / 2
        directions = np.linalg.solve(joint, differences[..., None])[..., 0]
        return (differences * directions).sum(axis=2), directions

    def distances(self, abruptness: Array) -> Array:
        """The gaps along the best chain of kinds, so that a texture may change by degrees.

        Each is partly counted relative to its nearest neighbour, as an uneven texture falls
        into kinds that lie further apart than two even textures do.
        """
        far = self.gaps()
        nearest = _nearest(far).clip(0.1, 1)
        cubes = (far * abruptness / np.minimum.outer(nearest, nearest) ** _RELATIVE) ** 3
        for _ in range(3):
            cubes = (cubes[:, :, None] + cubes).min(axis=1)
        return np.asarray(np.cbrt(cubes))


def sort_into_kinds(
    points: Array, valid: Array, sigma: float, cells_a_look: float
) -> tuple[Kinds, Array]:
    """The kinds, and each cell's share in each."""
    count = int(np.clip(valid.sum() / cells_a_look / _LOOKS, 4, _MOST_KINDS))
    shares = _clusters(smoothed(points, sigma), valid, count) * valid[..., None]
    for _ in range(_ROUNDS):
        kinds = Kinds.fit(points, shares, cells_a_look)
        shares = shares_of(kinds.misfits(points)[1], sigma) * valid[..., None]
        shares = _compact(shares, sigma, _nearest(kinds.gaps()) > DISTINCT)
    return Kinds.fit(points, shares, cells_a_look), shares


def _clusters(points: Array, valid: Array, count: int) -> Array:
    """Seeded k-means, as each cell's share in each cluster."""
    sample = np.random.default_rng(0).permutation(points[valid] if valid.any() else points[0])[
        :2048
    ]

    def nearest(rows: Array) -> Array:
        closeness = rows @ centres.T - squares(centres) / 2
        return np.asarray(np.eye(len(centres), dtype=np.float32)[closeness.argmax(axis=-1)])

    centres = sample[:count]
    for _ in range(10):
        members = nearest(sample)
        members = members[:, members.any(axis=0)]
        centres = members.T @ sample / members.sum(axis=0)[:, None]
    return nearest(points)


def shares_of(likelihoods: Array, sigma: float) -> Array:
    evidence = np.maximum(likelihoods - likelihoods.max(axis=2, keepdims=True), -DOUBT)
    odds = np.exp(2 * smoothed(evidence, sigma))
    return np.asarray(odds / odds.sum(axis=2, keepdims=True))


def _nearest(gaps: Array) -> Array:
    return np.asarray(np.sort(gaps)[:, :2].max(axis=1))


def _compact(shares: Array, sigma: float, distinct: Array) -> Array:
    """Without the kinds that are mere specks, or seams between two others."""
    among_own = (shares * smoothed(shares, sigma)).sum(axis=(0, 1)) / (shares.sum(axis=(0, 1)) + 1)
    least = np.minimum(np.where(distinct, _COMPACT_IF_DISTINCT, _COMPACT), 0.9 * among_own.max())
    return shares[..., among_own >= least]

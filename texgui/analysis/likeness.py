"""Where an image looks like a region of it: the region picks its kinds of texture, and the
others follow by their distance from those."""

import numpy as np

from texgui.analysis.grid import Grid, smoothed, squares, whitener
from texgui.analysis.kinds import DISTINCT, DOUBT, Kinds, shares_of, sort_into_kinds
from texgui.pixels import Array

_FLOOR = 0.06
"""Strengths that differ by less than this share look the same, however regular the texture."""
_PATCH = 3.0
"""In reaches, the smoothing of the likelihoods."""
_PRESENT = 0.1
"""The share of a region that a kind must have to be looked for."""
_SAME = 1.2
"""The distance between kinds at which the heat is a half."""
_STRANGE = 3.0
"""The squared distance for each feature from which a place belongs to no kind."""


class Likeness:
    def __init__(self, grid: Grid) -> None:
        features = grid.features(1)
        self._points = points = features @ whitener(grid.within_texture(features, _FLOOR), _FLOOR)
        self._patch, self._valid = _PATCH * grid.reach, grid.valid
        # Neighbouring cells say much the same, so every other one is enough to learn from.
        step = 2 if min(points.shape[:2]) >= 64 else 1
        few, valid = points[::step, ::step].copy(), grid.valid[::step, ::step]
        self._look = grid.cells_a_look(1)
        look = self._look * grid.repeats() / step**2
        self._kinds, shares = sort_into_kinds(few, valid, self._patch / step, look)
        far, likelihoods = self._kinds.misfits(points)
        self._shares = shares_of(likelihoods, self._patch)
        self._best = likelihoods.max(axis=2)
        self._distances = self._kinds.distances(
            self._kinds.abruptness(few, shares, 4 * grid.reach / step)
        )
        misfit = np.take_along_axis(far, likelihoods.argmax(axis=2)[..., None], 2)[..., 0]
        misfit = np.exp(smoothed(np.log1p(misfit), self._patch / 2)) / points.shape[2]
        self._typical = 1 / (1 + (misfit / _STRANGE) ** 8)

    def __call__(self, cells: Array) -> Array:
        """From 0 to 1 for each cell."""
        step = 1 + int(cells.sum()) // 2048
        chosen = np.flatnonzero(cells)[::step]
        sample = self._points.reshape(cells.size, -1)[chosen]
        shares = self._shares.reshape(cells.size, -1)[chosen].mean(axis=0)
        spread = np.tensordot(shares, self._kinds.covariances, 1)
        mean, looks = sample.mean(axis=0), 1 + cells.sum() / self._look
        # A texture that is too rare to be a kind differs from the kinds that it was put with.
        novelty = squares((mean - shares @ self._kinds.means) @ whitener(spread))
        # A region of a few cells differs from everything by chance.
        novelty = (novelty - len(mean) / looks) / 8 * np.clip(looks / 2 - 0.75, 0, 1)
        far = np.maximum(self._from_kinds(shares), novelty / DISTINCT)
        heat = self._shares @ (1 / (1 + far**2)).astype(np.float32) * self._typical

        # Such a texture is found where the region's own model beats every kind.
        weight = (looks - 1) / (looks + 16)
        spread = weight * (sample - mean).T @ (sample - mean) / len(sample) + (1 - weight) * spread
        own = Kinds(mean[None], spread[None], looks[None]).misfits(self._points)[1][..., 0]
        lead = smoothed((own - self._best).clip(-DOUBT, DOUBT), self._patch * 2 / 3)
        return np.asarray(np.maximum(heat, 1 / (1 + np.exp(-lead / 2))))

    def remoteness(self, cells: Array | None) -> Array:
        """Each cell's distance from the kinds of some cells, or else from the commonest texture.

        Up to 1, it is the same texture.
        """
        if cells is None:
            areas = self._shares[self._valid].sum(axis=0)
            shares = (self._distances[((self._distances < _SAME) @ areas).argmax()] == 0) * 1.0
        else:
            shares = self._shares[cells].mean(axis=0)
        return np.asarray(self._shares @ self._from_kinds(shares).astype(np.float32))

    def _from_kinds(self, shares: Array) -> Array:
        return np.asarray(
            self._distances[shares >= min(_PRESENT, shares.max())].min(axis=0) / _SAME
        )

"""What differs from an image's normal texture, in units of how much that texture itself varies."""

import math

import numpy as np

from texgui.analysis.grid import Grid, squares, whitener
from texgui.analysis.likeness import Likeness
from texgui.pixels import Array
from texgui.workers import parallel_map

_FLOOR = 0.025
"""Strengths that differ by less than this share look the same, however regular the texture."""
_NORMAL = 3.0
"""A cell within so many times the mean distance is taken to be normal."""
_EVEN = 0.5
"""The least distance that normal cells are taken to have, for patterns without noise."""
_FOREIGN = 1.4
"""The remoteness up to which a texture is learnt as normal."""
_STEPS = 2
_PRIOR = 10
"""How many independent looks the image's usual spread counts for."""
_SAMPLE = 3000
_EDGE = 0.2
"""A defect ends where its squared distance has fallen to this share of its peak."""


class _Test:
    """One way of looking. Its limit is `margin` times the distance that a tenth of the normal
    cells exceed, and more, by the power `caution`, where the texture is uneven."""

    def __init__(self, grid: Grid, pool: float, margin: float, caution: float, gist: bool = False):
        features = (grid.gist if gist else grid.features)(pool)
        self.rows = features.reshape(grid.valid.size, -1)
        self._usual = grid.within_texture(features, _FLOOR)
        self._border = min(math.ceil(1.5 * pool * grid.reach) + 4, min(grid.valid.shape) // 4)
        self._look = grid.cells_a_look(pool) * min(1, _SAMPLE / grid.valid.sum())
        self._trust = grid.valid / grid.unsteadiness(pool)
        # Two edges cut into a corner, and no line of like cells shows what that does.
        ends = np.r_[: self._border, -self._border : 0]
        self._trust[np.ix_(ends, ends)] /= 2
        self._margin, self._caution = margin, caution

    def distances(self, cells: Array | slice, normal: Array) -> Array:
        """Of some cells from the normal ones: Mahalanobis's, squared, for each feature."""
        sample = self.rows[normal]
        mean = sample.mean(axis=0)
        # A few cells say little about the spread, so the image's usual one makes up for them.
        prior = _PRIOR * self._look
        scatter = (sample - mean).T @ (sample - mean) + prior * self._usual
        matrix = whitener(scatter / (len(sample) + prior), _FLOOR)
        white = self.rows[cells] @ matrix
        return squares(np.subtract(white, mean @ matrix, out=white)) / len(mean)

    def excess(self, normal: Array) -> Array:
        """Each cell's distance as a multiple of the limit."""
        far = self.distances(slice(None), normal).reshape(self._trust.shape) * self._trust
        # The edge cuts into a regular pattern, which is no defect if it is so all along.
        for lines in (far, far[::-1], far.T, far.T[::-1]):
            levels = np.quantile(lines[: self._border + 1], 0.75, axis=1)[:, None].clip(_EVEN / 2)
            lines[: self._border + 1] /= np.maximum(1, levels / levels[-1])
        middle, high = np.quantile(far.ravel()[normal], (0.5, 0.9)).clip(_EVEN).tolist()
        return np.asarray(far / (self._margin * high * (high / middle) ** self._caution))


class Oddness:
    def __init__(self, grid: Grid, likeness: Likeness) -> None:
        self._likeness = likeness
        self._specks = _Test(grid, pool=0.7, margin=1.5, caution=2)
        self._patches = _Test(grid, pool=2.5, margin=2.1, caution=2)
        self._stains = _Test(grid, pool=1.2, margin=4.5, caution=0, gist=True)
        self._sample = _some(grid.valid, _SAMPLE)
        self._cells = grid.valid.sum()
        self._spread = math.ceil(6 * grid.reach)

    def __call__(self, good: Array | None) -> Array:
        """From 0 to 1 for each cell. `good` marks cells that are known to be normal."""
        remote = self._likeness.remoteness(good)
        normal, tests = self._normal(good, remote), (self._specks, self._patches, self._stains)
        excess = np.max(parallel_map(lambda test: test.excess(normal), tests), axis=0)
        # Pooling spreads a strong defect far beyond its edge, while only the tip of a faint one
        # is over the limit. So around a peak, the limit follows its height.
        peak = _largest_near(_largest_near(excess, self._spread).T, self._spread).T
        odds = (excess / np.maximum(_EDGE * peak, 1 / np.clip(peak**2, 1, 2))) ** 2
        # Another kind of texture is a defect even where no one place of it is over the limit.
        # The rim is not asked, as the cut through a regular pattern may be a kind of its own.
        rim = min(4, min(remote.shape) // 4)
        remote = np.pad(remote[rim:-rim, rim:-rim], rim, "edge")
        odds = np.maximum(odds, np.minimum((remote / _FOREIGN) ** 4, 3 * peak**2))
        return np.asarray(odds / (1 + odds))

    def _normal(self, good: Array | None, remote: Array) -> Array:
        """Cells to learn from: all of the normal texture, less what stands out in it. A region
        alone would be too few, and find fault everywhere."""
        far, patches = remote.ravel()[self._sample], self._patches
        alike = self._sample[far <= max(_FOREIGN, far.min())]
        known = alike[:0]
        if good is not None:
            known = _some(good, math.ceil(len(self._sample) * good.sum() / self._cells))
        far = abs(patches.rows[alike] - np.median(patches.rows[alike], axis=0)).sum(axis=1)
        normal = np.append(known, alike[far <= np.quantile(far, 0.75)])
        for _ in range(_STEPS):
            far = patches.distances(alike, normal)
            normal = np.append(known, alike[far <= max(_NORMAL, np.median(far))])
        return normal


def _some(cells: Array, most: int) -> Array:
    """Chosen at random, since a regular choice could fall in step with the pattern."""
    found = np.flatnonzero(cells)
    return np.random.default_rng(0).choice(found, min(len(found), most), replace=False)


def _largest_near(values: Array, rows: int) -> Array:
    padded = np.pad(values, ((rows, rows), (0, 0)))
    return np.asarray(np.max([padded[at : at + len(values)] for at in range(2 * rows + 1)], axis=0))

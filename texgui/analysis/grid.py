"""An image as a grid of cells, each with the strength of its edges, lines and spots."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from texgui.analysis.grid_kernels import RESPONSES, binomial, mix, responses
from texgui.descriptors.kernels.bands import bands
from texgui.descriptors.patch import checked_pixels
from texgui.io.masks import MaskRegion
from texgui.pixels import Array, to_grey
from texgui.workers import checkpoint, parallel_map

LEAST_SIDE = 16
_MOST_CELLS = 2**16
_MOST_PIXELS = 2**22
_CELLS_A_WINDOW = 8
_FAINT = 0.01
"""In deviations of the image: a response below this is as good as none."""


@dataclass(frozen=True, eq=False)
class Grid:
    cell: int
    """The side of a cell, in the image's pixels. Leftover pixels belong to the last cell."""
    reach: float
    """An eighth of the window, in cells: the unit of all smoothing."""
    valid: Array
    """The cells that are not mostly NaN."""
    _strengths: Array
    _powers: Array
    """Mean squares, which notice a few strong pixels."""
    _means: Array

    @classmethod
    def of(cls, pixels: Any, window: int) -> Self:
        pixels = checked_pixels(pixels)
        shrink, side = _sizes(pixels.shape[0], pixels.shape[1], window)
        planes, known = _planes(pixels, shrink, side)
        grey, *tints = parallel_map(lambda plane: _pyramid(plane, side), planes)
        rows, columns = grey.shape[:2]
        strengths = [grey[..., :8].reshape(rows, columns, -1)]
        # The finest colour detail is mostly the camera's and the compression's.
        strengths += [tint[:, :, 1:, :4].mean(axis=3) for tint in tints]
        return cls(
            shrink * side,
            float(np.clip(window / _CELLS_A_WINDOW / (shrink * side), 0.5, 2)),
            block_means(known, side) > 0.5,
            np.concatenate(strengths, axis=2),
            grey[..., 8:].reshape(rows, columns, -1),
            np.stack([block_means(plane, side) for plane in planes], axis=2),
        )

    @property
    def window(self) -> int:
        return round(self.reach * self.cell * _CELLS_A_WINDOW)

    def features(self, reaches: float) -> Array:
        """A vector for each cell, pooled so widely: logarithms of strengths, then mean colour."""
        strengths, powers, means = (
            smoothed(part, reaches * self.reach)
            for part in (self._strengths, self._powers, self._means)
        )
        logs = np.log(np.concatenate([strengths, np.sqrt(powers)], axis=2) + np.float32(_FAINT))
        features = np.concatenate([logs, means], axis=2)
        return np.asarray(features - features[::4, ::4].mean(axis=(0, 1)))

    def gist(self, reaches: float) -> Array:
        """The few of the `features` that the eye sees first: contrast by size, and colour."""
        features, levels = self.features(reaches), self._powers.shape[2] // (RESPONSES - 8)
        contrast = features[..., : 8 * levels].reshape(*self.valid.shape, levels, 8).mean(axis=3)
        return np.concatenate([contrast, features[..., -self._means.shape[2] :]], axis=2)

    def cells_a_look(self, reaches: float) -> float:
        """How many cells of such `features` are worth one independent measurement."""
        return 4 * math.pi * (reaches * self.reach) ** 2

    def repeats(self) -> float:
        """How often the same pixels occur, as in a tiled picture: copies are no new evidence."""
        marks = self._strengths[..., 8] + 1j * self._strengths[..., 9]
        textured = marks[marks != 0]
        return min((len(textured) + 1) / (len(np.unique(textured)) + 1), 16)

    def within_texture(self, features: Array, floor: float) -> Array:
        """The covariance of features inside one texture, however many the image has.

        It comes from the differences of nearby cells, less the largest, which cross a border.
        """
        lag = min(round(6 * self.reach), min(self.valid.shape) // 2)
        step = 1 + math.isqrt(self.valid.size // 4096)
        first, second = np.s_[:-lag:step, ::step], np.s_[lag::step, ::step]
        parts = [np.zeros_like(features[0, :1])]
        for values, valid in ((features, self.valid), (features.swapaxes(0, 1), self.valid.T)):
            parts.append((values[first] - values[second])[valid[first] & valid[second]])
        kept = gaps = np.concatenate(parts)
        for _ in range(3):
            sizes = squares(gaps @ whitener(kept.T @ kept / (2 * len(kept)), floor))
            kept = gaps[sizes <= np.quantile(sizes, 0.7)]
        return np.asarray(kept.T @ kept / (2 * len(kept)))

    def unsteadiness(self, reaches: float) -> Array:
        """How much more each cell's `features` vary for being pooled on one side of it only."""
        weights = _gaussian(reaches * self.reach)

        def along(length: int) -> Array:
            # The outermost cells repeat some pixels.
            noise = np.pad(np.ones(length - 2), 1, constant_values=2)
            middle = slice(len(weights) // 2, len(weights) // 2 + length)
            total = np.convolve(np.ones(length), weights)[middle]
            variance = np.convolve(noise, weights**2)[middle] / total**2
            return np.asarray(variance / variance.min(), np.float32)

        return np.outer(*map(along, self.valid.shape))

    def cells_of(self, region: MaskRegion) -> Array:
        """The cells whose middle is in a region, or, for a thin one, those that it touches."""
        cells = np.zeros(self.valid.shape, bool)
        corner, last = region.box[1::-1], np.subtract(self.valid.shape, 1)
        for step in (self.cell, 1):
            first = [(step // 2 - start) % step for start in corner]
            found = np.argwhere(region.mask[first[0] :: step, first[1] :: step])
            cells[*np.minimum((found * step + first + corner) // self.cell, last).T] = True
            cells &= self.valid
            if cells.any():
                return cells
        raise ValueError("The region holds no pixel with a value. Move it onto the image.")


def smoothed(values: Array, sigma: float) -> Array:
    """A Gaussian mean over the first two axes."""
    checkpoint()
    values, weights = np.ascontiguousarray(values, np.float32), _gaussian(sigma)
    if values.ndim == 2:
        across = mix(values.T.copy()[None], weights)[0]
        return np.asarray(mix(across.T.copy()[None], weights)[0])
    return mix(mix(values.reshape(1, len(values), -1), weights).reshape(values.shape), weights)


def whitener(covariance: Array, floor: float = 0) -> Array:
    """The matrix that gives rows unit covariance, where none varies by less than `floor`."""
    padded = covariance.astype(float) + floor**2 * np.eye(covariance.shape[-1])
    return np.linalg.inv(np.linalg.cholesky(padded)).swapaxes(-1, -2).astype(np.float32)


def squares(rows: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", rows, rows))


def block_means(plane: Array, side: int) -> Array:
    rows, columns = len(plane) // side, plane.shape[1] // side
    strips = plane[: rows * side, : columns * side].reshape(rows, side, -1)
    sums = strips.sum(axis=1, dtype=np.result_type(plane.dtype, np.float32))
    return np.asarray(sum(sums[:, at::side] for at in range(side)) / side**2)


@cache
def _gaussian(sigma: float) -> Array:
    margin = math.ceil(2.5 * sigma)
    return np.exp(-0.5 * (np.arange(-margin, margin + 1) / sigma) ** 2).astype(np.float32)


def _sizes(height: int, width: int, window: int) -> tuple[int, int]:
    """By how much the image is shrunk, and a cell's side after that, which is a power of two."""
    shrink = math.ceil(math.sqrt(height * width / _MOST_PIXELS))
    wanted = min(window / _CELLS_A_WINDOW / math.sqrt(2), min(height, width) / 16)
    cell = max(wanted, math.sqrt(height * width / _MOST_CELLS))
    side = 2 ** max(0, math.ceil(math.log2(cell / shrink)))
    least = max(LEAST_SIDE, 4 * side * shrink)
    if min(height, width) < least:
        raise ValueError(
            f"The image is {width} × {height} pixels, but finding texture in it needs at least "
            f"{least} each way."
        )
    return shrink, side


def _planes(pixels: Array, shrink: int, side: int) -> tuple[list[Array], Array]:
    """Grey and two tints in deviations of the grey, in whole cells, and where they are known."""
    rows, columns = (length // (shrink * side) * side for length in pixels.shape[:2])

    def shrunk(band: slice) -> list[Array]:
        part = np.asarray(pixels[band.start * shrink : band.stop * shrink, : columns * shrink])
        channels = np.moveaxis(np.atleast_3d(part)[..., :3], 2, 0)
        return [_finite_means(channel, shrink) for channel in channels]

    parts = parallel_map(shrunk, bands(rows, columns * shrink**2, pixels=2**20))
    planes = [np.concatenate(channel) for channel in zip(*parts, strict=True)]
    if len(planes) == 3:
        red, green, blue = planes
        with np.errstate(invalid="ignore"):
            tints = [red - green, (red + green) / 2 - blue]
        planes = [to_grey(np.stack(planes, axis=2)), *(tints if np.any(tints) else ())]
    known = np.isfinite(planes[0])
    if not (block_means(known, side) > 0.5).any():
        raise ValueError("Too few pixels have a finite value.")
    if not known.all():
        sources = _mirrored(known)
        planes = [plane[sources] for plane in planes]
    # A tint may be all the texture that there is.
    spread = max(float(plane.std(dtype=float)) for plane in planes) or 1.0
    return [((plane - plane.mean()) / spread).astype(np.float32) for plane in planes], known


def _finite_means(plane: Array, side: int) -> Array:
    if side == 1:
        return plane.astype(np.result_type(plane.dtype, np.float32))
    if plane.dtype.kind != "f" or (finite := np.isfinite(plane)).all():
        return block_means(plane, side)
    with np.errstate(invalid="ignore"):
        return np.asarray(block_means(np.where(finite, plane, 0), side) / block_means(finite, side))


def _mirrored(known: Array) -> tuple[Array, ...]:
    """For each pixel, a known one across the nearest edge, so that a hole's rim is no edge."""
    from scipy.ndimage import distance_transform_edt

    nearest = distance_transform_edt(~known, return_distances=False, return_indices=True)
    last = np.reshape(known.shape, (2, 1, 1)) - 1
    across = np.clip(2 * nearest - np.indices(known.shape, np.int32), 0, last)
    return tuple(np.where(known[*across], across, nearest))


def _pyramid(plane: Array, side: int) -> Array:
    """The responses at each size of detail, as (rows, columns, levels, RESPONSES)."""
    levels = min(max(3, side.bit_length()), 5)
    result = np.empty((len(plane) // side, plane.shape[1] // side, levels, RESPONSES), np.float32)
    gap = 1
    for level in range(levels):
        checkpoint()
        if level:
            step = 2 if level > 1 and side > 1 else 1
            plane = binomial(np.pad(plane, 2 * gap, "reflect"), gap, step)
            side, gap = side // step, 2 * gap // step
        result[:, :, level] = responses(plane, gap, side)
    return result

"""Visits the pixels of a patch whose samples are all inside it, a band of rows at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from texgui.descriptors.kernels.bands import bands
from texgui.descriptors.kernels.filters import Gaussian, Median, eroded, keep_inside, mirrored
from texgui.descriptors.kernels.rings import Ring
from texgui.descriptors.patch import Patch
from texgui.pixels import Array
from texgui.workers import parallel_map

Out = TypeVar("Out")


class Band:
    """Some rows with `halo` more on either side, flat, at mean 0 and deviation 1."""

    def __init__(self, patch: Patch, rows: slice, halo: int) -> None:
        self.patch, self.rows, self.width = patch, rows, patch.shape[1]
        self.held = slice(max(0, rows.start - halo), rows.stop + halo)
        self._standard = patch.standard(self.held).ravel()
        self._filtered: dict[Gaussian | Median, Array] = {}

    def plane(self, filter: Gaussian | Median) -> Array:
        if filter not in self._filtered:
            self._filtered[filter] = filter.apply(self._standard, self.width)
        return self._filtered[filter]


class Run:
    """The pixels of a band at which some rings can be read without leaving its arrays.

    They are `len(counted)` flat positions from `first` on, and lie at `place` in the flat patch.
    """

    def __init__(self, band: Band, rings: Sequence[Ring]) -> None:
        self.band = band
        height, width = band.patch.shape
        reach = max(ring.reach for ring in rings)
        top = max(band.rows.start, reach)
        rows = max(0, min(band.rows.stop, height - reach) - top) if width > 2 * reach else 0
        counted = np.zeros((rows, width), bool)
        counted[:, reach : width - reach] = True
        self.counted = counted.ravel()[reach : counted.size - reach]
        self.first = (top - band.held.start) * width + reach
        self.place = slice(top * width + reach, top * width + reach + len(self.counted))
        if band.patch.inside is not None and rows:
            inside = band.patch.inside[band.held].ravel()
            for ring in rings:
                offsets = np.unique(ring.taps(width)[:, :4]).astype(np.int64)
                margin = ring.filter.margin
                clear = mirrored(inside, width, margin, partial(eroded, margin=margin))
                keep_inside(clear, self.first, offsets, self.counted)

    def source(self, ring: Ring) -> tuple[Array, Array]:
        """What a kernel needs to sample the ring: its plane and its taps."""
        return self.band.plane(ring.filter), ring.taps(self.band.width)

    def of(self, plane: Array) -> Array:
        return plane[self.first : self.first + len(self.counted)]


class Sweep:
    def __init__(self, patch: Patch, halo: int) -> None:
        self._patch, self._halo = patch, halo
        self._rows = bands(*patch.shape, least_rows=6 * halo or 1)
        # A small image is one band, whose filtered planes then serve every pass.
        self._only = Band(patch, self._rows[0], halo) if len(self._rows) == 1 else None

    def over(self, work: Callable[[Band], Out]) -> list[Out]:
        return parallel_map(
            lambda rows: work(self._only or Band(self._patch, rows, self._halo)), self._rows
        )

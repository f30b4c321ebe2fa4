"""What descriptors give: named blocks of a vector, maps, charts, and one pixel's story."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import Literal

import numpy as np

from texgui.pixels import Array


@dataclass(frozen=True)
class Block:
    """A run of a vector that stands or falls together: one histogram, scale, subband or angle."""

    name: str
    labels: tuple[str, ...]

    @classmethod
    def histogram(cls, name: str, **bins: int) -> "Block":
        """A joint histogram's bins in row-major order, labelled like `sign3_magnitude0`."""
        axes = ([f"{axis}{index}" for index in range(count)] for axis, count in bins.items())
        return cls(name, tuple(map("_".join, product(*axes))))


@dataclass(frozen=True)
class Description:
    vector: Array
    notes: tuple[str, ...] = ()
    """Why values are NaN, or that there is no texture."""


@dataclass(frozen=True)
class Map:
    """Values laid over the image. Cell (0, 0) starts at image pixel (`origin`, `origin`)."""

    title: str
    values: Array
    kind: Literal["grey", "codes", "signed", "amount"]
    categories: int = 0
    """How many codes there are, for a map of codes."""
    counted: Array | None = None
    """Where a map of codes has a value. Other maps hold NaN where they have none."""
    origin: int = 0
    cell: int = 1

    def aligned(self, shape: tuple[int, ...]) -> Array:
        """One value for each pixel of the image. Outside the map, codes are 0 and the rest NaN."""
        values = self.values if self.counted is None else self.values * self.counted
        return self.spread(values, shape, 0 if self.kind == "codes" else np.nan)

    def spread(self, cells: Array, shape: tuple[int, ...], outside: float) -> Array:
        if self.cell > 1:
            cells = cells.repeat(self.cell, 0).repeat(self.cell, 1)
        start, skipped = max(self.origin, 0), max(-self.origin, 0)
        cells = cells[skipped:, skipped:][: shape[0] - start, : shape[1] - start]
        if cells.shape == shape:
            return cells
        full = np.full(shape, outside, cells.dtype)
        full[start : start + cells.shape[0], start : start + cells.shape[1]] = cells
        return full


@dataclass(frozen=True)
class Chart:
    """A block's values. A joint histogram has one named axis for each code that it joins."""

    title: str
    values: Array
    labels: tuple[str, ...]
    axes: tuple[str, ...] = ()
    locate: Callable[[int], Map] | None = None
    """The pixels that fell into a bin, by its flat index."""


@dataclass(frozen=True)
class Probe:
    """How one pixel's samples became its bits, codes and bins."""

    points: list[tuple[float, float, int]]
    """Row offset, column offset and group (the cross) of each sample."""
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    summary: list[str]
    bins: list[tuple[int, int]]
    """The chart and the flat bin of each count that the pixel adds."""


@dataclass(frozen=True)
class Inspection:
    maps: dict[str, Map]
    charts: list[Chart] = field(default_factory=list)
    probe: Callable[[int, int], Probe | None] | None = None
    """Takes a row and a column of the patch; None where that pixel does not count."""

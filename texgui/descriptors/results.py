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
    """Values laid over the image. Cell (0, 0) starts at the row and column `origin`."""

    title: str
    values: Array
    kind: Literal["grey", "codes", "signed", "amount"]
    categories: int = 0
    """How many codes there are, for a map of codes."""
    counted: Array | None = None
    """Where a map of codes has a value. Other maps hold NaN where they have none."""
    origin: tuple[int, int] = (0, 0)
    cell: int = 1
    has_rest: bool = False
    """The last category gathers all the codes that have none of their own."""
    scale: str = ""
    """The ending that the names of one scale's maps share, where there are several scales."""

    @property
    def blank(self) -> float:
        return 0 if self.kind == "codes" else np.nan

    def aligned(self, shape: tuple[int, ...]) -> Array:
        """One value for each pixel of the patch, `blank` where it has none."""
        values = self.values if self.counted is None else self.values * self.counted
        if values.shape == shape and self.cell == 1:
            return values
        rows, columns = (
            np.clip((np.arange(length) - start) // self.cell, 0, cells - 1)
            for length, start, cells in zip(shape, self.origin, values.shape, strict=True)
        )
        return values[rows][:, columns]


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
    probe: Callable[[int, int, tuple[float, float, float]], Probe | None] | None = None
    """Takes a row, a column and `Descriptor.grey_scale`; None where that pixel does not count."""

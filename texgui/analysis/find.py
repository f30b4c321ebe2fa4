"""Where an image looks like a region of it, and where it does not."""

from dataclasses import replace
from typing import Any

import numpy as np

from texgui.analysis.grid import Grid
from texgui.analysis.likeness import Likeness
from texgui.analysis.oddness import Oddness
from texgui.descriptors.parameters import Parameter
from texgui.descriptors.results import Map
from texgui.io.masks import MaskRegion
from texgui.pixels import Array

WINDOW = 32
LEAST_WINDOW, MOST_WINDOW = 8, 256
THRESHOLD = 0.5
SETTINGS = {
    "window": Parameter(
        WINDOW,
        "Window",
        "The width over which texture is judged: about one repeat of the pattern, or more.",
        low=LEAST_WINDOW,
        high=MOST_WINDOW,
        step=4,
        unit="px",
    ),
    "threshold": Parameter(
        THRESHOLD, "Threshold", "The least heat that counts for the mask.", high=1, step=0.01
    ),
}


class TextureField:
    """The local texture of an image. Making it is the costly step; its maps are quick."""

    def __init__(self, pixels: Any, window: int = WINDOW) -> None:
        self._grid = Grid.of(pixels, SETTINGS["window"].checked("window", window))
        self.shape: tuple[int, ...] = np.shape(pixels)[:2]
        self.window = self._grid.window
        """The one in use: a very large image widens it, and a very small one narrows it."""
        self._likeness = Likeness(self._grid)
        self._oddness = Oddness(self._grid, self._likeness)

    def likeness(self, region: MaskRegion) -> Map:
        """Above 0.5 where the texture is that of the region, or of a tenth of it or more."""
        return self._map("Likeness", self._likeness(self._grid.cells_of(region)))

    def oddness(self, good: MaskRegion | None = None) -> Map:
        """Above 0.5 where the texture is not that of a good region, or of most of the image."""
        cells = None if good is None else self._grid.cells_of(good)
        return self._map("Oddness", self._oddness(cells))

    def _map(self, title: str, heat: Array) -> Map:
        values = np.where(self._grid.valid, heat.clip(0, 1), np.nan).astype(np.float32)
        return Map(title, values, "amount", cell=self._grid.cell)


def thresholded(heat: Map, threshold: float, shape: tuple[int, ...]) -> tuple[Array, float]:
    """The pixels at or above the threshold, and their `area_fraction`."""
    fraction = area_fraction(heat, threshold, shape)
    return replace(heat, values=heat.values >= threshold).aligned(shape[:2]), fraction


def area_fraction(heat: Map, threshold: float, shape: tuple[int, ...]) -> float:
    """Of the pixels that have a value, the share at or above the threshold."""
    SETTINGS["threshold"].checked("threshold", threshold)
    heights, widths = (
        np.diff(np.append(np.arange(cells) * heat.cell, length))
        for cells, length in zip(heat.values.shape, shape, strict=False)
    )
    above, known = heat.values >= threshold, ~np.isnan(heat.values)
    return float(heights @ above @ widths / (heights @ known @ widths))

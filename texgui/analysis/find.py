"""Where an image looks like a region of it, and where it does not."""

import numpy as np
from scipy import ndimage

from texgui.descriptors.parameters import Parameter
from texgui.descriptors.patch import Patch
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
    """The local texture of an image, on a grid. Making it is the costly step."""

    def __init__(self, pixels: Array, window: int = WINDOW) -> None:
        grey = Patch.of(pixels).standard()
        self.shape, self.window, self.cell = grey.shape, window, max(2, window // 4)

        def pooled(plane: Array) -> Array:
            return np.asarray(ndimage.uniform_filter(plane, window))[:: self.cell, :: self.cell]

        planes = [pooled(grey)]
        for sigma in (1, 2, 4):
            smooth = ndimage.gaussian_filter(grey, sigma)
            planes += [np.log(pooled(abs(d)) + 1e-3) for d in (grey - smooth, *np.gradient(smooth))]
            grey = smooth
        self._points = np.stack(planes, axis=2)

    def likeness(self, region: MaskRegion) -> Map:
        return self._map("Likeness", 1 - self.oddness(region).values)

    def oddness(self, good: MaskRegion | None = None) -> Map:
        inside = good.full(self.shape)[:: self.cell, :: self.cell] if good else slice(None)
        sample = self._points[inside].reshape(-1, self._points.shape[2])
        if not len(sample):
            raise ValueError("The region is too small. Draw a larger one.")
        squares = ((self._points - sample.mean(0)) / (sample.std(0) + 0.05)) ** 2
        return self._map("Oddness", 1 - 1 / (1 + squares.mean(2) / 4))

    def _map(self, title: str, values: Array) -> Map:
        return Map(title, values.astype(np.float32), "amount", cell=self.cell)


def thresholded(found: Map, threshold: float, shape: tuple[int, ...]) -> tuple[Array, float]:
    mask = found.aligned(shape[:2]) >= threshold
    return mask, float(mask.mean())


def area_fraction(found: Map, threshold: float, shape: tuple[int, ...]) -> float:
    return thresholded(found, threshold, shape)[1]

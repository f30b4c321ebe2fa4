"""The image itself, under its mask regions and whatever is lit on it."""

from functools import partial

import numpy as np

from texgui.gui.jobs import Runner
from texgui.gui.layers import Layer, tints
from texgui.gui.session import Session, View
from texgui.gui.theme import SERIES
from texgui.gui.widgets.camera import Camera
from texgui.gui.widgets.canvas import Overlay
from texgui.gui.widgets.controls import column
from texgui.gui.widgets.map_view import MapGrid
from texgui.regions import Region
from texgui.workers import checkpoint


class Original(View):
    def __init__(self, session: Session, camera: Camera, overlays: list[Overlay]) -> None:
        super().__init__(session)
        self.grid = MapGrid(camera, overlays)
        (self.view,) = self.grid.hold(1)
        self.setLayout(column(self.grid))
        self._lit: Layer | None = None
        self._found: Layer | None = None
        self._masks: Layer | None = None
        self._painter = Runner(self, self._take_masks, session.complained.emit)

    def refresh(self) -> None:
        picture = self.session.picture
        masks = tuple(region for region in self.session.regions if region.kind == "mask")
        if picture and masks:
            self._painter.run(partial(_painted, masks, picture.size), (picture.item, masks))
        else:
            self._painter.cancel()
            self._masks = None
        self._draw()

    def mark(self, lit: Layer | None, found: Layer | None) -> None:
        """The pixels of a histogram bar, and the mask of what was found."""
        self._lit, self._found = lit, found
        self._draw()

    def _take_masks(self, layer: Layer) -> None:
        self._masks = layer
        self._draw()

    def _draw(self) -> None:
        if picture := self.session.picture:
            shade = self._lit and Layer(
                [np.ones((1, 1), np.uint8)], tints("black"), None, cell=max(picture.size)
            )
            above = [(self._masks, 0.35), (self._found, 0.45), (shade, 0.55), (self._lit, 1)]
            stack = [(picture.layer, 1.0), *((layer, part) for layer, part in above if layer)]
            self.view.draw(picture.layer, stack)
        else:
            self.view.clear()


def _painted(masks: tuple[Region, ...], size: tuple[int, int]) -> Layer:
    colours = np.zeros(size[::-1], np.uint8)
    for index, region in enumerate(masks):
        checkpoint()
        found = region.on(colours.shape)
        found.cut(colours)[found.mask] = 1 + index % len(SERIES)
    return Layer([colours], tints(*SERIES), None)

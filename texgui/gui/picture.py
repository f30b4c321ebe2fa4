"""An image that has been read for the window."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from threading import Lock
from typing import Self

from texgui.descriptors.patch import Patch
from texgui.gui.layers import Layer
from texgui.io.images import read_image
from texgui.io.items import Box, Item
from texgui.io.names import display_name
from texgui.pixels import Array
from texgui.regions import Region


@dataclass(frozen=True)
class Cut:
    """A part of a picture: a region or all, limited to a box, at every `step`th pixel."""

    region: Region | None = None
    box: Box | None = None
    step: int = 1

    @property
    def is_preview(self) -> bool:
        return self.box is not None or self.step > 1

    def of(self, pixels: Array) -> tuple[Array, Array | None, tuple[int, int]]:
        """Its pixels, its mask, and the x and y of its corner."""
        x, y, width, height = self.box or (0, 0, pixels.shape[1], pixels.shape[0])
        pixels, mask = pixels[y : y + height, x : x + width], None
        if self.region:
            found = self.region.moved(-x, -y).on(pixels.shape)
            pixels, mask = found.cut(pixels), found.mask[:: self.step, :: self.step]
            x, y = x + found.box[0], y + found.box[1]
        return pixels[:: self.step, :: self.step], mask, (x, y)

    def patch(self, part: Array, mask: Array | None, at: tuple[int, int], channel: str) -> Patch:
        """Of the pixels that `of` gives, placed with their corner at an x and y."""
        patch = Patch.of(part, mask, channel)
        corner = at[1] + patch.corner[0] * self.step, at[0] + patch.corner[1] * self.step
        return replace(patch, corner=corner, is_region=patch.is_region or self.is_preview)


class _Shared:
    """A patch that several views ask for at once, and that the first of them makes."""

    def __init__(self, pixels: Array, cut: Cut, channel: str) -> None:
        self._pixels, self._cut, self._channel = pixels, cut, channel
        self._turn = Lock()
        self._made: Patch | None = None

    def get(self) -> Patch:
        with self._turn:
            if self._made is None:
                self._made = self._cut.patch(*self._cut.of(self._pixels), self._channel)
            return self._made


@dataclass(frozen=True, eq=False)
class Picture:
    item: Item
    pixels: Array
    layer: Layer
    pages: int
    depth: str
    orientation: int
    _patches: Callable[[Cut, str], _Shared]

    @classmethod
    def read(cls, item: Item) -> Self:
        image = read_image(item.path, item.page)
        pixels = item.cut(image.pixels).copy() if item.box else image.pixels
        layer = Layer.of_pixels(pixels, "Original")
        patches = lru_cache(4)(partial(_Shared, pixels))
        return cls(item, pixels, layer, image.pages, image.depth, image.orientation, patches)

    def patch(self, cut: Cut, channel: str) -> Patch:
        """The last few are kept, as every move of a slider asks again."""
        return self._patches(cut, channel).get()

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]


def short_name(item: Item) -> str:
    page = f", page {item.page + 1}" if item.page else ""
    place = f" at {item.box[0]}, {item.box[1]}" if item.box else ""
    return display_name(item.path.name) + page + place

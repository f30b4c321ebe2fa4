"""Named parts of an image: rectangles, ellipses, polygons, and the regions of a mask file."""

import base64
import math
import zlib
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path
from typing import Self

import numpy as np

from texgui.io.images import MAX_PIXELS
from texgui.io.items import Box
from texgui.io.masks import MaskRegion
from texgui.pixels import Array

SHAPES = ("rectangle", "ellipse", "polygon")
_FARTHEST = 2**31


@dataclass(frozen=True)
class Region:
    """A pixel belongs to a shape if its centre does. Pixel (0, 0) covers 0..1 on both axes."""

    name: str
    kind: str
    numbers: tuple[float, ...]
    """x, y, width and height; for a polygon, x and y of each corner in turn."""
    bits: bytes = field(default=b"", repr=False)
    """A mask's pixels inside its box, eight to a byte."""
    source: tuple[Path, str] | None = None
    """The file that a mask came from, and its label there."""

    def __post_init__(self) -> None:
        count = len(self.numbers)
        if self.kind not in (*SHAPES, "mask"):
            raise ValueError(f"A region is a {', '.join(SHAPES)} or mask, not {self.kind!r}.")
        if not all(abs(number) < _FARTHEST for number in self.numbers):
            raise ValueError("A region's coordinates must be finite numbers of pixels.")
        if self.kind == "polygon":
            if count < 6 or count % 2:
                raise ValueError("A polygon needs X,Y for each of three or more corners.")
        elif count != 4 or min(self.numbers[2:]) <= 0:
            raise ValueError(f"The {self.kind} needs X,Y,WIDTH,HEIGHT, with a size above 0.")
        if self.kind == "mask" and len(self.bits) != (self.box[2] * self.box[3] + 7) // 8:
            raise ValueError("A mask's pixels do not fill its box.")

    @classmethod
    def parse(cls, text: str) -> Self:
        """What `str` gives, or a rectangle's bare `X,Y,W,H`, after any `NAME=`."""
        name, named, shape = text.rpartition("=")
        if shape.startswith("mask:"):
            return cls(name if named else "mask", "mask", *_unpacked(shape.removeprefix("mask:")))
        kind, _, listed = shape.rpartition(":")
        kind = kind.strip().lower() or "rectangle"
        try:
            numbers = tuple(map(float, listed.split(",")))
        except ValueError:
            raise ValueError(
                f"{text!r} is not a region. Write X,Y,WIDTH,HEIGHT, ellipse:X,Y,WIDTH,HEIGHT or "
                "polygon:X,Y,X,Y,X,Y."
            ) from None
        return cls(name if named else shape.strip(), kind, numbers)

    @classmethod
    def of_mask(cls, label: str, found: MaskRegion, file: Path) -> Self:
        return cls(label, "mask", found.box, np.packbits(found.mask).tobytes(), (file, label))

    def __str__(self) -> str:
        """`ellipse:X,Y,W,H` and the like, exactly. A mask adds `:PIXELS`, deflated, in Base64."""
        numbers = ",".join(repr(float(number)).removesuffix(".0") for number in self.numbers)
        if self.kind != "mask":
            return f"{self.kind}:{numbers}"
        packed = base64.urlsafe_b64encode(zlib.compress(self.bits))
        return f"mask:{numbers}:{packed.decode().rstrip('=')}"

    @property
    def box(self) -> Box:
        """The whole pixels that hold it."""
        if self.kind == "polygon":
            xs, ys = self.numbers[::2], self.numbers[1::2]
        else:
            x, y, width, height = self.numbers
            xs, ys = (x, x + width), (y, y + height)
        left, top, right, bottom = (math.ceil(f(v) - 0.5) for f in (min, max) for v in (xs, ys))
        return left, top, right - left, bottom - top

    def moved(self, across: float, down: float) -> Self:
        shifts = (across, down) * (len(self.numbers) // 2 if self.kind == "polygon" else 1)
        return replace(
            self, numbers=tuple(map(sum, zip_longest(self.numbers, shifts, fillvalue=0)))
        )

    def on(self, shape: tuple[int, ...]) -> MaskRegion:
        """Its pixels within an image of that shape, at a cost that follows its own size."""
        x, y, width, height = self.box
        left, top = max(x, 0), max(y, 0)
        right, bottom = min(x + width, shape[1]), min(y + height, shape[0])
        if right <= left or bottom <= top:
            return MaskRegion((0, 0, 1, 1), np.zeros((1, 1), bool))
        xs, ys = np.arange(left, right) + 0.5, np.arange(top, bottom) + 0.5
        if self.kind == "mask":
            whole = np.unpackbits(np.frombuffer(self.bits, np.uint8), count=width * height)
            mask = whole.view(bool).reshape(height, width)[top - y :, left - x :]
            mask = mask[: len(ys), : len(xs)]
        elif self.kind == "polygon":
            mask = _polygon(np.reshape(self.numbers, (-1, 2)), xs, ys)
        elif self.kind == "ellipse":
            (x0, y0), (a, b) = self.numbers[:2], np.divide(self.numbers[2:], 2)
            mask = ((xs - x0 - a) / a) ** 2 <= 1 - ((ys[:, None] - y0 - b) / b) ** 2
        else:
            mask = np.ones((len(ys), len(xs)), bool)
        return MaskRegion((left, top, len(xs), len(ys)), mask)


def as_region(region: Region | str) -> Region:
    if isinstance(region, Region):
        return region
    if not isinstance(region, str):
        raise ValueError(f'A region must be a Region or text such as "0,0,64,64", not {region!r}.')
    return Region.parse(region)


def _unpacked(text: str) -> tuple[Box, bytes]:
    """A mask's `X,Y,W,H:PIXELS`. No more is inflated than its box holds."""
    listed, _, packed = text.partition(":")
    try:
        x, y, width, height = map(int, listed.split(","))
        if not 0 < width * height <= MAX_PIXELS:
            raise ValueError
        inflater = zlib.decompressobj()
        bits = inflater.decompress(base64.urlsafe_b64decode(packed + "=="), width * height // 8 + 2)
        if not inflater.eof:
            raise ValueError
    except (ValueError, zlib.error):
        raise ValueError(f"The pixels of the region mask:{listed} are damaged.") from None
    return (x, y, width, height), bits


def _polygon(corners: Array, xs: Array, ys: Array) -> Array:
    """Even-odd: a pixel is inside after an odd number of edges to its left."""
    flips = np.zeros((len(ys), len(xs) + 1), bool)
    for (x1, y1), (x2, y2) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        rows = np.flatnonzero((y1 <= ys) != (y2 <= ys))
        crossings = x1 + (ys[rows] - y1) * (x2 - x1) / ((y2 - y1) or 1)
        flips[rows, np.searchsorted(xs, crossings)] ^= True
    return np.logical_xor.accumulate(flips[:, :-1], axis=1)

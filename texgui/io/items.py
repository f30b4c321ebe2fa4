"""What is described and searched: a whole image, one of its pages, or a tile of it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from texgui.io.images import read_image
from texgui.io.names import PathLike, display_name
from texgui.pixels import Array

__all__ = ["Box", "Item", "Problem", "display_name", "parse_item", "tiles"]

Box = tuple[int, int, int, int]
"""x, y, width, height."""

_BOXED = re.compile(r"(.+)@" + ",".join([r" *(-?[0-9]{1,12}) *"] * 4), re.DOTALL)
_PAGED = re.compile(r"(.+)#([1-9][0-9]{0,11})", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Item:
    path: Path
    box: Box | None = None
    page: int = 0

    def __str__(self) -> str:
        """`FILE@X,Y,W,H`. A later page is `FILE#2@X,Y,W,H`, counted from 1 as people count."""
        page = f"#{self.page + 1}" if self.page else ""
        box = "@" + ",".join(map(str, self.box)) if self.box else ""
        return f"{self.path}{page}{box}"

    def cut(self, pixels: Array) -> Array:
        """This item's part of its page's pixels, as a view."""
        if self.box is None:
            return pixels
        x, y, width, height = self.box
        rows, columns = pixels.shape[:2]
        if not (0 <= x < x + width <= columns and 0 <= y < y + height <= rows):
            raise ValueError(
                f"{display_name(self)} is not inside the image, which is {columns} × {rows} "
                "pixels. Give the box as X,Y,WIDTH,HEIGHT from the top left."
            )
        return pixels[y : y + height, x : x + width]

    def read(self) -> Array:
        pixels = read_image(self.path, self.page).pixels
        # A copy, so that a tile does not keep its whole image in memory.
        return pixels if self.box is None else self.cut(pixels).copy()


@dataclass(frozen=True, slots=True)
class Problem:
    """A file or folder that a batch went on without."""

    path: Path
    reason: str

    def __str__(self) -> str:
        name = display_name(self.path)
        return self.reason if name in self.reason else f"{name}: {self.reason}"


def parse_item(text_or_path: PathLike) -> Item:
    """The reverse of `str(item)`. A file whose own name looks like that stays a file."""
    text = os.fspath(text_or_path)
    box, page = None, 0
    if (found := _BOXED.fullmatch(text)) and not os.path.lexists(text):
        x, y, width, height = map(int, found.groups()[1:])
        text, box = found[1], (x, y, width, height)
    if (found := _PAGED.fullmatch(text)) and not os.path.lexists(text):
        text, page = found[1], int(found[2]) - 1
    return Item(Path(text), box, page)


def tiles(shape: tuple[int, ...], size: int) -> list[Box]:
    """Squares from the top left, row by row. Leftover edges are dropped."""
    if size < 1:
        raise ValueError(f"A tile must be at least 1 pixel wide, not {size}.")
    across = range(0, shape[1] - size + 1, size)
    return [(x, y, size, size) for y in range(0, shape[0] - size + 1, size) for x in across]

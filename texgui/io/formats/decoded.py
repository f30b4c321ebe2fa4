"""What every decoder returns, and the limits that it checks before it takes memory."""

from dataclasses import dataclass

import numpy as np

from texgui.pixels import Array

MAX_PIXELS = 1_000_000_000
MAX_PAGES = 100_000

TOO_LARGE = f"over the limit of {MAX_PIXELS:,} pixels. Crop it or scale it down."
CUT_OFF = "is cut off: it holds less than its header says. Copy or save it again."

# By EXIF orientation: whether to transpose, then the step along the rows and along the columns.
_TURNS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


class Refusal(Exception):
    """Why a file is not read, worded to follow its name."""


@dataclass(slots=True)
class Decoded:
    """One page. Masks need more of it than images do: palette indices and transparency."""

    samples: Array
    """Grey values or palette indices (2-D), or RGB. Either may have alpha as a last channel."""
    pages: int = 1
    white: float | None = None
    """Full brightness, where the type of the samples does not tell."""
    bits: int | None = None
    palette: Array | None = None
    """Rows of RGB or RGBA, 0 to 255."""
    orientation: int = 1
    lossy: bool = False
    inverted_by_viewer: bool = False
    """The file holds a program's own numbers, and `samples` is their negative, as it is shown."""

    def upright(self) -> Array:
        """A view of the samples as the picture is meant to be seen."""
        if self.orientation not in _TURNS:
            return self.samples
        transpose, down, across = _TURNS[self.orientation]
        return (self.samples.swapaxes(0, 1) if transpose else self.samples)[::down, ::across]


def check_size(width: int, height: int, channels: int = 1) -> None:
    if min(width, height, channels) < 1:
        raise Refusal("has no pixels.")
    if width * height * max(channels, 4) > MAX_PIXELS * 4:
        layers = f" in {channels:,} channels" if channels > 4 else ""
        raise Refusal(f"is {width:,} × {height:,} pixels{layers}, {TOO_LARGE}")


def check_page(page: int, pages: int) -> None:
    if pages > MAX_PAGES:
        raise Refusal(f"has more than the limit of {MAX_PAGES:,} pages. Split it.")
    if not 0 <= page < pages:
        held = "1 page" if pages == 1 else f"{pages:,} pages"
        raise Refusal(f"has {held}, so there is no page {page + 1} (counting from 1).")


def from_cmyk(inks: Array, white: float) -> Array:
    """RGB as (1 − C)(1 − K) and so on, in the type of the inks."""
    colours = np.empty((*inks.shape[:2], 3), inks.dtype)
    light = 1 - inks[..., 3] / np.float32(white)
    for channel in range(3):
        values = (white - inks[..., channel]) * light
        colours[..., channel] = values if inks.dtype.kind == "f" else np.rint(values)
    return colours

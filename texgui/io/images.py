"""An image file as pixels: upright, at full depth and in the file's own units."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from texgui.io.formats import SUFFIXES, decode
from texgui.io.formats.decoded import MAX_PAGES, MAX_PIXELS, Decoded
from texgui.io.names import PathLike
from texgui.pixels import Array, to_grey, with_white

__all__ = ["MAX_PAGES", "MAX_PIXELS", "SUFFIXES", "Image", "read_image"]


@dataclass(frozen=True, eq=False)
class Image:
    path: Path
    pixels: Array = field(repr=False)
    """Rows × columns, or rows × columns × 3 for colour."""
    page: int = 0
    pages: int = 1
    depth: str = ""
    """How the file stores a pixel, such as "16-bit grey"."""
    orientation: int = 1
    """The EXIF turn that was applied, for masks that were drawn without it."""

    @property
    def grey(self) -> Array:
        """The pixels of a grey image, or the luminance of a colour one."""
        # Not a cached_property: in Python 3.11, its lock makes all images wait for each other.
        if "_grey" not in vars(self):
            vars(self)["_grey"] = to_grey(self.pixels)
        grey: Array = vars(self)["_grey"]
        return grey


def read_image(path: PathLike, page: int = 0) -> Image:
    """One page of a file, counted from 0. Transparency, gamma and colour profiles are ignored.

    Raises OSError for a file that cannot be opened, and ValueError for one that is not a whole
    image or is over the limits.
    """
    path = path if isinstance(path, Path) else Path(path)
    decoded = decode(path, page)
    pixels = _pixels(decoded)
    return Image(path, pixels, page, decoded.pages, _depth(decoded, pixels), decoded.orientation)


def _pixels(decoded: Decoded) -> Array:
    samples = decoded.upright()
    if samples.ndim == 3:
        samples = samples[..., :3] if samples.shape[2] >= 3 else samples[..., 0]
    if decoded.palette is not None:
        colours = decoded.palette[:, :3]
        is_grey = (colours == colours[:, :1]).all()
        return np.ascontiguousarray((colours[:, 0] if is_grey else colours)[samples])
    kind = np.float32 if samples.dtype == np.float16 else samples.dtype.newbyteorder("=")
    pixels = np.require(samples, kind, ["C_CONTIGUOUS", "WRITEABLE", "ALIGNED"])
    return pixels if decoded.white is None else with_white(pixels, decoded.white)


def _depth(decoded: Decoded, pixels: Array) -> str:
    bits = decoded.bits or 8 * pixels.itemsize
    is_float = pixels.dtype.kind == "f" and bits == 8 * decoded.samples.itemsize
    number = " float" if is_float else " signed" if pixels.dtype.kind == "i" else ""
    return f"{bits}-bit{number} {'grey' if pixels.ndim == 2 else 'colour'}"

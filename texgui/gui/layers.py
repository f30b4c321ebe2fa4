"""Arrays ready to be drawn. Only what is in view is ever turned into colours."""

import math
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from texgui.descriptors.results import Map
from texgui.pixels import Array, white_of
from texgui.workers import checkpoint

_RAMPS = {"codes": "viridis", "signed": "CET-D1", "amount": "inferno"}
_REST = np.uint32(0xFFC9CCD2)
_SMALLEST_LEVEL = 128


@cache
def ramp(kind: str, count: int = 256) -> Array:
    """Colours as 0xAARRGGBB."""
    if kind == "grey":
        rgb = np.linspace(0, 255, count).round()[:, None].repeat(3, axis=1)
    else:
        rgb = pg.colormap.get(_RAMPS[kind]).getLookupTable(nPts=count, alpha=False)
    return np.asarray(0xFF000000 | rgb.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], "u4"))


def tints(*colours: str) -> Array:
    """Clear for 0, then these."""
    return np.array([0, *(QColor(colour).rgba() for colour in colours)], np.uint32)


def to_qimage(argb: Array) -> QImage:
    height, width = argb.shape
    packed = np.ascontiguousarray(argb, np.uint32)
    return QImage(packed.data, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy()


@dataclass(eq=False)
class Layer:
    levels: list[Array]
    """The values, then for a photograph its averaged halvings. Codes are never averaged."""
    colours: Array
    span: tuple[float, float] | None
    """The values at the ends of the colours; None where the values are indices into them."""
    counted: Array | None = None
    corner: tuple[float, float] = (0, 0)
    """The x and y in the image at which the first cell starts."""
    cell: float = 1
    title: str = ""
    _drawn: dict[tuple[int, ...], QImage] = field(default_factory=dict, init=False)

    @classmethod
    def of_pixels(cls, pixels: Array, title: str = "") -> "Layer":
        """Shallow images keep their brightness. Deep ones, which are often dim, are stretched."""
        span = (0.0, white_of(pixels))
        if not (span[1] <= 255 and (pixels.dtype.kind == "u" or white_of(pixels) > 1)):
            span = _span(pixels, 0.1)
        return cls(_halvings(np.asarray(pixels)), ramp("grey"), span, title=title)

    @classmethod
    def of_map(
        cls,
        found: Map,
        corner: tuple[int, int] = (0, 0),
        step: int = 1,
        span: tuple[float, float] | None = None,
    ) -> "Layer":
        """`corner` is the x and y of the map's patch, which holds every `step`th pixel."""
        values = found.values.view(np.uint8) if found.values.dtype == bool else found.values
        if found.kind != "codes" and span is None:
            low, high = _span(values, 0.5)
            span = (-max(-low, high), max(-low, high)) if found.kind == "signed" else (low, high)
        colours = ramp(found.kind, (found.categories or 256) - found.has_rest)
        return cls(
            _halvings(values) if found.kind == "grey" else [values],
            np.append(colours, _REST) if found.has_rest else colours,
            span,
            found.counted,
            (corner[0] + found.origin[1] * step, corner[1] + found.origin[0] * step),
            found.cell * step,
            found.title,
        )

    def value_at(self, x: int, y: int) -> Array | None:
        column, row = (
            int((at - o) // self.cell) for at, o in zip((x, y), self.corner, strict=True)
        )
        height, width = self.levels[0].shape[:2]
        if not (0 <= row < height and 0 <= column < width):
            return None
        is_blank = self.counted is not None and not self.counted[row, column]
        return None if is_blank else np.asarray(self.levels[0][row, column])

    def paint(self, painter: QPainter, visible: QRectF) -> None:
        """The painter's coordinates are the image's."""
        cells_per_dot = 1 / (painter.deviceTransform().m11() * self.cell)
        depth = min(max(0, math.floor(math.log2(cells_per_dot))), len(self.levels) - 1)
        values, size = self.levels[depth], self.cell * 2**depth
        step = max(1, round(cells_per_dot / 2**depth)) if len(self.levels) == 1 else 1
        left, right = _cells(
            visible.left(), visible.right(), self.corner[0], size, values.shape[1], step
        )
        top, bottom = _cells(
            visible.top(), visible.bottom(), self.corner[1], size, len(values), step
        )
        if left >= right or top >= bottom:
            return
        key = (depth, step, left, right, top, bottom)
        if key not in self._drawn:
            if len(self._drawn) >= 4:
                del self._drawn[next(iter(self._drawn))]
            part = slice(top, bottom, step), slice(left, right, step)
            argb = self.coloured(values[part])
            self._drawn[key] = to_qimage(
                argb if self.counted is None else argb * self.counted[part]
            )
        smooth = len(self.levels) > 1 and cells_per_dot > 1
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        x, y = self.corner[0] + left * size, self.corner[1] + top * size
        target = QRectF(x, y, (right - left) * size, (bottom - top) * size)
        painter.drawImage(target, self._drawn[key])

    def coloured(self, values: Array) -> Array:
        if self.span is None:
            return np.asarray(self.colours.take(values, mode="clip"))
        low, high = self.span
        if values.dtype == np.uint8 and self.span == (0, 255):
            shades = values
        else:
            with np.errstate(all="ignore"):
                exact = values - np.result_type(values, np.float32).type(low)
                shades = (exact * (255.99 / (high - low))).clip(0, 255).astype(np.uint8)
        if values.ndim == 3:
            argb = np.full((*shades.shape[:2], 4), 255, np.uint8)
            for channel in range(3):
                argb[..., 2 - channel] = shades[..., channel]
            return argb.view("<u4")[..., 0]
        argb = self.colours.take(shades)
        return np.asarray(argb * np.isfinite(values) if values.dtype.kind == "f" else argb)


def _cells(
    start: float, end: float, origin: float, size: float, count: int, step: int
) -> tuple[int, int]:
    """The cells in view. They start at a multiple of the step, so that panning does not shimmer."""
    first = max(0, math.floor((start - origin) / size))
    return first - first % step, min(count, math.ceil((end - origin) / size))


def _span(values: Array, percent: float) -> tuple[float, float]:
    step = math.isqrt(values.size // 2**14) | 1
    some = np.asarray(values[::step, ::step], float)
    some = np.sort(some[np.isfinite(some)])
    if not some.any():
        return 0.0, 1.0
    skipped = int(len(some) * percent / 100)
    for low, high in (some[[skipped, -1 - skipped]], some[[0, -1]]):
        if low < high:
            return float(low), float(high)
    return float(some[0] - max(1, abs(some[0]))), float(some[0] + max(1, abs(some[0])))


def _halvings(values: Array) -> list[Array]:
    levels = [values]
    while max(values.shape[:2]) > _SMALLEST_LEVEL and min(values.shape[:2]) > 1:
        checkpoint()
        even = values[: len(values) // 2 * 2, : values.shape[1] // 2 * 2]
        kind = np.uint16 if values.dtype == np.uint8 else np.result_type(values, np.float32)
        with np.errstate(all="ignore"):
            rows = np.add(even[::2], even[1::2], dtype=kind)
            sums = rows[:, ::2] + rows[:, 1::2]
            values = ((sums + 2) >> 2 if kind is np.uint16 else sums / 4).astype(values.dtype)
        levels.append(values)
    return levels

"""An image turned, brightened, blurred or made noisy, to see what a descriptor is blind to."""

import math
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

import numpy as np

from texgui.descriptors.kernels.bands import bands
from texgui.descriptors.kernels.filters import Gaussian
from texgui.descriptors.parameters import Parameter, parameter
from texgui.descriptors.patch import Patch, checked_pixels
from texgui.jit import inline, kernel
from texgui.pixels import Array, white_of, with_white
from texgui.workers import parallel_map

_NOISE_VALUES = 2**20


@dataclass(frozen=True)
class Distortion:
    rotation: float = parameter(
        0.0, "Rotation", "Turn the image anticlockwise.", low=-180, high=180, unit="°"
    )
    gain: float = parameter(
        1.0, "Gain", "Multiply all values, without clipping.", low=0.1, high=4, step=0.05, unit="×"
    )
    blur: float = parameter(
        0.0, "Blur", "The deviation of a Gaussian blur.", high=5, step=0.1, unit="px"
    )
    noise: float = parameter(
        0.0,
        "Noise",
        "The deviation of added Gaussian noise, as a share of the image's own.",
        high=100,
        unit="%",
    )

    def __post_init__(self) -> None:
        for name, declared in self.parameters().items():
            object.__setattr__(self, name, declared.checked(name, getattr(self, name)))

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {field.name: field.metadata["parameter"] for field in fields(cls)}

    def changed_values(self) -> dict[str, float]:
        values = {name: getattr(self, name) for name in self.parameters()}
        return {name: value for name, value in values.items() if value != getattr(Distortion, name)}

    def apply(self, pixels: Any, mask: Any = None) -> tuple[Array, Array | None]:
        """Unclipped floats with the same white, and the mask of those that count.

        Nothing outside `mask` has an effect. The canvas grows to hold all of a turned image, so
        that turning crops nothing, and its empty corners are outside the new mask.
        """
        if not self.changed_values():
            return pixels, mask
        pixels = checked_pixels(pixels)
        inside = _inside(pixels, mask)
        channels = np.moveaxis(np.atleast_3d(pixels)[..., :3], 2, 0)
        planes = [np.multiply(plane, self.gain, dtype=np.float32) for plane in channels]
        if inside is not None:
            planes = [np.where(inside, plane, np.float32(0)) for plane in planes]
        spread = self.gain * Patch.of(pixels, inside).deviation if self.noise else 0.0
        if self.blur:
            planes = _blurred(planes, inside, Gaussian(self.blur))
        if self.rotation:
            planes, inside = _turned(planes, inside, self.rotation)
        for seed, plane in enumerate(planes if spread > 0 else ()):
            starts = np.random.default_rng(seed).integers(_NOISE_VALUES, size=len(plane))
            _add_noise(plane, _noise(), starts, np.float32(spread * self.noise / 100))
        result = planes[0] if pixels.ndim == 2 else np.stack(planes, axis=2)
        return with_white(result, white_of(pixels)), inside


def _inside(pixels: Array, mask: Any) -> Array | None:
    inside = None if mask is None else np.asarray(mask) != 0
    if inside is not None and inside.shape != pixels.shape[:2]:
        raise ValueError(f"The mask has the shape {inside.shape}, not {pixels.shape[:2]}.")
    if pixels.dtype.kind == "f" and not (finite := np.isfinite(pixels)).all():
        return np.asarray(np.atleast_3d(finite).all(axis=2) & (True if inside is None else inside))
    return inside


def _blurred(planes: list[Array], inside: Array | None, gaussian: Gaussian) -> list[Array]:
    """Each pixel becomes a weighted mean of those around it that are inside."""
    margin, (height, width) = gaussian.margin, planes[0].shape

    def smooth(plane: Array) -> Array:
        padded = np.pad(plane, margin)

        def band(rows: slice) -> Array:
            part = padded[rows.start : rows.stop + 2 * margin]
            smoothed = gaussian.apply(part.ravel(), part.shape[1]).reshape(part.shape)
            return smoothed[margin:-margin, margin:-margin]

        return np.concatenate(
            parallel_map(band, bands(plane.shape[0], plane.shape[1], least_rows=8 * margin))
        )

    if inside is None or inside.all():
        down, across = (smooth(np.ones((length, 1), np.float32)) for length in (height, width))
        weight = down * across.T / smooth(np.ones((1, 1), np.float32))
    else:
        weight = np.where(inside, smooth(inside.astype(np.float32)), np.float32(np.inf))
    return [smooth(plane) / weight for plane in planes]


def _turned(
    planes: list[Array], inside: Array | None, degrees: float
) -> tuple[list[Array], Array | None]:
    if degrees % 90 == 0:
        quarters = int(degrees // 90)
        turned = [np.rot90(plane, quarters).copy() for plane in planes]
        return turned, None if inside is None else np.rot90(inside, quarters).copy()
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    height, width = planes[0].shape
    shape = (
        math.ceil(height * abs(cos) + width * abs(sin)),
        math.ceil(width * abs(cos) + height * abs(sin)),
    )
    # A sample reads the 4 × 4 pixels from this corner on.
    whole = np.ones((height, width), bool) if inside is None else inside
    for _ in range(3):
        whole = whole[1:, 1:] & whole[:-1, :-1] & whole[1:, :-1] & whole[:-1, 1:]
    counted = np.zeros(shape, bool)

    def turn(plane: Array) -> Array:
        source, result = np.ascontiguousarray(plane), np.zeros(shape, np.float32)
        parallel_map(
            lambda rows: _sample(source, whole, cos, sin, rows.start, rows.stop, result, counted),
            bands(*shape),
        )
        return result

    return list(map(turn, planes)), counted


@inline
def _cubic(a: Any, b: Any, c: Any, d: Any, t: Any) -> Any:
    """Catmull-Rom between b and c. Linear sampling would add a blur to the turn."""
    a, c, d = a - b, c - b, d - b
    bend = a + a + (c + c) * np.float32(2) - d + t * (d - a - c * np.float32(3))
    return b + np.float32(0.5) * t * (c - a + t * bend)


@inline
def _along(flat: Array, at: Any, t: Any) -> Any:
    one = np.uint64(1)
    return _cubic(flat[at], flat[at + one], flat[at + one + one], flat[at + one + one + one], t)


@kernel
def _sample(
    source: Array, whole: Array, cos: float, sin: float, top: int, end: int, out: Array, used: Array
) -> None:
    flat, step = source.ravel(), np.uint64(source.shape[1])
    for row in range(top, end):
        down, across = row - (out.shape[0] - 1) / 2, -(out.shape[1] - 1) / 2
        left = (source.shape[1] - 3) / 2 + cos * across - sin * down
        upper = (source.shape[0] - 3) / 2 + sin * across + cos * down
        for column in range(out.shape[1]):
            x, y = left + cos * column, upper + sin * column
            if 0 <= x < whole.shape[1] and 0 <= y < whole.shape[0] and whole[int(y), int(x)]:
                s, t = np.float32(x - int(x)), np.float32(y - int(y))
                at = np.uint64(int(y) * source.shape[1] + int(x))
                a, b = _along(flat, at, s), _along(flat, at + step, s)
                c, d = _along(flat, at + step + step, s), _along(flat, at + step + step + step, s)
                out[row, column], used[row, column] = _cubic(a, b, c, d, t), True


@cache
def _noise() -> Array:
    """Drawn once, as that takes longer than all the rest. Each row starts somewhere else in it."""
    return np.random.default_rng(0).standard_normal(_NOISE_VALUES, np.float32)


@kernel
def _add_noise(plane: Array, noise: Array, starts: Array, deviation: np.float32) -> None:
    for row in range(len(plane)):
        for column in range(plane.shape[1]):
            plane[row, column] += deviation * noise[(starts[row] + column) & (_NOISE_VALUES - 1)]

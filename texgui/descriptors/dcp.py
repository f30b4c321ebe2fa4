"""The Dual-Cross Pattern (Ding et al. 2016), and the sampling that CDCP completes."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from texgui.descriptors.coding import Coding, Histogram, signed
from texgui.descriptors.kernels.codes import Code
from texgui.descriptors.kernels.filters import Gaussian
from texgui.descriptors.kernels.rings import Ring, cross_at, is_whole, sample
from texgui.descriptors.kernels.sweep import Run
from texgui.descriptors.parameters import parameter
from texgui.descriptors.pattern import Pattern
from texgui.jit import inline, kernel
from texgui.pixels import Array

_RADIUS_STEP = 0.1


@dataclass(frozen=True, kw_only=True)
class DualCross(Pattern):
    """Samples A and B lie at the inner and outer radius from the centre O, in 8 directions.

    With dc = A − O and dh = B − A, a cross's sign code is Σ (2·[dc ≥ 0] + [dh ≥ 0])·4^k over its
    directions k = 0..3. DCP-1 takes 0°, 90°, 180° and 270°; DCP-2 takes the diagonals.
    """

    inner_radius: float = parameter(
        1.0,
        "Inner radius",
        "How far the inner samples lie from the centre.",
        low=0.1,
        high=31.9,
        step=_RADIUS_STEP,
        unit="px",
    )
    outer_radius: float = parameter(
        2.0,
        "Outer radius",
        "How far the outer samples lie from the centre. Larger radii see coarser texture.",
        low=0.2,
        high=32,
        step=_RADIUS_STEP,
        unit="px",
    )
    smoothing: float = parameter(
        0.0,
        "Smoothing",
        "The deviation of a Gaussian blur before sampling. It calms noise and suits large radii.",
        high=8,
        step=0.1,
        unit="px",
    )
    crosses: str = parameter(
        "separate",
        "Crosses",
        "Keep a histogram for each cross, or add the two so that a turn of 45° changes little.",
        choices=("separate", "pooled"),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.inner_radius >= self.outer_radius:
            raise ValueError(
                f"inner_radius ({self.inner_radius:g}) must be less than "
                f"outer_radius ({self.outer_radius:g})."
            )

    def with_value(self, name: str, value: Any) -> Self:
        if name == "inner_radius" and value >= self.outer_radius:
            return replace(self, inner_radius=value, outer_radius=round(value + _RADIUS_STEP, 6))
        if name == "outer_radius" and value <= self.inner_radius:
            return replace(self, inner_radius=round(value - _RADIUS_STEP, 6), outer_radius=value)
        return super().with_value(name, value)

    def rings(self) -> tuple[Ring, ...]:
        blur = Gaussian(self.smoothing)
        return Ring(filter=blur), Ring(self.inner_radius, 8, blur), Ring(self.outer_radius, 8, blur)

    def per_cross(self, *joins: tuple[int, ...], of: str = "") -> tuple[Histogram, ...]:
        name, title = of and f"_{of}", of and f" {of}"
        if self.crosses == "pooled":
            return (Histogram(f"pooled{name}", f"Both crosses{title}", joins),)
        return tuple(
            Histogram(f"dcp{cross}{name}", f"DCP-{cross}{title}", (join,))
            for cross, join in enumerate(joins, 1)
        )


def cross_codes(axis: str, mapping: str) -> tuple[Code, ...]:
    mapping = "paired count" if mapping == "count" else mapping
    return tuple(Code(f"dcp{n}_{axis}", f"DCP-{n} {axis}", axis, 8, mapping) for n in (1, 2))


class SignCoding(Coding):
    """Its codes are the two crosses' signs, then their magnitudes where it has thresholds."""

    def encode(self, run: Run, thresholds: Array, strings: Array) -> None:
        plane, inner = run.source(self.rings[1])
        outer, tie = self.rings[2].taps(run.band.width), run.band.patch.tie
        _encode(plane, inner, outer, run.first, -tie, thresholds - tie, strings)

    def explain(self, samples: list[Array], strings: list[int]) -> list[tuple[str, ...]]:
        names = ("Sign", "Mag.")[: 1 + self.has_thresholds]
        table = [("Angle", "A", "B", "A−O", "B−A", *names)]
        for direction, (inner, outer) in enumerate(zip(samples[1], samples[2], strict=True)):
            cross, shift = direction % 2, direction // 2 * 2
            bits = (f"{strings[2 * at + cross] >> shift & 3:02b}" for at in range(len(names)))
            steps = signed(inner - samples[0][0]), signed(outer - inner)
            table.append((f"{45 * direction}°", f"{inner:.4g}", f"{outer:.4g}", *steps, *bits))
        return table


@dataclass(frozen=True, kw_only=True)
class Dcp(DualCross):
    name = "dcp"
    title = "DCP"
    summary = "Dual-Cross Pattern: the signs of differences along two crosses."

    mapping: str = parameter(
        "none",
        "Mapping",
        "How 8-bit codes become bins. none keeps all 256, as published; riu2 and count ignore "
        "quarter turns; u2 keeps the 58 uniform codes apart.",
        choices=("none", "riu2", "u2", "count"),
    )

    def make_codings(self) -> list[Coding]:
        codes = cross_codes("sign", self.mapping)
        return [SignCoding(self.rings(), codes, self.per_cross((0,), (1,)))]


@inline
def steps(plane: Array, index: Any, cross: Any, arm: int, whole: bool) -> Any:
    """dc and dh along one arm. `cross` is the inner taps, the outer taps and the first centre."""
    near, far = (
        sample(plane, index, cross[0][arm], whole),
        sample(plane, index, cross[1][arm], whole),
    )
    return near - plane[cross[2] + index], far - near


@inline
def _encode_cross(
    plane: Array, cross: Any, whole: bool, step: Any, size: Any, signs: Array, sizes: Array
) -> None:
    zero = np.uint32(0)
    for index in range(np.uint64(len(signs))):
        sign = magnitude = zero
        for arm in range(4):
            dc, dh = steps(plane, index, cross, arm, whole)
            low, high = np.uint32(1 << 2 * arm), np.uint32(2 << 2 * arm)
            sign |= (high if dc >= step else zero) | (low if dh >= step else zero)
            magnitude |= (high if abs(dc) >= size else zero) | (low if abs(dh) >= size else zero)
        signs[index], sizes[index] = sign, magnitude


@kernel
def _encode(
    plane: Array,
    inner: Array,
    outer: Array,
    first: int,
    least_step: float,
    least_sizes: Array,
    strings: Array,
) -> None:
    step = np.float32(least_step)
    for number in range(2):
        cross = (
            cross_at(inner, number, 2, first),
            cross_at(outer, number, 2, first),
            np.uint64(first),
        )
        if len(least_sizes):
            size, sizes = np.float32(least_sizes[number]), strings[2 + number]
        else:
            size, sizes = step, np.empty(strings.shape[1], np.uint32)
        if is_whole(cross[0]) and is_whole(cross[1]):
            _encode_cross(plane, cross, True, step, size, strings[number], sizes)
        else:
            _encode_cross(plane, cross, False, step, size, strings[number], sizes)

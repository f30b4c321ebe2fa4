"""The Local Binary Pattern (Ojala, Pietikäinen and Mäenpää 2002), and its rings."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

from texgui.descriptors.coding import Coding, Histogram
from texgui.descriptors.dcp import DualCross
from texgui.descriptors.kernels.codes import Code
from texgui.descriptors.kernels.filters import Gaussian
from texgui.descriptors.kernels.rings import ABOVE, Ring, compare
from texgui.descriptors.kernels.sweep import Run
from texgui.descriptors.parameters import parameter, same_as
from texgui.descriptors.pattern import Pattern
from texgui.pixels import Array

_MOST_SAMPLES = 24


@dataclass(frozen=True, kw_only=True)
class OneRing(Pattern):
    """Patterns that compare the samples of one ring with its centre."""

    samples: int = parameter(8, "Samples", "Points on the ring.", choices=(4, 8, 16, 24))
    radius: float = parameter(
        1.0,
        "Radius",
        "How far the samples lie from the centre.",
        low=0.5,
        high=16,
        step=0.1,
        unit="px",
    )
    scales: int = parameter(
        1,
        "Scales",
        "Add rings of twice and three times the radius and the samples (24 at most).",
        low=1,
        high=3,
    )
    smoothing: float = same_as(DualCross, "smoothing")

    @abstractmethod
    def coding(self, rings: tuple[Ring, Ring], scale: str) -> Coding: ...

    def make_codings(self) -> list[Coding]:
        blur = Gaussian(self.smoothing)
        rings = (
            Ring(round(self.radius * times, 6), min(self.samples * times, _MOST_SAMPLES), blur)
            for times in range(1, self.scales + 1)
        )
        return [
            self.coding((Ring(filter=blur), ring), f"_r{ring.radius:g}" if self.scales > 1 else "")
            for ring in rings
        ]


def compare_with_centre(
    run: Run, rings: tuple[Ring, ...], relation: int, threshold: float, out: Array
) -> None:
    least = threshold - run.band.patch.tie
    compare(*run.source(rings[1]), *run.source(rings[0]), run.first, relation, least, out)


class _Signs(Coding):
    def encode(self, run: Run, thresholds: Array, strings: Array) -> None:
        compare_with_centre(run, self.rings, ABOVE, 0.0, strings[0])


@dataclass(frozen=True, kw_only=True)
class Lbp(OneRing):
    """Bit n is [sample n ≥ centre], counter-clockwise from the right."""

    name = "lbp"
    title = "LBP"
    summary = "Local Binary Pattern: which samples on a ring are as bright as its centre."

    mapping: str = parameter(
        "riu2",
        "Mapping",
        "How codes become bins. riu2 and count ignore turns; u2 keeps the uniform codes apart; "
        "none keeps every code of one ring of up to 8 samples.",
        choices=("riu2", "u2", "count", "none"),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.mapping == "none" and (self.samples > 8 or self.scales > 1):
            raise ValueError("mapping none needs one scale and at most 8 samples; choose u2.")

    def with_value(self, name: str, value: Any) -> Self:
        if value == "none":
            return replace(self, mapping="none", samples=min(self.samples, 8), scales=1)
        if self.mapping == "none" and value > {"samples": 8, "scales": 1}.get(name, value):
            return replace(self, mapping="u2", **{name: value})
        return super().with_value(name, value)

    def coding(self, rings: tuple[Ring, Ring], scale: str) -> Coding:
        code = Code("lbp", "LBP code", "sign", rings[1].samples, self.mapping)
        return _Signs(rings, (code,), (Histogram("lbp", "LBP", ((0,),)),), scale=scale)

"""The Local Ternary Pattern (Tan and Triggs 2010)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from texgui.descriptors.coding import Coding, Histogram
from texgui.descriptors.kernels.codes import Code
from texgui.descriptors.kernels.rings import ABOVE, BELOW, Ring
from texgui.descriptors.kernels.sweep import Run, Sweep
from texgui.descriptors.lbp import OneRing, compare_with_centre
from texgui.descriptors.parameters import parameter
from texgui.descriptors.patch import Patch
from texgui.pixels import Array


class _Ternary(Coding):
    def encode(self, run: Run, thresholds: Array, strings: Array) -> None:
        compare_with_centre(run, self.rings, ABOVE, thresholds[0], strings[0])
        compare_with_centre(run, self.rings, BELOW, thresholds[0], strings[1])

    def explain_thresholds(self, thresholds: Array) -> list[str]:
        return [f"A bit needs a difference of {thresholds[0]:.3g}"]


@dataclass(frozen=True, kw_only=True)
class Ltp(OneRing):
    """Two histograms: of [sample ≥ centre + t], and of [sample ≤ centre − t]."""

    name = "ltp"
    title = "LTP"
    summary = "Local Ternary Pattern: samples clearly above or clearly below their centre."

    threshold: float = parameter(
        5.0,
        "Threshold",
        "Smaller differences count as none. It is in grey values on a scale of 0 to 255.",
        low=0.1,
        high=50,
        step=0.1,
    )
    mapping: str = parameter(
        "riu2",
        "Mapping",
        "How codes become bins. riu2 and count ignore turns; u2 keeps the uniform codes apart.",
        choices=("riu2", "u2", "count"),
    )

    def coding(self, rings: tuple[Ring, Ring], scale: str) -> Coding:
        sides = ("upper", "lower")
        codes = tuple(
            Code(side, f"{side.title()} pattern", side, rings[1].samples, self.mapping)
            for side in sides
        )
        parts = tuple(Histogram(c.name, c.title, ((row,),)) for row, c in enumerate(codes))
        return _Ternary(rings, codes, parts, scale=scale)

    def thresholds(self, patch: Patch, sweep: Sweep) -> list[Array]:
        gain, _, white = self.grey_scale(patch)
        deviations = self.threshold * white / 255 / (gain * patch.deviation or 1)
        return [np.array([deviations]) for _ in self.codings]

    def inspected_as(self) -> Self:
        return self.with_value("mean", 128.0)

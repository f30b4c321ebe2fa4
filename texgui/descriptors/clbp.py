"""The Completed Local Binary Pattern (Guo, Zhang and Zhang 2010)."""

from dataclasses import dataclass

import numpy as np

from texgui.descriptors.coding import CENTRE, Coding, Histogram, centre_bits
from texgui.descriptors.kernels.codes import Code
from texgui.descriptors.kernels.rings import ABOVE, APART, Ring, summed_distance
from texgui.descriptors.kernels.sweep import Run
from texgui.descriptors.lbp import OneRing, compare_with_centre
from texgui.descriptors.parameters import parameter
from texgui.pixels import Array


class _Completed(Coding):
    has_thresholds = True

    def measure(self, run: Run) -> Array:
        total = summed_distance(*run.source(self.rings[1]), run.first, run.counted)
        return np.array([total / self.rings[1].samples])

    def encode(self, run: Run, thresholds: Array, strings: Array) -> None:
        compare_with_centre(run, self.rings, ABOVE, 0.0, strings[0])
        compare_with_centre(run, self.rings, APART, thresholds[0], strings[1])
        centre_bits(run, self.rings[0], 0.0, strings[2])

    def explain_thresholds(self, thresholds: Array) -> list[str]:
        return [f"Magnitude limit {thresholds[0]:.3g}"]


@dataclass(frozen=True, kw_only=True)
class Clbp(OneRing):
    """CLBP_S/M/C: the joint histogram of signs, of [|difference| ≥ its mean], and of the centre."""

    name = "clbp"
    title = "CLBP"
    summary = "Completed LBP: signs, magnitudes and centre on one ring."

    mapping: str = parameter(
        "riu2",
        "Mapping",
        "How codes become bins: by their ones if uniform (riu2), or by their ones alone (count).",
        choices=("riu2", "count"),
    )

    def coding(self, rings: tuple[Ring, Ring], scale: str) -> Coding:
        sign, magnitude = (
            Code(axis, axis.title(), axis, rings[1].samples, self.mapping)
            for axis in ("sign", "magnitude")
        )
        joint = Histogram("clbp", "CLBP", ((0, 1, 2),))
        return _Completed(rings, (sign, magnitude, CENTRE), (joint,), scale=scale)

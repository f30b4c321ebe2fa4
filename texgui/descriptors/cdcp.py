"""The Complete Dual-Cross Pattern (Roy, Chanda, Chaudhuri, Ghosh and Dubey)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from texgui.descriptors.coding import CENTRE, Coding, centre_bits
from texgui.descriptors.dcp import DualCross, SignCoding, cross_codes, steps
from texgui.descriptors.kernels.moments import counted_sum
from texgui.descriptors.kernels.rings import cross_at, is_whole
from texgui.descriptors.kernels.sweep import Run
from texgui.descriptors.parameters import parameter
from texgui.descriptors.patch import Patch
from texgui.descriptors.results import Inspection
from texgui.jit import inline, kernel
from texgui.pixels import Array


class CompleteCoding(SignCoding):
    has_thresholds = True

    def measure(self, run: Run) -> Array:
        plane, inner = run.source(self.rings[1])
        outer = self.rings[2].taps(run.band.width)
        return _summed_sizes(plane, inner, outer, run.first, run.counted) / 8

    def encode(self, run: Run, thresholds: Array, strings: Array) -> None:
        super().encode(run, thresholds, strings)
        centre_bits(run, self.rings[0], 0.0, strings[4])

    def explain_thresholds(self, thresholds: Array) -> list[str]:
        return [f"Magnitude limits {thresholds[0]:.3g} and {thresholds[1]:.3g}"]


@dataclass(frozen=True, kw_only=True)
class Cdcp(DualCross):
    """Each cross gives a joint histogram of its sign code, its magnitude code and the centre bit.

    The magnitude code is the sign code with [|dc| ≥ m] and [|dh| ≥ m], where m is the mean of all
    the cross's |dc| and |dh|. The centre bit is [O ≥ the image's mean].
    """

    name = "cdcp"
    title = "CDCP"
    summary = "Complete Dual-Cross Pattern: signs, magnitudes and centre along two crosses."

    mapping: str = parameter(
        "riu2",
        "Mapping",
        "How 8-bit codes become bins: 10 with riu2, as published, 59 with u2, 25 with count. "
        "none shows the raw codes, and gives maps only.",
        choices=("riu2", "u2", "count", "none"),
    )

    def make_codings(self) -> list[Coding]:
        codes = (
            *cross_codes("sign", self.mapping),
            *cross_codes("magnitude", self.mapping),
            CENTRE,
        )
        if self.mapping == "none":
            signs = self.per_cross((0,), (1,), of="sign")
            histograms = signs + self.per_cross((2,), (3,), of="magnitude")
        else:
            histograms = self.per_cross((0, 2, 4), (1, 3, 4))
        return [CompleteCoding(self.rings(), codes, histograms)]

    def inspect(self, patch: Patch) -> Inspection:
        inspection = super().inspect(patch)
        by_cross = ("dcp1_sign", "dcp1_magnitude", "centre", "dcp2_sign", "dcp2_magnitude")
        return replace(inspection, maps={name: inspection.maps[name] for name in by_cross})

    def check_vector(self) -> None:
        if self.mapping == "none":
            raise ValueError(
                "cdcp with mapping none gives maps only: its joint histograms would have 262,144 "
                "bins. Choose riu2, u2 or count."
            )


@inline
def _cross_sizes(plane: Array, cross: Any, whole: bool, sizes: Array) -> None:
    for index in range(np.uint64(len(sizes))):
        size = np.float32(0)
        for arm in range(4):
            dc, dh = steps(plane, index, cross, arm, whole)
            size += abs(dc) + abs(dh)
        sizes[index] = size


@kernel
def _summed_sizes(plane: Array, inner: Array, outer: Array, first: int, counted: Array) -> Array:
    """Σ |dc| + |dh| for each cross."""
    sizes, totals = np.empty(len(counted), np.float32), np.zeros(2)
    for number in range(2):
        cross = (
            cross_at(inner, number, 2, first),
            cross_at(outer, number, 2, first),
            np.uint64(first),
        )
        if is_whole(cross[0]) and is_whole(cross[1]):
            _cross_sizes(plane, cross, True, sizes)
        else:
            _cross_sizes(plane, cross, False, sizes)
        totals[number] = counted_sum(sizes, counted)
    return totals

"""The Median Robust Extended Local Binary Pattern (Liu et al. 2016)."""

from dataclasses import dataclass

import numpy as np

from texgui.descriptors.coding import CENTRE, Coding, Histogram, centre_bits
from texgui.descriptors.kernels.codes import Code
from texgui.descriptors.kernels.filters import Median
from texgui.descriptors.kernels.rings import ABOVE, Ring, compare, ring_mean
from texgui.descriptors.kernels.sweep import Run
from texgui.descriptors.parameters import parameter
from texgui.descriptors.pattern import Pattern
from texgui.pixels import Array

_CENTRE = Ring(filter=Median(3))
_CODES = (
    Code("neighbour", "Neighbours", "neighbour", 8, "riu2"),
    Code("radial", "Radial difference", "radial", 8, "riu2"),
    CENTRE,
)


class _Extended(Coding):
    has_thresholds = True

    def measure(self, run: Run) -> Array:
        centres = run.of(run.band.plane(_CENTRE.filter))
        return np.array([centres[run.counted].sum(dtype=np.float64)])

    def encode(self, run: Run, thresholds: Array, strings: Array) -> None:
        ring, tie = run.source(self.rings[-1]), run.band.patch.tie
        means = ring_mean(*ring, run.first, len(run.counted)), _CENTRE.taps(run.band.width)
        compare(*ring, *means, run.first, ABOVE, -tie, strings[0])
        compare(*ring, *run.source(self.rings[-2]), run.first, ABOVE, -tie, strings[1])
        centre_bits(run, _CENTRE, thresholds[0], strings[2])


@dataclass(frozen=True, kw_only=True)
class Mrelbp(Pattern):
    """Rings of 8 samples at r = 2, 4, 6, 8, each read from the (r + 1)² median image.

    A ring's joint histogram holds [sample ≥ the ring's mean], [sample ≥ the one at the same angle
    on the ring inside it] and [the 3² median ≥ its mean].
    """

    name = "mrelbp"
    title = "MRELBP"
    summary = "Median Robust Extended LBP: rings of medians, at four scales."
    revision = 2

    scales: int = parameter(4, "Scales", "How many rings, 2 pixels apart.", low=1, high=4)

    def make_codings(self) -> list[Coding]:
        rings = [Ring(radius, 8, Median(radius + 1)) for radius in range(2, 2 * self.scales + 1, 2)]
        joint = (Histogram("mrelbp", "MRELBP", ((0, 1, 2),)),)
        return [
            _Extended(
                (_CENTRE, *rings[max(0, index - 1) : index + 1]),
                _CODES,
                joint,
                scale=f"_r{ring.radius:g}",
            )
            for index, ring in enumerate(rings)
        ]

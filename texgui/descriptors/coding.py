"""One scale of a local pattern: where it samples, which codes it makes, and how they are joined."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from texgui.descriptors.kernels.codes import Code, joint_counts
from texgui.descriptors.kernels.rings import Ring
from texgui.descriptors.kernels.sweep import Run
from texgui.descriptors.results import Block
from texgui.pixels import Array

CENTRE = Code("centre", "Centre bit", "centre")


@dataclass(frozen=True)
class Histogram:
    name: str
    title: str
    joins: tuple[tuple[int, ...], ...]
    """The codes that are joined, by position. The histograms of several joins are added."""


@dataclass(frozen=True, eq=False)
class Coding(ABC):
    rings: tuple[Ring, ...]
    """From the centre outwards."""
    codes: tuple[Code, ...]
    histograms: tuple[Histogram, ...]
    scale: str = field(default="", kw_only=True)
    """Tells this scale's maps and blocks from those of the others, like `_r2`."""

    has_thresholds = False

    def measure(self, run: Run) -> Array:
        """Sums over the counted pixels, whose means over the patch are the thresholds."""
        raise NotImplementedError

    @abstractmethod
    def encode(self, run: Run, thresholds: Array, strings: Array) -> None:
        """Fill a row of `strings` with the bits of each code."""

    def explain(self, samples: list[Array], strings: list[int]) -> list[tuple[str, ...]]:
        """One pixel's table, header first: each direction's sample, and its bit in each code."""
        ringed = [
            (code, bits) for code, bits in zip(self.codes, strings, strict=True) if code.bits > 1
        ]
        table = [("Angle", "Sample", "− centre", *(code.axis.title() for code, _ in ringed))]
        for direction, value in enumerate(samples[-1]):
            angle = f"{360 * direction / len(samples[-1]):g}°"
            bits = (str(string >> direction & 1) for _, string in ringed)
            table.append((angle, f"{value:.4g}", signed(value - samples[0][0]), *bits))
        return table

    def explain_thresholds(self, thresholds: Array) -> list[str]:
        """A line for each threshold on a difference, given in grey values."""
        return []

    @cached_property
    def reach(self) -> int:
        return max(ring.reach for ring in self.rings)

    @cached_property
    def halo(self) -> int:
        """How many rows above and below a pixel its samples depend on."""
        return max(ring.reach - ring.filter.lost + ring.filter.margin for ring in self.rings)

    @cached_property
    def blocks(self) -> list[Block]:
        return [Block.histogram(h.name + self.scale, **self.axes(h)) for h in self.histograms]

    def axes(self, histogram: Histogram) -> dict[str, int]:
        return {self.codes[row].axis: self.codes[row].categories for row in histogram.joins[0]}

    def strings(self, run: Run, thresholds: Array) -> Array:
        strings = np.empty((len(self.codes), len(run.counted)), np.uint32)
        if strings.size:
            self.encode(run, thresholds, strings)
        return strings

    def counts(self, run: Run, strings: Array) -> Array:
        """All histograms end to end, and last the number of counted pixels."""
        parts = [
            sum(joint_counts(strings, recipes, run.counted) for recipes in joins)
            for joins in self._recipes
        ]
        return np.concatenate([*parts, [np.count_nonzero(run.counted)]])

    @cached_property
    def _recipes(self) -> list[list[Array]]:
        return [
            [np.array([(row, *self.codes[row].recipe) for row in join]) for join in histogram.joins]
            for histogram in self.histograms
        ]


def signed(difference: float) -> str:
    return f"{difference:+.2g}" if abs(difference) < 1 else f"{difference:+.3g}"


def centre_bits(run: Run, centre: Ring, threshold: float, out: Array) -> None:
    values = run.of(run.band.plane(centre.filter))
    np.greater_equal(values, np.float32(threshold - run.band.patch.tie), out=out, casting="unsafe")

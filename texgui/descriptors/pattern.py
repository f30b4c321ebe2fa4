"""What the local patterns share: their histograms, maps, bar-to-pixel link and probe."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.descriptors.coding import Coding
from texgui.descriptors.kernels.rings import samples_at
from texgui.descriptors.kernels.sweep import Band, Run, Sweep
from texgui.descriptors.patch import Patch
from texgui.descriptors.results import Block, Chart, Inspection, Map, Probe
from texgui.pixels import Array


@dataclass(frozen=True, kw_only=True)
class Pattern(Descriptor):
    """Patterns compare the image with itself, so they are computed at mean 0 and deviation 1:
    any other normalisation gives the same codes."""

    kind = "histogram"

    @abstractmethod
    def make_codings(self) -> list[Coding]:
        """One for each scale, the smallest first."""

    @cached_property
    def codings(self) -> list[Coding]:
        return self.make_codings()

    def thresholds(self, patch: Patch, sweep: Sweep) -> list[Array]:
        return measured_thresholds(self.codings, sweep)

    def blocks(self) -> list[Block]:
        return [block for coding in self.codings for block in coding.blocks]

    def least_size(self) -> int:
        return 2 * self.codings[0].reach + 1

    def inspected_as(self) -> Self:
        return replace(self, normalise=True, mean=128.0, deviation=20.0)

    def vector(self, patch: Patch) -> Array:
        sweep = sweep_for(self.codings, patch)
        return np.concatenate(histograms(self.codings, sweep, self.thresholds(patch, sweep)))

    def inspect(self, patch: Patch) -> Inspection:
        sweep = sweep_for(self.codings, patch)
        thresholds = self.thresholds(patch, sweep)
        layers = {coding: _blank_maps(coding, patch.shape) for coding in self.codings}

        def keep(coding: Coding, run: Run, strings: Array) -> None:
            for code, row, layer in zip(coding.codes, strings, layers[coding], strict=True):
                layer.values.ravel()[run.place] = code.mapped(row)
            np.asarray(layers[coding][0].counted).ravel()[run.place] = run.counted

        vectors = histograms(self.codings, sweep, thresholds, keep)
        maps: dict[str, Map] = {}
        charts = []
        for coding, vector in zip(self.codings, vectors, strict=True):
            names = (code.name + coding.scale for code in coding.codes)
            maps.update(zip(names, layers[coding], strict=True))
            charts += _charts(coding, vector, layers[coding])
        return Inspection(maps, charts, partial(_probe, self.codings, thresholds, patch))


def sweep_for(codings: Sequence[Coding], patch: Patch) -> Sweep:
    return Sweep(patch, max(coding.halo for coding in codings))


def measured_thresholds(codings: Sequence[Coding], sweep: Sweep) -> list[Array]:
    def measure(band: Band) -> list[Array]:
        runs = [(coding, Run(band, coding.rings)) for coding in codings]
        return [np.append(c.measure(run), np.count_nonzero(run.counted)) for c, run in runs]

    if not any(coding.has_thresholds for coding in codings):
        return [np.empty(0) for _ in codings]
    return _per_pixel(sweep.over(measure))


def histograms(
    codings: Sequence[Coding],
    sweep: Sweep,
    thresholds: list[Array],
    keep: Callable[[Coding, Run, Array], None] | None = None,
) -> list[Array]:
    """Each coding's histograms end to end, as shares of its counted pixels."""

    def count(band: Band) -> list[Array]:
        counts = []
        for coding, its_thresholds in zip(codings, thresholds, strict=True):
            run = Run(band, coding.rings)
            strings = coding.strings(run, its_thresholds)
            counts.append(coding.counts(run, strings))
            if keep:
                keep(coding, run, strings)
        return counts

    return _per_pixel(sweep.over(count))


def _per_pixel(by_band: list[list[Array]]) -> list[Array]:
    """Add up the bands, and divide each coding's sums by the count of pixels that ends them."""
    totals = (sum(parts[1:], parts[0]) for parts in zip(*by_band, strict=True))
    return [total[:-1] / (total[-1] or np.nan) for total in totals]


def _titled(title: str, coding: Coding) -> str:
    return f"{title}, radius {coding.rings[-1].radius:g}" if coding.scale else title


def _blank_maps(coding: Coding, shape: tuple[int, int]) -> list[Map]:
    counted = np.zeros(shape, bool)
    return [
        Map(
            _titled(code.title, coding),
            np.zeros(shape, np.min_scalar_type(code.categories - 1)),
            "codes",
            code.categories,
            counted,
            has_rest=code.mapping in ("riu2", "u2"),
            scale=coding.scale,
        )
        for code in coding.codes
    ]


def _charts(coding: Coding, vector: Array, layers: list[Map]) -> list[Chart]:
    def locate(joins: tuple[tuple[int, ...], ...], shape: tuple[int, ...], index: int) -> Map:
        wanted = [int(category) for category in np.unravel_index(index, shape)]
        found = np.zeros(layers[0].values.shape, bool)
        for join in joins:
            match = np.array(layers[0].counted)
            for row, category in zip(join, wanted, strict=True):
                match &= layers[row].values == category
            found |= match
        return Map("Pixels in the bin", found, "codes", 2)

    charts = []
    for histogram, block in zip(coding.histograms, coding.blocks, strict=True):
        axes = coding.axes(histogram)
        shape = tuple(axes.values())
        values, vector = vector[: len(block.labels)], vector[len(block.labels) :]
        title = _titled(histogram.title, coding)
        finder = partial(locate, histogram.joins, shape)
        charts.append(Chart(title, values.reshape(shape), block.labels, tuple(axes), finder))
    return charts


def _probe(
    codings: list[Coding],
    thresholds: list[Array],
    patch: Patch,
    row: int,
    column: int,
    scale: tuple[float, float, float],
) -> Probe | None:
    """Runs the kernels themselves on the pixel's row, so that it cannot differ from the maps."""
    coding = codings[0]
    run = Run(Band(patch, slice(row, row + 1), coding.halo), coding.rings)
    index = column - coding.reach
    if not (0 <= index < len(run.counted) and run.counted[index]):
        return None
    strings = coding.strings(run, thresholds[0])[:, index].copy()
    unit, mean = scale[0] * patch.deviation, scale[1]
    samples = [
        samples_at(*run.source(ring), run.first + index) * unit + mean for ring in coding.rings
    ]
    header, *rows = coding.explain(samples, strings.tolist())
    categories = [int(code.mapped(strings)[at]) for at, code in enumerate(coding.codes)]
    summary = [f"Centre O {samples[0][0]:.4g}, mean {mean:.4g}"]
    summary += coding.explain_thresholds(thresholds[0] * unit)
    for code, string, category in zip(coding.codes, strings, categories, strict=True):
        mapped = f" → {category}" if code.bits > 1 else ""
        summary.append(f"{code.title}: {string:0{code.bits}b}{mapped}")
    bins = []
    for chart, histogram in enumerate(coding.histograms):
        for join in histogram.joins:
            shape = tuple(coding.axes(histogram).values())
            flat = int(np.ravel_multi_index([categories[at] for at in join], shape))
            bins.append((chart, flat))
    summary.append(f"Counted in bin {' and '.join(str(flat) for _, flat in bins)}")
    crosses = 2 if len(coding.rings) > 2 else 1
    points = [
        (float(down), float(across), direction % crosses)
        for ring in coding.rings[1:]
        for direction, (down, across) in enumerate(ring.points())
    ]
    return Probe(points, header, rows, summary, bins)

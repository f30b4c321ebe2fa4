"""The default descriptor: local shapes over a range of scales, with colour."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from typing import Self

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.descriptors.kernels import tints
from texgui.descriptors.kernels.bands import bands
from texgui.descriptors.kernels.moments import rescale
from texgui.descriptors.kernels.pyramid import Layer
from texgui.descriptors.kernels.shapes import HARMONICS, RESPONSES, grain
from texgui.descriptors.kernels.structure import (
    PAIRS,
    SCALES,
    SURROUNDINGS,
    Structure,
    jet_of,
    structure,
)
from texgui.descriptors.parameters import parameter
from texgui.descriptors.patch import Patch
from texgui.descriptors.results import Block, Chart, Inspection, Map
from texgui.pixels import Array
from texgui.workers import parallel_map, serial_blas

Window = tuple[slice, slice]

_WINDOW = 256
"""A larger image is the mean of windows of about this side, so it compares with its own tiles."""
_HALO = 16

_SIZES = ("fine", "medium", "coarse")
# A row for each size of detail, with its shares of the pyramid's levels.
_OVERLAPPING = np.array([[0.6, 0.4, 0, 0, 0], [0.2, 0.3, 0.3, 0.2, 0], [0, 0.1, 0.3, 0.35, 0.25]])
_DISTINCT = np.array([[0.9, 0.1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 0.3, 0.7]])
# Coarse details are few, so their statistics are noisy.
_SIZE_WEIGHTS = (0.6, 0.6, 0.35)
_WEIGHTS = {"pattern": 1.0, "strength": 0.08, "alignment": 0.3, "orientation": 0.9}
_WEIGHTS |= {"colour": 0.12, "colour_texture": 0.025, "brightness": 0.12}
_STRENGTH_FOR_SCALE = 1.0  # how contrast is spread over the sizes tells most about scale
_LABELS = {
    "pattern": tuple(f"{RESPONSES[a]}_{RESPONSES[b]}" for a, b in zip(*PAIRS, strict=True)),
    "strength": ("log",),
    "alignment": HARMONICS,
    "orientation": tuple(map("_".join, product(HARMONICS, ("cos", "sin")))),
    "colour": (
        "mean_red",
        "mean_yellow",
        *Block.histogram("", red=tints.BINS, yellow=tints.BINS).labels,
    ),
    "colour_texture": tuple(map("_".join, product(tints.SIZES, tints.VARIATIONS))),
    "brightness": ("mean", "contrast"),
}
_MAPS = {
    "edges": "Edges",
    "spots": "Dark and light spots",
    "lines": "Lines",
    "coarse_edges": "Coarse edges",
    "coherence": "Coherence of direction",
    "saturation": "Strength of colour",
}


@dataclass(frozen=True, kw_only=True)
class Fused(Descriptor):
    """How edges, spots and lines occur together, for fine, medium and coarse detail.

    The blocks are weighted so that Euclid's distance between two vectors means something as it is.
    A library improves on it; see `texgui.search.embedding`.
    """

    name = "fused"
    title = "Fused"
    summary = "Edges, spots and lines at many scales, with colour: the best for search."
    kind = "fused"

    colour: bool = parameter(
        True,
        "Colour matters",
        "Use colour, brightness and contrast too. Turn it off where the light varies.",
    )
    orientation: bool = parameter(
        False, "Orientation matters", "Count a turned texture as a different one."
    )
    scale: bool = parameter(
        False, "Scale matters", "Count a texture seen from nearer or farther as a different one."
    )

    def blocks(self) -> list[Block]:
        return [Block(name, _LABELS[part]) for name, (part, _) in self._layout.items()]

    def least_size(self) -> int:
        return 10

    def inspected_as(self) -> Self:
        return replace(self, normalise=True, mean=128.0, deviation=20.0)

    @serial_blas
    def vector(self, patch: Patch) -> Array:
        height, width = patch.shape
        rows, columns = (bands(side, 1, pixels=_WINDOW) for side in (height, width))
        windows = list(product(rows, columns))
        parts = self._by_size(parallel_map(partial(_structure, patch), windows))
        if self.colour:
            parts |= _colours(patch, windows)
        return np.concatenate(
            [parts[name] * weight for name, (_, weight) in self._layout.items()], dtype=float
        )

    def is_colourless(self, vectors: Array) -> Array:
        """For each row, whether its image was grey, where colour matters."""
        if not self.colour:
            return np.zeros(len(vectors), bool)
        return np.asarray(~self.split(vectors.T)["colour_texture"].any(axis=0))

    def zoom_drift(self, vectors: Array) -> Array:
        """For each row, the way it moves as the camera draws back: its sizes take on the next's.

        Where scale matters, that is no drift to be forgiven, and all is 0.
        """
        drift = np.zeros_like(vectors)
        if not self.scale:
            before, after = self.split(vectors.T), self.split(drift.T)
            for part in self._size_parts:
                names = [f"{size}_{part}" for size in _SIZES]
                slopes = np.gradient([before[n] / self._layout[n][1] for n in names], axis=0)
                for name, slope in zip(names, slopes, strict=True):
                    after[name][:] = slope * self._layout[name][1]
        return drift

    def inspect(self, patch: Patch) -> Inspection:
        planes = np.full((len(_MAPS), *patch.shape), np.nan, np.float32)
        if min(patch.shape) > 2:
            rows = bands(*patch.shape, least_rows=8 * _HALO)
            parallel_map(partial(_draw_maps, patch, planes), rows)
        maps = {
            name: Map(title, plane, "signed" if name == "spots" else "amount")
            for (name, title), plane in zip(_MAPS.items(), planes, strict=True)
        }
        if not self.colour:
            del maps["saturation"]
        parts = self.split(self.describe_patch(patch).vector)
        charts = [
            Chart(block.name.replace("_", " ").capitalize(), parts[block.name], block.labels)
            for block in self.blocks()
        ]
        return Inspection(maps, charts)

    @property
    def _size_parts(self) -> tuple[str, ...]:
        return ("pattern", "strength", "alignment", *["orientation"] * self.orientation)

    @cached_property
    def _layout(self) -> dict[str, tuple[str, float]]:
        """Each block's kind and weight, by its name."""
        weights = _WEIGHTS | ({"strength": _STRENGTH_FOR_SCALE} if self.scale else {})
        layout = {
            f"{size}_{part}": (part, weights[part] * weight)
            for size, weight in zip(_SIZES, _SIZE_WEIGHTS, strict=True)
            for part in self._size_parts
        }
        colours = ("colour", "colour_texture", "brightness") if self.colour else ()
        return layout | {part: (part, weights[part]) for part in colours}

    def _by_size(self, windows: list[Structure]) -> dict[str, Array]:
        """A size of detail has values only if all its levels fit."""
        shares = _DISTINCT if self.scale else _OVERLAPPING
        counts = sum(window.counts for window in windows)
        fits = np.where(shares @ (counts == 0) > 0, np.nan, 1)
        parts: dict[str, Array] = {}
        for part in self._size_parts:
            sums = sum(window.counts * getattr(window, part) for window in windows)
            by_size = fits * (shares @ (sums / np.maximum(counts, 1)))
            parts |= {f"{s}_{part}": row for s, row in zip(_SIZES, by_size, strict=True)}
        return parts


def _grey(patch: Patch, window: Window) -> Layer:
    """At the whole patch's mean 0 and deviation 1."""
    source = np.ascontiguousarray(patch.grey[window])
    planes = np.empty((1, *source.shape), np.float32)
    rescale(source, patch.mean, 1 / (patch.deviation or np.inf), 0.0, planes[0])
    inside = None if patch.inside is None else patch.inside[window]
    return Layer(planes, None if inside is None or inside.all() else inside)


def _structure(patch: Patch, window: Window) -> Structure:
    return structure(_grey(patch, window))


def _colours(patch: Patch, windows: list[Window]) -> dict[str, Array]:
    def summed(window: Window, colour: Array) -> Array:
        grey = _grey(patch, window)
        count = grey.values().size
        planes = np.concatenate([grey.planes, tints.chroma(colour[window], abs(patch.mean))])
        return count * (tints.tints(Layer(planes, grey.inside)) if count else tints.GREY)

    values = tints.GREY
    if patch.colour is not None:
        values = (
            np.sum(parallel_map(partial(summed, colour=patch.colour), windows), 0) / patch.count
        )
    colour, texture = np.split(values, [len(_LABELS["colour"])])
    # Both are bounded, so that a file with an odd range of values is no outlier.
    level = min(max(patch.mean / patch.white, 0), 1)
    contrast = patch.deviation / (abs(patch.mean) + patch.deviation or 1)
    brightness = np.array([2 * level, np.log(contrast + 0.01)])
    return {"colour": colour, "colour_texture": texture, "brightness": brightness}


def _draw_maps(patch: Patch, planes: Array, rows: slice) -> None:
    """Fill some rows of the planes, in the order of _MAPS."""
    held = slice(max(0, rows.start - _HALO), rows.stop + _HALO)
    grey = _grey(patch, (held, slice(None)))
    jet, coarse = jet_of(grey, *SCALES[1]), jet_of(grey, *SCALES[2]).planes
    x, y, spot, p, q = jet.planes
    # A fixed gain, where the vector takes the window's own, leaves no seams between the bands.
    cosines, sines, _ = jet.holding(grain(4 * jet.values())).smoothed(SURROUNDINGS).planes
    drawn = np.full((len(planes), *grey.planes.shape[1:]), np.nan, np.float32)
    inner = [_length(x, y), spot, _length(p, q), _length(*coarse[:2]), _length(cosines, sines)]
    drawn[:-1, 1:-1, 1:-1] = inner if jet.inside is None else np.where(jet.inside, inner, np.nan)
    colour = None if patch.colour is None else tints.chroma(patch.colour[held], abs(patch.mean))
    drawn[-1] = 0 if colour is None else _length(*colour)
    if grey.inside is not None:
        drawn[-1, ~grey.inside] = np.nan
    planes[:, rows] = drawn[:, rows.start - held.start : rows.stop - held.start]


def _length(across: Array, up: Array) -> Array:
    return np.asarray(np.sqrt(across * across + up * up))

"""Grey-level co-occurrence matrices (Haralick, Shanmugam and Dinstein 1973)."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from texgui.descriptors.base import Descriptor, normalise_by_default
from texgui.descriptors.kernels import cooccurrence
from texgui.descriptors.kernels.bands import bands
from texgui.descriptors.kernels.sliding import PROPERTIES, sliding_properties
from texgui.descriptors.parameters import parameter
from texgui.descriptors.patch import Patch
from texgui.descriptors.results import Block, Inspection, Map
from texgui.pixels import Array
from texgui.workers import parallel_map

_STEPS = {0: (0, 1), 45: (-1, 1), 90: (-1, 0), 135: (-1, -1)}
_FIXED: dict[str, Any] = {"low": -1e12, "high": 1e12, "needs": ("range", "fixed")}


@dataclass(frozen=True, kw_only=True)
class Cooccurrence(Descriptor):
    """Pairs lie (row, column) = (0, d), (−d, d), (−d, 0) or (−d, −d) apart, so 45° is up and to
    the right. Matrices are symmetric and sum to 1."""

    kind = "features"

    normalise: bool = normalise_by_default(False)
    levels: int = parameter(
        16, "Levels", "How many grey levels the range is cut into.", low=2, high=256
    )
    range: str = parameter(
        "sigma",
        "Range",
        "What is cut into levels: the mean ± 3 deviations (sigma), lowest to highest (minmax), "
        "percentiles, black to white (full), or fixed values.",
        choices=("sigma", "minmax", "percentile", "full", "fixed"),
    )
    percentile: float = parameter(
        1.0,
        "Percentile",
        "The share of pixels that falls outside the range at each end.",
        high=25,
        step=0.1,
        unit="%",
        needs=("range", "percentile"),
    )
    low: float = parameter(0.0, "From", "The range's start, in the image's units.", **_FIXED)
    high: float = parameter(255.0, "To", "The range's end, in the image's units.", **_FIXED)
    distance: int = parameter(
        1, "Distance", "How many rows or columns a pair lies apart.", low=1, high=64, unit="px"
    )
    angles: tuple[int, ...] = parameter(
        (0, 45, 90, 135),
        "Angles",
        "The directions of pairs. 45° is up and to the right.",
        choices=tuple(_STEPS),
        unit="°",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.low >= self.high:
            raise ValueError(f"low ({self.low:g}) must be less than high ({self.high:g}).")

    def with_value(self, name: str, value: Any) -> Self:
        if name == "low" and value >= self.high:
            return replace(self, low=value, high=value + 1)
        if name == "high" and value <= self.low:
            return replace(self, low=value - 1, high=value)
        return super().with_value(name, value)

    def matrices(self, patch: Patch) -> Array:
        """One for each angle; NaN where the angle has no pair."""
        limits, steps = self._limits(patch), self._steps()

        def count(rows: slice) -> Array:
            top = max(0, rows.start - self.distance)
            levels = self._quantised(patch, limits, slice(top, rows.stop))
            return cooccurrence.count_pairs(levels, rows.start - top, steps, self.levels + 1)

        parts = bands(*patch.shape, pixels=max(2**18, 64 * self.levels**2))
        first, *rest = parallel_map(count, parts)
        return cooccurrence.symmetric_shares(sum(rest, first))

    def _steps(self) -> Array:
        return np.array([[self.distance * step for step in _STEPS[a]] for a in self.angles])

    def _limits(self, patch: Patch) -> tuple[float, float]:
        """The range, in the patch's own values."""
        if self.range == "sigma" or not patch.count:
            return patch.mean - 3 * patch.deviation, patch.mean + 3 * patch.deviation
        if self.range in ("full", "fixed"):
            gain, mean, white = self.grey_scale(patch)
            ends = (0, white) if self.range == "full" else (self.low, self.high)
            low, high = (patch.mean + (end - mean) / (gain or 1) for end in ends)
            return low, high
        values = patch.grey if patch.inside is None else patch.grey[patch.inside]
        if self.range == "minmax":
            return float(values.min()), float(values.max())
        low, high = np.percentile(values, (self.percentile, 100 - self.percentile))
        # Where nearly all is one value, the few others are the texture.
        return (low, high) if low < high else (float(values.min()), float(values.max()))

    def _quantised(self, patch: Patch, limits: tuple[float, float], rows: slice) -> Array:
        low, high = limits
        gain = self.levels / (high - low) if high > low else 0.0
        levels = cooccurrence.quantise(patch.grey[rows], float(low), gain, self.levels)
        if patch.inside is not None:
            levels[~patch.inside[rows]] = self.levels
        return levels

    def angle_blocks(self, properties: tuple[str, ...]) -> list[Block]:
        return [Block(f"glcm{angle}", properties) for angle in self.angles]


@dataclass(frozen=True, kw_only=True)
class Glcm(Cooccurrence):
    """Homogeneity divides by 1 + |i − j|, and energy is the root of the summed squares."""

    name = "glcm"
    title = "GLCM"
    summary = "Co-occurrence: how often two grey levels lie a given step apart."

    properties: str = parameter(
        "basic",
        "Properties",
        "Contrast, correlation, homogeneity and energy (basic), or all of Haralick's as well.",
        choices=("basic", "haralick"),
    )
    window: int = parameter(
        15,
        "Window",
        "The side of the square around each pixel that its maps are measured in.",
        low=3,
        high=129,
        step=2,
        unit="px",
        maps_only=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.window % 2 == 0:
            raise ValueError(f"window must be odd, to have a middle pixel; try {self.window + 1}.")

    def with_value(self, name: str, value: Any) -> Self:
        if name == "distance" and value >= self.window:
            return replace(self, distance=value, window=value + 1 | 1)
        if name == "window":
            return replace(self, window=value | 1, distance=min(self.distance, (value | 1) - 1))
        return super().with_value(name, value)

    def property_names(self) -> tuple[str, ...]:
        return cooccurrence.PAPER + (cooccurrence.HARALICK if self.properties == "haralick" else ())

    def blocks(self) -> list[Block]:
        return self.angle_blocks(self.property_names())

    def least_size(self) -> int:
        return self.distance + 1

    def vector(self, patch: Patch) -> Array:
        return self.properties_of(self.matrices(patch)).ravel()

    def properties_of(self, matrices: Array) -> Array:
        values = cooccurrence.paper_properties(matrices)
        if self.properties == "haralick":
            more = [cooccurrence.haralick_properties(matrix) for matrix in matrices]
            return np.hstack([values, more])
        return values

    def inspect(self, patch: Patch) -> Inspection:
        if self.window <= self.distance:
            raise ValueError(f"window must be larger than distance ({self.distance}).")
        levels = self._quantised(patch, self._limits(patch), slice(None))
        sliding = sliding_properties(levels, self.levels, self._steps(), self.window)
        maps = {
            name: Map(name.title(), values, "amount")
            for name, values in zip(PROPERTIES, sliding, strict=True)
        }
        return replace(super().inspect(patch), maps=maps)

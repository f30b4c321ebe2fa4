"""What every descriptor is: a frozen set of parameters that can describe a patch."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, ClassVar, Literal, Self

import numpy as np

from texgui.descriptors.parameters import Parameter, parameter
from texgui.descriptors.patch import Patch
from texgui.descriptors.results import Block, Chart, Description, Inspection, Map
from texgui.pixels import CHANNELS, Array

LARGEST_FEATURE = 1e30
"""From here on, sums of features may overflow float32."""

_TOO_LARGE = 'Some values are too large to compare. If they mean "no data", set them to NaN.'
_NORMALISE = "Shift and stretch the grey values to a set mean and deviation, without clipping."
_WHILE_NORMALISED: dict[str, Any] = {"needs": ("normalise", True), "link": None}


def normalise_by_default(on: bool) -> bool:
    return parameter(on, "Normalise", _NORMALISE, link=None)


@dataclass(frozen=True, kw_only=True)
class Descriptor(ABC):
    """Subclass this in a file of this package, give it a `name`, and it shows everywhere."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    kind: ClassVar[Literal["histogram", "features", "fused"]]
    """Histograms are compared as they are; features are min-max scaled over the library."""
    revision: ClassVar[int] = 1
    """Raise it when the vector changes, so that no index entry of the old kind is used."""

    channel: str = parameter(
        "luminance", "Channel", "The part of a colour image that is analysed.", choices=CHANNELS
    )
    normalise: bool = normalise_by_default(True)
    mean: float = parameter(
        128.0, "Mean", "The mean after normalising.", low=0, high=255, **_WHILE_NORMALISED
    )
    deviation: float = parameter(
        20.0,
        "Deviation",
        "The standard deviation after normalising.",
        low=1,
        high=100,
        **_WHILE_NORMALISED,
    )

    def __post_init__(self) -> None:
        for name, declared in self.parameters().items():
            object.__setattr__(self, name, declared.checked(name, getattr(self, name)))

    @abstractmethod
    def blocks(self) -> list[Block]:
        """The layout of the vector."""

    @abstractmethod
    def least_size(self) -> int:
        """The shortest side of an image that gives any value."""

    @abstractmethod
    def vector(self, patch: Patch) -> Array:
        """The values, with NaN for each block that has no pixel to count."""

    def inspect(self, patch: Patch) -> Inspection:
        """Maps and charts. Without an override, the vector as one chart."""
        return Inspection({}, [Chart(self.title, self.vector(patch), tuple(self.columns()))])

    def check_vector(self) -> None:  # noqa: B027 - most descriptors have nothing to refuse
        """Raise a ValueError if these parameters give maps only."""

    def inspected_as(self) -> Self:
        """These parameters less those that `inspect` ignores, so that equal means the same view."""
        return self

    def with_value(self, name: str, value: Any) -> Self:
        """A copy with one parameter changed, and others pushed along where they must be."""
        return replace(self, **{name: value})

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return _declared(cls)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameters()}

    def changed_values(self) -> dict[str, Any]:
        declared = self.parameters()
        return {
            key: value for key, value in self.values().items() if value != declared[key].default
        }

    def key(self) -> str:
        """Text that is equal only where two descriptors give the same vectors."""
        kept = (name for name, declared in self.parameters().items() if not declared.maps_only)
        return f"{self.name}/{self.revision}/" + ";".join(f"{n}={getattr(self, n)}" for n in kept)

    def columns(self) -> list[str]:
        return [f"{block.name}_{label}" for block in self.blocks() for label in block.labels]

    def split(self, vector: Array) -> dict[str, Array]:
        """A vector's blocks, by name."""
        blocks = self.blocks()
        ends = np.cumsum([len(block.labels) for block in blocks])[:-1]
        return {b.name: part for b, part in zip(blocks, np.split(vector, ends), strict=True)}

    def patch(self, pixels: Any, mask: Any = None) -> Patch:
        patch = Patch.of(pixels, mask, self.channel)
        self.check_size(patch)
        return patch

    def check_size(self, patch: Patch) -> None:
        least = self.least_size()
        if min(patch.shape) < least and not (patch.is_region or patch.has_holes):
            raise ValueError(
                f"The image is {patch.shape[1]} × {patch.shape[0]} pixels, but {self.name} with "
                f"these parameters needs at least {least} × {least}."
            )

    def describe(self, pixels: Any, mask: Any = None) -> Description:
        return self.describe_patch(self.patch(pixels, mask))

    def describe_patch(self, patch: Patch) -> Description:
        self.check_vector()
        notes = patch.notes()
        if not patch.count:
            return Description(np.full(len(self.columns()), np.nan), notes)
        vector = self.vector(patch)
        if (abs(vector) >= LARGEST_FEATURE).any():
            notes += (_TOO_LARGE,)
        if np.isnan(vector).any():
            lost = (name for name, part in self.split(vector).items() if np.isnan(part).any())
            notes += (f"The {patch.noun} is too small or too thin for {', '.join(lost)}.",)
        return Description(vector, notes)

    def grey_scale(self, patch: Patch) -> tuple[float, float, float]:
        """The gain on the patch's values, and the mean and the white that they then have."""
        if self.normalise:
            return self.deviation / (patch.deviation or np.inf), self.mean, 255.0
        return 1.0, patch.mean, patch.white

    def normalised(self, patch: Patch) -> Map:
        gain, mean, _ = self.grey_scale(patch)
        values = patch.rescaled(gain, mean)
        if patch.inside is not None:
            values[~patch.inside] = np.nan
        return Map("Normalised" if self.normalise else "Not normalised", values, "grey")


@cache
def _declared(kind: type[Descriptor]) -> dict[str, Parameter]:
    return {field.name: field.metadata["parameter"] for field in fields(kind)}

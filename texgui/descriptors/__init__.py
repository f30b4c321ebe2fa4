"""Texture descriptors, one file a method."""

import warnings
from typing import Any

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.descriptors.patch import Patch, checked_pixels
from texgui.descriptors.registry import DEFAULT, create, descriptor_types
from texgui.descriptors.results import Map
from texgui.pixels import Array

__all__ = ["DEFAULT", "Descriptor", "Patch", "create", "describe", "descriptor_types", "maps"]


def describe(
    pixels: Any, descriptor: str | Descriptor = DEFAULT, *, mask: Any = None, **parameters: Any
) -> Array:
    """The feature vector of a grey or RGB array, or of the region where `mask` is true.

    Values for which the region is too small are NaN, and a warning says so.
    """
    description = create(descriptor, **parameters).describe(pixels, mask)
    for note in description.notes:
        warnings.warn(note, stacklevel=2)
    return description.vector


def maps(
    pixels: Any, descriptor: str | Descriptor = DEFAULT, *, mask: Any = None, **parameters: Any
) -> dict[str, Array]:
    """A descriptor's maps by name, each of the image's size and aligned with it.

    Where a pixel has no value, a map of codes holds 0 and its `counted` map is false; other
    maps hold NaN.
    """
    method = create(descriptor, **parameters)
    patch = method.patch(pixels, mask)
    for note in patch.notes():
        warnings.warn(note, stacklevel=2)
    height, width = checked_pixels(pixels).shape[:2]
    top, left = patch.corner
    margins = ((top, height - top - patch.shape[0]), (left, width - left - patch.shape[1]))

    def in_image(found: Map) -> Array:
        values = found.aligned(patch.shape)
        if values.shape == (height, width):
            return values
        return np.pad(values, margins, constant_values=found.blank)

    found = {"normalised": method.normalised(patch)} | method.inspect(patch).maps
    for one in list(found.values()):
        if one.counted is not None:
            counted = Map("Counted", one.counted, "codes")
            found.setdefault("counted" + one.scale, counted)
    return {name: in_image(one) for name, one in found.items()}

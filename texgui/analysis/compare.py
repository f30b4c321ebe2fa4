"""The distance between two vectors on their own, with no library to give features a scale."""

import numpy as np

from texgui.analysis.distortion import Distortion
from texgui.descriptors.base import Descriptor
from texgui.pixels import Array
from texgui.search.distances import Distance, choose_distance

__all__ = ["Distortion", "compare"]


def compare(
    descriptor: Descriptor,
    vector_a: Array,
    vector_b: Array,
    distance: str | Distance | None = None,
    descriptor_b: Descriptor | None = None,
) -> float:
    """Over the values that both have. Give `descriptor_b` where B has parameters of its own.

    Features come in unlike units, so each is divided by the larger of its two sizes and the
    terms are averaged: 0.1 means that the features differ by about a tenth.
    """
    measure, columns = choose_distance(descriptor, distance), descriptor.columns()
    other = descriptor_b or descriptor
    if other.columns() != columns or not len(columns) == len(vector_a) == len(vector_b):
        raise ValueError(
            f"A and B have different features ({len(vector_a)} and {len(vector_b)} values), so "
            "there is no distance between them. Give both the same descriptor and layout."
        )
    pair = np.array([vector_a, vector_b], float)
    shared = np.isfinite(pair).all(axis=0)
    if not shared.any():
        raise ValueError("A and B have no value in common. Choose a larger region.")
    pair, weights = pair[:, shared], None
    if descriptor.kind == "features" and measure.name != "spearman":
        sizes = abs(pair).max(axis=0)
        # A correlation has a scale of its own, and is often about 0.
        sizes[np.array(["correlation" in name for name in columns])[shared]] = 1
        pair /= np.where(sizes > 1e-9 * sizes.max(), sizes, np.inf)
        if measure.name != "cosine":
            weights = np.full(len(sizes), 1 / len(sizes))
    points = measure.prepared(pair)
    return float(measure.rooted(measure.sums(points[:1], points[1:], weights))[0, 0])

"""Lets each point drift towards its neighbours, so that a chain of like images draws together."""

import numpy as np

from texgui.jit import kernel, summing_kernel
from texgui.pixels import Array

_NEIGHBOURS = 12
_STEPS = 12
_ALPHA = 0.95
_POWER = 3
_OWN_PLACE = 0.25
_SAME = 1 - 1e-5


def diffused(points: Array) -> Array:
    """Each float32 point after steps of x ← α·W·x + x₀ over the neighbour graph W, at length 1.

    A little of where it began is joined on, which keeps the order within a tight group.
    """
    # Copies are one node, so that they cannot crowd out the real neighbours.
    nodes, numbers = np.unique((points @ points.T > _SAME).argmax(axis=1), return_inverse=True)
    moved = _moved(points[nodes]) if len(nodes) > 1 else points
    return np.hstack([moved[numbers], _OWN_PLACE * points])


def _moved(points: Array) -> Array:
    count = min(_NEIGHBOURS, len(points) - 1)
    neighbours, likeness = _nearest(points @ points.T, count)
    # Falling with the rank too, so that a class with few images keeps to itself.
    weights = np.maximum(likeness, 0) ** _POWER / np.arange(1, count + 1)
    degrees = weights.sum(axis=1) + np.bincount(neighbours.ravel(), weights.ravel(), len(points))
    # The added tenth lets a point with only weak links stay where it is.
    roots = np.sqrt(degrees + 0.1 * degrees.mean() + 1e-12)
    weights *= _ALPHA / (roots[:, None] * roots[neighbours])
    moved = _spread(points, neighbours, weights.astype(np.float32), _STEPS)
    return np.asarray(moved / np.linalg.norm(moved, axis=1, keepdims=True))


@kernel
def _nearest(likeness: Array, count: int) -> tuple[Array, Array]:
    """For each row, the other columns with the highest values, and those values."""
    columns = np.zeros((len(likeness), count), np.intp)
    values = np.full((len(likeness), count), -np.inf)
    for row in range(len(likeness)):
        best, found = values[row], columns[row]
        for column in range(len(likeness)):
            value, place = likeness[row, column], count - 1
            if value > best[place] and column != row:
                while place and value > best[place - 1]:
                    best[place], found[place] = best[place - 1], found[place - 1]
                    place -= 1
                best[place], found[place] = value, column
    return columns, values


@summing_kernel
def _spread(points: Array, neighbours: Array, weights: Array, steps: int) -> Array:
    """Each link carries both ways."""
    moved = points
    for _ in range(steps):
        before, moved = moved, points.copy()
        for row in range(len(points)):
            for link in range(neighbours.shape[1]):
                other, weight = neighbours[row, link], weights[row, link]
                for column in range(points.shape[1]):
                    moved[row, column] += weight * before[other, column]
                for column in range(points.shape[1]):
                    moved[other, column] += weight * before[row, column]
    return moved

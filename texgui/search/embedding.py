"""Learns from a library, without labels, which differences between vectors mean little.

Nearest neighbours mostly show the same texture, so what separates them is light, pose and chance.
Those directions are shrunk, as discriminant analysis shrinks the scatter within classes.
"""

from collections.abc import Callable

import numpy as np

from texgui.pixels import Array
from texgui.search.table import column_means, filled
from texgui.workers import checkpoint, serial_blas

_AXES = 256
_KEPT_AXES = 127  # 128 with the lift
_NEIGHBOURS = 3
_ROUNDS = 2
# What counts as noise beside the neighbours' differences, each as a share of those.
_DRIFT, _EVERY_DIRECTION = 0.5, 0.1
_FEW = 50  # with fewer rows than about this, the raw distance is trusted more than the fit
_FADING = 1.5  # an axis whose spread is this many times its noise counts half
_TINY = 1e-10


@serial_blas
def fit(vectors: Array, drift_of: Callable[[Array], Array]) -> dict[str, Array]:
    """What `embed` needs. `drift_of` gives, for each row, a direction that is to count less."""
    columns, rows = _distinct(vectors)
    mean = column_means(rows)
    rows = filled(rows - mean, 0) * columns
    axes = _principal_axes(rows) * columns[:, None]
    scores, drift = rows @ axes, drift_of(rows) @ axes
    spread = _scatter(scores)
    ridge = _EVERY_DIRECTION + (_FEW / len(rows)) ** 2
    prior = _DRIFT * _at_unit_trace(_scatter(drift)) + np.eye(_AXES) * ridge / min(len(rows), _AXES)
    # The first neighbours are sought with the axes mostly, but not wholly, evened out.
    points = scores / (np.diag(spread) + _TINY) ** 0.375
    for _ in range(_ROUNDS):
        checkpoint()
        noise = _scatter(_neighbour_differences(scores, _lifted(points, _lift(points))))
        ratios, turn = _discriminants(spread, noise + prior * (np.trace(noise) + _TINY))
        turn *= np.sqrt(ratios / (ratios + _FADING * _EVERY_DIRECTION / ridge))
        points = scores @ turn
    state = {
        "mean": mean,
        "projection": axes @ turn,
        "lift": _lift(points),
        "factors": axes * np.sqrt(np.diag(spread) / (np.trace(noise) + _TINY)),
    }
    return {name: np.asarray(values, np.float32) for name, values in state.items()}


@serial_blas
def embed(vectors: Array, state: dict[str, Array]) -> Array:
    """Points of length 1. A gap in a row is filled with what the rest of it suggests."""
    rows = vectors - state["mean"]
    alike: dict[bytes, list[int]] = {}
    for row in np.flatnonzero(np.isnan(rows.sum(axis=1))).tolist():
        alike.setdefault(np.isnan(rows[row]).tobytes(), []).append(row)
    for pattern, members in alike.items():
        gaps = np.frombuffer(pattern, bool)
        known, unknown = state["factors"][~gaps], state["factors"][gaps]
        system = known.T @ known + np.eye(_AXES)
        causes = np.linalg.solve(system, known.T @ rows[members][:, ~gaps].T)
        rows[np.ix_(np.array(members), gaps)] = (unknown @ causes).T
    return _lifted(rows @ state["projection"], state["lift"])


def _distinct(vectors: Array) -> tuple[Array, Array]:
    """The columns that most rows have, and the rows that have those: each once, in a set order."""
    gaps = np.isnan(vectors)
    columns = gaps.mean(axis=0) <= 0.5
    lacking = (gaps & columns).sum(axis=1)
    rows = sorted({row.tobytes() for row in vectors[lacking == lacking.min()]})
    return columns, np.frombuffer(b"".join(rows), vectors.dtype).reshape(len(rows), -1)


def _principal_axes(rows: Array) -> Array:
    """By subspace iteration. Too few rows leave random axes, which set outside queries apart."""
    axes = np.random.default_rng(0).standard_normal((rows.shape[1], _AXES))
    rows = rows.astype(float)
    rows /= np.linalg.norm(rows) or 1
    for _ in range(2):
        checkpoint()
        axes = np.linalg.qr(rows.T @ (rows @ axes) + 1e-7 * axes).Q
    return np.asarray(axes @ np.linalg.eigh(_scatter(rows @ axes)).eigenvectors)


def _neighbour_differences(scores: Array, points: Array) -> Array:
    count = min(_NEIGHBOURS, len(points) - 1)
    likeness = points @ points.T
    np.fill_diagonal(likeness, -np.inf)
    differences = [np.zeros((0, _AXES))]
    for _ in range(count):
        nearest = likeness.argmax(axis=1)
        likeness[np.arange(len(points)), nearest] = -np.inf
        differences.append(scores - scores[nearest])
    return np.concatenate(differences)


def _discriminants(spread: Array, noise: Array) -> tuple[Array, Array]:
    """The highest ratios of spread to noise, and their axes, each scaled to a noise of 1."""
    whitening = np.linalg.inv(np.linalg.cholesky(noise)).T
    ratios, axes = np.linalg.eigh(whitening.T @ spread @ whitening)
    # Never quite 0, so that an outside query can differ in a way that the library does not.
    return ratios[-_KEPT_AXES:] + 1e-3, whitening @ axes[:, -_KEPT_AXES:]


def _scatter(rows: Array) -> Array:
    rows = rows.astype(float, copy=False)
    return np.asarray(rows.T @ rows / max(len(rows), 1))


def _at_unit_trace(scatter: Array) -> Array:
    return np.asarray(scatter / (np.trace(scatter) or 1))


def _lift(points: Array) -> Array:
    """Half the points' usual length, and more for a few, whose centre means little."""
    usual = np.sqrt(np.square(points).sum() / len(points))
    return np.array([(0.5 + 4 / len(points)) * usual or 1])


def _lifted(points: Array, lift: Array) -> Array:
    """Seen from above the library's centre, angles stay steady for points close to that centre."""
    points = np.column_stack([points, np.broadcast_to(lift, len(points))]).astype(np.float32)
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))

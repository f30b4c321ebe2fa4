"""The extreme learning machine (Huang et al.), in its kernel form and with random hidden nodes.

Kernel form:   weights = (K + I/C)⁻¹ T,       K = exp(−‖x − y‖² / width)
Random nodes:  weights = (HᵀH + I/C)⁻¹ HᵀT,   H = √(2/nodes) · cos(x·u + v)

The nodes' u and v are drawn so that HHᵀ approaches the same K, so both forms share `width` and `c`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from texgui.pixels import Array
from texgui.search.table import column_means, filled
from texgui.workers import checkpoint

FORMS = ("auto", "kernel", "random")
KERNEL_ROWS = 6_000
"""Up to so many training rows, `auto` takes the kernel form."""
MOST_ROWS = 16_000
"""The largest system that is solved: training rows of the kernel form, or hidden nodes."""
_CHUNK = 2_048


@dataclass(frozen=True)
class Classifier:
    """A trained ELM."""

    classes: Array
    _mean: Array
    _hidden: Callable[[Array], Array]
    _weights: Array

    def outputs(self, points: Array) -> Array:
        """One column for each class, near 1 for its members and near 0 for others."""
        parts = [self._hidden(part) @ self._weights for _, part in _centred(points, self._mean)]
        return np.concatenate([np.empty((0, len(self.classes))), *parts])

    def predict(self, points: Array) -> Array:
        return np.asarray(self.classes[self.outputs(points).argmax(axis=1)])


@dataclass(frozen=True, kw_only=True)
class Elm:
    """An ELM's settings."""

    form: str = "auto"
    width: float | None = None
    """None takes it from the training points: their mean squared distance."""
    c: float = 1_000.0
    nodes: int = 2_000
    seed: int = 0

    def __post_init__(self) -> None:
        if self.form not in FORMS:
            raise ValueError(f"The ELM has no form {self.form!r}. Choose {', '.join(FORMS)}.")
        if not all(0 < value < np.inf for value in (self.c, self.width) if value is not None):
            raise ValueError("The ELM's width and C must be finite numbers above 0.")
        if not 1 <= self.nodes <= MOST_ROWS:
            raise ValueError(f"The ELM takes 1 to {MOST_ROWS:,} hidden nodes, not {self.nodes}.")

    def fit(self, points: Array, labels: Sequence[Any] | Array) -> Classifier:
        """Train on one label a row. A gap (NaN) counts as the training mean of its column."""
        if not 0 < len(points) == len(labels):
            raise ValueError(f"The ELM got {len(points)} vectors and {len(labels)} labels.")
        classes, numbers = np.unique(np.asarray(labels), return_inverse=True)
        targets = np.equal.outer(numbers, np.arange(len(classes)))
        mean = column_means(points).astype(np.float64)
        variance = sum(np.square(part).sum() for _, part in _centred(points, mean)) / len(points)
        width = self.width or 2 * float(variance) or 1.0
        if self.form == "random" or (self.form == "auto" and len(points) > KERNEL_ROWS):
            hidden = self._random_nodes(len(mean), width)
            system, right = np.zeros((self.nodes,) * 2), np.zeros((self.nodes, len(classes)))
            for rows, part in _centred(points, mean):
                outputs = hidden(part)
                system += outputs.T @ outputs
                right += outputs.T @ targets[rows]
        else:
            if len(points) > MOST_ROWS:
                raise ValueError(
                    f"The kernel ELM takes at most {MOST_ROWS:,} training images, not "
                    f"{len(points):,}. Use the form with random hidden nodes."
                )
            hidden = _kernel_nodes(filled(points, mean) - mean, width)
            system, right = np.empty((len(points),) * 2), targets.astype(np.float64)
            for rows, part in _centred(points, mean):
                system[rows] = hidden(part)
        return Classifier(classes, mean, hidden, self._solved(system, right))

    def _random_nodes(self, columns: int, width: float) -> Callable[[Array], Array]:
        random = np.random.default_rng(self.seed)
        slopes = random.normal(0, np.sqrt(2 / width), (columns, self.nodes)).astype(np.float32)
        phases = random.uniform(0, 2 * np.pi, self.nodes).astype(np.float32)
        gain = np.sqrt(2 / self.nodes)
        return lambda points: gain * np.cos(points.astype(np.float32) @ slopes + phases)

    def _solved(self, system: Array, right: Array) -> Array:
        from scipy.linalg import cho_factor, cho_solve

        system[np.diag_indices_from(system)] += 1 / self.c
        try:
            factor = cho_factor(system.T, overwrite_a=True, check_finite=False)
        except np.linalg.LinAlgError:
            raise ValueError(f"The ELM cannot be solved with C = {self.c:g}. Lower it.") from None
        return np.asarray(cho_solve(factor, right, check_finite=False))


def _kernel_nodes(centres: Array, width: float) -> Callable[[Array], Array]:
    lengths = np.square(centres).sum(axis=1)

    def hidden(points: Array) -> Array:
        exponents = points @ centres.T
        exponents -= lengths / 2
        exponents -= np.square(points).sum(axis=1, keepdims=True) / 2
        exponents *= 2 / width
        return np.asarray(np.exp(exponents, out=exponents))

    return hidden


def _centred(points: Array, mean: Array) -> Iterator[tuple[slice, Array]]:
    for start in range(0, len(points), _CHUNK):
        checkpoint()
        rows = slice(start, start + _CHUNK)
        yield rows, filled(points[rows] - mean, 0)

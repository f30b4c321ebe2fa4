"""Classification accuracy under a protocol."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from texgui.evaluation import protocols
from texgui.evaluation.classifiers import guess
from texgui.evaluation.examples import Described, Examples, means_by
from texgui.evaluation.protocols import Fold
from texgui.evaluation.results import Result, Row
from texgui.evaluation.settings import Classification
from texgui.pixels import Array
from texgui.workers import Progress, no_progress

UNTESTED = -1


@dataclass(frozen=True, eq=False)
class Accuracy(Result):
    settings: Classification
    folds: list[Fold]
    predicted: Array
    """Each row's class as it was guessed, or `UNTESTED`."""
    accuracy_grouped: float | None = None
    """With the tiles of each file in one fold, where these folds part them."""

    @cached_property
    def _right(self) -> Array:
        return np.where(self.predicted == UNTESTED, np.nan, self.predicted == self.examples.labels)

    @cached_property
    def per_fold(self) -> list[float]:
        return [100 * float(self._right[fold.test].mean()) for fold in self.folds]

    @property
    def accuracy(self) -> float:
        """The mean over the folds."""
        return float(np.mean(self.per_fold))

    @property
    def score(self) -> float:
        return self.accuracy

    @property
    def spread(self) -> float | None:
        """The sample standard deviation over the folds."""
        return float(np.std(self.per_fold, ddof=1)) if len(self.folds) > 1 else None

    @cached_property
    def per_class(self) -> dict[str, float]:
        return self.examples.per_class(self._right)

    @cached_property
    def per_angle(self) -> dict[float, float]:
        angles = self.examples.angles
        return {} if angles is None else means_by(angles, self._right)

    @cached_property
    def confusion(self) -> Array:
        """Counts, with the true class down and the guessed class across."""
        count, tested = len(self.examples.classes), self.predicted != UNTESTED
        cells = self.examples.labels[tested] * count + self.predicted[tested]
        return np.bincount(cells, minlength=count * count).reshape(count, count)

    @cached_property
    def grouped(self) -> bool:
        """No file had tiles in both training and test."""
        return protocols.keeps_files_whole(self.examples, self.folds)

    @cached_property
    def copies(self) -> int:
        """How many tested rows had their very own vector in training."""
        numbers: dict[int, int] = {}
        keys = (hash(vector.tobytes()) for vector in self.described.vectors)
        same = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        return sum(int(np.isin(same[fold.test], same[fold.train]).sum()) for fold in self.folds)

    @property
    def protocol(self) -> str:
        if self.settings.protocol == "kfold":
            return f"Stratified {len(self.folds)}-fold"
        return protocols.PROTOCOLS[self.settings.protocol]

    @property
    def caveats(self) -> list[str]:
        found = []
        if self.examples.tile:
            parted = "Not grouped by image: tiles of one image are in both training and test."
            found.append("Grouped by image." if self.grouped else parted)
        if self.copies:
            unit = self.examples.unit
            found.append(f"Test {unit}s with an exact copy in training: {self.copies:,}.")
        return found

    def confused(self, true: int | None = None, guessed: int | None = None) -> list[int]:
        """The rows in one cell of the confusion matrix, or else all that were guessed wrongly."""
        cell = (self.examples.labels == true) & (self.predicted == guessed)
        return np.flatnonzero(self._right == 0 if true is None else cell).tolist()

    def made_with(self) -> dict[str, Any]:
        return super().made_with() | {"folds": len(self.folds), "grouped": self.grouped}

    def scores(self) -> dict[str, Any]:
        items, classes, labels = self.examples.items, self.examples.classes, self.examples.labels
        return {
            "accuracy": self.accuracy,
            "spread": self.spread,
            "accuracy_grouped": self.accuracy if self.grouped else self.accuracy_grouped,
            "per_fold": self.per_fold,
            "per_class": self.per_class,
            "per_angle": {f"{angle:g}": score for angle, score in self.per_angle.items()},
            "classes": classes,
            "confusion": self.confusion.tolist(),
            "confused": [
                {
                    "path": str(items[row].path),
                    "box": items[row].box,
                    "label": classes[labels[row]],
                    "predicted": classes[self.predicted[row]],
                }
                for row in self.confused()
            ],
        }

    def measures(self) -> Iterator[Row]:
        scores, classes = self.scores(), self.examples.classes
        blank = dict.fromkeys(("measure", "fold", "angle", "class", "predicted", "value"))
        for name in ("accuracy", "spread", "accuracy_grouped"):
            yield blank | {"measure": name, "value": scores[name]}
        parts: dict[str, dict[Any, float]] = {
            "fold": dict(enumerate(self.per_fold, 1)),
            "angle": self.per_angle,
            "class": self.per_class,
        }
        for part, values in parts.items():
            for key, value in values.items():
                yield {"measure": f"per_{part}", part: key, "value": value}
        for true, guessed in np.argwhere(self.confusion):
            cell = {"class": classes[true], "predicted": classes[guessed]}
            yield {"measure": "confusion", **cell, "value": self.confusion[true, guessed]}


def folds_of(examples: Examples, settings: Classification) -> list[Fold]:
    if settings.protocol == "kfold":
        return protocols.stratified(examples, settings.folds, settings.grouped, settings.seed)
    return (protocols.given_split if settings.protocol == "split" else protocols.by_angle)(examples)


def accuracy_of(
    described: Described, settings: Classification, progress: Progress = no_progress
) -> Accuracy:
    settings, labels = settings.suited_to(described.descriptor), described.examples.labels
    folds, vectors = folds_of(described.examples, settings), described.vectors
    predicted = np.full(len(labels), UNTESTED)
    for done, (train, test) in enumerate(folds):
        progress(done, len(folds))
        found = guess(described.descriptor, vectors[train], labels[train], vectors[test], settings)
        predicted[test] = found.labels
    progress(len(folds), len(folds))
    return Accuracy(described, settings, folds, predicted)


def with_grouped(result: Accuracy, progress: Progress = no_progress) -> Accuracy:
    """Tiles of one image are alike, so folds that part them flatter. This adds the other figure."""
    examples = result.examples
    firsts = np.unique(examples.sources, return_index=True)[1]
    if result.grouped or np.bincount(examples.labels[firsts]).min() < 2:
        return result
    stricter = accuracy_of(result.described, replace(result.settings, grouped=True), progress)
    return replace(result, accuracy_grouped=stricter.accuracy)

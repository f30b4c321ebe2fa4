"""Evaluation as the Python API offers it.

`options` are the fields of `Classification` or `Retrieval`, and the descriptor's parameters.
"""

import os
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any, cast

from texgui.descriptors.base import Descriptor
from texgui.evaluation.axes import make_axis
from texgui.evaluation.classification import Accuracy
from texgui.evaluation.labelling import Labelling, label_images
from texgui.evaluation.retrieval import Precision
from texgui.evaluation.settings import Classification, Retrieval
from texgui.evaluation.sweeps import Sweep, sweep_points
from texgui.evaluation.trials import Trial, evaluate
from texgui.io.labels import read_dataset
from texgui.io.names import PathLike
from texgui.presets import under_preset
from texgui.workers import Progress, no_progress

SCORES: dict[str, type[Classification | Retrieval]] = {
    "accuracy": Classification,
    "precision": Retrieval,
}


def evaluate_classification(
    folder: PathLike,
    descriptor: str | Descriptor | None = None,
    tile: int | None = None,
    *,
    labels: PathLike = "auto",
    problem: str | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> Accuracy:
    """Accuracy on a labelled folder: by default 10-fold, with the nearest neighbour."""
    trial = make_trial(Classification, descriptor, options)
    dataset = read_dataset(folder, labels, tile, problem)
    return cast(Accuracy, next(evaluate(dataset, [trial], tile, progress)))


def evaluate_retrieval(
    folder: PathLike,
    descriptor: str | Descriptor | None = None,
    tile: int | None = None,
    *,
    labels: PathLike = "auto",
    problem: str | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> Precision:
    """Precision with every image as a query: by default at 25, with two rounds of marks."""
    trial = make_trial(Retrieval, descriptor, options)
    dataset = read_dataset(folder, labels, tile, problem)
    return cast(Precision, next(evaluate(dataset, [trial], tile, progress)))


def sweep(
    folder: PathLike,
    descriptor: str | Descriptor | None = None,
    tile: int | None = None,
    *,
    vary: Mapping[str, str | Iterable[Any] | None],
    score: str = "accuracy",
    labels: PathLike = "auto",
    problem: str | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> Sweep:
    """Accuracy, or precision before feedback, for each value of one or two parameters."""
    before_feedback = {"rounds": 0} if score == "precision" else {}
    trial = make_trial(scored_by(score), descriptor, before_feedback | options)
    axes = [make_axis(trial.descriptor, name, values) for name, values in vary.items()]
    dataset = read_dataset(folder, labels, tile, problem)
    return deque(sweep_points(dataset, trial, axes, tile, progress), maxlen=1).pop()


def classify(
    folder: PathLike,
    paths: PathLike | Iterable[PathLike],
    descriptor: str | Descriptor | None = None,
    tile: int | None = None,
    *,
    labels: PathLike = "auto",
    problem: str | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> Labelling:
    """A prediction for each image of `paths`, from the labelled `folder`."""
    method, settings = make_trial(Classification, descriptor, options)
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    dataset = read_dataset(folder, labels, tile, problem)
    return label_images(dataset, listed, method, cast(Classification, settings), tile, progress)


def scored_by(score: str) -> type[Classification | Retrieval]:
    if score not in SCORES:
        raise ValueError(f"There is no score {score!r}. Choose {' or '.join(SCORES)}.")
    return SCORES[score]


def make_trial(
    kind: type[Classification | Retrieval],
    descriptor: str | Descriptor | None,
    options: Mapping[str, Any],
) -> Trial:
    """`options` go over those of their `preset`, which hold only for its own descriptor."""
    names, options = {field.name for field in fields(kind)}, dict(options)
    preset = options.pop("preset", None) or None
    values = {key: value for key, value in options.items() if key not in names}
    method, saved = under_preset(preset, descriptor, values)
    if options.get("classifier") == "elm":
        saved.pop("distance", None)
    settings = kind(**{k: v for k, v in (saved | options).items() if k in names})
    return Trial(method, settings.suited_to(method))

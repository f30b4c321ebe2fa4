"""Several descriptors and distances side by side on one labelled set."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from texgui.descriptors.base import Descriptor
from texgui.evaluation.classification import accuracy_of, folds_of, with_grouped
from texgui.evaluation.examples import Described, Examples, describe_set
from texgui.evaluation.results import Result
from texgui.evaluation.retrieval import check_sizes, precision_of, with_features_alone
from texgui.evaluation.settings import Classification, Retrieval
from texgui.io.items import Item
from texgui.io.labels import Dataset
from texgui.search.distances import distances_for
from texgui.search.extraction import check_job
from texgui.workers import Progress, no_progress

Test = Classification | Retrieval


class Trial(NamedTuple):
    descriptor: Descriptor
    settings: Test


def with_distances(trials: Sequence[Trial], distances: Sequence[str]) -> list[Trial]:
    """Each trial with each of the distances that suit it, or with its own if none does."""
    distances = list(dict.fromkeys(name.strip().lower() for name in distances))
    found = []
    for descriptor, settings in trials:
        suited = {distance.name for distance in distances_for(descriptor)}
        for name in [name for name in distances if name in suited] or [settings.distance]:  # type: ignore[list-item]
            found.append(Trial(descriptor, replace(settings, distance=name).suited_to(descriptor)))
    descriptor, settings = trials[0]
    for unused in set(distances) - {trial.settings.distance for trial in found}:
        replace(settings, distance=unused).suited_to(descriptor)  # raises, with the reason
    return found


def check_examples(examples: Examples, settings: Test) -> None:
    """Refuse a set that the test cannot be run on."""
    if isinstance(settings, Classification):
        folds_of(examples, settings)
    else:
        check_sizes(examples, settings)


def evaluate(
    dataset: Dataset, trials: Sequence[Trial], tile: int | None, progress: Progress = no_progress
) -> Iterator[Result]:
    """Each trial's result as it is ready. Progress starts anew for each stage."""
    for descriptor, settings in trials:
        check_job(descriptor, tile)
        if not tile:  # The files are the rows, so a slip need not wait for the index.
            items = [Item(file.path) for file in dataset.files]
            check_examples(Examples(dataset, None, items, dataset.files), settings)
    described: Described | None = None
    for descriptor, settings in trials:
        if described is None or described.descriptor != descriptor:
            described = describe_set(dataset, descriptor, tile, progress)
        if isinstance(settings, Classification):
            yield with_grouped(accuracy_of(described, settings, progress), progress)
        else:
            yield with_features_alone(precision_of(described, settings, progress), progress)

"""Precision and recall, before and after simulated rounds of marks on the results shown."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from texgui.evaluation.examples import Described, Examples
from texgui.evaluation.results import Result, Row
from texgui.evaluation.settings import Retrieval
from texgui.pixels import Array
from texgui.search.batches import on_cores
from texgui.search.pipeline import GOOD_ENOUGH, Pipeline
from texgui.search.ranker import Ranker, Ranking
from texgui.workers import Progress, no_progress

_IN_TRAINING = {
    "paper": "The ELM knew the library's labels, but not that of the query.",
    "paper-trained-on-all": "The ELM was trained on every image, the query included.",
}


@dataclass(frozen=True, eq=False)
class Precision(Result):
    """Lists and curves have one entry before feedback, and one after each round."""

    settings: Retrieval
    precision_curves: Array
    """Against the number retrieved, from 1. The query and marked results count, as in papers."""
    recall_curves: Array
    precision_unmarked: list[float]
    """Among the first `top` results that are neither the query nor marked."""
    mean_average_precision: float
    """Before feedback, over the whole ranking without the query."""
    per_class: dict[str, float]
    """Precision before feedback."""
    precision_features: float | None = None
    """Beside a pipeline: from the distance alone."""

    @property
    def precision(self) -> list[float]:
        return list(map(float, self.precision_curves[:, self.settings.top - 1]))

    @property
    def recall(self) -> list[float]:
        return list(map(float, self.recall_curves[:, self.settings.top - 1]))

    @property
    def score(self) -> float:
        return self.precision[-1]

    @property
    def caveats(self) -> list[str]:
        top, examples = self.settings.top, self.examples
        found = [_IN_TRAINING[self.settings.pipeline]] if self.settings.pipeline else []
        if (queries := self.settings.queries) and queries < len(examples):
            found.append(f"The queries are a seeded sample of {queries:,}.")
        sizes = np.bincount(examples.labels)[examples.labels]
        if sizes.min() < top:
            found.append(
                f"Some classes have fewer than {top} {examples.unit}s, so precision at {top} "
                f"cannot pass {100 * np.minimum(sizes / top, 1).mean():.2f} %."
            )
        if self.settings.rounds and sizes.min() < top * (self.settings.rounds + 1):
            found.append("Marks use up the smaller classes, which lowers unmarked precision.")
        return found

    def scores(self) -> dict[str, Any]:
        return {
            "precision": self.precision,
            "precision_unmarked": self.precision_unmarked,
            "recall": self.recall,
            "precision_features": self.precision_features,
            "mean_average_precision": self.mean_average_precision,
            "per_class": self.per_class,
            "precision_curves": self.precision_curves.tolist(),
            "recall_curves": self.recall_curves.tolist(),
        }

    def measures(self) -> Iterator[Row]:
        scores, top = self.scores(), self.settings.top
        blank = dict.fromkeys(("measure", "round", "retrieved", "class", "value"))
        for name in ("precision", "precision_unmarked", "recall"):
            for turn, value in enumerate(scores[name]):
                yield blank | {"measure": name, "round": turn, "retrieved": top, "value": value}
        for name in ("mean_average_precision", "precision_features"):
            yield {"measure": name, "value": scores[name]}
        for name, value in self.per_class.items():
            yield {"measure": "per_class", "retrieved": top, "class": name, "value": value}
        for name in ("precision_curves", "recall_curves"):
            for (turn, at), value in np.ndenumerate(scores[name]):
                yield {"measure": name, "round": turn, "retrieved": at + 1, "value": value}


class _Searched(NamedTuple):
    """What one query found, in each round."""

    relevant: Array
    unmarked: list[float]
    average_precision: float


def curve_length(top: int) -> int:
    return max(100, 2 * top)


def check_sizes(examples: Examples, settings: Retrieval) -> None:
    if settings.top >= len(examples):
        raise ValueError(
            f"The set has only {len(examples)} {examples.unit}s, too few to score {settings.top} "
            f"results. Ask for fewer (--top {np.bincount(examples.labels).min()})."
        )
    if np.bincount(examples.labels).max() < 2:
        raise ValueError("No class has a second image to find. Use tiles, or other labels.")


def precision_of(
    described: Described, settings: Retrieval, progress: Progress = no_progress
) -> Precision:
    """It ranks as search does. Labels only score the results and stand in for the user's marks."""
    settings, examples = settings.suited_to(described.descriptor), described.examples
    check_sizes(examples, settings)
    labels, ranker = examples.labels, Ranker.fit(described.descriptor, described.vectors)
    rank = ranker.rank
    if settings.pipeline:
        rank = Pipeline(ranker, labels, settings.pipeline, settings.elm()).rank  # type: ignore[assignment]
    rank = partial(rank, distance=settings.distance, feedback=settings.feedback)
    queries = np.sort(
        np.random.default_rng(settings.seed).permutation(len(labels))[: settings.queries]
    )
    length = min(len(labels), curve_length(settings.top))
    search = partial(_search, rank, labels, settings, length)

    sizes, counts = np.bincount(labels), np.zeros((2, settings.rounds + 1, length))
    first, unmarked = np.full(len(labels), np.nan), []
    average: list[float] = []
    progress(0, len(queries))
    for batch in on_cores(search, queries.tolist(), lambda _: 0):
        for searched in batch:
            query, found = queries[len(average)], searched.relevant.cumsum(axis=1)
            counts += found, found / sizes[labels[query]]
            first[query] = found[0, settings.top - 1] / settings.top
            unmarked.append(searched.unmarked)
            average.append(searched.average_precision)
        progress(len(average), len(queries))
    counts *= 100 / len(queries)
    return Precision(
        described,
        settings,
        counts[0] / np.arange(1, length + 1),
        counts[1],
        (100 * np.mean(unmarked, axis=0)).tolist(),
        100 * float(np.nansum(average) / max(1, np.isfinite(average).sum())),
        examples.per_class(first),
    )


def with_features_alone(result: Precision, progress: Progress = no_progress) -> Precision:
    """Adds what a pipeline starts from."""
    if not result.settings.pipeline:
        return result
    plain = replace(result.settings, pipeline=None, rounds=0)
    return replace(result, precision_features=precision_of(result.described, plain, progress).score)


def _search(
    rank: Callable[..., Ranking], labels: Array, settings: Retrieval, length: int, query: int
) -> _Searched:
    top, alike = settings.top, labels == labels[query]
    rows = rank(query, len(labels)).rows
    places = np.flatnonzero(alike[rows[1:]]) + 1
    average = np.mean(np.arange(1, len(places) + 1) / places) if len(places) else np.nan
    seen = np.zeros(len(labels), bool)
    seen[query] = True
    relevant, unmarked = [], []
    for turn in range(settings.rounds + 1):
        shown = rows[:top]
        # The paper's pipeline keeps results that are good enough.
        content = settings.pipeline and alike[shown].mean() >= GOOD_ENOUGH
        if turn and not content and not seen[shown].all():
            seen[shown] = True
            marked = np.flatnonzero(seen)
            marked = marked[marked != query]
            liked, rejected = marked[alike[marked]].tolist(), marked[~alike[marked]].tolist()
            rows = rank(query, length + len(marked), liked, rejected).rows
        relevant.append(alike[rows[:length]])
        unmarked.append(float(alike[rows[~seen[rows]][:top]].sum() / top))
    return _Searched(np.array(relevant), unmarked, float(average))

"""What the user has set up, and the work that it asks for."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from texgui.descriptors import Descriptor
from texgui.evaluation.axes import Axis, make_axis
from texgui.evaluation.results import Result
from texgui.evaluation.settings import Classification, Retrieval
from texgui.evaluation.sweeps import Sweep, sweep_points
from texgui.evaluation.trials import Trial, evaluate
from texgui.io.labels import Dataset, read_dataset
from texgui.project import Project
from texgui.search.distances import distances_for
from texgui.workers import Progress

CLASSIFY, RETRIEVE, SWEEP = MODES = ("Classification", "Retrieval", "Sweep")
ELMS = {"auto": "ELM", "random": "ELM with random nodes"}
MOST_QUERIES = 5_000
"""A larger set is sampled, or the time would grow with its square."""


@dataclass(frozen=True)
class Source:
    folder: Path
    tile: int | None
    labels: str
    problem: str | None

    def read(self) -> Dataset:
        return read_dataset(self.folder, self.labels, self.tile, self.problem)


@dataclass(frozen=True)
class Request:
    mode: str
    source: Source
    trials: tuple[Trial, ...]
    axes: tuple[Axis, ...] = ()

    def run(self, progress: Progress) -> Iterator["Outcome"]:
        dataset, tile = self.source.read(), self.source.tile
        if self.axes:
            for sweep in sweep_points(dataset, self.trials[0], self.axes, tile, progress):
                yield Outcome(self, [sweep], len(sweep.points) == sweep.size)
            return
        results: list[Result] = []
        for result in evaluate(dataset, self.trials, tile, progress):
            result.to_json_data()  # so that the UI thread finds every figure computed
            results = [*results, result]
            yield Outcome(self, results, len(results) == len(self.trials))

    def gives_the_same_as(self, other: "Request") -> bool:
        """In a sweep, it does not matter where the swept parameters stand."""
        return self._essence() == other._essence()

    def _essence(self) -> object:
        def fixed(descriptor: Descriptor) -> dict[str, Any]:
            declared, swept = descriptor.parameters(), dict(self.axes)
            values = descriptor.values().items()
            return {k: v for k, v in values if k not in swept and not declared[k].maps_only}

        return self.source, self.axes, [(d.name, fixed(d), how) for d, how in self.trials]


@dataclass(frozen=True, eq=False)
class Outcome:
    request: Request
    results: list[Result] | list[Sweep]
    complete: bool


@dataclass(frozen=True)
class Plan:
    """A "way" to compare is a distance's name, or for classification one of `ELMS`."""

    descriptor: str
    mode: str = CLASSIFY
    way: str = ""
    other_descriptors: tuple[str, ...] = ()
    other_ways: tuple[str, ...] = ()
    labels: str = "auto"
    problem: str | None = None
    classification: Classification = field(default_factory=Classification)
    retrieval: Retrieval = field(default_factory=lambda: Retrieval(queries=MOST_QUERIES))
    sweeps_precision: bool = False
    axes: tuple[tuple[str, str], ...] = ()
    """Each swept parameter, with its values as they were typed."""

    @property
    def names(self) -> list[str]:
        others = () if self.mode == SWEEP else self.other_descriptors
        return list(dict.fromkeys((self.descriptor, *others)))

    @property
    def classifies(self) -> bool:
        return self.mode == CLASSIFY or (self.mode == SWEEP and not self.sweeps_precision)

    def ways_for(self, descriptor: Descriptor) -> dict[str, str]:
        """With their titles, the default first."""
        ways = {distance.name: distance.title for distance in distances_for(descriptor)}
        return ways | ELMS if self.classifies else ways

    def way_for(self, descriptor: Descriptor) -> str:
        ways = self.ways_for(descriptor)
        return self.way if self.way in ways else next(iter(ways))

    def source(self, project: Project) -> Source | None:
        folder = project.folder
        return Source(folder, project.tile, self.labels, self.problem) if folder else None

    def request(self, project: Project, source: Source) -> Request:
        """Raises ValueError where the typed values cannot be read."""
        trials = [
            Trial(descriptor, self._settings(way, bool(source.tile)))
            for descriptor in map(project.descriptors.__getitem__, self.names)
            for way in dict.fromkeys((self.way_for(descriptor), *self.other_ways))
            if way in self.ways_for(descriptor)
        ]
        if self.mode != SWEEP:
            return Request(self.mode, source, tuple(trials))
        axes = tuple(make_axis(trials[0].descriptor, *axis) for axis in self.axes)
        return Request(self.mode, source, (trials[0],), axes)

    def _settings(self, way: str, tiled: bool) -> Classification | Retrieval:
        if not self.classifies:
            plain = Retrieval(top=self.retrieval.top, rounds=0, queries=MOST_QUERIES)
            return replace(plain if self.mode == SWEEP else self.retrieval, distance=way)
        base = self.classification
        base = replace(base, grouped=base.grouped and tiled and base.protocol == "kfold")
        if way in ELMS:
            return replace(base, classifier="elm", elm_form=way)
        return replace(base, distance=way)

"""A score for each point of a grid of one or two parameters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.descriptors.registry import create
from texgui.evaluation.axes import Axis, value_text
from texgui.evaluation.classification import accuracy_of
from texgui.evaluation.examples import Described, Examples, blank_problem, is_blank
from texgui.evaluation.results import Row
from texgui.evaluation.retrieval import precision_of
from texgui.evaluation.settings import Classification
from texgui.evaluation.trials import Test, Trial, check_examples
from texgui.io.items import Box, Item, Problem, tiles
from texgui.io.labels import Dataset, Labelled
from texgui.io.names import display_name
from texgui.pixels import Array
from texgui.search.batches import on_cores
from texgui.search.extraction import check_job
from texgui.workers import Progress, no_progress, parallel_map

KEPT_BYTES = 2**29
"""So many bytes of pixels stay in memory. Further images are read again for each point."""

_CHOSEN_HERE = "The best point was chosen on this set, so its score is a little optimistic."


class Point(NamedTuple):
    values: dict[str, Any]
    score: float | None
    """None where the point is not valid, and `reason` says why."""
    reason: str = ""

    def __str__(self) -> str:
        return ", ".join(f"{name}={value_text(value)}" for name, value in self.values.items())


@dataclass(frozen=True, eq=False)
class Sweep:
    examples: Examples
    descriptor: Descriptor
    settings: Test
    axes: tuple[Axis, ...]
    points: tuple[Point, ...] = ()
    """Those that are done. The last axis changes fastest."""
    caveats: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return prod(len(axis.values) for axis in self.axes)

    @property
    def measure(self) -> str:
        return "accuracy" if isinstance(self.settings, Classification) else "precision"

    @property
    def best(self) -> Point | None:
        scored = (point for point in self.points if point.score is not None)
        return max(scored, key=lambda point: point.score or 0, default=None)

    def scores(self) -> Array:
        """With one dimension for each axis. NaN is not valid, or not done."""
        scores = np.full(self.size, np.nan)
        scores[: len(self.points)] = np.array([point.score for point in self.points], float)
        return scores.reshape([len(axis.values) for axis in self.axes])

    def descriptor_at(self, point: Point) -> Descriptor:
        return create(self.descriptor, **point.values)

    def made_with(self) -> dict[str, Any]:
        fixed = {k: v for k, v in self.descriptor.values().items() if k not in dict(self.axes)}
        about = {"descriptor": self.descriptor.name, "parameters": fixed}
        return about | self.examples.to_json_data() | self.settings.values()

    def to_json_data(self) -> dict[str, Any]:
        def data(point: Point) -> dict[str, Any]:
            return point._asdict() | {"reason": point.reason or None}

        return {
            "measure": self.measure,
            "best": self.best and data(self.best),
            "axes": dict(self.axes),
            "points": list(map(data, self.points)),
            **self.made_with(),
            "caveats": list(self.caveats),
        }

    def rows(self) -> Iterator[Row]:
        # A swept parameter goes before a setting of the same name, such as a GLCM's distance.
        about = self.made_with()
        about = {f"search_{k}" if k in dict(self.axes) else k: v for k, v in about.items()}
        for point in self.points:
            yield point.values | {self.measure: point.score, "reason": point.reason} | about


class _File(NamedTuple):
    labelled: Labelled
    items: list[Item]
    pixels: Array | None


def check_axes(axes: Sequence[Axis]) -> None:
    if not 1 <= len(axes) == len(dict(axes)) <= 2:
        raise ValueError("A sweep varies one parameter, or two different ones.")


def sweep_points(
    dataset: Dataset,
    trial: Trial,
    axes: Sequence[Axis],
    tile: int | None,
    progress: Progress = no_progress,
) -> Iterator[Sweep]:
    """The empty sweep, and then the sweep so far after each point. The cache is left alone."""
    check_axes(axes)
    settings = trial.settings.suited_to(trial.descriptor)
    files, problems = _read_all(dataset.files, trial.descriptor, tile, progress)
    items = [item for file in files for item in file.items]
    owners = [file.labelled for file in files for _ in file.items]
    examples = Examples(dataset, tile, items, owners, problems + dataset.problems)
    check_examples(examples, settings)
    score = accuracy_of if isinstance(settings, Classification) else precision_of
    sweep = Sweep(examples, trial.descriptor, settings, tuple(axes))
    yield sweep
    for values in product(*(axis.values for axis in axes)):
        progress(len(sweep.points), sweep.size)
        point = Point(dict(zip(dict(axes), values, strict=True)), None)
        try:
            result = score(_described(examples, files, sweep.descriptor_at(point)), settings)  # type: ignore[arg-type]
        except ValueError as error:
            point = point._replace(reason=str(error))
        else:
            point = point._replace(score=result.score)
            sweep = replace(sweep, caveats=sweep.caveats or (*result.caveats, _CHOSEN_HERE))
        sweep = replace(sweep, points=(*sweep.points, point))
        yield sweep
    progress(sweep.size, sweep.size)


def _read_all(
    labelled: Sequence[Labelled], descriptor: Descriptor, tile: int | None, progress: Progress
) -> tuple[list[_File], list[Problem]]:
    files, problems, held, done = [], [], 0, 0
    for batch in on_cores(partial(_read, descriptor, tile), labelled, _size):
        for file, left_out in batch:
            problems += left_out
            if file.items and file.pixels is not None:
                held += file.pixels.nbytes
                files.append(file if held <= KEPT_BYTES else file._replace(pixels=None))
        progress(done := done + len(batch), len(labelled))
    return files, problems


def _size(file: Labelled) -> int:
    return file.path.stat().st_size if file.path.is_file() else 0


def _read(descriptor: Descriptor, tile: int | None, file: Labelled) -> tuple[_File, list[Problem]]:
    """Without what a plain evaluation would leave out too: the broken, the tiny and the empty."""
    try:
        pixels = Item(file.path).read()
    except (OSError, ValueError) as error:
        return _File(file, [], None), [Problem(file.path, str(error))]
    is_tiny, kept, left_out = min(pixels.shape[:2]) < descriptor.least_size(), [], []
    boxes: list[Box | None] = [*tiles(pixels.shape, tile)] if tile else []
    for item in (Item(file.path, box) for box in boxes or [None]):
        if is_tiny or (pixels.dtype.kind == "f" and not np.isfinite(item.cut(pixels)).any()):
            left_out.append(blank_problem(descriptor, item))
        else:
            kept.append(item)
    return _File(file, kept, pixels), left_out


def _described(examples: Examples, files: list[_File], descriptor: Descriptor) -> Described:
    """Every point is scored on the same images, so one that cannot describe them all is void."""
    check_job(descriptor, examples.tile)

    def vectors(file: _File) -> Array:
        pixels = Item(file.labelled.path).read() if file.pixels is None else file.pixels
        try:
            found = parallel_map(lambda item: descriptor.describe(item.cut(pixels)), file.items)
        except ValueError as error:
            raise ValueError(f"{display_name(file.labelled.path)}: {error}") from None
        return np.array([description.vector for description in found], np.float32)

    rows = np.concatenate([v for batch in on_cores(vectors, files, lambda _: 0) for v in batch])
    for row in np.flatnonzero(is_blank(descriptor, rows)).tolist():
        raise ValueError(blank_problem(descriptor, examples.items[row]).reason)
    return Described(examples, descriptor, rows)

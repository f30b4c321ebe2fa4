"""The images or tiles of a labelled set, and their vectors."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median_low
from typing import Any

import numpy as np

from texgui.descriptors.base import LARGEST_FEATURE, Descriptor
from texgui.io.items import Item, Problem
from texgui.io.labels import Dataset, Labelled
from texgui.io.names import display_name, natural_key
from texgui.pixels import Array
from texgui.search.library import Library
from texgui.search.table import spread
from texgui.workers import Progress, checkpoint, no_progress

_TIMED_IMAGES = 15
_TIMING_SECONDS = 0.2


@dataclass(frozen=True, eq=False)
class Examples:
    """One row for each image or tile."""

    dataset: Dataset
    tile: int | None
    items: Sequence[Item]
    files: Sequence[Labelled]
    """The file that each row comes from."""
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if len(self.classes) < 2:
            cause = f" {self.problems[0]}" if self.problems else ""
            raise ValueError(
                f"Fewer than two classes of {display_name(self.dataset.folder)} have an image "
                f"that can be used.{cause}"
            )

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def classes(self) -> list[str]:
        return sorted({file.label for file in self.files}, key=natural_key)

    @cached_property
    def labels(self) -> Array:
        """Each row's place in `classes`."""
        numbers = {name: number for number, name in enumerate(self.classes)}
        return np.array([numbers[file.label] for file in self.files])

    @cached_property
    def sources(self) -> Array:
        """Equal for the tiles of one file."""
        numbers: dict[object, int] = {}
        return np.array([numbers.setdefault(file.path, len(numbers)) for file in self.files])

    @cached_property
    def angles(self) -> Array | None:
        angles = [file.angle for file in self.files]
        return None if None in angles else np.array(angles)

    @property
    def unit(self) -> str:
        return "tile" if self.tile else "image"

    def per_class(self, scores: Array) -> dict[str, float]:
        """The mean of each class's scores, in per cent. A row without a score has NaN."""
        return {self.classes[n]: mean for n, mean in means_by(self.labels, scores).items()}

    def summary(self) -> str:
        return (
            f"{len(self):,} {self.unit}s in {len(self.classes):,} classes. "
            f"Labels from {self.dataset.source}."
        )

    def to_json_data(self) -> dict[str, Any]:
        return {
            "dataset": str(self.dataset.folder),
            "labels": self.dataset.source,
            "tile": self.tile,
            "images": len(self),
        }


@dataclass(frozen=True, eq=False)
class Described:
    examples: Examples
    descriptor: Descriptor
    vectors: Array
    """Raw: nothing has been fitted to them."""
    milliseconds: float | None = None
    """To describe one image that has been read."""

    def to_json_data(self) -> dict[str, Any]:
        return {
            "descriptor": self.descriptor.name,
            "parameters": self.descriptor.values(),
            "milliseconds_per_image": self.milliseconds,
        } | self.examples.to_json_data()


def means_by(groups: Array, scores: Array) -> dict[Any, float]:
    """In per cent, over the scores that are not NaN."""
    scored = ~np.isnan(scores)
    names, numbers = np.unique(groups[scored], return_inverse=True)
    means = 100 * np.bincount(numbers, scores[scored]) / np.bincount(numbers)
    return dict(zip(names.tolist(), means.tolist(), strict=True))


def is_blank(descriptor: Descriptor, vectors: Array) -> Array:
    """The rows that have nothing to compare. For fused, that is all without the finest detail."""
    needed = vectors[:, :1] if descriptor.kind == "fused" else vectors
    return np.asarray(~(abs(needed) < LARGEST_FEATURE).any(axis=1))


def blank_problem(descriptor: Descriptor, item: Item) -> Problem:
    cause = f"has too few pixels, or values too large, for {descriptor.name}"
    return Problem(item.path, f"{display_name(item)} {cause}.")


def describe_set(
    dataset: Dataset, descriptor: Descriptor, tile: int | None, progress: Progress = no_progress
) -> Described:
    """Through the folder's index, so that what search has described is not described again."""
    library = Library.open(dataset.folder, descriptor, tile, progress=progress)
    entries, vectors = list(library.items), library.vectors()
    rows_of: dict[object, list[int]] = {}
    blanks = []
    for row, (item, blank) in enumerate(zip(entries, is_blank(descriptor, vectors), strict=True)):
        if blank:
            blanks.append(blank_problem(descriptor, item))
        else:
            rows_of.setdefault(item.path, []).append(row)
    pairs = [(row, file) for file in dataset.files for row in rows_of.get(file.path, ())]
    listed = {file.path for file in dataset.files}
    lost = [problem for problem in library.problems + blanks if problem.path in listed]
    items, files = [entries[row] for row, _ in pairs], [file for _, file in pairs]
    examples = Examples(dataset, tile, items, files, lost + dataset.problems, library.notes)
    chosen = vectors[[row for row, _ in pairs]]
    return Described(examples, descriptor, chosen, _milliseconds(descriptor, items))


def _milliseconds(descriptor: Descriptor, items: Sequence[Item]) -> float:
    """Timed on a few images, since the index may have had them all."""
    began, seconds = time.perf_counter(), []
    for row in spread(np.arange(len(items)), _TIMED_IMAGES):
        checkpoint()
        pixels = items[row].read()
        start = time.perf_counter()
        descriptor.describe(pixels)
        seconds.append(time.perf_counter() - start)
        if len(seconds) > 2 and start - began > _TIMING_SECONDS:
            break
    return 1000 * median_low(seconds)

"""Labels new images from a labelled set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.evaluation.classifiers import guess
from texgui.evaluation.examples import Described, describe_set, is_blank
from texgui.evaluation.results import Row
from texgui.evaluation.settings import Classification
from texgui.io.folders import find_images
from texgui.io.items import Item, Problem, parse_item
from texgui.io.labels import Dataset
from texgui.io.names import PathLike, display_name
from texgui.search.extraction import extract_batches
from texgui.workers import Progress, no_progress


@dataclass(frozen=True)
class Vote:
    """Of a whole image, or of one tile."""

    item: Item
    label: str
    score: float
    """The distance to `nearest`, or else the ELM's output, which is near 1 where it is sure."""
    nearest: Item | None

    def to_json_data(self) -> dict[str, Any]:
        nearest = {"nearest": str(self.nearest), "distance": self.score}
        evidence = nearest if self.nearest else {"output": self.score}
        return {"box": self.item.box, "label": self.label, **evidence}


@dataclass(frozen=True)
class Prediction:
    item: Item
    votes: tuple[Vote, ...]

    @property
    def path(self) -> Path:
        return self.item.path

    @property
    def label(self) -> str:
        """That of most tiles. Between equals, the surest tile decides."""
        by_sureness = sorted(self.votes, key=lambda v: v.score if v.nearest else -v.score)
        labels = [vote.label for vote in by_sureness]
        return max(dict.fromkeys(labels), key=labels.count)

    @property
    def share(self) -> float:
        """The tiles that agree with `label`, in per cent."""
        return 100 * [vote.label for vote in self.votes].count(self.label) / len(self.votes)


@dataclass(frozen=True, eq=False)
class Labelling(Sequence[Prediction]):
    known: Described
    settings: Classification
    predictions: list[Prediction]
    problems: list[Problem]
    notes: list[str]

    def __len__(self) -> int:
        return len(self.predictions)

    def __getitem__(self, index: Any) -> Any:
        return self.predictions[index]

    def made_with(self) -> dict[str, Any]:
        unused = ("protocol", "folds", "grouped", "milliseconds_per_image", "distance")
        about = self.known.to_json_data() | self.settings.values()
        kept = {name: value for name, value in about.items() if name not in unused}
        return kept | {"measure": self.settings.distance}

    def to_json_data(self) -> dict[str, Any]:
        def data(one: Prediction) -> dict[str, Any]:
            votes = [vote.to_json_data() for vote in one.votes]
            if not self.known.examples.tile:
                return {"path": str(one.path), **votes[0]}
            return {"path": str(one.path), "label": one.label, "share": one.share, "tiles": votes}

        return {"predictions": list(map(data, self.predictions))} | self.made_with()

    def rows(self) -> Iterator[Row]:
        about = self.made_with()
        for one in self.predictions:
            whole = {"image_label": one.label} if self.known.examples.tile else {}
            for vote in one.votes:
                yield {"path": one.path} | vote.to_json_data() | whole | about


def label_images(
    dataset: Dataset,
    paths: Sequence[PathLike],
    descriptor: Descriptor,
    settings: Classification,
    tile: int | None = None,
    progress: Progress = no_progress,
) -> Labelling:
    """Files and folders. An image that is also in the labelled set is not trained on."""
    settings = settings.suited_to(descriptor)
    items, problems = _listed(paths)
    notes, described = [], []
    batches = extract_batches(items, descriptor, tile, progress=progress)
    for item, file in zip(items, (file for batch in batches for file in batch), strict=True):
        rows = [row for row in file.rows if not is_blank(descriptor, row.vector[None])[0]]
        if rows:
            notes += [f"{display_name(item)}: {note}" for note in file.notes]
            described.append((item, rows))
        else:
            problems.append(file.problem or Problem(item.path, " ".join(file.notes)))
    if not described:
        raise ValueError(f"There is no image to label. {problems[0] if problems else ''}".strip())

    others = _without(dataset, items)
    if left_out := len(dataset.files) - len(others.files):
        notes.append(
            f"Left out of training, as they are to be labelled: {left_out:,} of its images."
        )
    known = describe_set(others, descriptor, tile, progress)
    examples = known.examples
    vectors = np.array([row.vector for _, rows in described for row in rows])
    labels, scores, nearest = guess(descriptor, known.vectors, examples.labels, vectors, settings)
    neighbours = [None] * len(labels) if nearest is None else [examples.items[n] for n in nearest]
    found = zip((examples.classes[n] for n in labels), scores.tolist(), neighbours, strict=True)
    predictions = [
        Prediction(item, tuple(Vote(row.item, *next(found)) for row in rows))
        for item, rows in described
    ]
    problems += examples.problems
    return Labelling(known, settings, predictions, problems, notes + examples.notes)


def _listed(paths: Sequence[PathLike]) -> tuple[list[Item], list[Problem]]:
    items, problems = [], []
    for item in map(parse_item, paths):
        if item.path.is_dir():
            listing = find_images(item.path)
            items += [Item(Path(found.path)) for found in listing.files]
            problems += listing.problems
        else:
            items.append(item)
    return list(dict.fromkeys(items)), problems


def _without(dataset: Dataset, items: Sequence[Item]) -> Dataset:
    asked = {item.path.resolve() for item in items}
    rest = replace(
        dataset,
        files=[file for file in dataset.files if file.path.resolve() not in asked],
        problems=[problem for problem in dataset.problems if problem.path.resolve() not in asked],
    )
    if len(rest.classes) < 2:
        raise ValueError(
            "The images to label are the labelled ones themselves, which leaves too few to "
            "train on. To test on them, use `texgui evaluate classification`."
        )
    return rest

"""A labelled set: files with their classes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from texgui.io.items import Problem
from texgui.io.names import folded, natural_key

Split = Literal["train", "validation", "test"]

SPLITS: dict[str, Split] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}


@dataclass(frozen=True, slots=True)
class Labelled:
    """A file. Its tiles inherit all of this."""

    path: Path
    label: str
    angle: float | None = None
    """In degrees."""
    split: Split | None = None


@dataclass(frozen=True)
class Dataset:
    folder: Path
    files: list[Labelled]
    source: str
    """Where the labels come from, to follow "Labels from": "the sub-folders"."""
    problems: list[Problem] = field(default_factory=list)
    """Images that were left out, and folders that could not be read."""

    @property
    def classes(self) -> list[str]:
        return sorted({file.label for file in self.files}, key=natural_key)


def one_spelling(labels: Iterable[str]) -> dict[str, str]:
    """The commonest spelling of each label, so that `Oak` and `oak` are one class.

    Single letters stay apart, as they may be the very thing that is classified.
    """
    chosen: dict[str, str] = {}
    return {
        label: chosen.setdefault(folded(label) if len(label) > 1 else label, label)
        for label, _ in Counter(labels).most_common()
    }

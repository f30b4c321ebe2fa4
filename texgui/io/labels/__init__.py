"""Labelled sets: which file belongs to which class. No pixels are read."""

import os
from dataclasses import replace
from pathlib import Path

from texgui.io.folders import find_images
from texgui.io.labels import from_names, outex
from texgui.io.labels.dataset import Dataset, Labelled, Split
from texgui.io.names import PathLike, display_name

__all__ = ["LABELLINGS", "Dataset", "Labelled", "Split", "read_dataset"]

LABELLINGS = ("auto", "folder", "prefix", "file", "outex")
"""What `labels` can be, beside the path of a CSV file."""


def read_dataset(
    folder: PathLike,
    labels: PathLike = "auto",
    tile: int | None = None,
    problem: str | int | None = None,
) -> Dataset:
    """The images of a folder with their classes.

    `auto` takes the first that is evident: Outex's lists, sub-folders, name prefixes that repeat,
    and, if there is a `tile` size, the file that a tile comes from. `problem` is Outex's.
    """
    root = Path(os.path.normpath(Path(folder).absolute()))
    if root.is_file():
        raise ValueError(f"{display_name(root)} is a file. Give the folder of the images.")
    way = labels.strip().lower() if isinstance(labels, str) else None
    if way == "outex" or (way == "auto" and outex.problems(root)):
        return outex.read(root, problem)
    if problem is not None:
        raise ValueError(
            f"--problem chooses among Outex's lists, and {display_name(root)} is not labelled "
            "by such lists. Leave it out."
        )
    listing = find_images(root)
    if not listing.files:
        empty = f"There are no images in {display_name(root)}."
        raise ValueError(listing.problems[0].reason if listing.problems else empty)
    paths = [Path(found.path) for found in listing.files]
    if way in LABELLINGS:
        dataset = from_names.read(root, paths, way, tiled=bool(tile))
    else:
        from texgui.io.labels import spreadsheet

        dataset = spreadsheet.read(root, paths, _sheet(root, labels))
    return replace(
        dataset, files=_with_test_part(dataset.files), problems=listing.problems + dataset.problems
    )


def _sheet(root: Path, labels: PathLike) -> Path:
    for path in (Path(labels), root / labels):
        if path.is_file():
            return path
    raise ValueError(
        f"There is no file {display_name(labels)}. "
        f"Labels come from {', '.join(LABELLINGS)} or a CSV file."
    )


def _with_test_part(files: list[Labelled]) -> list[Labelled]:
    """Where a set has only a training and a validation part, the second is the one to test on."""
    if any(file.split == "test" for file in files):
        return files
    return [replace(file, split="test") if file.split == "validation" else file for file in files]

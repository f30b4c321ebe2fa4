"""Classes, angles and splits from the names of files and folders."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from pathlib import Path

from texgui.io.items import Problem
from texgui.io.labels.dataset import SPLITS, Dataset, Labelled, Split, one_spelling
from texgui.io.names import display_name

_SOURCES = {
    "folder": "the sub-folders",
    "prefix": "the prefixes of the file names",
    "file": "the file that each tile comes from",
}
# The first that fits: bark.030, pitted_surface_12, D12_a; then oak12; then oak_left.
_PREFIXES = (
    re.compile(r"(.+?)(?:[-_ .]+\(?\d|(?<=\d)[-_ ]|\.)"),
    re.compile(r"(.*\D)\d+$"),
    re.compile(r"(.+)[-_ ]"),
)
_STATED_ANGLE = re.compile(
    r"(?<!\d)(\d{1,3}) ?(?:deg|°)|(?<![a-z])(?:rot|angle)[-_]?(\d{1,3})(?!\d)"
)
_DOTTED_NUMBER = re.compile(r"[^.]+\.(\d{3})")


def read(root: Path, paths: list[Path], way: str, tiled: bool) -> Dataset:
    splits, folders = splits_and_folders(root, paths)
    candidates: dict[str, Sequence[str | None]] = {
        "folder": _by_folder(folders),
        "prefix": [prefix_of(path.stem) for path in paths],
        "file": ["/".join(path.parts[len(root.parts) :]) for path in paths],
    }
    if way == "auto":
        way = _evident(root, candidates, tiled)
    labels = candidates[way]
    if len(set(labels) - {None}) < 2:
        raise ValueError(
            f"Labels from {_SOURCES[way]} give fewer than two classes in {display_name(root)}. "
            "Choose others with --labels."
        )
    spelling = one_spelling(filter(None, labels)) if way != "file" else {}
    dataset = Dataset(root, [], _SOURCES[way])
    for path, label, angle, split in zip(paths, labels, angles_of(paths), splits, strict=True):
        if label is None:
            dataset.problems.append(Problem(path, "It is in no class's sub-folder."))
        else:
            name = display_name(spelling.get(label, label))
            dataset.files.append(Labelled(path, name, angle, split))
    return dataset


def _evident(root: Path, candidates: dict[str, Sequence[str | None]], tiled: bool) -> str:
    for way, least in (("folder", 1), ("prefix", 2)):
        sizes = Counter(filter(None, candidates[way])).values()
        classes = [size for size in sizes if size >= least]
        if len(classes) > 1 and sum(classes) > len(candidates[way]) / 2:
            return way
    if tiled:
        return "file"
    raise ValueError(
        f"The classes of the images in {display_name(root)} are not evident. Put each class in "
        "a sub-folder, name the files like oak_1.png, or list them with --labels FILE.csv. "
        "With --tile, each file can be a class of its own."
    )


def splits_and_folders(
    root: Path, paths: list[Path]
) -> tuple[list[Split | None], list[tuple[str, ...]]]:
    """Each file's part of a split, and its other folders. A lone `train` folder is a class."""
    folders = [path.parts[len(root.parts) : -1] for path in paths]
    splits = [next(filter(None, (SPLITS.get(n.lower()) for n in names)), None) for names in folders]
    if "train" not in splits or len(set(splits) - {None}) < 2:
        return [None] * len(paths), folders
    return splits, [tuple(n for n in names if n.lower() not in SPLITS) for names in folders]


def _by_folder(folders: list[tuple[str, ...]]) -> list[str | None]:
    """The first level at which the folders differ."""
    levels = zip(*set(filter(None, folders)), strict=False)
    level = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [names[level] if len(names) > level else None for names in folders]


def prefix_of(stem: str) -> str:
    return next((found[1] for rule in _PREFIXES if (found := rule.match(stem))), stem)


def angles_of(paths: list[Path]) -> Sequence[float | None]:
    """From names like `oak_30deg` or `bark.030`, if all have one. 001, 002, 003 only count."""
    stems = [path.stem.lower() for path in paths]
    for rule in (_STATED_ANGLE.search, _DOTTED_NUMBER.fullmatch):
        if all(map(rule, stems)):
            angles = [float(found[found.lastindex or 1]) for found in map(rule, stems) if found]
            steps = [second - first for first, second in pairwise(sorted(set(angles)))]
            if rule == _STATED_ANGLE.search or (max(angles) <= 360 and min(steps, default=0) >= 5):
                return angles
    return [None] * len(paths)

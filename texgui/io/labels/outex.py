"""Outex test suites: `images/`, and for each problem a folder with its lists."""

from pathlib import Path

from texgui.io.folders import find_images
from texgui.io.labels.dataset import Dataset, Labelled, Split
from texgui.io.labels.text import read_text
from texgui.io.names import display_name

_PARTS: tuple[Split, ...] = ("train", "test")


def problems(root: Path) -> list[Path]:
    """The problem folders of a suite, or the one that `root` is."""
    folders = [root] if root.name.isdigit() and not (root / "images").is_dir() else []
    return [
        folder
        for folder in folders or sorted(root.glob("[0-9][0-9][0-9]"))
        if all((folder / f"{part}.txt").is_file() for part in _PARTS)
    ]


def read(root: Path, problem: str | int | None) -> Dataset:
    folder = _chosen(root, problem)
    suite = folder.parent
    listing = find_images(suite / "images")
    # By stem, since many copies have their images converted and their lists unchanged.
    images = {path.stem: path for path in (Path(found.path) for found in listing.files)}
    names = {row[1]: row[0] for row in _rows(folder / "classes.txt")}
    angles = {_stem(row[0]): row[-1] for row in _rows(suite / "defs.txt")}
    files = []
    for part in _PARTS:
        for name, number, *_ in _rows(folder / f"{part}.txt"):
            stem = _stem(name)
            if stem not in images:
                raise ValueError(
                    f"{display_name(folder / part)}.txt lists {name}, which is not in "
                    f"{display_name(suite / 'images')}. Unpack the set again."
                )
            angle = float(angles[stem]) if angles.get(stem, "").isdecimal() else None
            files.append(Labelled(images[stem], names.get(number, number), angle, part))
    if not files:
        raise ValueError(f"The lists in {display_name(folder)} are empty. Unpack the set again.")
    return Dataset(suite, files, f"the lists of Outex problem {folder.name}", listing.problems)


def _chosen(root: Path, problem: str | int | None) -> Path:
    folders = {folder.name: folder for folder in problems(root)}
    if not folders:
        raise ValueError(f"{display_name(root)} has no Outex lists, such as 000/train.txt.")
    name = next(iter(folders)) if problem is None else str(problem).strip().zfill(3)
    if name not in folders:
        raise ValueError(
            f"{display_name(root)} has no problem {name}. Choose one of {', '.join(folders)}."
        )
    return folders[name]


def _stem(name: str) -> str:
    return name.rsplit(".", 1)[0]


def _rows(path: Path) -> list[list[str]]:
    """The rows of a list, without the count that heads it. An absent list has none."""
    lines = read_text(path).splitlines() if path.is_file() else []
    rows = [row for row in map(str.split, lines) if row]
    listed = [row for row in rows if len(row) > 1]
    if rows and len(rows[0]) == 1 and rows[0][0].isdecimal() and int(rows[0][0]) > len(listed):
        raise ValueError(
            f"{display_name(path)} is cut off: it has {len(listed)} of its {rows[0][0]} rows. "
            "Unpack the set again."
        )
    return listed

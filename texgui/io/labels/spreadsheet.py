"""Labels from a CSV file, as spreadsheets save it and people type it."""

import csv
import io
import math
import re
from dataclasses import dataclass, replace
from pathlib import Path

from texgui.io.formats import SUFFIXES
from texgui.io.items import Problem
from texgui.io.labels.dataset import SPLITS, Dataset, Labelled, Split, one_spelling
from texgui.io.labels.from_names import angles_of, splits_and_folders
from texgui.io.labels.listed_files import FileIndex
from texgui.io.labels.text import read_text
from texgui.io.names import display_name, folded

# What a column may be called, best first. Only the letters of a heading count.
_HEADINGS = {
    "file": "path filepath imagepath file filename imagefile image imagename img name imageid id",
    "label": "label labels class classname classlabel category material texture type group",
    "angle": "angle angledeg angledegrees rotation rotationdeg degrees",
    "split": "split set subset partition",
}
_NOTHING = {"", "-", "n/a", "#n/a", "null", "nan", "NA", "?"}
_HEADER_WITHIN = 50

_Row = tuple[int, list[str]]
"""A line number and its cells."""


@dataclass(frozen=True)
class _Layout:
    columns: dict[str, int]
    header: list[str]
    rows: list[_Row]


def read(root: Path, paths: list[Path], sheet: Path) -> Dataset:
    index = FileIndex(root, paths, sheet.absolute().parent)
    try:
        layout = _layout(read_text(sheet), index)
        listed = _listed(layout, index)
    except (_Unclear, csv.Error) as error:
        raise ValueError(f"{display_name(sheet)}: {error}") from None
    spelling = one_spelling(file.label for file in listed.values())
    column = f" (column {layout.header[layout.columns['label']]})" if layout.header else ""
    dataset = Dataset(root, [], display_name(sheet.name + column))
    # What the sheet has no column for may still be in the names.
    paths = list(dict.fromkeys([*paths, *listed]))
    kept = [path for path in paths if path in listed]
    for path, angle, split in zip(
        kept, angles_of(kept), splits_and_folders(root, kept)[0], strict=True
    ):
        file = listed[path]
        angle = file.angle if "angle" in layout.columns else angle
        split = file.split if "split" in layout.columns else split
        dataset.files.append(replace(file, label=spelling[file.label], angle=angle, split=split))
    reason = f"It has no label in {display_name(sheet.name)}."
    dataset.problems.extend(Problem(path, reason) for path in paths if path not in listed)
    return dataset


class _Unclear(Exception):
    """What is wrong with the sheet, and how to mend it."""


def _layout(text: str, index: FileIndex) -> _Layout:
    """The separator is the one that leaves a header, or else file names, in cells of their own."""
    tables = [_rows(text, separator) for separator in ",;\t|"]
    for rows in tables:
        for at, (_, cells) in enumerate(rows[:_HEADER_WITHIN]):
            if any(map(_has_suffix, cells)):
                break
            if {"file", "label"} <= (columns := _named_columns(cells)).keys():
                return _Layout(columns, cells, rows[at + 1 :])
    for rows in tables:
        for at, (_, cells) in enumerate(rows[:_HEADER_WITHIN]):
            if sum(map(bool, cells)) < 2:
                continue
            found = [column for column, cell in enumerate(cells) if _has_suffix(cell)]
            if found := found or [column for column, cell in enumerate(cells) if index.find(cell)]:
                return _unnamed_layout(rows, at, found[0])
    raise _Unclear("no list of images was found. It needs two columns, headed file and label.")


def _rows(text: str, separator: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for cells in reader:
            rows.append((reader.line_num, [cell.strip().strip("\u200b\ufeff") for cell in cells]))
    except csv.Error:
        raise _Unclear(f"a quotation mark before line {reader.line_num} is not closed.") from None
    return [row for row in rows if any(row[1])]


def _named_columns(cells: list[str]) -> dict[str, int]:
    headings = [re.sub("[^a-z]", "", folded(cell)) for cell in cells]
    columns = {}
    for role, names in _HEADINGS.items():
        if name := next((name for name in names.split() if name in headings), None):
            columns[role] = headings.index(name)
    return columns


def _unnamed_layout(rows: list[_Row], first: int, file: int) -> _Layout:
    """With no header, or one in other words, the label is the only column that is left."""
    above = rows[first - 1][1] if first else []
    header = above if sum(map(bool, above)) > 1 else []
    columns = _named_columns(header) | {"file": file}
    filled = {column for _, cells in rows[first:] for column, cell in enumerate(cells) if cell}
    others = filled - set(columns.values())
    if "label" not in columns and len(others) != 1:
        raise _Unclear("it is not clear which column holds the classes. Head that one label.")
    columns.setdefault("label", min(others, default=0))
    return _Layout(columns, header if len(header) > columns["label"] else [], rows[first:])


def _has_suffix(cell: str) -> bool:
    return cell[cell.rfind(".") :].lower() in SUFFIXES


def _listed(layout: _Layout, index: FileIndex) -> dict[Path, Labelled]:
    listed: dict[Path, Labelled] = {}
    for line, cells in layout.rows:
        row = {role: cells[at] if at < len(cells) else "" for role, at in layout.columns.items()}
        try:
            file = None if cells == layout.header else _labelled(row, index)
            if file and any(cells[len(layout.header) :]) and layout.header:
                raise _Unclear("it has more cells than the header. Put quotes around commas.")
            if file and not _agree(listed.setdefault(file.path, file), file):
                raise _Unclear(f"{row['file']} is listed before, with other values. Keep one row.")
        except _Unclear as error:
            raise _Unclear(f"line {line}: {display_name(error)}") from None
    if not listed:
        raise _Unclear("no image has a label. Fill in the label column.")
    return listed


def _agree(first: Labelled, second: Labelled) -> bool:
    same_label = len(set(one_spelling([first.label, second.label]).values())) == 1
    return same_label and (first.angle, first.split) == (second.angle, second.split)


def _labelled(row: dict[str, str], index: FileIndex) -> Labelled | None:
    name, label = row["file"], row["label"]
    if "\n" in label and any(map(_has_suffix, re.split("[,;\t|\n]", label))):
        raise _Unclear("a quotation mark above is not closed.")
    found = index.find(name)
    is_remark = not found and (name.startswith("#") or not (label or _has_suffix(name)))
    if is_remark or (found and _is_nothing(label)):
        return None
    if not name:
        raise _Unclear(f"the label {label} has no file. Fill it in, or delete the row.")
    if not found:
        raise _Unclear(f"there is no image {name} in {index.root}. Correct or delete the row.")
    if len(found) > 1:
        raise _Unclear(f"{name} could be {found[0]} or {found[1]}. Give its folder and suffix.")
    label = display_name(" ".join(label.split()))
    return Labelled(found[0], label, _angle(row.get("angle", "")), _split(row.get("split", "")))


def _is_nothing(cell: str) -> bool:
    return cell in _NOTHING or cell.lower() in _NOTHING


def _angle(cell: str) -> float | None:
    if _is_nothing(cell):
        return None
    number = re.sub(r"^'| ?(°|deg\w*)$", "", cell.lower()).replace(",", ".").replace("−", "-")
    try:
        if math.isfinite(angle := float(number)):
            return angle
    except ValueError:
        pass
    raise _Unclear(f"the angle {cell} is not a number of degrees.")


def _split(cell: str) -> Split | None:
    if not _is_nothing(cell) and folded(cell) not in SPLITS:
        raise _Unclear(f"the split {cell} is not train, validation or test.")
    return SPLITS.get(folded(cell))

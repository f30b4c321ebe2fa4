"""Tables of results: CSV for spreadsheets, NPZ for NumPy, and text for the clipboard."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import orjson

from texgui import __version__
from texgui.io.names import PathLike, display_name
from texgui.io.writing import atomic
from texgui.pixels import Array
from texgui.workers import Progress, checkpoint, no_progress

TABLE_SUFFIXES = (".csv", ".npz")

_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Table:
    """A few mixed columns that say what each row is, then a matrix of numbers."""

    columns: Mapping[str, Sequence[Any]]
    """By heading. A cell is text, a path, a number, or None for nothing."""
    names: Sequence[str] = ()
    """The headings of `values`."""
    values: Array | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """What holds for all rows, such as the parameters. Files get texgui's version too."""

    def __post_init__(self) -> None:
        if any(len(cells) != len(self) for cells in self.columns.values()):
            raise ValueError("The columns of a table must be equally long.")
        if self.values is not None and self.values.shape[1:] != (len(self.names),):
            raise ValueError("A table needs one name for each column of its values.")

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()) if self.values is None else self.values)


def check_table_name(path: PathLike) -> None:
    """For callers that want to refuse a wrong name before the work and not after it."""
    if Path(path).suffix.lower() not in TABLE_SUFFIXES:
        raise ValueError(f"{display_name(path)} must end in {' or '.join(TABLE_SUFFIXES)}.")


def write_table(
    path: PathLike, table: Table, sources: Iterable[PathLike] = (), progress: Progress = no_progress
) -> None:
    """As CSV or NPZ, by the suffix."""
    check_table_name(path)
    metadata = {
        name: json.dumps(value, default=str) if isinstance(value, dict | list | tuple) else value
        for name, value in {**table.metadata, "texgui_version": __version__}.items()
    }
    with atomic(path, sources) as temporary:
        if temporary.suffix.lower() == ".npz":
            _write_npz(temporary, table, metadata)
        else:
            _write_csv(temporary, table, metadata, progress)


def to_tsv(table: Table, decimal: str = ".") -> str:
    """What a spreadsheet takes from the clipboard. `decimal` is the user's decimal sign."""
    header, *starts = _starts(table, {}, "\t", decimal)
    numbers = (row.decode().replace(",", "\t").replace(".", decimal) for row in _numbers(table))
    rows = ("\t".join(filter(None, parts)) for parts in zip(starts, numbers, strict=True))
    return "\n".join([header, *rows]) + "\n"


def _write_csv(path: Path, table: Table, metadata: dict[str, Any], progress: Progress) -> None:
    header, *starts = _starts(table, metadata, ",")
    # Excel needs the byte-order mark to read accents; elsewhere it would only be in the way.
    is_ascii = header.isascii() and all(map(str.isascii, starts))
    with path.open("wb") as file:
        file.write(f"{header}\r\n".encode("ascii" if is_ascii else "utf-8-sig"))
        for done, (start, numbers) in enumerate(zip(starts, _numbers(table), strict=True)):
            file.write(b"%b%b%b\r\n" % (start.encode(), numbers and b",", numbers))
            if done % _ROWS_AT_ONCE == 0:
                progress(done, len(starts))
    progress(len(starts), len(starts))


def _starts(table: Table, metadata: dict[str, Any], gap: str, decimal: str = ".") -> list[str]:
    """The header, then each row up to its matrix values."""
    headings = [*table.columns, *metadata, *table.names]
    same = [_cell(value, gap, decimal) for value in metadata.values()]
    columns = [[_cell(cell, gap, decimal) for cell in cells] for cells in table.columns.values()]
    rows = ([column[row] for column in columns] + same for row in range(len(table)))
    return [
        gap.join(_cell(heading, gap, decimal) for heading in headings),
        *(gap.join(row) or ('""' if row else "") for row in rows),
    ]


def _cell(value: Any, gap: str, decimal: str) -> str:
    if value is None:
        return ""
    if not isinstance(value, str) and isinstance(value, Real):
        return "NaN" if value != value else str(value).replace(".", decimal)
    text = display_name(value)
    if text.lstrip().startswith(("=", "+", "-", "@")):  # A spreadsheet would run it as a formula.
        text = f"'{text}"
    # A semicolon too, since Excel splits there in much of Europe.
    return (
        '"' + text.replace('"', '""') + '"' if gap in text or '"' in text or ";" in text else text
    )


def _numbers(table: Table) -> Iterator[bytes]:
    """Each row's values with commas between, in the fewest digits that read back the same."""
    values = np.empty((len(table), 0)) if table.values is None else table.values
    for top in range(0, len(values), _ROWS_AT_ONCE):
        checkpoint()
        block = np.ascontiguousarray(values[top : top + _ROWS_AT_ONCE])
        if np.isinf(block).any():  # JSON cannot tell these from NaN.
            yield from (",".join(map(str, row)).replace("nan", "NaN").encode() for row in block)
        else:  # A JSON matrix is nearly CSV, and this library formats far faster than Python.
            text = orjson.dumps(block, option=orjson.OPT_SERIALIZE_NUMPY)
            yield from text[2:-2].replace(b"null", b"NaN").split(b"],[")


def _write_npz(path: Path, table: Table, metadata: dict[str, Any]) -> None:
    arrays: dict[str, Any] = {name: _array(cells) for name, cells in table.columns.items()}
    arrays |= {name: _array([value])[0] for name, value in metadata.items()}
    if table.values is not None:
        arrays |= {"features": table.values, "columns": np.array(list(table.names), str)}
    with ZipFile(path, "w") as archive:  # np.savez could not take a column named "file".
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def _array(cells: Sequence[Any]) -> Array:
    """Numbers or text, never objects, which would need pickle."""
    if all(cell is None or isinstance(cell, Real) for cell in cells):
        return np.array([np.nan if cell is None else cell for cell in cells])
    return np.array(["" if cell is None else display_name(cell) for cell in cells])

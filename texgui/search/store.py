"""One index on disk: each file's raw vectors, and the last snapshot that was made of them.

Every change is one transaction, so a kill leaves the index as it was after the last batch.
"""

import io
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from texgui.pixels import Array
from texgui.search.extraction import Extracted
from texgui.search.spaces import single
from texgui.workers import checkpoint

_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA synchronous = OFF;  -- enough against a kill; what a power cut breaks, the checksums find
CREATE TABLE IF NOT EXISTS files (
    name BLOB PRIMARY KEY, checksum INTEGER,
    stamp TEXT, digest TEXT, first INTEGER, entries INTEGER, report TEXT
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, checksum INTEGER, data BLOB);
CREATE TABLE IF NOT EXISTS snapshot (fingerprint TEXT, checksum INTEGER, data BLOB);
"""
_PART_BYTES = 2**22
_IDS_AT_ONCE = 900


class Damaged(sqlite3.DatabaseError):
    """Stored bytes are not those that were written."""


class Outdated(sqlite3.DatabaseError):
    """Another process has replaced entries in the meantime."""


class Record(NamedTuple):
    """A file as it was when it was indexed. Its entries have the ids from `first` on."""

    stamp: str
    digest: str
    first: int
    entries: int
    report: str
    """Empty, or JSON: the reason why the file has no entries (or null), then its notes."""


class Store:
    """For one thread. Without a path it is private, and vanishes when it is closed."""

    def __init__(self, path: Path | None, columns: int) -> None:
        self.layout = np.dtype([("box", "<i4", (4,)), ("vector", "<f4", (columns,))])
        """Of an entry. A box of zeros stands for the whole image."""
        if path:
            with suppress(OSError):  # connecting then says what is wrong
                path.parent.mkdir(exist_ok=True)
        self._database = sqlite3.connect(path or "", timeout=20, isolation_level=None)
        try:
            self._database.executescript(_SCHEMA)
        except (sqlite3.Error, UnicodeDecodeError):
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def records(self) -> dict[str, Record]:
        return dict(map(_record, self._database.execute("SELECT * FROM files").fetchall()))

    def add(self, files: Iterable[tuple[str, str, Extracted]]) -> None:
        """Store files by name and stamp. Rows without any value do not become entries."""
        with self._transaction() as run:
            # Ids follow the clock, so not even an index that is made anew uses one twice.
            first = max(time.time_ns(), (run("SELECT max(id) FROM entries").fetchone()[0] or 0) + 1)
            for name, stamp, file in files:
                found = run("SELECT * FROM files WHERE name = ?", [os.fsencode(name)]).fetchone()
                if found:
                    _, old = _record(found)
                    if old.stamp == stamp:
                        continue
                    self._drop_entries(old)
                count = 0
                for row in file.rows:
                    if not np.isnan(vector := single(row.vector)).all():
                        box = row.item.box or (0, 0, 0, 0)
                        data = np.array((box, vector), self.layout).tobytes()
                        entry = (first + count, zlib.crc32(data), data)
                        run("INSERT INTO entries VALUES (?, ?, ?)", entry)
                        count += 1
                self._put(name, Record(stamp, file.digest, first, count, _report(file, count)))
                first += count

    def replace(self, stale: Mapping[str, Record], moved: Mapping[str, Record]) -> None:
        """Forget the stale files, but hand the entries of some to new names or stamps."""
        with self._transaction() as run:
            now = self.records()
            gone = {name: record for name, record in stale.items() if now.get(name) == record}
            freed = {record.first: record for record in gone.values() if record.entries}
            for name in gone:
                run("DELETE FROM files WHERE name = ?", [os.fsencode(name)])
            for name, record in moved.items():
                if (name in gone or name not in now) and record.first in freed:
                    del freed[record.first]
                    self._put(name, record)
            for record in freed.values():
                self._drop_entries(record)

    def entries(self, ids: Array) -> Iterator[tuple[slice, Array]]:
        """The entries with these ids, a few at a time, and where among the ids they belong."""
        for start in range(0, len(ids), _IDS_AT_ONCE):
            checkpoint()
            wanted = ids[start : start + _IDS_AT_ONCE].tolist()
            query = f"SELECT * FROM entries WHERE id IN ({','.join('?' * len(wanted))})"
            found = {row[0]: _checked(*row[1:]) for row in self._database.execute(query, wanted)}
            if len(found) < len(wanted):
                raise Outdated
            data = b"".join([found[number] for number in wanted])
            yield slice(start, start + len(wanted)), np.frombuffer(data, self.layout)

    def save_snapshot(self, fingerprint: str, arrays: Mapping[str, Array]) -> None:
        """In parts, of which each knows the number of all, its array's name, and its place."""
        parts: list[tuple[str, int | None, int, Array]] = []
        for name, array in arrays.items():
            if array.nbytes <= _PART_BYTES:
                parts.append((name, None, 0, array))
                continue
            step = max(1, _PART_BYTES // array[0].nbytes)
            parts += [
                (name, len(array), n, array[n : n + step]) for n in range(0, len(array), step)
            ]
        with self._transaction() as run:
            run("DELETE FROM snapshot")
            for *place, part in parts:
                checkpoint()
                buffer = io.BytesIO()
                buffer.write(json.dumps([len(parts), *place]).encode() + b"\n")
                np.save(buffer, part, allow_pickle=False)
                data = buffer.getvalue()
                run("INSERT INTO snapshot VALUES (?, ?, ?)", (fingerprint, zlib.crc32(data), data))

    def load_snapshot(self, fingerprint: str) -> dict[str, Array]:
        """Empty unless the snapshot was saved under this fingerprint."""
        arrays: dict[str, Array] = {}
        query = "SELECT checksum, data FROM snapshot WHERE fingerprint = ?"
        count = expected = 0
        for row in self._database.execute(query, [fingerprint]):
            checkpoint()
            buffer, count = io.BytesIO(_checked(*row)), count + 1
            expected, name, rows, start = json.loads(buffer.readline())
            part = np.load(buffer, allow_pickle=False)
            if rows is None:
                arrays[name] = part
                continue
            if name not in arrays:
                arrays[name] = np.empty((rows, *part.shape[1:]), part.dtype)
            arrays[name][start : start + len(part)] = part
        if count != expected:
            raise Damaged
        return arrays

    def _put(self, name: str, record: Record) -> None:
        key = os.fsencode(name)
        values = (key, zlib.crc32(repr((key, *record)).encode()), *record)
        self._database.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", values)

    def _drop_entries(self, record: Record) -> None:
        span = (record.first, record.first + record.entries)
        self._database.execute("DELETE FROM entries WHERE id >= ? AND id < ?", span)

    @contextmanager
    def _transaction(self) -> Iterator[Callable[..., sqlite3.Cursor]]:
        self._database.execute("BEGIN IMMEDIATE")
        with self._database:
            yield self._database.execute


def _report(file: Extracted, entries: int) -> str:
    notes = file.notes
    if entries:
        return json.dumps([None, *notes]) if notes else ""
    return json.dumps([file.problem.reason if file.problem else " ".join(notes)])


def _record(row: tuple[Any, ...]) -> tuple[str, Record]:
    key, checksum, *fields = row
    _checked(checksum, repr((key, *fields)).encode())
    return os.fsdecode(key), Record._make(fields)


def _checked(checksum: int, data: bytes) -> bytes:
    if not isinstance(data, bytes) or zlib.crc32(data) != checksum:
        raise Damaged
    return data

"""Brings a folder's index up to date, and publishes snapshots of it on the way."""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.io.folders import find_images
from texgui.io.items import Problem
from texgui.io.names import display_name, explained
from texgui.pixels import Array
from texgui.search.cache import index_file, remove_index, trim_cache
from texgui.search.extraction import digest_of, extract, extract_batches
from texgui.search.snapshot import Snapshot, Stamps, computed, fingerprint_of, raw_vectors
from texgui.search.spaces import SPACES
from texgui.search.store import Outdated, Record, Store
from texgui.workers import Progress, parallel_map

Out = TypeVar("Out")

_ATTEMPTS = 3
_REST = 8  # times what the last snapshot took, so that snapshots stay a small part of the work
_NOT_DAMAGE = ("BUSY", "LOCKED", "FULL", "IOERR", "CANTOPEN", "READONLY", "PERM", "NOMEM")


class Indexer:
    """One thread at a time may run it; any may read `snapshot`, `problems` and `notes`."""

    def __init__(self, folder: Path, descriptor: Descriptor, tile: int | None) -> None:
        self.folder, self.descriptor, self.tile = folder, descriptor, tile
        self.snapshot = Snapshot(folder)
        self.problems: list[Problem] = []
        """Those of this run alone, which are not stored."""
        self.notes: list[str] = []
        """About the cache."""

    def update(self, progress: Progress, scheduler: str | None) -> None:
        try:
            os.scandir(self.folder).close()
        except OSError as error:
            raise explained(error, self.folder, "cannot be opened as a folder") from None
        self.notes = []
        listing = find_images(self.folder)
        start = len(os.path.join(self.folder, ""))  # noqa: PTH118
        stamps = {file.path[start:]: file.stamp for file in listing.files}

        def work(store: Store) -> None:
            self.problems = list(listing.problems)
            if not self._adopt(store, stamps):
                self._index(store, stamps, progress, scheduler)

        self._with_store(work)

    def vectors(self) -> Array:
        """The raw vectors of the snapshot in hand."""
        snapshot = self.snapshot
        if not snapshot:
            return np.empty((0, self._columns()), np.float32)

        path = index_file(self.folder, self.descriptor, self.tile)
        with suppress(sqlite3.Error), closing(Store(path, self._columns())) as store:
            return raw_vectors(store, snapshot.arrays["ids"])
        # The cache has been cleared since, or could not be kept.
        paths = [self.folder / name for name in snapshot.stamps]
        rows = extract(paths, self.descriptor, self.tile).rows
        found = {row.item: row.vector for row in rows}
        if not all(item in found for item in snapshot):
            raise ValueError(f"{display_name(self.folder)} has changed. Update the library.")
        return np.array([found[item] for item in snapshot], np.float32)

    def _with_store(self, work: Callable[[Store], Out]) -> Out:
        """Run work on the index. Whatever is wrong with the cache, the work gets done."""
        path, columns = index_file(self.folder, self.descriptor, self.tile), self._columns()
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                with closing(Store(path, columns)) as store:
                    result = work(store)
                trim_cache(path)
                return result
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                cause = str(error) or "it keeps changing"
                code = getattr(error, "sqlite_errorname", "")
                if any(word in code for word in _NOT_DAMAGE):
                    if path.exists() and "MOVED" not in code:  # or the cache was just cleared
                        break
                elif attempt > 1 or not isinstance(error, Outdated):
                    remove_index(path)
                    self.notes = ["The index in the cache was damaged, and has been rebuilt."]
        self.notes = [f"The index could not be kept in {display_name(path.parent)}: {cause}."]
        try:
            with closing(Store(None, columns)) as store:
                return work(store)
        except sqlite3.Error as error:
            raise OSError(f"The index cannot be written: {error}. Free some disk space.") from None

    def _columns(self) -> int:
        return sum(len(block.labels) for block in self.descriptor.blocks())

    def _index(
        self, store: Store, stamps: Stamps, progress: Progress, scheduler: str | None
    ) -> None:
        missing = self._reconcile(store, stamps)
        # Where most is indexed already, a few new files are not worth an early snapshot.
        due = time.monotonic() + 2e-5 * (len(stamps) - len(missing))
        # Nor is a costly fit, for a folder that is soon done.
        due += 0.5 if SPACES[self.descriptor.kind].sample_size else 0
        paths, done = [f"{self.folder}{os.sep}{name}" for name in missing], 0
        for batch in extract_batches(
            paths, self.descriptor, self.tile, progress=progress, scheduler=scheduler, digest=True
        ):
            named = zip(missing[done : done + len(batch)], batch, strict=True)
            store.add((name, stamps[name], file) for name, file in named if not file.transient)
            self.problems += [file.problem for file in batch if file.problem and file.transient]
            done += len(batch)
            if done < len(missing) and (began := time.monotonic()) >= due:
                self._publish(store, stamps)
                due = time.monotonic() + _REST * (time.monotonic() - began)
        passed_over = {str(problem.path) for problem in self.problems}
        expected = {
            n: s for n, s in stamps.items() if f"{self.folder}{os.sep}{n}" not in passed_over
        }
        if not self._adopt(store, expected):
            self._publish(store, expected, final=True)

    def _reconcile(self, store: Store, stamps: Stamps) -> list[str]:
        """Forget what is gone or changed, follow what has moved, and name what is left to do."""
        records = store.records()
        stale = {
            name: record for name, record in records.items() if stamps.get(name) != record.stamp
        }
        missing = [name for name in stamps if name in stale or name not in records]
        if not stale:
            return missing
        by_digest: dict[str, list[Record]] = {}
        for record in stale.values():
            if record.digest and record.entries:
                by_digest.setdefault(record.digest, []).append(record)
        sizes = {same[0].stamp.partition(" ")[0] for same in by_digest.values()}
        suspects = [name for name in missing if stamps[name].partition(" ")[0] in sizes]
        digests = parallel_map(lambda name: digest_of(self.folder / name), suspects)
        moved = {
            name: by_digest[digest].pop()._replace(stamp=stamps[name])
            for name, digest in zip(suspects, digests, strict=True)
            if by_digest.get(digest)
        }
        store.replace(stale, moved)
        return [name for name in missing if name not in moved]

    def _adopt(self, store: Store, stamps: Stamps) -> bool:
        """Use the snapshot in hand or in the cache, if it is that of exactly these files."""
        key = fingerprint_of(self.descriptor, stamps)
        if key != self.snapshot.fingerprint and (arrays := store.load_snapshot(key)):
            self.snapshot = Snapshot.of(self.folder, self.descriptor, stamps, key, arrays)
        return key == self.snapshot.fingerprint

    def _publish(self, store: Store, stamps: Stamps, final: bool = False) -> None:
        records = store.records()
        ready = {n: s for n, s in stamps.items() if n in records and records[n].stamp == s}
        if final and len(ready) < len(stamps):
            raise Outdated
        arrays = computed(self.descriptor, [records[name] for name in ready], store)
        key = fingerprint_of(self.descriptor, ready) if final else ""
        self.snapshot = Snapshot.of(self.folder, self.descriptor, ready, key, arrays)
        if final:
            store.save_snapshot(key, arrays)

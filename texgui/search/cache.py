"""The folder of indexes: one file for each folder, set of parameters and tile size."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import texgui
from texgui.descriptors.base import Descriptor
from texgui.locations import cache_folder

FORMAT = 1
"""Raise it when the layout of an index changes. Files of other formats age out like any other."""
SIZE_LIMIT = 5 * 2**30


def index_file(folder: Path, descriptor: Descriptor, tile: int | None) -> Path:
    """The release is part of the name, since another may read an image differently."""
    variant = (FORMAT, texgui.__version__, os.path.realpath(folder), descriptor.key(), tile)
    return _folder() / f"{hashlib.sha256(ascii(variant).encode()).hexdigest()[:32]}.sqlite"


def cache_size() -> int:
    """The bytes that all indexes take."""
    return sum(status.st_size for _, status in _indexes())


def clear_cache() -> None:
    """Delete all indexes. Open libraries go on working."""
    for path, _ in _indexes():
        remove_index(path)


def trim_cache(in_use: Path) -> None:
    """Count one index as just used, and drop those unused for longest past the size limit."""
    with suppress(OSError):
        os.utime(in_use)
    indexes = sorted(_indexes(), key=lambda index: index[1].st_mtime_ns)
    excess = sum(status.st_size for _, status in indexes) - SIZE_LIMIT
    for path, status in indexes:
        if excess > 0 and path != in_use:
            remove_index(path)
            excess -= status.st_size


def remove_index(path: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that another process has open
        path.unlink(missing_ok=True)
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)


def _folder() -> Path:
    return cache_folder() / "indexes"


def _indexes() -> list[tuple[Path, os.stat_result]]:
    found = []
    for path in _folder().glob("*.sqlite"):
        with suppress(OSError):
            found.append((path, path.stat()))
    return found

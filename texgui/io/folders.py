"""Finds the images in folders, without reading them."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from texgui.io.formats import SUFFIXES, is_dicom
from texgui.io.items import Problem
from texgui.io.names import PathLike, explained, natural_key
from texgui.workers import checkpoint

# Beside names that start with a dot: what archivers, Windows and file servers leave behind.
_JUNK = {"__macosx", "$recycle.bin", "system volume information", "@eadir", "#recycle", "dicomdir"}


class Found(NamedTuple):
    path: str
    stamp: str


@dataclass(frozen=True)
class Listing:
    files: list[Found] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def stamp_of(path: PathLike) -> str:
    """Text that changes when a file does, and starts with its size. Empty if it is not there."""
    try:
        return _stamp(os.stat(path))  # noqa: PTH116 (a Path costs more than the call)
    except OSError:
        return ""


def _stamp(status: os.stat_result) -> str:
    """Size and modification time are not enough: files from one archive may share both."""
    number = 0 if os.name == "nt" else status.st_ino  # a listing on Windows does not give it
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {number}"


def find_images(*paths: PathLike) -> Listing:
    """The files that are named, and the images in and below the folders that are named.

    Paths keep their order. In a folder, names are in natural order, files before sub-folders.
    A path that is missing or cannot be read becomes a problem, and the rest goes on.
    """
    walk = _Walk()
    for given in paths:
        path = os.path.abspath(given)  # noqa: PTH100 (links stay as the user spelled them)
        try:
            status = os.stat(path)  # noqa: PTH116
        except OSError as error:
            walk.report(path, error)
            continue
        if stat.S_ISDIR(status.st_mode):
            walk.descend(path)
        else:
            walk.add(path, status)
    return Listing(list(walk.files.values()), walk.problems)


class _Walk:
    def __init__(self) -> None:
        self.files: dict[str, Found] = {}
        self.problems: list[Problem] = []
        self._visited: set[str] = set()

    def add(self, path: str, status: os.stat_result) -> None:
        self.files[path] = Found(path, _stamp(status))

    def report(self, path: str, error: OSError) -> None:
        self.problems.append(Problem(Path(path), str(explained(error, path, "cannot be opened"))))

    def descend(self, root: str) -> None:
        """Linked folders come last, so that a folder with two names is listed under its own."""
        real_root = Path(os.path.realpath(root))
        waiting, linked = [root], list[str]()
        while waiting or linked:
            folder = waiting.pop() if waiting else linked.pop(0)
            real = os.path.realpath(folder)
            # A link up and out of the root would bring in all its neighbours.
            if real in self._visited or Path(real) in real_root.parents:
                continue
            self._visited.add(real)
            folders = self._scan(folder)
            waiting += [entry.path for entry in reversed(folders) if not entry.is_symlink()]
            linked += [entry.path for entry in folders if entry.is_symlink()]

    def _scan(self, folder: str) -> list[os.DirEntry[str]]:
        """Add a folder's images, and return its sub-folders."""
        try:
            with os.scandir(folder) as listed:
                entries = sorted(listed, key=lambda entry: natural_key(entry.name))
        except OSError as error:
            self.report(folder, error)
            return []
        folders = []
        for entry in entries:
            checkpoint()
            name = entry.name.lower()
            if name[0] == "." or name in _JUNK:
                continue
            suffix = name[name.rfind(".") :] if "." in name else ""
            try:
                if entry.is_dir():
                    folders.append(entry)
                elif suffix in SUFFIXES:
                    if stat.S_ISREG((status := entry.stat()).st_mode):
                        self.add(entry.path, status)
                elif not suffix[1:2].isalpha() and entry.is_file() and is_dicom(entry.path):
                    self.add(entry.path, entry.stat())
            except OSError as error:
                if suffix in SUFFIXES:
                    self.report(entry.path, error)
        return folders

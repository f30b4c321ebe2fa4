"""Finds the image that a cell of a spreadsheet means."""

import os
from collections import defaultdict
from pathlib import Path

from texgui.io.names import folded


class FileIndex:
    """A name may lack its folders or its suffix, differ in case, or come from another computer."""

    def __init__(self, root: Path, paths: list[Path], sheet_folder: Path) -> None:
        self.root = root
        self._bases = (root, sheet_folder)
        self._exact = {"/".join(path.parts[len(root.parts) :]): path for path in paths}
        self._loose: dict[str, list[Path]] = {}

    def find(self, cell: str) -> list[Path]:
        """All the files that fit equally well."""
        name = cell.replace("\\", "/")
        if not name:
            return []
        if name in self._exact:
            return [self._exact[name]]
        for base in self._bases:
            path = os.path.normpath(base / name)
            if "/" in name and os.path.isfile(path):  # noqa: PTH113 (never raises)
                return [Path(path)]
        self._loose = self._loose or self._endings()
        parts = folded(name.removeprefix("'")).split("/")
        if found := self._loose.get(_unpadded("/".join(parts))):
            return found
        # A longer path must end in the whole of a file's path inside the set.
        is_absolute = not parts[0] or parts[0].endswith(":")
        for start in range(1, len(parts)):
            found = self._loose.get("/" + "/".join(parts[start:]))
            if found and (is_absolute or parts[start - 1] == folded(self.root.name)):
                return found
        return []

    def _endings(self) -> dict[str, list[Path]]:
        endings = defaultdict(list)
        for name, path in self._exact.items():
            parts = folded(os.fsencode(name).decode(errors="replace")).split("/")
            keys = {"/" + "/".join(parts)}
            for start in range(len(parts)):
                ending = "/".join(parts[start:])
                keys |= {ending, _unpadded(ending.removesuffix(folded(path.suffix)))}
            for key in keys:
                endings[key].append(path)
        return endings


def _unpadded(name: str) -> str:
    """A spreadsheet turns the name 007 into 7."""
    return name.lstrip("0") or "0" if name.isdecimal() else name

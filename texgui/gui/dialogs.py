"""Asking for files and folders, starting where the user last was."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from texgui.io.images import SUFFIXES
from texgui.io.names import safe_stem
from texgui.locations import config_folder

IMAGES = f"Images ({' '.join(f'*{suffix}' for suffix in sorted(SUFFIXES))});;All files (*)"
TABLES = {".csv": "Table for spreadsheets", ".npz": "NumPy arrays"}


def settings() -> QSettings:
    return QSettings(str(config_folder() / "window.ini"), QSettings.Format.IniFormat)


def ask_file(parent: QWidget, title: str, kinds: str = IMAGES) -> Path | None:
    return _chosen(QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)[0])


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, title, _last_folder()))


def ask_target(parent: QWidget, title: str, stem: str, kinds: dict[str, str]) -> Path | None:
    """`kinds` names each suffix. The answer ends in one of them."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    suggestion = str(Path(_last_folder(), safe_stem(stem) + next(iter(kinds))))
    name, chosen = QFileDialog.getSaveFileName(parent, title, suggestion, ";;".join(filters))
    path = _chosen(name)
    if path and path.suffix.lower() not in kinds:
        path = path.with_name(path.name + filters.get(chosen, next(iter(kinds))))
        if path.exists():  # the dialog has not asked about replacing this one
            return ask_target(parent, f"{title}: {path.name} exists already", path.stem, kinds)
    return path


def _last_folder() -> str:
    return str(settings().value("last_folder", ""))


def _chosen(name: str) -> Path | None:
    if name:
        settings().setValue("last_folder", str(Path(name).parent))
    return Path(name) if name else None

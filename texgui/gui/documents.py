"""Opening images, folders and projects, saving projects, and the list of recent ones."""

import json
import os
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from texgui.gui import dialogs
from texgui.gui.jobs import Runner
from texgui.gui.recovery import Recovery
from texgui.gui.session import Session
from texgui.gui.widgets.controls import action
from texgui.io.items import Item, parse_item
from texgui.io.names import display_name
from texgui.project import Project
from texgui.project_file import SUFFIX, load_project, save_project

Keys = QKeySequence.StandardKey
_MOST_RECENT = 10


@dataclass(frozen=True)
class _Opened:
    folder: Path | None = None
    image: Item | None = None
    project: tuple[Path, Project] | None = None
    is_sample: bool = False


class Documents(QObject):
    changed = Signal()
    """The file, whether there is unsaved work, or the recent list."""
    image_opened = Signal(object)

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.file: Path | None = None
        self._saved = session.project
        self.modified = False
        self.recovery = Recovery(session)
        self._opener = Runner(self, self._opened, session.complained.emit)
        self._restorer = Runner(self, self._restored, session.complained.emit)
        self.saver = Runner(self, self._was_saved, session.complained.emit)
        entry = partial(action, self)
        self.open_image = entry("&Open image…", "Inspect an image file", self._ask_image, Keys.Open)
        self.open_folder = entry(
            "Open &folder…", "Browse and search a folder", self._ask_folder, "Ctrl+Shift+O"
        )
        self.open_project = entry("Open &project…", "Go on with saved work", self._ask_project)
        self.samples = entry("Try the &samples", "Open a small library of textures", self._samples)
        self.new = entry("&New project", "Start afresh", lambda: self._start(Project()), Keys.New)
        self.save = entry(
            "Sa&ve project", "Keep parameters, regions and marks", self._save, Keys.Save
        )
        self.save_as = entry(
            "Save project &as…", "Save to another file", self._save_as, "Ctrl+Shift+S"
        )
        session.changed.connect(self._follow)

    def open(self, *paths: Path) -> None:
        """A project, or a folder and an image. Of several images, their folder opens too."""
        self._opener.run(partial(_look_at, paths))

    def restore(self, file: Path) -> None:
        self._restorer.run(lambda: (file, load_project(file)))

    def recent(self) -> list[Path]:
        try:
            return list(map(Path, json.loads(str(dialogs.settings().value("recent", "[]")))))
        except (ValueError, TypeError):
            return []

    def _follow(self) -> None:
        """Without a file, merely looking at images and searching is no work to lose."""
        project, saved = self._session.project, self._saved
        parts = ["descriptors", "regions", "marks"]
        parts += ["folder", "tile", "searched", "options", "query", "rounds"] * bool(self.file)
        modified = any(getattr(project, part) != getattr(saved, part) for part in parts)
        self.recovery.keep(project if modified else None)
        if modified != self.modified:
            self.modified = modified
            self.changed.emit()

    def _opened(self, opened: _Opened) -> None:
        session = self._session
        if opened.project:
            self._start(opened.project[1], opened.project[0])
        if opened.folder and opened.folder != session.project.folder:
            elsewhere = replace(session.project.with_query(None), folder=opened.folder, tile=None)
            session.edit("Open folder", replace(elsewhere, image=None))
        if opened.image:
            if opened.image == session.project.image:
                session.reload()
            self.image_opened.emit(opened.image)
        if not opened.is_sample:
            image = opened.image.path if opened.image else None
            self._remember(opened.project[0] if opened.project else opened.folder or image)

    def _start(self, project: Project, file: Path | None = None) -> bool:
        was_modified = self.modified
        # A save that ended later would give the new project the old one's file.
        self.saver.join(30)
        self.saver.cancel()
        try:
            self.recovery.leave_behind()
        except (OSError, ValueError) as error:
            self._session.complained.emit(f"Save your work first, as it cannot be kept. {error}")
            return False
        self.file, self._saved = file, project
        self._session.start_over(project)
        self._session.workspace_wanted.emit("Search" if project.marks else "Inspect")
        if was_modified:
            self._session.told.emit("Your earlier work is under File > Recover unsaved work.")
        self.changed.emit()
        return True

    def _restored(self, result: tuple[Path, Project]) -> None:
        file, project = result
        if self._start(project):
            self._saved = Project()
            self.recovery.adopt(file)
            self._follow()
            self.changed.emit()

    def _remember(self, path: Path | None) -> None:
        if path:
            recent = list(dict.fromkeys([path, *self.recent()]))[:_MOST_RECENT]
            dialogs.settings().setValue("recent", json.dumps(list(map(str, recent))))
            self.changed.emit()

    def _ask_image(self) -> None:
        if path := dialogs.ask_file(self._window, "Open an image"):
            self.open(path)

    def _ask_folder(self) -> None:
        if path := dialogs.ask_folder(self._window, "Open a folder of images"):
            self.open(path)

    def _ask_project(self) -> None:
        if path := dialogs.ask_file(self._window, "Open a project", f"Projects (*{SUFFIX})"):
            self.open(path)

    def _samples(self) -> None:
        self._opener.run(_sample_library)
        self._session.task_started.emit(self._opener, "Making the samples")

    def _save(self) -> None:
        if self.file:
            self._write(self.file)
        else:
            self._save_as()

    def _save_as(self) -> None:
        named = self.file or self._session.project.folder
        stem = named.stem if named else "project"
        if path := dialogs.ask_target(self._window, "Save project", stem, {SUFFIX: "Project"}):
            self._write(path)

    def _write(self, path: Path) -> None:
        project = self._session.project

        def write() -> tuple[Path, Project]:
            save_project(path, project)
            return path, project

        self.saver.run(write)

    def _was_saved(self, result: tuple[Path, Project]) -> None:
        self.file, self._saved = result
        self._session.told.emit(f"Saved {display_name(self.file)}.")
        self._follow()
        self._remember(self.file)


def _look_at(paths: tuple[Path, ...]) -> _Opened:
    items = [parse_item(os.path.abspath(path)) for path in paths]  # noqa: PTH100 - drops `..`
    for item in items:
        if not item.path.exists():
            raise ValueError(f"{display_name(item.path)} is not there. It may have been moved.")
        if item.path.suffix.lower() == SUFFIX:
            return _Opened(project=(item.path, load_project(item.path)))
    folders = [item.path for item in items if item.path.is_dir()]
    images = [item for item in items if item.path not in folders]
    if len(images) > 1 and len({image.path.parent for image in images}) == 1:
        folders.append(images[0].path.parent)
    return _Opened(next(iter(folders), None), next(iter(images), None))


def _sample_library() -> _Opened:
    from texgui.samples import sample_folder, showcase

    return _Opened(sample_folder(), Item(showcase()), is_sample=True)

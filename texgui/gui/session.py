"""What every part of the window shares: the project, its undo history and the current image."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QShowEvent, QUndoCommand, QUndoStack
from PySide6.QtWidgets import QWidget

from texgui.gui.jobs import Runner
from texgui.gui.picture import Picture
from texgui.io.items import Item
from texgui.project import Project, Subject
from texgui.regions import Region


class Session(QObject):
    """Views do not talk to each other. They change the project, and draw it on `changed`."""

    changed = Signal()
    image_loaded = Signal(object)
    released = Signal()
    """A drag or a typed value is complete."""
    told = Signal(str)
    complained = Signal(str)
    task_started = Signal(object, str)
    """A runner whose progress the status bar should show, and what it is doing."""
    workspace_wanted = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.project = Project()
        self.history = QUndoStack(self)
        self.history.setUndoLimit(1000)
        self.picture: Picture | None = None
        """The last image that was read. It stays while the next one loads."""
        self.image_error = ""
        self._selected: str | None = None
        self.dragging: object = None
        self.chores: dict[Runner, str] = {}
        """What is under way in the background."""
        self._gesture = 0
        self._reader = Runner(self, self._loaded, self._unreadable)

    def edit(self, text: str, project: Project, drag: object = None) -> None:
        """A change that can be undone. Those of one `drag` are one step, until `release`."""
        if project != self.project:
            if self.project.marks and project.query != self.project.query:
                self.told.emit("The marks belonged to the earlier query. Undo brings both back.")
            self.dragging = drag
            self.history.push(_Edit(self, text, project, drag and (drag, self._gesture)))

    def release(self) -> None:
        self.released.emit()
        self._gesture, self.dragging = self._gesture + 1, None

    def go(self, **changes: Any) -> None:
        """Look elsewhere. That is no work, and has no place in the history."""
        old, self.project = self.project, replace(self.project, **changes)
        if self.project.image != old.image:
            self._selected = None
            self.reload()
        self.changed.emit()

    def start_over(self, project: Project) -> None:
        self.history.clear()
        self.go(**{field.name: getattr(project, field.name) for field in fields(project)})

    def inspect(self, item: Item) -> None:
        self.go(image=item)
        self.workspace_wanted.emit("Inspect")

    def search_for(self, subject: Subject) -> None:
        self.edit("New query", self.project.with_query(subject))
        self.workspace_wanted.emit("Search")

    def in_background(self, doing: str, work: Callable[[Runner], str]) -> None:
        """Run a chore, such as an export, that ends in a sentence for the status bar."""
        runner = Runner(self, self.told.emit, self.complained.emit)
        self.chores[runner] = doing
        runner.run(partial(work, runner))
        runner.busy_changed.connect(self._drop_finished_chores)
        self.task_started.emit(runner, doing)

    def reload(self) -> None:
        if self.project.image:
            self._reader.run(partial(Picture.read, self.project.image))
        else:
            self._reader.cancel()
            self.picture, self.image_error = None, ""

    @property
    def regions(self) -> tuple[Region, ...]:
        return self.project.regions.get(self.picture.item, ()) if self.picture else ()

    @property
    def region(self) -> Region | None:
        """The selected one."""
        return next((region for region in self.regions if region.name == self._selected), None)

    @property
    def subject(self) -> Subject | None:
        return Subject(self.picture.item, self.region) if self.picture else None

    def select(self, region: Region | None) -> None:
        self._selected = region.name if region else None
        self.changed.emit()

    def edit_regions(
        self, text: str, regions: tuple[Region, ...], selected: Region | None, drag: object = None
    ) -> None:
        if self.picture and self.picture.item == self.project.image:
            self._selected = selected.name if selected else None
            self.edit(text, self.project.with_image_regions(regions), drag)

    def _drop_finished_chores(self) -> None:
        for runner in [runner for runner in self.chores if not runner.busy]:
            del self.chores[runner]
            runner.deleteLater()

    def _loaded(self, picture: Picture) -> None:
        self.picture, self.image_error = picture, ""
        self.image_loaded.emit(picture)
        self.changed.emit()

    def _unreadable(self, message: str) -> None:
        self.picture, self.image_error = None, message
        self.changed.emit()


class _Edit(QUndoCommand):
    """Holds only the fields that it changed, so that undoing it leaves the view where it is."""

    def __init__(self, session: Session, text: str, new: Project, drag: object) -> None:
        super().__init__(text)
        self._session, self._drag = session, drag
        old = session.project
        names = [f.name for f in fields(old) if getattr(old, f.name) != getattr(new, f.name)]
        names += ["image"] if "regions" in names else []
        self._before = {name: getattr(old, name) for name in names}
        self._after = {name: getattr(new, name) for name in names}

    def id(self) -> int:
        return 1 if self._drag else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other._drag != self._drag:
            return False
        self._before, self._after = other._before | self._before, self._after | other._after
        return True

    def redo(self) -> None:
        self._session.go(**self._after)

    def undo(self) -> None:
        self._session.go(**self._before)


class View(QWidget):
    """A part of the window that follows the session. While hidden, it puts off its work."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.changed.connect(self.follow)

    def refresh(self) -> None:
        """Catch up with the session. It is called often, so what has not changed must be cheap."""

    def follow(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

"""Evaluate as the window sees it. All else is imported and built when it is first needed."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction

from texgui.gui.catalogue import Catalogue
from texgui.gui.session import Session
from texgui.gui.thumbnails import Thumbnails
from texgui.gui.widgets.controls import column
from texgui.gui.workspace import Workspace
from texgui.presets import Preset
from texgui.project import Project
from texgui.snippets import Snippet

if TYPE_CHECKING:
    from texgui.gui.evaluate.bench import Bench


class Evaluate(Workspace):
    title = "Evaluate"
    menu_title = "Ev&aluate"
    summary = "Score descriptors on the folder's classes, and tune their parameters"

    def __init__(
        self, session: Session, catalogue: Catalogue, thumbnails: Thumbnails, open_folder: QAction
    ) -> None:
        super().__init__(session)
        self._parts = (session, catalogue, thumbnails, open_folder)
        self._room = column()
        self.setLayout(self._room)
        self.setAccessibleName("Evaluate")

    @cached_property
    def bench(self) -> "Bench":
        from texgui.gui.evaluate.bench import Bench

        bench = Bench(*self._parts)
        self._room.addWidget(bench)
        return bench

    def refresh(self) -> None:
        if self.bench.isHidden():
            self.bench.show()

    def tuned(self) -> list[str]:
        return self.bench.setup.plan.names

    def choosing(self, project: Project, preset: Preset) -> Project:
        self.bench.setup.take(preset)
        return project

    def menu_entries(self) -> list[QAction | None]:
        return self.bench.entries

    def export_entries(self) -> list[QAction]:
        return self.bench.exports

    def snippet(self) -> Callable[[], Snippet] | None:
        return self.bench.snippet()

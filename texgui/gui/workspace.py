"""What the window asks of a workspace."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from PySide6.QtGui import QAction

from texgui.gui.session import View
from texgui.io.items import Item
from texgui.presets import Preset
from texgui.project import Project
from texgui.snippets import Snippet


class Workspace(View):
    title: ClassVar[str]
    menu_title: ClassVar[str]
    summary: ClassVar[str]
    shows_maps: ClassVar[bool] = False
    """Without maps, the panel hides the parameters that change nothing else."""

    def menu_entries(self) -> list[QAction | None]:
        """Its own menu. None is a separator."""
        raise NotImplementedError

    def export_entries(self) -> list[QAction]:
        """What it adds to File > Export."""
        raise NotImplementedError

    def tuned(self) -> list[str]:
        """The descriptors whose parameters the panel shows, the main one first."""
        raise NotImplementedError

    def choosing(self, project: Project, preset: Preset) -> Project:
        """The project with a preset's descriptor as this workspace's own."""
        return replace(project, inspected=preset.descriptor)

    def pick(self, item: Item) -> None:
        """The user clicked an entry of the library."""
        self.session.go(image=item)

    def snippet(self) -> Callable[[], Snippet] | None:
        """Makes, off the UI thread, what reproduces the result on show."""
        raise NotImplementedError

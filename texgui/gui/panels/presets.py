"""Choosing, saving and resetting sets of parameters."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog, QMenu, QToolButton

from texgui.gui import dialogs
from texgui.gui.jobs import Runner
from texgui.gui.session import Session, View
from texgui.gui.theme import icon
from texgui.gui.widgets.controls import Choice, action, named, row
from texgui.gui.workspace import Workspace
from texgui.io.names import display_name, folded
from texgui.presets import BUILT_IN, Preset, delete_preset, load_preset, preset_names, save_preset
from texgui.project import default_descriptors


class PresetBar(View):
    def __init__(self, session: Session, workspace: Callable[[], Workspace]) -> None:
        super().__init__(session)
        self._workspace = workspace
        self._names = list(BUILT_IN)
        self._loaded: tuple[str, Preset] | None = None
        self._defaults = default_descriptors()
        self.choice = Choice("Preset", "A saved set of parameters", self._choose)
        self.choice.setPlaceholderText("Changed")
        entry = partial(action, self)
        self.save = entry("Save preset…", "Keep these parameters under a name", self._save)
        self.delete = entry("Delete preset", "Delete the chosen preset", self._delete)
        self.reset = entry("Reset parameters", "Go back to the defaults", self._reset, "Ctrl+R")
        self.entries: list[QAction] = [
            self.save,
            self.delete,
            entry("Load preset from file…", "Take the parameters from a file", self._import),
            entry("Save preset to file…", "Write these parameters to a file", self._export),
            self.reset,
        ]
        more = named(QToolButton(), "Preset menu", "Save, load or reset the parameters")
        more.setIcon(icon("more"))
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        more.setMenu(QMenu(more))
        more.menu().addActions(self.entries)
        self.setLayout(row((self.choice, 1), more, spacing=2))
        self._runner = Runner(self, self._take, session.complained.emit)
        self._run(lambda: None)

    def refresh(self) -> None:
        descriptors = self.session.project.descriptors
        current: str | None = "" if descriptors == self._defaults else None
        if self._loaded and self._loaded[1].descriptors.items() <= descriptors.items():
            current = self._loaded[0]
        self.choice.offer([("Defaults", ""), *((name, name) for name in self._names)], current)
        self.delete.setEnabled(current in self._names and current not in BUILT_IN)

    def _run(self, work: Callable[[], tuple[str, Preset, bool] | None]) -> None:
        """`work` gives the preset now in hand, its name, and whether to apply it."""
        self._runner.run(lambda: (work(), preset_names()))

    def _take(self, result: tuple[tuple[str, Preset, bool] | None, list[str]]) -> None:
        outcome, self._names = result
        if outcome:
            name, preset, apply = outcome
            self._loaded = name, preset
            if apply:
                project = self.session.project.with_preset(preset)
                self.session.edit("Load preset", self._workspace().choosing(project, preset))
                self.session.release()
        self.refresh()

    def _preset(self) -> Preset:
        project, main = self.session.project, self._workspace().tuned()[0]
        options = dict(project.options) if main == project.searched.name else {}
        return Preset(main, dict(project.descriptors), options)

    def _choose(self, name: str) -> None:
        if name:
            self._run(lambda: (name, load_preset(name), True))
        else:
            self._reset()

    def _reset(self) -> None:
        self._loaded = None
        self.session.edit(
            "Reset parameters", replace(self.session.project, descriptors=self._defaults)
        )
        self.session.release()
        self.refresh()

    def _save(self) -> None:
        name, given = QInputDialog.getText(self, "Save preset", "Name")
        chosen = folded(self._loaded[0]) if self._loaded else None
        if given and folded(name) != chosen and folded(name) in map(folded, self._names):
            self.session.complained.emit(f"There is a preset {name} already. Choose another name.")
        elif given:
            preset = self._preset()
            self._run(partial(_keep, name, preset))

    def _delete(self) -> None:
        if self._loaded:
            name, self._loaded = self._loaded[0], None
            self._run(lambda: delete_preset(name))
            self.session.told.emit(f"Deleted {name}. Its parameters are still in the panel.")

    def _import(self) -> None:
        if path := dialogs.ask_file(self, "Load preset", "Presets (*.json)"):
            self._run(lambda: (path.name, load_preset(path), True))

    def _export(self) -> None:
        if path := dialogs.ask_target(self, "Save preset", "preset", {".json": "Preset"}):
            self.session.in_background("Saving", partial(_write, path, self._preset()))


def _keep(name: str, preset: Preset) -> tuple[str, Preset, bool]:
    save_preset(name, preset)
    return " ".join(name.split()), preset, False


def _write(path: Path, preset: Preset, _: Runner) -> str:
    return f"Saved {display_name(save_preset(path, preset))}."

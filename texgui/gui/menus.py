"""The menu bar. The workspace in front brings its own menu and exports."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from texgui import __version__
from texgui.gui import dialogs
from texgui.gui.figures import save_figure
from texgui.gui.jobs import Runner
from texgui.gui.theme import SCHEMES, apply_theme
from texgui.gui.widgets.controls import action, menu_text
from texgui.io.names import display_name
from texgui.locations import config_folder
from texgui.search.cache import cache_size, clear_cache

if TYPE_CHECKING:
    from texgui.gui.window import Window

Keys = QKeySequence.StandardKey
_ABOUT = f"""<h3>texgui {__version__}</h3>
<p>Inspect, search and classify image textures.</p>
<p>It implements <i>A Complete Dual-Cross Pattern for Unconstrained Texture Classification</i>
(Roy et al.) and <i>An Intelligent Multi-resolution and Co-occurring Local Pattern Generator for
Image Retrieval</i> (Bhardwaj et al. 2019).</p>"""


class Menus(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._entry = partial(action, self)
        self._copier = Runner(self, self._copied, self._session.complained.emit)
        self._sizer = Runner(self, self._sized, self._session.complained.emit)
        self._figure = self._entry(
            "Whole view as a fi&gure…",
            "Save the workspace as a picture",
            lambda: save_figure(window.workspace),
        )
        self._add_file_menu()
        self._add_edit_menu()
        self._add_view_menu()
        self.own = self._menu("", ())
        self._add_help_menu()

    def follow_workspace(self, *, in_use: bool) -> None:
        workspace = self._window.workspace
        self.own.menuAction().setVisible(in_use)
        for entry in (self.export.menuAction(), self.copy_command, self.copy_python):
            entry.setEnabled(in_use)
        self.own.setTitle(workspace.menu_title)
        _fill(self.own, workspace.menu_entries())
        _fill(self.export, [*workspace.export_entries(), None, self._figure])

    def _menu(self, title: str, entries: Iterable[QAction | None]) -> QMenu:
        menu = self._window.menu_bar.addMenu(title)
        _fill(menu, entries)
        return menu

    def _submenu(self, title: str, list_entries: Callable[[QMenu], None] | None = None) -> QMenu:
        menu = QMenu(title, self._window)
        if list_entries:
            menu.aboutToShow.connect(lambda: list_entries(menu))
        return menu

    def _add_file_menu(self) -> None:
        documents = self._window.documents
        self.export = self._submenu("&Export")
        self.recent = self._submenu("Open &recent", self._list_recent)
        self.unsaved = self._submenu("Recover &unsaved work", self._list_unsaved)
        refresh = self._entry("Re&load", "Pick up changes in the files", self._window.reload, "F5")
        self.clear_cache = self._entry("&Clear the cache", "Delete all indexes", self._clear_cache)
        quit = self._entry("&Quit", "Unsaved work is kept", self._window.close, "Ctrl+Q")
        quit.setMenuRole(QAction.MenuRole.QuitRole)
        opening = (
            documents.open_image,
            documents.open_folder,
            self.recent.menuAction(),
            documents.samples,
        )
        saving = (documents.new, documents.open_project, documents.save, documents.save_as)
        others = (
            self.unsaved.menuAction(),
            None,
            self.export.menuAction(),
            None,
            refresh,
            self.clear_cache,
        )
        self.file = self._menu("&File", (*opening, None, *saving, *others, None, quit))
        self.file.aboutToShow.connect(lambda: self._sizer.run(cache_size))

    def _add_edit_menu(self) -> None:
        history = self._session.history
        undo, redo = (
            history.createUndoAction(self, "&Undo"),
            history.createRedoAction(self, "&Redo"),
        )
        undo.setShortcuts(Keys.Undo)
        redo.setShortcuts(Keys.Redo)
        self.copy_command, self.copy_python = (
            self._entry(
                f"Copy as {what}",
                "Copy what gives this result again",
                partial(self._copy, what.lower()),
            )
            for what in ("command", "Python")
        )
        presets = self._window.parameters.presets.entries
        self._menu("&Edit", (undo, redo, None, self.copy_command, self.copy_python, None, *presets))

    def _add_view_menu(self) -> None:
        window = self._window
        switches = [
            self._entry(
                f"&{one.title}", one.summary, partial(window.switch_to, one.title), f"Ctrl+{at}"
            )
            for at, one in enumerate(window.workspaces, 1)
        ]
        docks = [dock.toggleViewAction() for dock in window.docks]
        reset = self._entry("Reset the layout", "Put the panels back", window.reset_layout)
        themes, group = self._submenu("&Theme"), QActionGroup(self)
        for scheme in SCHEMES:
            choice = self._entry(
                scheme.title(), "The window's colours", partial(_use_theme, scheme), checkable=True
            )
            choice.setChecked(scheme == dialogs.settings().value("theme", "system"))
            themes.addAction(group.addAction(choice))
        self._menu(
            "&View",
            (*switches, None, window.library.cut, None, *docks, reset, None, themes.menuAction()),
        )

    def _add_help_menu(self) -> None:
        logs = QUrl.fromLocalFile(str(config_folder()))
        show_logs = self._entry(
            "Show settings and log", "Open their folder", lambda: QDesktopServices.openUrl(logs)
        )
        about = self._entry(
            "&About texgui",
            "Version and papers",
            lambda: QMessageBox.about(self._window, "About texgui", _ABOUT),
        )
        about.setMenuRole(QAction.MenuRole.AboutRole)
        self._menu("&Help", (show_logs, about))

    def _list_recent(self, menu: QMenu) -> None:
        documents = self._window.documents
        _list(menu, {path: display_name(path) for path in documents.recent()}, documents.open)

    def _list_unsaved(self, menu: QMenu) -> None:
        documents = self._window.documents
        _list(
            menu, {file: when(file) for file in documents.recovery.left_behind()}, documents.restore
        )

    def _copy(self, form: str) -> None:
        if make := self._window.workspace.snippet():
            self._copier.run(lambda: getattr(make(), form))
        else:
            self._session.complained.emit("There is no result to copy yet.")

    def _copied(self, text: str) -> None:
        QApplication.clipboard().setText(text)
        self._session.told.emit("Copied. Paste it into a terminal or a script.")

    def _sized(self, size: int) -> None:
        self.clear_cache.setText(
            f"&Clear the cache ({self._window.locale().formattedDataSize(size, 1)})"
        )

    def _clear_cache(self) -> None:
        def clear(_: Runner) -> str:
            clear_cache()
            return "The cache is empty. Folders are indexed again when they are opened."

        self._session.in_background("Clearing the cache", clear)


def when(file: Path) -> str:
    return f"{datetime.fromtimestamp(file.stat().st_mtime):%d %B, %H:%M:%S}".lstrip("0")


def _use_theme(scheme: str) -> None:
    dialogs.settings().setValue("theme", scheme)
    apply_theme(scheme)


def _fill(menu: QMenu, entries: Iterable[QAction | None]) -> None:
    for old in menu.actions():  # not clear(), after which PySide takes a submenu's entry for dead
        menu.removeAction(old)
        if old.isSeparator():
            old.deleteLater()
    menu.setToolTipsVisible(True)
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        else:
            menu.addAction(entry)


def _list(menu: QMenu, texts: dict[Path, str], chosen: Callable[[Path], None]) -> None:
    menu.clear()
    for path, text in texts.items():
        menu.addAction(action(menu, menu_text(text), "Open it", partial(chosen, path)))
    if not texts:
        menu.addAction("None").setEnabled(False)

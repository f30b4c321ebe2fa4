"""The main window: three workspaces between the library and the parameters."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenuBar, QSizePolicy, QWidget

from texgui.gui import dialogs
from texgui.gui.catalogue import Catalogue
from texgui.gui.documents import Documents
from texgui.gui.evaluate.workspace import Evaluate
from texgui.gui.inspect.workspace import Inspect
from texgui.gui.jobs import Runner
from texgui.gui.menus import Menus, when
from texgui.gui.panels.library import LibraryPanel
from texgui.gui.panels.parameters import ParameterPanel
from texgui.gui.panels.status import StatusBar
from texgui.gui.panels.welcome import Welcome
from texgui.gui.search.workspace import Search
from texgui.gui.session import Session
from texgui.gui.thumbnails import Thumbnails
from texgui.gui.widgets.controls import column, row, tabs
from texgui.gui.widgets.notice import Notice
from texgui.gui.widgets.tab_order import order_tabs
from texgui.gui.workspace import Workspace
from texgui.io.names import display_name

Area = Qt.DockWidgetArea
_RECHECK_SECONDS = 5


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session = Session(self)
        self.documents = Documents(self, session)
        self.catalogue, self.thumbnails = Catalogue(session), Thumbnails(self)
        browsing = (session, self.catalogue, self.thumbnails, self.documents.open_folder)
        self.inspect, self.search = Inspect(session), Search(*browsing)
        self.evaluate = Evaluate(*browsing)
        self.workspaces: list[Workspace] = [self.inspect, self.search, self.evaluate]
        self.tabs = tabs("Workspace", "What to do", ((w.title, w.summary) for w in self.workspaces))
        self.library = LibraryPanel(*browsing)
        self.parameters = ParameterPanel(session, lambda: self.workspace)
        self.welcome, self.notice = Welcome(self.documents), Notice(closable=True)
        self.status = StatusBar(session, self.inspect.camera)
        self._last_active = time.monotonic()
        self._warned_of: set[object] = set()
        self._has_shown_docks = False
        self._lay_out()
        self.menus = Menus(self)

        self.tabs.currentChanged.connect(self._arrange)
        self.inspect.modes.currentChanged.connect(self._arrange_docks)
        self.library.picked.connect(lambda item: self.workspace.pick(item))
        self.documents.image_opened.connect(lambda item: self.workspace.pick(item))
        self.documents.changed.connect(self._entitle)
        self.catalogue.changed.connect(self._show_first_image)
        session.changed.connect(self._follow)
        session.complained.connect(self.notice.complain)
        session.workspace_wanted.connect(self.switch_to)
        self._arrange()
        self._entitle()
        self._offer_unsaved_work()

    @property
    def workspace(self) -> Workspace:
        return self.workspaces[self.tabs.currentIndex()]

    def switch_to(self, title: str) -> None:
        self.tabs.setCurrentIndex([one.title for one in self.workspaces].index(title))

    def reload(self) -> None:
        self.session.reload()
        self.catalogue.update()
        self.thumbnails.renew()

    def reset_layout(self) -> None:
        library, parameters, probe = self.docks
        for dock, area in zip(
            self.docks, (Area.LeftDockWidgetArea, *[Area.RightDockWidgetArea] * 2), strict=True
        ):
            dock.setFloating(False)
            self.addDockWidget(area, dock)
            dock.show()
        self._put_aside: set[QDockWidget] = set()
        self.resizeDocks([library, parameters], [208, 296], Qt.Orientation.Horizontal)
        self.resizeDocks([parameters, probe], [400, 290], Qt.Orientation.Vertical)
        if self.isVisible():
            self._arrange_docks()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.documents.open(*(Path(url.toLocalFile()) for url in urls if url.isLocalFile()))

    def changeEvent(self, event: QEvent) -> None:
        """Coming back from another program is when files have changed."""
        if event.type() == QEvent.Type.ActivationChange:
            away, self._last_active = time.monotonic() - self._last_active, time.monotonic()
            if self.isActiveWindow() and away > _RECHECK_SECONDS and self.catalogue.complete:
                self.catalogue.update()
                self.thumbnails.renew()
        super().changeEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        parts = (self.tabs, self.library, self.centralWidget(), self.parameters)
        order_tabs(part for part in parts if part and part.window() is self)
        return super().focusNextPrevChild(forwards)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close():
            event.ignore()
            return
        self.documents.recovery.close()
        for runner in self.findChildren(Runner):
            runner.close()
        dialogs.settings().setValue("geometry", self.saveGeometry())
        if self._has_shown_docks:  # before that, they have no sizes to keep
            for dock in self._put_aside:
                dock.show()
            dialogs.settings().setValue("layout", self.saveState())

    def _may_close(self) -> bool:
        """Whatever closing would lose is said once."""
        if chores := self.session.chores:
            oldest = next(iter(chores))
            if self._warn(oldest, f"{chores[oldest]} is not finished. Close again to stop it."):
                return False
        self.documents.saver.join(30)
        try:
            self.documents.recovery.leave_behind()
        except (OSError, ValueError) as error:
            return not self._warn(
                "work", f"Save your work first, or close again to lose it. {error}"
            )
        return True

    def _warn(self, about: object, text: str) -> bool:
        is_new = about not in self._warned_of
        if is_new:
            self._warned_of.add(about)
            self.notice.complain(text)
        return is_new

    def _lay_out(self) -> None:
        self._is_empty = False
        self.tabs.setProperty("main", True)
        centre = QWidget()
        pages = ((page, 1) for page in (self.welcome, *self.workspaces))
        centre.setLayout(column(self.notice, *pages, spacing=4))
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.menu_bar, top = QMenuBar(), QWidget()
        self.menu_bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        top.setLayout(row((self.menu_bar, 1), self.tabs, None))
        self.setMenuWidget(top)
        panels = {
            "Library": self.library,
            "Parameters": self.parameters,
            "Pixel probe": self.inspect.probe,
        }
        self.docks = [QDockWidget(title, self) for title in panels]
        for dock, panel in zip(self.docks, panels.values(), strict=True):
            dock.setObjectName(dock.windowTitle())
            dock.setWidget(panel)
        room = self.screen().availableSize()
        self.resize((room * 0.9).boundedTo(QSize(1600, 940)))
        if room.width() < 1600:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.reset_layout()
        saved = dialogs.settings()
        if isinstance(geometry := saved.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        if isinstance(layout := saved.value("layout"), QByteArray):
            self.restoreState(layout)

    def _follow(self) -> None:
        project = self.session.project
        if self._is_empty != (not (project.image or project.folder)):
            self._arrange()

    def _arrange(self) -> None:
        project = self.session.project
        self._is_empty = not (project.image or project.folder)
        front = self.welcome if self._is_empty else self.workspace
        for page in sorted((self.welcome, *self.workspaces), key=lambda page: page is front):
            page.setVisible(page is front)
        self.tabs.setVisible(not self._is_empty)
        self._has_shown_docks |= not self._is_empty
        self.menus.follow_workspace(in_use=not self._is_empty)
        self._arrange_docks()
        self.session.changed.emit()

    def _useful_docks(self) -> tuple[bool, ...]:
        mode = self.inspect.mode if self.workspace is self.inspect else ""
        useful = (True, mode != "Find", mode in ("Maps", "Regions"))
        return tuple(one and not self._is_empty for one in useful)

    def _arrange_docks(self) -> None:
        """Docks of no use just now are put aside. Those that the user closed stay closed."""
        for dock, wanted in zip(self.docks, self._useful_docks(), strict=True):
            dock.toggleViewAction().setEnabled(wanted)
            if wanted and dock in self._put_aside:
                self._put_aside.remove(dock)
                dock.show()
            elif not wanted and not dock.isHidden():
                self._put_aside.add(dock)
                dock.hide()

    def _entitle(self) -> None:
        file = self.documents.file
        self.setWindowTitle(f"{display_name(file.stem)}[*] – texgui" if file else "texgui[*]")
        self.setWindowModified(self.documents.modified)

    def _show_first_image(self) -> None:
        """A folder opens on its first entry, and a change of tiles on the first tile."""
        project, items = self.session.project, self.catalogue.items
        if project.image is None and items and bool(project.tile) == bool(items[0].box):
            self.session.go(image=items[0])

    def _offer_unsaved_work(self) -> None:
        """Once. After that it waits in the File menu."""
        for file in self.documents.recovery.left_behind()[:1]:
            stamp = f"{file.name} {when(file)}"
            if dialogs.settings().value("offered") != stamp:
                dialogs.settings().setValue("offered", stamp)
                self.notice.say(
                    f"There is unsaved work from {when(file)}.",
                    ("Restore", partial(self._restore, file)),
                )

    def _restore(self, file: Path) -> None:
        self.notice.clear()
        self.documents.restore(file)

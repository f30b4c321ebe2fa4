"""The first screen."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from texgui.gui.documents import Documents
from texgui.gui.theme import application_icon
from texgui.gui.widgets.controls import action_button, button, column, label, row
from texgui.io.names import display_name


class Welcome(QWidget):
    def __init__(self, documents: Documents) -> None:
        super().__init__()
        self._documents = documents
        logo = label()
        logo.setPixmap(application_icon().pixmap(84))
        words = label("See a texture's descriptors as you tune them, and find its like.", "quiet")
        self.samples = action_button(documents.samples, style="primary")
        others = (documents.open_image, documents.open_folder, documents.open_project)
        buttons = [self.samples, *map(action_button, others)]
        for one in buttons:
            one.setMinimumHeight(36)
        self.recent: list[QPushButton] = []
        self._heading, self._list = label("Recent", "heading"), column(spacing=0)
        middle = column(
            row(
                logo,
                column(None, label("texgui", "title"), words, None, spacing=0),
                None,
                spacing=16,
            ),
            row(*buttons, spacing=10),
            label("Or drop an image, a folder or a project on this window.", "quiet"),
            column(self._heading, self._list, spacing=4),
            spacing=20,
        )
        self.setLayout(column((QWidget(), 2), row(None, middle, None), (QWidget(), 3)))

    def showEvent(self, event: QShowEvent) -> None:
        for old in self.recent:
            old.hide()
            old.deleteLater()
        self.recent = []
        for path in self._documents.recent()[:6]:
            text = self.fontMetrics().elidedText(
                display_name(path), Qt.TextElideMode.ElideLeft, 460
            )
            link = button(text, display_name(path), partial(self._documents.open, path), "link")
            self.recent.append(link)
            self._list.addWidget(link)
        self._heading.setVisible(bool(self.recent))

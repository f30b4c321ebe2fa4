"""A message in place, with what to do next."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from texgui.gui.widgets.controls import action, button, label, row, tool_button

Step = tuple[str, Callable[[], object]]
"""A button's text, and what it does."""


class Notice(QFrame):
    def __init__(self, *, closable: bool = False) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons: list[QPushButton] = []
        self._steps: tuple[Step, ...] = ()
        self._button_row = row()
        layout = row((self.text, 1), self._button_row)
        layout.setContentsMargins(10, 4, 6, 4)
        if closable:
            dismiss = action(self, "Dismiss", "Hide this message", self.clear, picture="close")
            layout.addWidget(tool_button(dismiss))
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, *steps: Step, problem: bool = False) -> None:
        """No text hides it."""
        self.text.setText(text)
        if [name for name, _ in steps] != [name for name, _ in self._steps]:
            for old in self.buttons:
                old.hide()
                old.deleteLater()
            self.buttons = [self._button(index, name) for index, (name, _) in enumerate(steps)]
        self._steps = steps
        if self.property("problem") != problem:
            self.setProperty("problem", problem)
            self.style().polish(self)
        self.setVisible(bool(text))

    def complain(self, text: str) -> None:
        self.say(text, problem=True)

    def clear(self) -> None:
        self.say("")

    def _button(self, index: int, name: str) -> QPushButton:
        made = button(name, name, lambda: self._steps[index][1](), "" if index else "primary")
        self._button_row.addWidget(made)
        return made

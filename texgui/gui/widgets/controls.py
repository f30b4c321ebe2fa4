"""Makes ordinary controls, so that each has a tooltip and an accessible name."""

import html
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSplitter,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from texgui.gui.theme import icon

Widget = TypeVar("Widget", bound=QWidget)
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""Something to lay out, alone or with its stretch. None is empty room."""
_BY_TAB = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


def tooltip(text: str) -> str:
    """Rich text, so that it wraps, in which a user's `<b>` stays text."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>"


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def named(widget: Widget, name: str, help: str) -> Widget:
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(help))
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Roles are `title`, `heading` and `quiet`."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


class Elided(QLabel):
    """Shortened to its room, and never asking for more. It wraps where it has the height."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(10, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, text = self.fontMetrics(), self.text()
        flags = self.alignment().value | Qt.TextFlag.TextWordWrap.value
        if not self.rect().contains(metrics.boundingRect(self.rect(), flags, text)):
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, self.width())
            flags = self.alignment().value
        with QPainter(self) as painter:
            painter.drawText(self.rect(), flags, text)


def button(text: str, help: str, clicked: Callable[[], object], style: str = "") -> QPushButton:
    """Styles are `primary` and `link`."""
    widget = named(QPushButton(menu_text(text)), text, help)
    widget.setProperty(style or "plain", True)
    widget.clicked.connect(lambda: clicked())
    return widget


def action(
    parent: QObject,
    text: str,
    help: str,
    triggered: Callable[[], object],
    keys: str | QKeySequence.StandardKey = "",
    *,
    checkable: bool = False,
    picture: str = "",
) -> QAction:
    made = QAction(text, parent, checkable=checkable)
    if keys:
        made.setShortcuts(QKeySequence.listFromString(keys) if isinstance(keys, str) else keys)
    shortcut = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(tooltip(f"{help} ({shortcut})" if shortcut else help))
    made.triggered.connect(lambda: triggered())
    if picture:
        made.setIcon(icon(picture))
        made.setIconVisibleInMenu(False)
    return made


def tool_button(source: QAction, text: str = "") -> QToolButton:
    widget = QToolButton()
    if text:
        source.setIconText(text)
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    widget.setDefaultAction(source)
    widget.setIconSize(QSize(18, 18))
    widget.setAccessibleName(source.iconText())
    return widget


def action_button(source: QAction, text: str = "", style: str = "") -> QPushButton:
    """A push button that follows a menu entry."""
    widget = button(text or source.text().replace("&", ""), "", source.trigger, style)
    widget.setToolTip(source.toolTip())
    widget.setCheckable(source.isCheckable())
    widget.setEnabled(source.isEnabled())
    source.enabledChanged.connect(widget.setEnabled)
    source.toggled.connect(widget.setChecked)
    return widget


class Choice(QComboBox):
    """Calls back only when the user chooses, never when it is set."""

    _tabbed_to = False

    def __init__(self, name: str, help: str, chosen: Callable[[Any], object]) -> None:
        super().__init__()
        named(self, name, help)
        self._options: list[tuple[str, Any]] = []
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.activated.connect(lambda index: chosen(self._options[index][1]))
        ignore_passing_wheel(self)

    def offer(self, options: Iterable[tuple[str, Any]], current: Any) -> None:
        """Options are (text, value)."""
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            self.addItems([text for text, _ in options])
        values = [value for _, value in options]
        self.setCurrentIndex(values.index(current) if current in values else -1)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._tabbed_to = event.reason() in _BY_TAB
        super().focusInEvent(event)

    def event(self, event: QEvent) -> bool:
        """Reached with Tab, it keeps the letters that choose an option from the shortcuts."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_letter = event.text().isalpha() and not event.modifiers()
            if is_letter and self._tabbed_to:
                event.accept()
                return True
        return super().event(event)

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(QSize(80, 100))


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and not watched.property("focus"):
            event.ignore()
            return True
        return False


def ignore_passing_wheel(widget: QWidget) -> None:
    """Scrolling a panel must not change the values that pass under the pointer."""
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.installEventFilter(_WheelGuard(widget))


def tabs(name: str, help: str, titles: Iterable[tuple[str, str]]) -> QTabBar:
    """Titles are (text, tooltip)."""
    bar = named(QTabBar(drawBase=False, expanding=False, usesScrollButtons=False), name, help)
    for text, tip in titles:
        bar.setTabToolTip(bar.addTab(text), tooltip(tip))
    return bar


def _filled(layout: QBoxLayout, parts: Iterable[Part], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch)
        else:
            layout.addLayout(item, stretch)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def card(*parts: Part, margin: int = 8) -> QFrame:
    frame = QFrame()
    frame.setProperty("card", True)
    frame.setLayout(column(*parts, margin=margin, spacing=4))
    return frame


def scrolled(layout: QLayout) -> QScrollArea:
    """Scrolls up and down only."""
    content = QWidget()
    content.setProperty("clear", True)
    content.setLayout(layout)
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def split(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Parts are (widget, share)."""
    splitter = QSplitter(orientation, childrenCollapsible=False)
    for widget, _ in parts:
        splitter.addWidget(widget)
    splitter.setSizes([share * 100 for _, share in parts])
    return splitter

"""Makes Tab follow the layout. Qt's own order is that in which the controls were made."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QWidget


def order_tabs(parts: Iterable[QWidget]) -> None:
    for first, second in pairwise(control for part in parts for control in _controls(part)):
        QWidget.setTabOrder(first, second)


def _controls(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _controls(item.widget() or item.layout())
    elif part is None or not part.isVisible():
        return
    elif part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif isinstance(part, QSplitter):
        for index in range(part.count()):
            yield from _controls(part.widget(index))
    else:
        yield from _controls(part.widget() if isinstance(part, QScrollArea) else part.layout())

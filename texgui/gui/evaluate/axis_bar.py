"""Chooses the one or two parameters of a sweep, and their values."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from texgui.descriptors import Descriptor
from texgui.evaluation.axes import make_axis, sweepable
from texgui.gui.widgets.controls import Choice, label, named, row

Axes = tuple[tuple[str, str], ...]

_VALUES = "A list such as 1, 2, 4, or a range such as 1:3:0.5 (from, to, step)"


def usual_axes(descriptor: Descriptor) -> Axes:
    """The first parameter whose larger values need no other to move, as an inner radius does."""

    def pushes(name: str) -> bool:
        moved = descriptor.with_value(name, make_axis(descriptor, name).values[-1])
        return moved.values() | {name: getattr(descriptor, name)} != descriptor.values()

    return (_usual(descriptor, next(name for name in sweepable(descriptor) if not pushes(name))),)


def _usual(descriptor: Descriptor, name: str) -> tuple[str, str]:
    return name, str(make_axis(descriptor, name)).replace(",", ", ")


class AxisBar(QWidget):
    edited = Signal(object)

    _descriptor: Descriptor
    _axes: Axes

    def __init__(self) -> None:
        super().__init__()
        self.parameters, self.values = [], []
        for index, place in enumerate(("First", "Second")):
            choose = partial(self._choose, index)
            self.parameters.append(Choice(f"{place} parameter", "A parameter to vary", choose))
            self.values.append(named(QLineEdit(), f"{place} values", _VALUES))
            self.values[index].textEdited.connect(partial(self._type, index))
        first = (label("Vary", "quiet"), self.parameters[0], (self.values[0], 1))
        self.setLayout(row(*first, label("and", "quiet"), self.parameters[1], (self.values[1], 1)))

    def show_axes(self, descriptor: Descriptor, axes: Axes) -> None:
        self._descriptor, self._axes = descriptor, axes
        options = [(declared.label, name) for name, declared in sweepable(descriptor).items()]
        (first, _), (second, _) = both = (*axes, ("", ""))[:2]
        self.parameters[0].offer(options, first)
        self.parameters[1].offer(
            [("Nothing else", ""), *(o for o in options if o[1] != first)], second
        )
        for field, (name, text) in zip(self.values, both, strict=True):
            field.setEnabled(bool(name))
            if field.text() != text:
                field.setText(text)
                field.setCursorPosition(0)

    def _choose(self, index: int, name: str) -> None:
        axes = list(self._axes)
        axes[index : index + 1] = [_usual(self._descriptor, name)] if name else []
        self.edited.emit(tuple(dict(axes).items()))

    def _type(self, index: int, text: str) -> None:
        self.edited.emit(tuple((dict(self._axes) | {self._axes[index][0]: text}).items()))

"""Controls made from parameters' declarations."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QDoubleSpinBox,
    QGridLayout,
    QSlider,
    QWidget,
)

from texgui.descriptors.parameters import Parameter
from texgui.gui.widgets.controls import Choice, ignore_passing_wheel, label, named, row, tooltip

_MOST_SLIDER_STEPS = 10_000


class Control(QWidget):
    changed = Signal(object)
    released = Signal()

    def __init__(self, declared: Parameter) -> None:
        super().__init__()
        self.declared = declared

    def set(self, value: Any) -> None:
        """Show a value without signalling it."""
        raise NotImplementedError

    def choose(self, value: Any) -> None:
        self.changed.emit(value)
        self.released.emit()


class _NumberBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        """Without trailing zeros."""
        return f"{value:.12g}".replace(".", self.locale().decimalPoint())


class NumberControl(Control):
    def __init__(self, declared: Parameter) -> None:
        super().__init__(declared)
        self.slider = named(QSlider(Qt.Orientation.Horizontal), declared.label, declared.help)
        self.box = named(_NumberBox(), declared.label, declared.help)
        self.box.setKeyboardTracking(False)
        self.box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.box.setSuffix(declared.unit if declared.unit in ("", "°") else f" {declared.unit}")
        self.box.setSingleStep(declared.step)
        self.box.setDecimals(0 if isinstance(declared.default, int) else 2)
        self.setLayout(row((self.slider, 1), self.box))
        if (declared.high - declared.low) / declared.step <= _MOST_SLIDER_STEPS:
            self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("00.0 px") + 14)
        else:
            self.slider.hide()
            self.box.setDecimals(6)
        self.limit(declared.high)
        for widget in (self.slider, self.box):
            ignore_passing_wheel(widget)
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(self.released)
        self.box.valueChanged.connect(self._typed)

    def limit(self, high: float) -> None:
        with QSignalBlocker(self.slider), QSignalBlocker(self.box):
            if (self.box.minimum(), self.box.maximum()) != (self.declared.low, high):
                self.box.setRange(self.declared.low, high)
                self.slider.setRange(0, self._steps(high))
                self.slider.setPageStep(max(1, self.slider.maximum() // 10))

    def set(self, value: Any) -> None:
        with QSignalBlocker(self.slider), QSignalBlocker(self.box):
            if value != self.box.value():
                self.box.setValue(value)
            self.slider.setValue(self._steps(value))

    def _steps(self, value: float) -> int:
        return min(round((value - self.declared.low) / self.declared.step), _MOST_SLIDER_STEPS)

    def _typed(self, value: float) -> None:
        self.choose(type(self.declared.default)(value))

    def _slid(self, steps: int) -> None:
        value = min(round(self.declared.low + steps * self.declared.step, 6), self.box.maximum())
        self.changed.emit(type(self.declared.default)(value))
        if not self.slider.isSliderDown():
            self.released.emit()


class ChoiceControl(Control):
    def __init__(self, declared: Parameter) -> None:
        super().__init__(declared)
        self.choice = Choice(declared.label, declared.help, self.choose)
        self.setLayout(row(self.choice))

    def set(self, value: Any) -> None:
        self.choice.offer(((str(choice), choice) for choice in self.declared.choices), value)


class SwitchControl(Control):
    def __init__(self, declared: Parameter) -> None:
        super().__init__(declared)
        self.box = named(QCheckBox(declared.label), declared.label, declared.help)
        self.box.clicked.connect(self.choose)
        self.setLayout(row(self.box))

    def set(self, value: Any) -> None:
        self.box.setChecked(value)


class SeveralControl(Control):
    def __init__(self, declared: Parameter) -> None:
        super().__init__(declared)
        texts = {choice: f"{choice}{declared.unit}" for choice in declared.choices}
        self.boxes = {c: named(QCheckBox(text), text, declared.help) for c, text in texts.items()}
        for box in self.boxes.values():
            box.clicked.connect(self._clicked)
        self.setLayout(row(*self.boxes.values(), spacing=0))

    def set(self, value: Any) -> None:
        for choice, box in self.boxes.items():
            box.setChecked(choice in value)
            box.setEnabled(value != (choice,))  # the last one stays

    def _clicked(self) -> None:
        self.choose(tuple(choice for choice, box in self.boxes.items() if box.isChecked()))


def _control(declared: Parameter) -> Control:
    if isinstance(declared.default, bool):
        return SwitchControl(declared)
    if isinstance(declared.default, tuple):
        return SeveralControl(declared)
    return ChoiceControl(declared) if declared.choices else NumberControl(declared)


class ParameterForm(QWidget):
    changed = Signal(str, object)
    released = Signal()

    def __init__(self, parameters: Mapping[str, Parameter]) -> None:
        super().__init__()
        self.controls = {name: _control(declared) for name, declared in parameters.items()}
        self._labels = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        grid.setColumnMinimumWidth(0, self.fontMetrics().horizontalAdvance("Outer radius"))
        grid.setColumnStretch(1, 1)
        for line, (name, control) in enumerate(self.controls.items()):
            control.changed.connect(lambda value, name=name: self.changed.emit(name, value))
            control.released.connect(self.released)
            if isinstance(control, SwitchControl):
                grid.addWidget(control, line, 0, 1, 2)
            else:
                self._labels[name] = label(control.declared.label)
                self._labels[name].setToolTip(tooltip(control.declared.help))
                grid.addWidget(self._labels[name], line, 0)
                grid.addWidget(control, line, 1)

    def set(self, values: Mapping[str, Any], hidden: tuple[str, ...] = ()) -> None:
        """Controls that have no effect at these values are hidden too."""
        for name, control in self.controls.items():
            control.set(values[name])
            needs = control.declared.needs
            shown = name not in hidden and (needs is None or values[needs[0]] == needs[1])
            for widget in (control, self._labels.get(name, control)):
                if widget.isHidden() == shown:
                    widget.setVisible(shown)

"""The one parameter panel: a section for each descriptor that the workspace shows."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from PySide6.QtWidgets import QWidget

from texgui.descriptors import Descriptor
from texgui.gui.panels.presets import PresetBar
from texgui.gui.session import Session, View
from texgui.gui.widgets.controls import card, column, label, named, scrolled
from texgui.gui.widgets.parameter_form import NumberControl, ParameterForm
from texgui.gui.workspace import Workspace

_COMMON = Descriptor.parameters()
_NORMALISATION = {"normalise": (True, False), "mean": (1, 2), "deviation": (1, 2)}


class ParameterPanel(View):
    def __init__(self, session: Session, workspace: Callable[[], Workspace]) -> None:
        super().__init__(session)
        self._workspace = workspace
        self.presets = PresetBar(session, workspace)
        self.forms: dict[str, ParameterForm] = {}
        self._cards: dict[str, QWidget] = {}
        self._shown: dict[str, tuple[object, ...]] = {}
        self._list = column(None)
        self.area = scrolled(self._list)
        self.setLayout(column(self.presets, (self.area, 1), spacing=4))
        self.layout().setContentsMargins(0, 0, 6, 0)  # type: ignore[union-attr]
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("Outer radius") + 205)

    def refresh(self) -> None:
        names, picture = self._workspace().tuned(), self.session.picture
        if names != list(self._shown):
            self._arrange(names)
        side = min(picture.size) if picture else 2**31
        is_grey = (
            picture is not None and picture.pixels.ndim == 2 and not self.session.project.folder
        )
        for name in names:
            descriptor = self.session.project.descriptors[name]
            if self._shown[name] != (state := (descriptor, side, is_grey, self._workspace())):
                self._shown[name] = state
                self._show(descriptor, side, name == names[0], is_grey)

    def _arrange(self, names: list[str]) -> None:
        for name, section in self._cards.items():
            section.setVisible(name in names)
        for position, name in enumerate(names):
            section = self._cards.get(name) or self._add(name)
            self._list.removeWidget(section)
            self._list.insertWidget(position, section)
        self._shown = dict.fromkeys(names, ())

    def _add(self, name: str) -> QWidget:
        kind = type(self.session.project.descriptors[name])
        by_interest = sorted(kind.parameters().items(), key=lambda entry: entry[0] in _COMMON)
        form = self.forms[name] = ParameterForm(dict(by_interest))
        form.changed.connect(partial(self._change, name))
        form.released.connect(self.session.release)
        self._cards[name] = card(
            named(label(kind.title, "heading"), kind.title, kind.summary), form
        )
        return self._cards[name]

    def _show(self, descriptor: Descriptor, side: int, is_main: bool, is_grey: bool) -> None:
        form = self.forms[descriptor.name]
        for name, control in form.controls.items():
            if isinstance(control, NumberControl) and not control.slider.isSliderDown():
                control.limit(_highest(descriptor, name, side))
        shows_maps = self._workspace().shows_maps
        hidden = [
            n
            for n, p in descriptor.parameters().items()
            if p.maps_only and not (is_main and shows_maps)
        ]
        for name, others in () if shows_maps else _NORMALISATION.items():
            one, other = (descriptor.with_value(name, value).inspected_as() for value in others)
            hidden += [name] * (one == other)
        if (is_grey and descriptor.channel == "luminance") or not is_main:
            hidden.append("channel")
        form.set(descriptor.values(), tuple(hidden))

    def _change(self, descriptor: str, name: str, value: Any) -> None:
        project = self.session.project
        text = f"Change {project.descriptors[descriptor].parameters()[name].label.lower()}"
        self.session.edit(text, project.with_value(descriptor, name, value), (descriptor, name))


@lru_cache(256)
def _highest(descriptor: Descriptor, name: str, side: int) -> float:
    """The highest value for which the image is large enough, or else the value in hand."""
    declared = descriptor.parameters()[name]

    def value(step: int) -> float:
        return type(declared.default)(round(declared.low + step * declared.step, 6))  # type: ignore[no-any-return]

    def least_size(step: int) -> int:
        return descriptor.with_value(name, value(step)).least_size()

    steps = range(int((declared.high - declared.low) / declared.step + 1e-6) + 1)
    if name in _COMMON or declared.needs or least_size(steps[-1]) <= side:
        return declared.high
    return max(
        value(bisect_right(steps, side, key=least_size) - 1), float(getattr(descriptor, name))
    )

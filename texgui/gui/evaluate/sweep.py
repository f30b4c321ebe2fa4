"""A sweep as a curve or a heat map. A click applies a point to the whole app."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from texgui.evaluation.axes import Axis, value_text
from texgui.evaluation.sweeps import Point, Sweep
from texgui.gui.evaluate.heat_table import Cell, HeatTable, Side
from texgui.gui.evaluate.plots import Curve, Line, figure, hint
from texgui.gui.layers import ramp
from texgui.gui.search.setup import searching_with
from texgui.gui.session import Session
from texgui.gui.theme import small_font
from texgui.gui.widgets.controls import (
    Elided,
    action,
    action_button,
    card,
    column,
    label,
    named,
    row,
)

_APPLY = "Click a point to use it in the panel, Inspect and Search"
_NOT_VALID = "×"
_MOST_TEXTS = 14


class SweepPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.sweep: Sweep | None = None
        self.use_best = action(
            self, "Use the &best point", "Apply it to the panel, Inspect and Search", self._use_best
        )
        self.use_best.setEnabled(False)
        self.curve, self.heat = (
            Curve("Sweep curve", _APPLY),
            named(HeatTable(), "Sweep heat map", _APPLY),
        )
        self.headline, self.caption = label(role="title"), Elided(role="heading")
        self.caveats, self._key, self._across = (
            label(role="quiet", wrap=True),
            hint(),
            Elided(role="quiet"),
        )
        self.caveats.setFont(small_font(self))
        self._across.setAlignment(Qt.AlignmentFlag.AlignCenter)
        best = action_button(self.use_best, "Use it")
        top = card(
            row(
                self.headline,
                (column(None, self.caption, self.caveats, None, spacing=0), 1),
                best,
                spacing=16,
            )
        )
        plot = figure("Sweep", (self.curve, 1), self._across, (self.heat, 1), aside=self._key)
        self.setLayout(column(top, (plot, 1)))
        self.curve.chosen.connect(self._use)
        self.heat.chosen.connect(self._use)

    def draw(self, results: Sequence[Sweep]) -> None:
        self.sweep = sweep = results[0]
        best, is_curve = sweep.best, len(sweep.axes) == 1
        self.headline.setText(f"{best.score:.2f} %" if best else "– %")
        self.caption.setText(
            f"Best {sweep.measure}: {self._named(sweep, best)}" if best else "No score yet"
        )
        reason = next((point.reason for point in sweep.points if point.reason), "")
        self.caveats.setText(" ".join(sweep.caveats) if best else reason)
        keys = [f"{sweep.descriptor.title}, {sweep.measure} in %", "click a point to use it"]
        keys += [] if is_curve else ["brighter ranks higher"]
        self._key.setText("  ·  ".join(keys + [f"{_NOT_VALID} not valid"] * bool(reason)))
        self.use_best.setEnabled(best is not None)
        for widget in (self.curve, self._across, self.heat):
            widget.setVisible(is_curve != (widget is self.heat))
        texts = [_NOT_VALID if p.score is None else f"{p.score:.2f}" for p in sweep.points]
        (self._draw_curve if is_curve else self._draw_heat)(sweep, texts)
        self.mark_current()

    def mark_current(self) -> None:
        """Ring the point at which the panel stands."""
        if sweep := self.sweep:
            now = self._session.project.descriptors[sweep.descriptor.name].values()
            place = [values.index(now[name]) for name, values in sweep.axes if now[name] in values]
            on_grid = len(place) == len(sweep.axes)
            self.curve.mark(place[0] if on_grid and len(place) == 1 else None)
            self.heat.mark((place[0], place[1]) if on_grid and len(place) == 2 else None)

    def _draw_curve(self, sweep: Sweep, texts: list[str]) -> None:
        side, values = _side(sweep, sweep.axes[0]), sweep.axes[0].values
        is_scale = all(type(value) is float for value in values) and list(values) == sorted(values)
        x = np.array(values) if is_scale else np.arange(len(values))
        step = len(x) // _MOST_TEXTS + 1
        self.curve.texts = [text if step == 1 or text == _NOT_VALID else "" for text in texts]
        ticks = dict(zip(x[::step].tolist(), side.labels[::step], strict=True))
        self.curve.draw([Line(x, sweep.scores())], ticks)
        self._across.setText(side.title)

    def _draw_heat(self, sweep: Sweep, texts: list[str]) -> None:
        scores, colours = sweep.scores(), ramp("amount")
        # By rank, so that one very poor point does not make all the good ones look alike.
        levels, cells = np.unique(scores[np.isfinite(scores)]), {}
        for index, text in enumerate(texts):
            place = divmod(index, scores.shape[1])
            shade = 255 * (np.searchsorted(levels, scores[place]) + 1) // max(len(levels), 1)
            fill = (
                QColor(0, 0, 0, 0) if text == _NOT_VALID else QColor.fromRgba(int(colours[shade]))
            )
            cells[place] = Cell(text, fill)

        def explain(*place: int) -> str:
            point = _point_at(sweep, place)
            if point is None:
                return "Not done yet"
            return f"{self._named(sweep, point)}\n{point.reason or f'{point.score:.2f} %'}"

        self.heat.draw(_side(sweep, sweep.axes[0]), _side(sweep, sweep.axes[1]), cells, explain)

    def _named(self, sweep: Sweep, point: Point) -> str:
        declared = sweep.descriptor.parameters()
        return ", ".join(
            f"{declared[k].label.lower()} {value_text(v)}" for k, v in point.values.items()
        )

    def _use(self, *place: int) -> None:
        if self.sweep and (point := _point_at(self.sweep, place)):
            self._apply(self.sweep, point)

    def _use_best(self) -> None:
        if self.sweep and self.sweep.best:
            self._apply(self.sweep, self.sweep.best)

    def _apply(self, sweep: Sweep, point: Point) -> None:
        session = self._session
        if point.score is None:
            session.told.emit(f"This point is not valid. {point.reason}")
            return
        descriptor = sweep.descriptor_at(point)
        project = searching_with(session.project.with_descriptor(descriptor), descriptor)
        distance = {"distance": sweep.settings.distance} if sweep.settings.distance else {}
        project = replace(
            project, inspected=descriptor.name, options={**project.options, **distance}
        )
        session.edit("Use the sweep's point", project)
        session.told.emit(
            f"Inspect and Search now use {descriptor.title}: {self._named(sweep, point)}."
        )


def _side(sweep: Sweep, axis: Axis) -> Side:
    return Side(sweep.descriptor.parameters()[axis.name].label, list(map(value_text, axis.values)))


def _point_at(sweep: Sweep, place: Sequence[int]) -> Point | None:
    index = int(np.ravel_multi_index(tuple(place), [len(axis.values) for axis in sweep.axes]))
    return sweep.points[index] if index < len(sweep.points) else None

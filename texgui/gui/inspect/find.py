"""Heat maps of where the image is like a region, or unlike the rest."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Signal

from texgui.analysis.find import SETTINGS, TextureField, area_fraction
from texgui.descriptors.results import Map
from texgui.gui.jobs import Runner
from texgui.gui.layers import Layer, tints
from texgui.gui.picture import Picture
from texgui.gui.session import Session, View
from texgui.gui.theme import SERIES
from texgui.gui.widgets.camera import Camera
from texgui.gui.widgets.canvas import Overlay
from texgui.gui.widgets.controls import Choice, card, column, label, row
from texgui.gui.widgets.map_view import MapGrid
from texgui.gui.widgets.notice import Notice
from texgui.gui.widgets.parameter_form import ParameterForm
from texgui.regions import Region


@dataclass(frozen=True, eq=False)
class Finding:
    heat: Layer
    mask: Layer
    fraction: float


def heat_map(
    field: TextureField, region: Region | None, defects: bool, shape: tuple[int, ...]
) -> Map:
    marked = region.on(shape) if region else None
    return field.likeness(marked) if marked and not defects else field.oddness(marked)


class Find(View):
    shown = Signal()

    def __init__(self, session: Session, camera: Camera, overlays: list[Overlay]) -> None:
        super().__init__(session)
        self.values = {name: declared.default for name, declared in SETTINGS.items()}
        self.defects = False
        self.finding: Finding | None = None
        self._picture: Picture | None = None
        self._field: TextureField | None = None
        self.grid, self.notice = MapGrid(camera, overlays), Notice()
        self.setLayout(column(self.notice, (self.grid, 1)))
        self.goal = Choice("Find", "What the heat map shows", self.look_for)
        self.form = ParameterForm(SETTINGS)
        self.form.changed.connect(self._tune)
        self.area, self._basis = label(role="title"), label(role="quiet", wrap=True)
        area = column(self.area, label("of the image is in the mask", "quiet"), None, spacing=0)
        goal = column(self.goal, self._basis, None)
        parts = (goal, 3), (column(self.form, None), 3), (area, 2)
        self.controls = card(row(*parts, spacing=18))
        self._builder = Runner(self, self._built, self._failed)
        self._scorer = Runner(self, self._scored, self._failed)
        session.image_loaded.connect(self._follow_picture)  # also while hidden, to free the last

    def look_for(self, defects: bool) -> None:
        self.defects = defects
        self.follow()

    def refresh(self) -> None:
        picture, region = self.session.picture, self.session.region
        self.goal.offer([("Find this texture", False), ("Find defects", True)], self.defects)
        self.form.set(self.values)
        basis = region.name if region else "the prevailing texture" if self.defects else "a region"
        question = f"{'What differs from' if self.defects else 'What is like'} {basis}."
        if self._field and self._field.window > 1.25 * self.values["window"]:
            question += f" At this image's size, the window is {self._field.window} px."
        self._basis.setText(question)
        self._follow_picture()
        if picture is None:
            return
        window = self.values["window"]
        self._builder.run(partial(TextureField, picture.pixels, window), window, live=True)
        self.session.task_started.emit(self._builder, "Measuring the texture")
        if region is None and not self.defects:
            self._scorer.cancel()
            self._scored(None)
            self.notice.say("Draw or select a region on the texture that you want to find.")
        elif self._field:
            given = (self._field, region, self.defects, self.values["threshold"])
            self._scorer.run(partial(_score, picture, *given), given, live=True)

    def _follow_picture(self) -> None:
        if self.session.picture is not self._picture:
            self._picture, self._field = self.session.picture, None
            self._builder.cancel()
            self._scorer.cancel()
            self._scored(None)

    def _tune(self, name: str, value: float) -> None:
        self.values[name] = value
        self.refresh()

    def _built(self, field: TextureField) -> None:
        self._field = field
        self.follow()

    def _scored(self, finding: Finding | None) -> None:
        self.finding = finding
        self.notice.clear()
        self.area.setText(f"{100 * finding.fraction:.1f} %" if finding else "–")
        (view,) = self.grid.hold(1)
        if finding and self._picture:
            view.draw(finding.heat, [(self._picture.layer, 1), (finding.heat, 0.8)])
        else:
            view.clear()
        self.shown.emit()

    def _failed(self, message: str) -> None:
        self._scored(None)
        self.notice.complain(message)


def _score(
    picture: Picture, field: TextureField, region: Region | None, defects: bool, threshold: float
) -> Finding:
    found = heat_map(field, region, defects, picture.pixels.shape)
    heat = Layer.of_map(found, span=(0, 1))
    above = (found.values >= threshold).view(np.uint8)
    mask = Layer([above], tints(SERIES[4 if defects else 0]), None, None, heat.corner, heat.cell)
    return Finding(heat, mask, area_fraction(found, threshold, picture.pixels.shape))

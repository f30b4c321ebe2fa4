"""A above B: their maps, their histograms overlaid, and the distance between them."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent

from texgui.analysis.compare import Distortion, compare
from texgui.descriptors import Descriptor
from texgui.descriptors.results import Map
from texgui.gui.inspect.sheet import Sheet, placed
from texgui.gui.inspect.staging import StagedRunner
from texgui.gui.jobs import Runner
from texgui.gui.layers import Layer
from texgui.gui.picture import Cut, Picture, short_name
from texgui.gui.session import Session, View
from texgui.gui.widgets.camera import Camera
from texgui.gui.widgets.charts import Charts
from texgui.gui.widgets.controls import (
    Elided,
    action,
    action_button,
    button,
    card,
    column,
    label,
    row,
    split,
)
from texgui.gui.widgets.map_view import MapGrid, number
from texgui.gui.widgets.notice import Notice
from texgui.gui.widgets.parameter_form import ParameterForm
from texgui.pixels import Array
from texgui.regions import Region
from texgui.search.distances import choose_distance

_LEAST_WIDTH = 135


@dataclass(frozen=True)
class Side:
    picture: Picture
    region: Region | None
    descriptor: Descriptor
    distortion: Distortion

    @property
    def size(self) -> tuple[int, int]:
        return self.region.box[2:] if self.region else self.picture.size

    @property
    def origin(self) -> tuple[int, int]:
        """Maps start at the corner of the region, so that two regions lie alike on the screen."""
        x, y = self.region.box[:2] if self.region else (0, 0)
        return max(0, x), max(0, y)

    def __str__(self) -> str:
        region = f", {self.region.name}" if self.region else ""
        changes = self.descriptor.changed_values() | self.distortion.changed_values()
        details = "".join(f", {name.replace('_', ' ')} {value}" for name, value in changes.items())
        return f"{short_name(self.picture.item)}{region} · {self.descriptor.title}{details}"


@dataclass(frozen=True, eq=False)
class Described:
    side: Side
    sheet: Sheet
    layers: list[Layer]

    @cached_property
    def vector(self) -> Array:
        """Apart from the maps, so that they need not wait for it."""
        return self.side.descriptor.describe_patch(self.sheet.patch).vector


class Compare(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.distortion = Distortion()
        self._subject: tuple[Picture, Region | None] | None = None
        self._parameters: Descriptor | None = None
        self.results: list[Described | None] = [None, None]
        self.camera, self.notice = Camera(self), Notice()
        self.grids = [MapGrid(self.camera, rows=1) for _ in "AB"]
        self._titles = [Elided(role="heading") for _ in "AB"]
        halves = zip(self._titles, ((grid, 1) for grid in self.grids), strict=True)
        self.setLayout(column(self.notice, *(part for half in halves for part in half), spacing=3))

        pin = partial(action, self, checkable=True)
        self.pin_subject = pin("Pin image as A", "Keep this image or region as A", self._pin)
        self.pin_parameters = pin("Pin parameters as A", "Keep these parameters for A", self._pin)
        self.form = ParameterForm(Distortion.parameters())
        self.form.changed.connect(lambda name, value: self._distort(**{name: value}))
        self.distance, self._measure = label(role="title"), label(role="quiet", wrap=True)
        reset = button("Reset", "Undo the distortion", lambda: self._distort(**vars(Distortion())))
        pins = row(*map(action_button, (self.pin_subject, self.pin_parameters)))
        heading = row(label("Distort B", "heading"), None, reset)
        score = row(self.distance, (self._measure, 1), spacing=10)
        self.charts = Charts()
        panel = card(pins, heading, self.form, None, score)
        self.controls = split(Qt.Orientation.Horizontal, (self.charts, 6), (panel, 4))

        self._runners = [
            StagedRunner(self, self.camera, partial(self._take, at), partial(self._failed, at))
            for at in (0, 1)
        ]
        self._comparer = Runner(self, self._compared, lambda why: self._compared(("–", why)))

    def sides(self) -> list[Side]:
        """Whatever is not pinned for A, it shares with B."""
        picture, project = self.session.picture, self.session.project
        if picture is None:
            return []
        subject, descriptor = (picture, self.session.region), project.descriptors[project.inspected]
        a = Side(*(self._subject or subject), self._parameters or descriptor, Distortion())
        return [a, Side(*subject, descriptor, self.distortion)]

    def refresh(self) -> None:
        self.form.set(vars(self.distortion))
        if sides := self.sides():
            widths, heights = zip(*(side.size for side in sides), strict=True)
            self.camera.frame(max(1, *widths), max(1, *heights))
        for side, runner in zip(sides, self._runners, strict=False):
            describe = partial(_describe, side)
            runner.show(
                side.picture, side.region, describe, side, side.descriptor.name, side.origin
            )

    def hideEvent(self, event: QHideEvent) -> None:
        """Two sets of maps are too much to keep out of sight."""
        self.results = [None, None]
        self._comparer.cancel()
        for runner in self._runners:
            runner.forget()
        self._draw_maps()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw_maps()

    def _draw_maps(self) -> None:
        """As many as have room to be read."""
        for grid, described in zip(self.grids, self.results, strict=True):
            layers = described.layers[: max(2, self.width() // _LEAST_WIDTH)] if described else []
            for view, layer in zip(grid.hold(len(layers)), layers, strict=True):
                view.draw(layer, badge=described.sheet.badge if described else "")

    def _pin(self) -> None:
        if sides := self.sides():
            b, subject, parameters = sides[1], self.pin_subject, self.pin_parameters
            self._subject = (
                (self._subject or (b.picture, b.region)) if subject.isChecked() else None
            )
            self._parameters = (
                (self._parameters or b.descriptor) if parameters.isChecked() else None
            )
        self.follow()

    def _distort(self, **changes: float) -> None:
        self.distortion = replace(self.distortion, **changes)
        self.refresh()

    def _take(self, at: int, described: Described) -> None:
        self.results[at] = described
        self._titles[at].setText(f"{'AB'[at]}: {described.side}")
        self._draw_maps()
        a, b = self.results
        if not (a and b):
            return
        self.notice.clear()
        bars, lines = a.sheet.charts, b.sheet.charts
        alike = [chart.labels for chart in bars] == [chart.labels for chart in lines]
        heading = "A (blue bars) and B (orange line)" if alike else "A, then B"
        heading += " (preview)" if a.sheet.badge or b.sheet.badge else ""
        self.charts.draw(heading, bars if alike else bars + lines, lines if alike else ())
        self._comparer.run(partial(_distance, a, b), live=not b.sheet.cut.is_preview)

    def _failed(self, at: int, message: str) -> None:
        self.results[at] = None
        self._draw_maps()
        self.charts.draw("", ())
        self._comparer.cancel()
        self._compared(("–", ""))
        self.notice.complain(f"{'AB'[at]}: {message}")

    def _compared(self, result: tuple[str, str]) -> None:
        self.distance.setText(result[0])
        self._measure.setText(result[1])


def _describe(side: Side, cut: Cut) -> Described:
    pixels, mask, (x, y) = cut.of(side.picture.pixels)
    height, width = pixels.shape[:2]
    pixels, mask = side.distortion.apply(pixels, mask)
    # Turning grows the canvas, whose middle is to stay in place.
    x, y = x - (pixels.shape[1] - width) // 2 * cut.step, y - (len(pixels) - height) // 2 * cut.step
    left, top = side.origin
    patch = cut.patch(pixels, mask, (x - left, y - top), side.descriptor.channel)
    sheet = Sheet.of(side.descriptor, patch, cut)
    image = placed(Map("Image", patch.grey, "grey"), patch, cut, side.picture.layer.span)
    if patch.inside is not None:
        image.levels, image.counted = image.levels[:1], patch.inside
    return Described(side, sheet, [image, *sheet.layers])


def _distance(a: Described, b: Described) -> tuple[str, str]:
    of_a, of_b = a.side.descriptor, b.side.descriptor
    if a.sheet.cut.is_preview or b.sheet.cut.is_preview:
        return "…", "The distance follows when the preview is complete."
    distance = compare(of_a, a.vector, b.vector, descriptor_b=of_b)
    return number(distance), f"{choose_distance(of_a).title} distance"

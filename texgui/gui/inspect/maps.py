"""The inspected descriptor's maps."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from texgui.descriptors import Descriptor
from texgui.descriptors.results import Chart
from texgui.gui.inspect.sheet import Sheet, badge, normalised, placed
from texgui.gui.inspect.staging import StagedRunner
from texgui.gui.jobs import Runner
from texgui.gui.layers import Layer, tints
from texgui.gui.picture import Cut, Picture
from texgui.gui.session import Session, View
from texgui.gui.theme import LIT
from texgui.gui.widgets.camera import Camera
from texgui.gui.widgets.canvas import Overlay, Stack
from texgui.gui.widgets.controls import Choice, column
from texgui.gui.widgets.map_view import MapGrid
from texgui.gui.widgets.notice import Notice

_FADED = 0.25
_MOST_AT_ONCE = 10
_PAGE = 6
"""Whole scales or levels, whether each has one, two or three maps."""


class Maps(View):
    shown = Signal()
    """`sheet` or `lit` is new."""

    def __init__(
        self, session: Session, camera: Camera, overlays: list[Overlay], feeds: QWidget
    ) -> None:
        super().__init__(session)
        self.feeds = feeds
        self.grid, self.notice = MapGrid(camera, overlays), Notice()
        self.pages = Choice("Maps", "Which of the many maps are shown", self._turn_to)
        self._first = 0
        self.pages.hide()
        self.setLayout(column(self.notice, self.pages, (self.grid, 1)))
        self.sheet: Sheet | None = None
        self.lit: Layer | None = None
        """The pixels of the histogram bar that is pointed at."""
        self.over_image = False
        self._picture: Picture | None = None
        self._normalised: tuple[Layer, Cut] | None = None
        self._inspector = StagedRunner(self, camera, self._inspected, self._failed)
        self._normaliser = StagedRunner(self, camera, self._take_normalised, self._failed)
        self._locator = Runner(self, self._located, self._failed)
        self._patience = QTimer(self, singleShot=True, interval=700)
        self._patience.timeout.connect(self._ask_for_patience)

    def refresh(self) -> None:
        picture, region, project = self.session.picture, self.session.region, self.session.project
        if picture is not self._picture:
            self._picture, self._normalised = picture, None
            self._normaliser.forget()
            self._inspector.forget()
            self._inspected(None)
            self._patience.start()
        if picture:
            descriptor = project.descriptors[project.inspected]
            scale = (
                descriptor.channel,
                descriptor.normalise,
                descriptor.mean,
                descriptor.deviation,
            )
            plain = descriptor.inspected_as()
            inspect = partial(Sheet.of_picture, plain, picture)
            self._inspector.show(picture, region, inspect, plain, plain.name)
            self._normaliser.show(picture, region, partial(_normalise, descriptor, picture), scale)

    def follow(self) -> None:
        """The histograms come from here too, and stay in sight while another view is enlarged."""
        if self.isVisible() or self.feeds.isVisible():
            self.refresh()

    def light_up(self, chart: Chart, index: int) -> None:
        sheet, locate = self.sheet, chart.locate
        if sheet and locate and index >= 0:

            def find() -> Layer:
                layer = placed(locate(index), sheet.patch, sheet.cut)
                layer.colours = tints(LIT)
                return layer

            self._locator.run(find, live=True)
        else:
            self._locator.cancel()
            self._located(None)

    def lay_over_image(self, over: bool) -> None:
        self.over_image = over
        self._draw()

    def _ask_for_patience(self) -> None:
        if self.sheet is None and self._inspector.busy:
            self.notice.say("Preparing the maps. The first use after an install takes a moment.")

    def _inspected(self, sheet: Sheet | None) -> None:
        self.sheet, self.lit = sheet, None
        self._locator.cancel()
        self.notice.say(_remark(sheet) if sheet else "")
        self._draw()
        self.shown.emit()

    def _failed(self, message: str) -> None:
        self.grid.hold(1)
        self._inspected(None)
        self.notice.complain(message)

    def _take_normalised(self, result: tuple[Layer, Cut]) -> None:
        self._normalised = result
        self._draw()

    def _located(self, layer: Layer | None) -> None:
        self.lit = layer
        self.shown.emit()

    def _turn_to(self, first: int) -> None:
        self._first = first
        self._draw()

    def _page_of(self, layers: list[Layer]) -> list[Layer]:
        """Too many maps at once would all be too small to read."""
        size = _PAGE if len(layers) > _MOST_AT_ONCE else _MOST_AT_ONCE
        pages = {first: layers[first : first + size] for first in range(0, len(layers), size)}
        if self._first not in pages:
            self._first = 0
        titles = ((_title(page, first, len(layers)), first) for first, page in pages.items())
        self.pages.offer(titles, self._first)
        self.pages.setVisible(len(pages) > 1)
        return pages.get(self._first, [])

    def _draw(self) -> None:
        layers = self._page_of(self.sheet.layers) if self.sheet else []
        # Without a sheet the views keep their places, so that nothing jumps between images.
        count = 1 + len(layers) if self.sheet else len(self.grid.views) or 6
        first, *others = self.grid.hold(count)
        if self._normalised:
            layer, cut = self._normalised
            first.draw(layer, self._stack(layer, cut, False), badge(cut))
        else:
            first.clear()
        for index, view in enumerate(others):
            if self.sheet:
                layer = layers[index]
                view.draw(
                    layer, self._stack(layer, self.sheet.cut, self.over_image), self.sheet.badge
                )
            else:
                view.clear()

    def _stack(self, layer: Layer, cut: Cut, over_image: bool) -> Stack:
        if self._picture and over_image:
            return [(self._picture.layer, 1), (layer, 0.5)]
        if self._picture and (cut.region or cut.box):
            return [(self._picture.layer, _FADED), (layer, 1)]
        return [(layer, 1)]


def _title(page: list[Layer], first: int, total: int) -> str:
    if len(page) == 1:
        return f"Map {first + 1} of {total}: {page[0].title}"
    return f"Maps {first + 1}–{first + len(page)} of {total}: {page[0].title} … {page[-1].title}"


def _normalise(descriptor: Descriptor, picture: Picture, cut: Cut) -> tuple[Layer, Cut]:
    return normalised(descriptor, picture.patch(cut, descriptor.channel), cut), cut


def _remark(sheet: Sheet) -> str:
    what = "region" if sheet.cut.region else "image"
    if sheet.cut.is_preview or sheet.patch.deviation:
        return ""
    if not sheet.patch.count:
        return f"The {what} has no pixel with a value."
    return f"The {what} is constant: it has no texture."

"""Puts Inspect together: the image on the left, and four ways to look at it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence

from texgui import snippets
from texgui.descriptors import descriptor_types
from texgui.gui.inspect.compare import Compare
from texgui.gui.inspect.cooccurrence import CooccurrencePanel
from texgui.gui.inspect.exports import Exports
from texgui.gui.inspect.find import Find
from texgui.gui.inspect.maps import Maps
from texgui.gui.inspect.original import Original
from texgui.gui.inspect.probe import ProbePanel, SamplePoints
from texgui.gui.inspect.region_actions import RegionActions
from texgui.gui.inspect.region_editor import RegionEditor
from texgui.gui.inspect.region_table import RegionTable
from texgui.gui.inspect.sheet import Sheet, headed
from texgui.gui.inspect.wavelet import WaveletPanel
from texgui.gui.session import Session
from texgui.gui.widgets.camera import Camera
from texgui.gui.widgets.canvas import Overlay
from texgui.gui.widgets.charts import Charts
from texgui.gui.widgets.controls import (
    Choice,
    action,
    action_button,
    column,
    row,
    split,
    tabs,
    tool_button,
)
from texgui.gui.widgets.notice import Notice
from texgui.gui.workspace import Workspace
from texgui.project import Subject

Keys = QKeySequence.StandardKey
_MODES = {
    "Maps": "The descriptor's maps and histograms, the wavelet subbands and the GLCMs",
    "Regions": "A table of the regions' features",
    "Find": "Where the image is like a region, or unlike the rest",
    "Compare": "Two images, regions or sets of parameters side by side",
}


class Inspect(Workspace):
    title = "Inspect"
    menu_title = "&Inspect"
    shows_maps = True
    summary = "Look at one image's maps while you tune the parameters"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.camera = camera = Camera(self)
        self.editor, points = RegionEditor(session, camera), SamplePoints(camera)
        overlays: list[Overlay] = [self.editor, points]
        self.regions = RegionActions(self, session, self.editor, self._shrink)
        self.original = Original(session, camera, overlays)
        self.charts = Charts()
        self.maps = Maps(session, camera, overlays, self.charts)
        self.wavelet = WaveletPanel(session, camera)
        self.cooccurrence = CooccurrencePanel(session, camera)
        self.table = RegionTable(session, self.regions.load)
        self.finder, self.compare = Find(session, camera, [self.editor]), Compare(session)
        self.probe = ProbePanel(session, camera, self.maps, points)
        self.exports = Exports(self, session, self.finder)
        self._charted: Sheet | None = None
        self._enlargeable = (self.original, self.maps, self.finder)
        self._make_actions()
        self._lay_out()

        self.maps.shown.connect(self._follow_maps)
        self.finder.shown.connect(self._follow_maps)
        self.charts.pointed.connect(self.maps.light_up)
        self.probe.binned.connect(self.charts.mark)
        self.modes.currentChanged.connect(self._shrink)
        self.modes.currentChanged.connect(self._arrange)
        for part in self._enlargeable:
            part.grid.enlarged.connect(self._enlarge)
        # The camera must know the image before the views ask it what is in sight.
        session.image_loaded.connect(lambda picture: camera.frame(*picture.size))
        self._arrange()

    @property
    def mode(self) -> str:
        return self.modes.tabText(self.modes.currentIndex())

    def refresh(self) -> None:
        session, picture = self.session, self.session.picture
        titles = ((kind.title, name) for name, kind in descriptor_types().items())
        self.descriptor.offer(titles, session.project.inspected)
        if session.image_error:
            self.notice.say(session.image_error, ("Try again", session.reload), problem=True)
        else:
            self.notice.say("" if session.project.image else "Choose an image in the library.")
        self.body.setVisible(picture is not None)
        page, pages = (picture.item.page, picture.pages) if picture else (0, 1)
        self.previous_page.setEnabled(page > 0)
        self.next_page.setEnabled(page < pages - 1)
        for stepper in self._steppers:
            stepper.setVisible(pages > 1)
        self.whole_file.setEnabled(bool(picture and picture.item.box))
        self._whole_file_button.setVisible(self.whole_file.isEnabled())
        self.search.setEnabled(picture is not None)
        self.rename.setEnabled(session.region is not None)
        for entry in (self.exports.features, self.exports.maps):
            entry.setEnabled(picture is not None)

    def tuned(self) -> list[str]:
        beside = ("dwt", "glcm") if self.mode == "Maps" else ()
        return list(dict.fromkeys([self.session.project.inspected, *beside]))

    def menu_entries(self) -> list[QAction | None]:
        regions, compare = self.regions, self.compare
        making = [*regions.tools.values(), regions.load]
        editing = [regions.next, regions.whole, self.rename, regions.delete, regions.clear]
        using = [self.table.copy, self.search, compare.pin_subject, compare.pin_parameters]
        viewing = [*self._zooms, self.overlay, self.previous_page, self.next_page, self.whole_file]
        return [*self._mode_entries, None, *making, None, *editing, None, *using, None, *viewing]

    def export_entries(self) -> list[QAction]:
        return self.exports.entries()

    def snippet(self) -> Callable[[], snippets.Snippet] | None:
        subject, project = self.session.subject, self.session.project
        if subject is None:
            return None
        descriptor, finder = project.descriptors[project.inspected], self.finder
        a, b = ((s.descriptor, Subject(s.picture.item, s.region)) for s in self.compare.sides())
        return {
            "Maps": partial(snippets.maps_snippet, descriptor, subject),
            "Regions": partial(
                snippets.features_snippet, descriptor, subject.item, self.session.regions
            ),
            "Find": partial(
                snippets.find_snippet, subject.item, subject.region, finder.defects, **finder.values
            ),
            "Compare": partial(snippets.compare_snippet, *a, *b, self.compare.distortion),
        }[self.mode]

    def _make_actions(self) -> None:
        entry = partial(action, self)
        self.modes = tabs("Inspect mode", "What to look at", _MODES.items())
        self._mode_entries = [
            entry(
                f"Show {name.lower()}", help, partial(self.modes.setCurrentIndex, at), f"F{at + 6}"
            )
            for at, (name, help) in enumerate(_MODES.items())
        ]
        self._zooms = [
            entry("Zoom in", "Look closer", lambda: self._camera().zoom(1.5), "Ctrl++; Ctrl+="),
            entry("Zoom out", "See more", lambda: self._camera().zoom(1 / 1.5), Keys.ZoomOut),
            entry(
                "Fit", "Show the whole image", lambda: self._camera().fit(), "Ctrl+0", picture="fit"
            ),
        ]
        self.overlay: QAction = entry(
            "Maps over the image",
            "Lay the maps over the image",
            lambda: self.maps.lay_over_image(self.overlay.isChecked()),
            "O",
            checkable=True,
            picture="overlay",
        )
        self.search = entry(
            "&Search with this",
            "Search the library for this image or region",
            self._search,
            Keys.Find,
            picture="search",
        )
        self.rename = entry("Rename region", "Rename the selected region", self._rename, "F2")
        self.previous_page, self.next_page = (
            entry(
                f"{name.title()} page",
                f"Show the {name} page",
                partial(self._turn, by),
                key,
                picture=name,
            )
            for name, by, key in (("previous", -1, "["), ("next", 1, "]"))
        )
        self.whole_file = entry("Whole file", "Show the image that this tile is from", self._untile)

    def _lay_out(self) -> None:
        self.descriptor = Choice(
            "Descriptor", "Whose maps are shown", lambda name: self.session.go(inspected=name)
        )
        self._steppers = [tool_button(self.previous_page), tool_button(self.next_page)]
        self._whole_file_button = action_button(self.whole_file, style="link")
        tools = map(tool_button, (*self.regions.tools.values(), self._zooms[2], self.overlay))
        bar = row(
            self.descriptor, self.modes, None, self._whole_file_button, *self._steppers, spacing=8
        )
        bar.addLayout(row(*tools, tool_button(self.search, "Search"), spacing=0))
        across = partial(split, Qt.Orientation.Horizontal)
        self._top = across(
            (self.original, 33), (self.maps, 60), (self.finder, 33), (self.compare, 150)
        )
        self._details = across(
            (self.table, 49), (self.charts, 40), (self.wavelet, 24), (self.cooccurrence, 27)
        )
        below = (self._details, 40), (self.finder.controls, 8), (self.compare.controls, 40)
        self.body, self.notice = split(Qt.Orientation.Vertical, (self._top, 60), *below), Notice()
        self.setLayout(column(bar, self.notice, (self.body, 1000), None))
        self.setAccessibleName("Inspect")

    def _arrange(self) -> None:
        parts = {
            "Maps": (self.maps, self._details, self.wavelet, self.cooccurrence),
            "Regions": (self.maps, self._details, self.table),
            "Find": (self.finder, self.finder.controls),
            "Compare": (self.compare, self.compare.controls),
        }
        shown = {self.original, *parts[self.mode]}
        if enlarged := {part for part in self._enlargeable if part.grid.is_enlarged}:
            shown -= {*self._enlargeable, self.compare} - enlarged
        every = {self.original, *(part for group in parts.values() for part in group)}
        for part in sorted(every, key=shown.__contains__):
            part.setVisible(part in shown)
        self.descriptor.setEnabled(self.mode != "Find")
        self._follow_maps()
        self.session.changed.emit()

    def _enlarge(self, enlarged: bool) -> None:
        self.session.told.emit("Double click or press Esc to see all maps again." * enlarged)
        self._arrange()

    def _shrink(self) -> bool:
        enlarged = [part.grid for part in self._enlargeable if part.grid.is_enlarged]
        for grid in enlarged:
            grid.show_alone(None)
        return bool(enlarged)

    def _follow_maps(self) -> None:
        sheet, finding = self.maps.sheet, self.finder.finding if self.mode == "Find" else None
        self.original.mark(self.maps.lit, finding.mask if finding else None)
        self.exports.found.setEnabled(finding is not None)
        if sheet is None or sheet is not self._charted:
            self._charted = sheet
            title = self.session.project.descriptors[self.session.project.inspected].title
            self.charts.draw(
                headed(title, sheet.cut) if sheet else title,
                sheet.charts if sheet else (),
            )

    def _camera(self) -> Camera:
        return self.compare.camera if self.mode == "Compare" else self.camera

    def _search(self) -> None:
        if subject := self.session.subject:
            self.session.search_for(subject)

    def _rename(self) -> None:
        self.modes.setCurrentIndex(list(_MODES).index("Regions"))
        self.table.rename()

    def _turn(self, by: int) -> None:
        if picture := self.session.picture:
            self.session.go(image=replace(picture.item, page=picture.item.page + by))

    def _untile(self) -> None:
        if picture := self.session.picture:
            self.session.go(image=replace(picture.item, box=None))

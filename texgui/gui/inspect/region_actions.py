"""The tools and menu entries that make, load, choose and delete regions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from texgui.gui import dialogs
from texgui.gui.inspect.region_editor import RegionEditor, unused_name
from texgui.gui.jobs import Runner
from texgui.gui.picture import Picture
from texgui.gui.session import Session
from texgui.gui.widgets.controls import action
from texgui.io.masks import read_regions
from texgui.regions import SHAPES, Region

_HELP = {
    "rectangle": "Drag on the image to draw a rectangle",
    "ellipse": "Drag on the image to draw an ellipse",
    "polygon": "Click each corner of a polygon, and double click the last",
}


class RegionActions(QObject):
    def __init__(
        self, parent: QWidget, session: Session, editor: RegionEditor, shrink: Callable[[], bool]
    ) -> None:
        """`shrink` puts an enlarged map back, and tells whether there was one."""
        super().__init__(parent)
        self._parent, self._session, self._editor = parent, session, editor
        self._shrink, self._hinted = shrink, ""
        self.tools = {
            kind: action(
                self,
                f"Draw &{kind}",
                _HELP[kind],
                partial(self._use, kind),
                kind[0].upper(),
                checkable=True,
                picture=kind,
            )
            for kind in SHAPES
        }
        self.load = action(
            self, "Load &mask…", "Add the regions of a mask or label image", self._ask
        )
        self.next = action(self, "&Next region", "Select the next region", self._select_next, "N")
        self.whole = action(
            self,
            "&Whole image",
            "Put away the tool, the enlarged map or the selection",
            self._escape,
            "Esc",
        )
        self.delete = action(
            self, "&Delete region", "Delete the selected region", self._delete, "Del; Backspace"
        )
        self.clear = action(
            self,
            "Delete all regions",
            "Delete this image's regions",
            lambda: session.edit_regions("Delete all regions", (), None),
        )
        self._loader = Runner(self, self._loaded, session.complained.emit)
        editor.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        if self._editor.tool != self._hinted:
            self._hinted = self._editor.tool
            self._session.told.emit(f"{_HELP[self._hinted]}." if self._hinted else "")
        for kind, tool in self.tools.items():
            tool.setChecked(kind == self._editor.tool)
        self.delete.setEnabled(self._session.region is not None)
        for entry in (self.next, self.clear):
            entry.setEnabled(bool(self._session.regions))

    def _use(self, kind: str) -> None:
        self._editor.use("" if self._editor.tool == kind else kind)

    def _escape(self) -> None:
        if self._editor.tool:
            self._editor.use("")
        elif not self._shrink():
            self._session.select(None)

    def _select_next(self) -> None:
        regions, region = self._session.regions, self._session.region
        self._session.select(regions[(regions.index(region) + 1) % len(regions) if region else 0])

    def _delete(self) -> None:
        kept = tuple(region for region in self._session.regions if region != self._session.region)
        self._session.edit_regions("Delete region", kept, None)

    def _ask(self) -> None:
        picture = self._session.picture
        if picture and (path := dialogs.ask_file(self._parent, "Load a mask or label image")):
            self._loader.run(partial(_read, picture, path))

    def _loaded(self, result: tuple[Picture, list[Region]]) -> None:
        picture, loaded = result
        if picture is not self._session.picture:
            return
        by_name = {region.name: region for region in self._session.regions}
        for region in loaded:
            if by_name.get(region.name, region) != region:
                region = replace(region, name=unused_name(tuple(by_name.values()), region.name))
            by_name[region.name] = region
        only = region if len(loaded) == 1 else None
        self._session.edit_regions("Load mask", tuple(by_name.values()), only)


def _read(picture: Picture, path: Path) -> tuple[Picture, list[Region]]:
    found = read_regions(path, picture.pixels.shape, picture.orientation, picture.item.page)
    return picture, [Region.of_mask(name, region, path) for name, region in found.items()]

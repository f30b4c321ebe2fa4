"""What Inspect writes to files. Everything is computed afresh, so that no preview gets in."""

from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from texgui.analysis.api import find_defects, find_texture
from texgui.analysis.measure import provenance, region_table
from texgui.descriptors import maps
from texgui.gui import dialogs
from texgui.gui.inspect.find import Find
from texgui.gui.jobs import Runner
from texgui.gui.session import Session
from texgui.gui.sources import source_files
from texgui.gui.widgets.controls import action
from texgui.io.maps import write_maps
from texgui.io.names import display_name, safe_stem
from texgui.io.tables import write_table
from texgui.io.writing import unused_path


class Exports:
    def __init__(self, parent: QWidget, session: Session, find: Find) -> None:
        self._parent, self._session, self._find = parent, session, find
        self.features = action(
            parent, "&Features of this image…", "One row for each region", self._features, "Ctrl+E"
        )
        self.maps = action(parent, "&Maps as TIFF…", "Every map with its true values", self._maps)
        self.found = action(
            parent, "&Heat map and mask…", "What Find shows, as two TIFF files", self._found
        )

    def entries(self) -> list[QAction]:
        return [self.features, self.maps, self.found]

    def _features(self) -> None:
        picture, project = self._session.picture, self._session.project
        regions = self._session.regions
        descriptor = project.descriptors[project.inspected]
        stem = f"{picture.item.path.stem}-{descriptor.name}" if picture else ""
        if picture and (
            path := dialogs.ask_target(self._parent, "Export features", stem, dialogs.TABLES)
        ):

            def write(runner: Runner) -> str:
                table = region_table(
                    descriptor, picture.item, picture.pixels, regions, runner.report
                )
                write_table(path, table, source_files(project))
                return f"Saved {display_name(path)}."

            self._session.in_background("Exporting features", write)

    def _maps(self) -> None:
        picture, project = self._session.picture, self._session.project
        region = self._session.region
        descriptor = project.descriptors[project.inspected]
        if picture and (parent := dialogs.ask_folder(self._parent, "Export maps into")):

            def write(runner: Runner) -> str:
                shape = picture.pixels.shape
                mask = region.on(shape).full(shape) if region else None
                made = maps(picture.pixels, descriptor, mask=mask)
                about = {"source": str(picture.item), **provenance(descriptor)}
                folder = unused_folder(parent, f"{picture.item.path.stem}-{descriptor.name}")
                write_maps(folder, made, about, source_files(project), runner.report)
                return f"Saved {len(made)} maps in {display_name(folder)}."

            self._session.in_background("Exporting maps", write)

    def _found(self) -> None:
        picture, project = self._session.picture, self._session.project
        region = self._session.region
        values, defects = dict(self._find.values), self._find.defects
        if picture and (parent := dialogs.ask_folder(self._parent, "Export the heat map into")):

            def write(runner: Runner) -> str:
                if region and not defects:
                    kind, found = "likeness", find_texture(picture.pixels, region, **values)
                else:
                    kind, found = "oddness", find_defects(picture.pixels, region, **values)
                about = {
                    "source": str(picture.item),
                    "region": region,
                    "area_fraction": found.area_fraction,
                }
                made = {"heat": found.heat, "mask": found.mask}
                folder = unused_folder(parent, f"{picture.item.path.stem}-{kind}")
                write_maps(folder, made, about | values, source_files(project), runner.report)
                return f"Saved the heat map and the mask in {display_name(folder)}."

            self._session.in_background("Exporting the heat map", write)


def unused_folder(parent: Path, name: str) -> Path:
    """A folder dialog asks nothing about replacing files, so each export gets its own folder."""
    return unused_path(parent / safe_stem(name))

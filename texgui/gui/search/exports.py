"""What Search writes to files."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from texgui.analysis.measure import feature_table, hits_table
from texgui.descriptors import Descriptor
from texgui.gui import dialogs
from texgui.gui.jobs import Runner
from texgui.gui.search.asking import Question
from texgui.gui.session import Session
from texgui.gui.sources import source_files
from texgui.io.copies import copy_ranked
from texgui.io.items import Problem
from texgui.io.names import display_name
from texgui.io.tables import write_table
from texgui.search.library import Hit


def export_results(parent: QWidget, session: Session, asked: Question, hits: Sequence[Hit]) -> None:
    project = session.project
    if path := dialogs.ask_target(parent, "Export results", "results", {".csv": "Table"}):

        def write(_: Runner) -> str:
            about = {"query": str(asked.query.item), **asked.options}
            about |= {"region": str(asked.query.region)} if asked.query.region else {}
            about["measure"] = about.pop("distance", "default")
            table = hits_table(hits, asked.library.descriptor, project.marks, about)
            write_table(path, table, source_files(project))
            return f"Saved {display_name(path)}."

        session.in_background("Exporting results", write)


def copy_results(parent: QWidget, session: Session, hits: Sequence[Hit]) -> None:
    if folder := dialogs.ask_folder(parent, "Copy the results into"):

        def write(runner: Runner) -> str:
            copied = copy_ranked([hit.item for hit in hits], folder, runner.report)
            return _done(f"Copied {len(copied.files)} to {display_name(folder)}.", copied.problems)

        session.in_background("Copying", write)


def export_library(parent: QWidget, session: Session, descriptor: Descriptor) -> None:
    project, folder = session.project, session.project.folder
    stem = f"{folder.name}-{descriptor.name}" if folder else ""
    if folder and (path := dialogs.ask_target(parent, "Export features", stem, dialogs.TABLES)):

        def write(runner: Runner) -> str:
            measured = feature_table([folder], descriptor, project.tile, progress=runner.report)
            write_table(path, measured.table, source_files(project), runner.report)
            return _done(f"Saved {display_name(path)}.", measured.problems)

        session.in_background("Exporting features", write)


def _done(message: str, problems: list[Problem]) -> str:
    if problems:
        raise ValueError(f"{message} {len(problems):,} had to be left out, such as: {problems[0]}")
    return message

"""Puts Search together: the query and marks on the left, and the results beside them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShowEvent

from texgui.gui import dialogs
from texgui.gui.catalogue import Catalogue
from texgui.gui.jobs import Runner
from texgui.gui.picture import short_name
from texgui.gui.search import exports
from texgui.gui.search.asking import Question
from texgui.gui.search.preview import Preview
from texgui.gui.search.results import MarkedGrid, Results
from texgui.gui.search.setup import SearchSetup, searching_with
from texgui.gui.search.why import Why
from texgui.gui.session import Session
from texgui.gui.thumbnails import Thumbnails
from texgui.gui.widgets.controls import (
    Elided,
    action,
    action_button,
    card,
    column,
    label,
    named,
    row,
    split,
)
from texgui.gui.widgets.notice import Notice
from texgui.gui.workspace import Workspace
from texgui.io.items import Item
from texgui.presets import Preset
from texgui.project import Project, Subject
from texgui.search.library import Hit
from texgui.snippets import Snippet, search_snippet


class Search(Workspace):
    title = "Search"
    menu_title = "&Search"
    summary = "Find like textures in the folder, and steer the search with marks"

    def __init__(
        self, session: Session, catalogue: Catalogue, thumbnails: Thumbnails, open_folder: QAction
    ) -> None:
        super().__init__(session)
        self._catalogue, self._open_folder = catalogue, open_folder
        self.asked: Question | None = None
        self._problem = ""
        self.setup, self.results, self.why = SearchSetup(session), Results(thumbnails), Why()
        self.marked = MarkedGrid(
            thumbnails, "Marks", "Click a mark, or press Delete, to take it back", 44
        )
        self._runner = Runner(self, self._answered, self._failed)
        self._make_actions()
        self._lay_out()
        self.results.marked.connect(self._toggle)
        self.results.opened.connect(session.inspect)
        self.results.selectionModel().selectionChanged.connect(self._explain)
        self.marked.clicked.connect(lambda at: self._set_mark(self.marked.items[at.row()], None))
        self.setup.top_changed.connect(self.refresh)
        catalogue.changed.connect(self.follow)
        session.released.connect(self._apply_if_quick)

    def tuned(self) -> list[str]:
        return [self.session.project.searched.name]

    def choosing(self, project: Project, preset: Preset) -> Project:
        return replace(project, searched=preset.chosen, options=preset.options)

    def pick(self, item: Item) -> None:
        super().pick(item)
        self.session.search_for(Subject(item))

    def menu_entries(self) -> list[QAction | None]:
        marking = (self.relevant, self.irrelevant, self.unmark, self.refine, self.clear)
        return [self.from_file, self.requery, self.inspect, None, *marking, None, self.apply]

    def export_entries(self) -> list[QAction]:
        return self._exports

    def snippet(self) -> Callable[[], Snippet] | None:
        return partial(search_snippet, self.session.project, self.setup.top)

    def showEvent(self, event: QShowEvent) -> None:
        if self.session.project.query is None and self.session.subject:
            self.session.go(query=self.session.subject)
        self.refresh()

    def refresh(self) -> None:
        project, library = self.session.project, self._catalogue.library
        if library and project.query and self._catalogue.entries:
            marks = project.rounds[-1] if project.rounds else {}
            question = Question(library, project.query, marks, project.options, self.setup.top)
            self._runner.run(question.ask, (question, self._catalogue.entries))
        else:
            self._runner.cancel()
            self.asked, self._problem = None, ""
            self.results.show_hits(())
        self._show_query_and_marks()
        self._advise()
        self._explain()

    def _make_actions(self) -> None:
        entry = partial(action, self)
        self.from_file = entry("Query from &file…", "Search with any image file", self._ask_file)
        self.requery = entry("Search with this result", "Make it the query", self._requery, "Q")
        self.inspect = entry("Inspect this result", "Open it in Inspect", self._inspect, "I")
        self.relevant = entry("Mark relevant", "More like this", partial(self._mark, True), "Y; +")
        self.irrelevant = entry(
            "Mark irrelevant", "Fewer like this", partial(self._mark, False), "N; -"
        )
        self.unmark = entry(
            "Remove mark", "Take the selected mark back", self._unmark, "Del; Backspace"
        )
        self.refine = entry(
            "&Refine", "Rank again, steered by the marks", self._refine, "R; Ctrl+Return"
        )
        self.clear = entry("Clear marks", "Drop all marks and rounds", self._clear)
        self.apply = entry(
            "Search with these parameters", "Index again with the panel's parameters", self._apply
        )
        self._exports = [
            entry(
                "&Results as CSV…", "Each result's rank, file and distance", self._export, "Ctrl+E"
            ),
            entry(
                "&Copy results to a folder…",
                "Copy the result files, numbered by rank",
                lambda: exports.copy_results(self, self.session, self.results.hits),
            ),
            entry(
                "Features of the &library…",
                "One row for each image or tile of the folder",
                lambda: exports.export_library(self, self.session, self.session.project.searched),
            ),
        ]
        self.results.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.results.addActions([self.relevant, self.irrelevant, self.requery, self.inspect])

    def _lay_out(self) -> None:
        self.query = named(Preview(in_place=False), "Query", "What the library is searched for")
        self.query.setFixedHeight(150)
        self._name, self.tally, self.notice = (
            Elided(role="quiet"),
            label(role="quiet", wrap=True),
            Notice(),
        )
        from_file = action_button(self.from_file, "From file…", "link")
        query = card(row(label("Query", "heading"), None, from_file), self.query, self._name)
        self.refine_button = action_button(self.refine, style="primary")
        heading = row(label("Marks", "heading"), None, action_button(self.clear, "Clear", "link"))
        self.marked.setProperty("card", False)
        self.marked.setFrameShape(self.marked.Shape.NoFrame)
        marks = card(heading, self.tally, (self.marked, 1), self.refine_button)
        for part in (query, marks):
            part.setFixedWidth(172)
        found = split(Qt.Orientation.Vertical, (self.results, 72), (self.why, 28))
        self.setLayout(
            column(self.setup, self.notice, (row(column(query, (marks, 1)), (found, 1)), 1))
        )
        self.setAccessibleName("Search")

    def _show_query_and_marks(self) -> None:
        project = self.session.project
        query, marks = project.query, project.marks
        self.query.draw(query)
        region = f", {query.region.name}" if query and query.region else ""
        self._name.setText(short_name(query.item) + region if query else "None yet")
        if marks is not self.marked.marks:
            self.marked.hold(sorted(marks, key=lambda item: not marks[item]))
            self.marked.point_at(None)
        for grid in (self.results, self.marked):
            grid.show_marks(marks)
        good, rounds = sum(marks.values()), len(project.rounds)
        tally = (
            f"{good} relevant, {len(marks) - good} not"
            if marks
            else "Mark results with ✓ or ✕, then refine."
        )
        self.tally.setText(
            tally + (f"\nRefined {rounds} time{'s' * (rounds > 1)}" if rounds else "")
        )
        self.refine.setEnabled(marks != (project.rounds[-1] if project.rounds else {}))
        self.unmark.setEnabled(bool(marks))
        self.clear.setEnabled(bool(marks or rounds))

    def _advise(self) -> None:
        project, catalogue, say = self.session.project, self._catalogue, self.notice.say
        self.apply.setEnabled(
            project.descriptors[project.searched.name].key() != project.searched.key()
        )
        self._exports[2].setEnabled(project.folder is not None)
        applying = [("Search with these parameters", self._apply)] * self.apply.isEnabled()
        if project.folder is None:
            say("Open a folder to search in.", ("Open folder…", self._open_folder.trigger))
        elif problem := catalogue.error or self._problem:
            say(problem, *applying, problem=True)
        elif applying and not (catalogue.is_quick and self.session.dragging):
            say("The results are still those of the earlier parameters.", *applying)
        elif catalogue.stopped:
            say(
                "Indexing was stopped, so some files are not searched.", ("Go on", catalogue.update)
            )
        elif project.query is None:
            say("Click an image in the library to search with it.", ("From file…", self._ask_file))
        elif not catalogue.entries:
            waiting = "The first results come as soon as some images are indexed."
            say(waiting if catalogue.indexer.busy else "This folder has no image to search.")
        elif catalogue.is_partial:
            say(f"These are the best of the {len(catalogue.entries):,} indexed so far.")
        else:
            self.notice.clear()

    def _explain(self) -> None:
        hit, asked = self.results.current, self.asked
        for entry in (self.requery, self.inspect):
            entry.setEnabled(hit is not None)
        for entry in (self.relevant, self.irrelevant, *self._exports[:2]):
            entry.setEnabled(bool(self.results.hits))
        self.why.setVisible(hit is not None)
        if hit and asked:
            self.why.explain(asked.library, asked.query, hit, asked.distance)

    def _answered(self, answer: tuple[Question, list[Hit]]) -> None:
        before, (self.asked, hits), self._problem = self.asked, answer, ""
        self.results.show_hits(hits)
        if before and (before.query, before.marks) != (self.asked.query, self.asked.marks):
            self.results.point_at(None)
            self.results.scrollToTop()
        self._advise()
        self._explain()

    def _failed(self, message: str) -> None:
        self.asked, self._problem = None, message
        self.results.show_hits(())
        self._advise()
        self._explain()

    def _set_mark(self, item: Item, relevant: bool | None) -> None:
        text = {True: "Mark relevant", False: "Mark irrelevant", None: "Remove mark"}[relevant]
        self.session.edit(text, self.session.project.with_mark(item, relevant))

    def _toggle(self, item: Item, relevant: bool) -> None:
        self._set_mark(item, None if self.session.project.marks.get(item) is relevant else relevant)

    def _mark(self, relevant: bool) -> None:
        """By key. It moves on, so that a whole page can be marked without the arrows."""
        line = max(0, self.results.currentIndex().row())
        self._set_mark(self.results.items[line], relevant)
        self.results.point_at(min(line + 1, len(self.results.items) - 1))
        self.results.setFocus()

    def _unmark(self) -> None:
        if item := (self.marked if self.marked.hasFocus() else self.results).current:
            self._set_mark(item, None)

    def _refine(self) -> None:
        project = self.session.project
        self.session.edit("Refine", replace(project, rounds=(*project.rounds, project.marks)))

    def _clear(self) -> None:
        self.session.edit("Clear marks", replace(self.session.project, marks={}, rounds=()))

    def _apply(self, drag: object = None) -> None:
        project = self.session.project
        chosen = project.descriptors[project.searched.name]
        self.session.edit("Apply parameters", searching_with(project, chosen), drag)

    def _apply_if_quick(self) -> None:
        """As part of the change itself, so that one undo takes back both."""
        if self.isVisible() and self.apply.isEnabled() and self._catalogue.is_quick:
            self._apply(self.session.dragging)

    def _ask_file(self) -> None:
        if path := dialogs.ask_file(self, "Search with an image"):
            self.pick(Item(path))

    def _requery(self) -> None:
        if item := self.results.current:
            self.pick(item)

    def _inspect(self) -> None:
        if item := self.results.current:
            self.session.inspect(item)

    def _export(self) -> None:
        if self.asked:
            exports.export_results(self, self.session, self.asked, self.results.hits)

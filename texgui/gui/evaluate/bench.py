"""Puts Evaluate together: the set-up above, and the results of the chosen test below."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget

from texgui.evaluation.results import write_results
from texgui.gui import dialogs
from texgui.gui.catalogue import Catalogue
from texgui.gui.evaluate.classification import ClassificationPage
from texgui.gui.evaluate.plan import CLASSIFY, MODES, RETRIEVE, SWEEP, Outcome, Request
from texgui.gui.evaluate.retrieval import RetrievalPage
from texgui.gui.evaluate.setup import MODE_HELP, Setup
from texgui.gui.evaluate.snippet import request_snippet
from texgui.gui.evaluate.survey import Survey
from texgui.gui.evaluate.sweep import SweepPage
from texgui.gui.figures import save_figure
from texgui.gui.jobs import Runner
from texgui.gui.session import Session, View
from texgui.gui.sources import source_files
from texgui.gui.theme import small_font
from texgui.gui.thumbnails import Thumbnails
from texgui.gui.widgets.controls import (
    Elided,
    action,
    action_button,
    card,
    column,
    label,
    row,
    tooltip,
)
from texgui.gui.widgets.notice import Notice
from texgui.io.names import display_name
from texgui.snippets import Snippet

_LISTED_PROBLEMS = 12
_YIELDS = {
    CLASSIFY: "You get the accuracy, a confusion matrix and the images that were mistaken.",
    RETRIEVE: "You get precision and recall, before and after rounds of marks.",
    SWEEP: "Choose what to vary above. A click on the plot then applies that point.",
}


class Bench(View):
    def __init__(
        self, session: Session, catalogue: Catalogue, thumbnails: Thumbnails, open_folder: QAction
    ) -> None:
        super().__init__(session)
        self._open_folder, self._folder = open_folder, session.project.folder
        self.outcomes: dict[str, Outcome] = {}
        """The last of each mode."""
        self._editions: dict[str, int] = {}
        self._failure: tuple[Request, str] | None = None
        self._running: tuple[Request, int] | None = None
        self.survey = Survey(self, catalogue)
        self.runner = Runner(self, self._arrived, self._failed)
        self.runner.previewing = True
        self.classification = ClassificationPage(session, thumbnails)
        self.retrieval, self.sweep = RetrievalPage(), SweepPage(session)
        self._pages: dict[str, Any] = {
            CLASSIFY: self.classification,
            RETRIEVE: self.retrieval,
            SWEEP: self.sweep,
        }
        self._make_actions()
        self._lay_out()
        self.setup.changed.connect(session.changed)  # The parameter panel follows the plan too.
        for field in self.setup.axes.values:
            field.returnPressed.connect(self.run.trigger)
        self.survey.changed.connect(self.follow)
        self.runner.busy_changed.connect(self.follow)

    @property
    def outcome(self) -> Outcome | None:
        return self.outcomes.get(self.setup.plan.mode)

    def snippet(self) -> Callable[[], Snippet] | None:
        return partial(request_snippet, self.outcome.request) if self.outcome else None

    def refresh(self) -> None:
        project = self.session.project
        if project.folder != self._folder:
            self._folder, self.outcomes = project.folder, {}
            self.runner.cancel()
            self.setup.change(labels="auto", problem=None)
            return
        self.setup.suit(self.survey.class_size)
        plan, outcome = self.setup.plan, self.outcome
        self.survey.follow(plan.source(project))
        self.setup.problems = self.survey.outex_problems
        self.setup.refresh()
        self.pages.setCurrentWidget(self._pages[plan.mode] if outcome else self._empty)
        self._purpose.setText(f"{MODE_HELP[MODES.index(plan.mode)]}.\n{_YIELDS[plan.mode]}")
        self._found.setText(self.survey.summary)
        self.summary.setVisible(outcome is not None)
        running = self.runner.busy and self._running and self._running[0].mode == plan.mode
        self._empty_title.setText("Evaluating…" if running else plan.mode)
        self.sweep.mark_current()
        for entry in self.exports:
            entry.setEnabled(outcome is not None and not self.runner.busy)
        self.sweep.use_best.setVisible(plan.mode == SWEEP and outcome is not None)
        for entry in (self.classification.inspect, self.classification.all_wrong):
            entry.setVisible(plan.mode == CLASSIFY and outcome is not None)
        self._summarise()
        self._advise()

    def _make_actions(self) -> None:
        entry = partial(action, self)
        self.run = entry("&Run", "Evaluate with the panel's parameters", self._run, "Ctrl+Return")
        self.stop = entry("&Stop", "Stop, and keep what is done", self.runner.cancel, "Esc")
        self.run_button, self.stop_button = (
            action_button(self.run, style="primary"),
            action_button(self.stop),
        )
        self.setup = setup = Setup(self.session, self.run_button, self.stop_button)
        modes = [
            entry(m, tip, partial(setup.change, mode=m))
            for m, tip in zip(MODES, MODE_HELP, strict=True)
        ]
        labels = entry("&Labels from a CSV file…", "A table of files and classes", setup.ask_labels)
        self.entries: list[QAction | None] = [
            *(self.run, self.stop, None, *modes, None, labels, setup.others.menuAction(), None),
            *(self.classification.inspect, self.classification.all_wrong, self.sweep.use_best),
        ]
        scores = "Every figure, with the parameters that made it"
        self.exports = [
            entry("&Scores as CSV…", scores, partial(self._export, ".csv"), "Ctrl+E"),
            entry("Scores as &JSON…", scores, partial(self._export, ".json")),
            entry(
                "&Plots as PNG or SVG…",
                "Right-click one plot to save it alone",
                lambda: save_figure(self.pages),
            ),
        ]

    def _lay_out(self) -> None:
        self.notice, self.summary = Notice(), Elided(role="quiet")
        self.summary.setFont(small_font(self))
        self._empty_title, self._purpose = label(role="title"), label(role="quiet", wrap=True)
        self._found = label(wrap=True)
        texts = (self._empty_title, self._purpose, self._found)
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._start = action_button(self.run, "Run on this folder", "primary")
        self._empty = card(None, column(*texts, row(None, self._start, None), spacing=12), None)
        self.pages = QStackedWidget()
        self.pages.setAccessibleName("Scores")
        for page in (self._empty, *self._pages.values()):
            self.pages.addWidget(page)
        self.setLayout(column(self.setup, self.notice, (self.pages, 1), self.summary))

    def _summarise(self) -> None:
        text, remarks = self.survey.summary, []
        if outcome := self.outcome:
            examples = outcome.results[0].examples
            text, remarks = examples.summary(), list(map(str, examples.problems[:_LISTED_PROBLEMS]))
            text += (
                f" Left out: {len(examples.problems):,}, such as {remarks[0]}" if remarks else ""
            )
        self.summary.setText(text)
        self.summary.setToolTip(tooltip("\n".join(remarks or [text])))

    def _request(self) -> Request | None:
        plan, project = self.setup.plan, self.session.project
        source = plan.source(project)
        return plan.request(project, source) if source else None

    def _advise(self) -> None:
        busy, outcome, say = self.runner.busy, self.outcome, self.notice.say
        try:
            request, mistake = self._request(), ""
        except ValueError as error:
            request, mistake = None, str(error)
        self.run.setEnabled(request is not None and not busy)
        self.stop.setEnabled(busy)
        self.run_button.setVisible(not busy)
        self.stop_button.setVisible(busy)
        self._start.setVisible(self.run.isEnabled())
        again = [("Run again", self.run.trigger)] * (not busy)
        if mistake:
            self.notice.complain(mistake)
        elif request is None:
            say(
                "Open a folder whose images have classes.",
                ("Open folder…", self._open_folder.trigger),
            )
        elif self.survey.error:
            say(self.survey.error, ("Choose a CSV file…", self.setup.ask_labels), problem=True)
        elif self._failure and self._failure[0] == request:
            self.notice.complain(self._failure[1])
        elif outcome and not outcome.request.gives_the_same_as(request):
            say("Out of date: these scores are those of the earlier settings.", *again)
        elif outcome and self._editions[request.mode] != self.survey.edition:
            say("Out of date: the images or their labels have changed.", *again)
        elif outcome and not outcome.complete and not busy:
            say("It was stopped, so some scores are missing.", *again)
        else:
            self.notice.clear()

    def _run(self) -> None:
        if request := self._request():
            self._running, self._failure = (request, self.survey.edition), None
            self.runner.run(partial(request.run, self.runner.report))
            self.session.task_started.emit(self.runner, "Evaluating")

    def _arrived(self, outcome: Outcome) -> None:
        mode = outcome.request.mode
        if self._running:
            self.outcomes[mode], self._editions[mode] = outcome, self._running[1]
            self._pages[mode].draw(outcome.results)
            self.follow()

    def _failed(self, message: str) -> None:
        self._failure = self._running and (self._running[0], message)
        self.follow()

    def _export(self, suffix: str) -> None:
        outcome, project = self.outcome, self.session.project
        kinds = {suffix: f"{suffix[1:].upper()} file"}
        if outcome and (
            path := dialogs.ask_target(self, "Export scores", outcome.request.mode.lower(), kinds)
        ):

            def write(_: Runner) -> str:
                sources = chain([outcome.request.source.labels], source_files(project))
                write_results(path, outcome.results, sources)
                return f"Saved {display_name(path)}."

            self.session.in_background("Exporting scores", write)

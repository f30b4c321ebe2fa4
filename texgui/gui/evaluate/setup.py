"""The bars that set up an evaluation. They edit a plan, and show it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QWidget

from texgui.descriptors import descriptor_types
from texgui.evaluation.settings import Classification, Retrieval
from texgui.gui import dialogs
from texgui.gui.evaluate.axis_bar import AxisBar, usual_axes
from texgui.gui.evaluate.plan import MODES, RETRIEVE, SWEEP, Plan
from texgui.gui.session import Session
from texgui.gui.widgets.controls import Choice, action, column, label, named, row, tabs
from texgui.io.names import display_name
from texgui.presets import Preset
from texgui.search.feedback import FEEDBACK
from texgui.search.pipeline import PIPELINES

MODE_HELP = (
    "How often an unseen image is given its own class",
    "How many of a search's results are of the query's class",
    "A score for each value of one or two parameters",
)
_LABELS = {
    "auto": "Automatic",
    "folder": "Sub-folders",
    "prefix": "Name prefixes",
    "file": "Each file a class",
}
_PROTOCOLS = [
    *((f"{folds} folds", ("kfold", folds)) for folds in (10, 5, 3, 2)),
    ("The set's own split", ("split", Classification.folds)),
    ("Leave one angle out", ("leave-angle-out", Classification.folds)),
]
_TOPS = (3, 5, 10, 16, 25, 50, 100)
_STEERING = [
    *((kind.title, (name, None)) for name, kind in FEEDBACK.items()),
    ("Paper's pipeline", ("elm", "paper")),
    ("Paper's, query in training", ("elm", "paper-trained-on-all")),
]


class Setup(QWidget):
    changed = Signal()

    def __init__(self, session: Session, *buttons: QWidget) -> None:
        super().__init__()
        self._session = session
        self.problems: Sequence[str] = ()
        """Those of an Outex suite."""
        self.plan = Plan(session.project.searched.name)
        self.plan = replace(self.plan, axes=usual_axes(session.project.searched))
        self._top_is_chosen = False
        self._make_controls()
        top = row(self.modes, None, label("Labels", "quiet"), self.labels, *buttons)
        how = (self.score, self.protocol, self.grouped, self.top, self.rounds, self.steering)
        what = (self.descriptor, label("by", "quiet"), self.way, self.compare)
        self.setLayout(column(top, row(*what, None, *how), self.axes))

    def change(self, **changes: Any) -> None:
        self.plan = replace(self.plan, **changes)
        self.changed.emit()

    def take(self, preset: Preset) -> None:
        pipeline, feedback = preset.options.get("pipeline"), preset.options.get("feedback")
        self._describe_with(preset.descriptor)
        self.change(way=preset.options.get("distance", ""))
        self._steer(
            (
                feedback if feedback in FEEDBACK else "elm",
                pipeline if pipeline in PIPELINES else None,
            )
        )

    def suit(self, class_size: int | None) -> None:
        """Until the user chooses, count no more results than a class can fill."""
        if not self._top_is_chosen:
            most = min(class_size or Retrieval.top, Retrieval.top)
            top = max((top for top in _TOPS if top <= most), default=_TOPS[0])
            self.plan = replace(self.plan, retrieval=replace(self.plan.retrieval, top=top))

    def ask_labels(self) -> None:
        file = dialogs.ask_file(self, "Labels", "Tables (*.csv *.tsv *.txt);;All files (*)")
        self.change(**({"labels": str(file), "problem": None} if file else {}))

    def refresh(self) -> None:
        plan, project = self.plan, self._session.project
        descriptor, test, search = (
            project.descriptors[plan.descriptor],
            plan.classification,
            plan.retrieval,
        )
        self.modes.setCurrentIndex(MODES.index(plan.mode))
        labels = _LABELS | {
            plan.labels: _LABELS.get(plan.labels) or display_name(Path(plan.labels).name)
        }
        offered: list[tuple[str, Any]] = [(text, (name, None)) for name, text in labels.items()]
        offered += [(f"Outex problem {name}", ("outex", name)) for name in self.problems]
        offered = [option for option in offered if option[1] != ("outex", None)]
        self.labels.offer([*offered, ("CSV file…", None)], (plan.labels, plan.problem))
        self.descriptor.offer(
            ((k.title, n) for n, k in descriptor_types().items()), plan.descriptor
        )
        ways = plan.ways_for(descriptor).items()
        self.way.offer(((title, way) for way, title in ways), plan.way_for(descriptor))
        self.score.offer((("Accuracy", False), ("Precision", True)), plan.sweeps_precision)
        self.protocol.offer(_PROTOCOLS, (test.protocol, test.folds))
        self.grouped.setChecked(test.grouped)
        self.top.offer(((f"{top} results", top) for top in _TOPS), search.top)
        rounds = ((f"{count} round{'s' * (count != 1)}", count) for count in range(6))
        self.rounds.offer(rounds, search.rounds)
        self.steering.offer(_STEERING, (search.feedback, search.pipeline))
        self.axes.show_axes(descriptor, plan.axes)
        for widget, shown in (
            (self.compare, plan.mode != SWEEP),
            (self.score, plan.mode == SWEEP),
            (self.axes, plan.mode == SWEEP),
            (self.protocol, plan.classifies),
            (self.grouped, plan.classifies and bool(project.tile) and test.protocol == "kfold"),
            (self.top, not plan.classifies),
            (self.rounds, plan.mode == RETRIEVE),
            (self.steering, plan.mode == RETRIEVE),
        ):
            widget.setVisible(shown)

    def _make_controls(self) -> None:
        change = self.change
        self.modes = tabs("Test", "What is measured", zip(MODES, MODE_HELP, strict=True))
        self.modes.currentChanged.connect(lambda index: change(mode=MODES[index]))
        self.labels = Choice("Labels", "Where each image's class comes from", self._label_with)
        self.labels.setMaximumWidth(200)
        self.descriptor = Choice("Descriptor", "What is put to the test", self._describe_with)
        self.way = Choice(
            "Distance or classifier",
            "A distance finds the nearest neighbours. An ELM is trained on the classes.",
            lambda way: change(way=way),
        )
        self.compare = named(
            QPushButton("Compare"), "Compare", "Set other descriptors and distances beside this"
        )
        self.others = QMenu("&Compare with", self)
        self.others.aboutToShow.connect(self._list_others)
        self.compare.setMenu(self.others)
        self.compare.setStyleSheet("padding-right: 20px")
        self.score = Choice(
            "Score", "What the sweep measures", lambda on: change(sweeps_precision=on)
        )
        self.protocol = Choice(
            "Protocol",
            "Which images are trained on, and which are tested",
            lambda chosen: self._test(protocol=chosen[0], folds=chosen[1]),
        )
        self.grouped = named(
            QCheckBox("Group by image"), "Group by image", "Keep each image's tiles in one fold"
        )
        self.grouped.clicked.connect(lambda on: self._test(grouped=on))
        self.top = Choice("Results", "How many results count", self._choose_top)
        self.rounds = Choice(
            "Rounds", "How often all results shown are marked", lambda n: self._search(rounds=n)
        )
        self.steering = Choice("Feedback", "How the marks steer the search", self._steer)
        self.axes = AxisBar()
        self.axes.edited.connect(lambda axes: change(axes=axes))

    def _test(self, **changes: Any) -> None:
        self.change(classification=replace(self.plan.classification, **changes))

    def _search(self, **changes: Any) -> None:
        self.change(retrieval=replace(self.plan.retrieval, **changes))

    def _choose_top(self, top: int) -> None:
        self._top_is_chosen = True
        self._search(top=top)

    def _steer(self, chosen: tuple[str | None, str | None]) -> None:
        self._search(feedback=chosen[0], pipeline=chosen[1])

    def _label_with(self, chosen: tuple[str, str | None] | None) -> None:
        if chosen:
            self.change(labels=chosen[0], problem=chosen[1])
        else:
            self.ask_labels()

    def _describe_with(self, name: str) -> None:
        if name != self.plan.descriptor:
            self.change(descriptor=name, axes=usual_axes(self._session.project.descriptors[name]))

    def _list_others(self) -> None:
        plan, descriptors = self.plan, self._session.project.descriptors
        ways = {k: v for name in plan.names for k, v in plan.ways_for(descriptors[name]).items()}
        titles = {name: descriptor.title for name, descriptor in descriptors.items()}
        self.others.clear()
        for field, offered, main in (
            ("other_descriptors", titles, plan.descriptor),
            ("other_ways", ways, plan.way_for(descriptors[plan.descriptor])),
        ):
            self.others.addSeparator()
            for name, title in offered.items():
                toggle = partial(self._toggle, field, name)
                entry = action(
                    self.others, title, "Set it beside the others", toggle, checkable=True
                )
                entry.setChecked(name == main or name in getattr(plan, field))
                entry.setEnabled(name != main)
                self.others.addAction(entry)

    def _toggle(self, field: str, name: str) -> None:
        chosen = getattr(self.plan, field)
        rest = tuple(other for other in chosen if other != name)
        self.change(**{field: rest if name in chosen else (*chosen, name)})

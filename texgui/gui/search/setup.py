"""The bar that chooses the search's descriptor, distance and feedback."""

from dataclasses import replace

from PySide6.QtCore import Signal

from texgui.descriptors import Descriptor, descriptor_types
from texgui.gui.session import Session, View
from texgui.gui.widgets.controls import Choice, label, row
from texgui.project import Project
from texgui.search.distances import distances_for
from texgui.search.feedback import FEEDBACK

_PIPELINE = ("Paper's pipeline (labelled folder)", {"pipeline": "paper"})


def searching_with(project: Project, descriptor: Descriptor) -> Project:
    """The marks stay. A distance that does not suit the descriptor goes."""
    suited = {distance.name for distance in distances_for(descriptor)}
    same_kind = descriptor.kind == project.searched.kind
    options = {
        name: value
        for name, value in project.options.items()
        if name != "distance" or (same_kind and value in suited)
    }
    return replace(project, searched=descriptor, options=options)


class SearchSetup(View):
    top_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.top = 25
        self.descriptor = Choice("Descriptor", "What is compared", self._describe_with)
        self.distance = Choice("Distance", "How two descriptions are compared", self._measure_with)
        self.feedback = Choice("Feedback", "How your marks steer the search", self._steer_with)
        self.count = Choice("Results", "How many results are shown", self._show)
        by, steered = label("by", "quiet"), label("steered by", "quiet")
        self.setLayout(
            row(self.descriptor, by, self.distance, steered, self.feedback, None, self.count)
        )

    def refresh(self) -> None:
        searched, options = self.session.project.searched, self.session.project.options
        self.descriptor.offer(((k.title, n) for n, k in descriptor_types().items()), searched.name)
        distances = distances_for(searched)
        chosen = options.get("distance", distances[0].name)
        self.distance.offer(((distance.title, distance.name) for distance in distances), chosen)
        kinds = [(kind.title, {"feedback": name}) for name, kind in FEEDBACK.items()]
        steering = (
            _PIPELINE[1] if "pipeline" in options else {"feedback": options.get("feedback", "elm")}
        )
        self.feedback.offer([*kinds, _PIPELINE], steering)
        self.count.offer(
            ((f"{top} results", top) for top in (16, 25, 50, 100, 250, 1000)), self.top
        )

    def _describe_with(self, name: str) -> None:
        project = self.session.project
        self.session.edit("Change descriptor", searching_with(project, project.descriptors[name]))

    def _measure_with(self, name: str) -> None:
        project = self.session.project
        self.session.edit(
            "Change distance", replace(project, options={**project.options, "distance": name})
        )

    def _steer_with(self, steering: dict[str, str]) -> None:
        project = self.session.project
        kept = {name: value for name, value in project.options.items() if name == "distance"}
        self.session.edit("Change feedback", replace(project, options=kept | steering))

    def _show(self, top: int) -> None:
        self.top = top
        self.top_changed.emit()

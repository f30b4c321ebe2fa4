"""A card beside the histograms that follows one descriptor, whichever is inspected."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, ClassVar

from PySide6.QtGui import QMouseEvent

from texgui.gui.figures import offer_as_figure
from texgui.gui.inspect.staging import StagedRunner
from texgui.gui.picture import Cut, Picture
from texgui.gui.session import Session, View
from texgui.gui.warm_up import warm_up
from texgui.gui.widgets.camera import Camera
from texgui.gui.widgets.controls import Elided, Part, card, column, label


class SidePanel(View):
    descriptor: ClassVar[str]
    title: ClassVar[str]

    def __init__(self, session: Session, camera: Camera, *parts: Part) -> None:
        super().__init__(session)
        self.heading, self.problem = Elided(self.title, "heading"), label(role="quiet", wrap=True)
        self.problem.hide()
        self._picture: Picture | None = None
        self._runner = StagedRunner(self, camera, self._take, self._failed)
        self.setLayout(column(card(self.heading, self.problem, *parts)))
        self.setAccessibleName(self.title)
        offer_as_figure(self)

    def draw(self, result: Any) -> None:
        """None clears it."""
        raise NotImplementedError

    def compute(self, work: Callable[[Picture, Cut], Any], key: Hashable) -> None:
        picture = self.session.picture
        if picture is not self._picture:
            self._picture = picture
            self._runner.forget()
            self._take(None)
        if picture:
            self._runner.show(
                picture, self.session.region, partial(_after_the_maps, work, picture), key
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.session.go(inspected=self.descriptor)

    def _take(self, result: Any) -> None:
        self.problem.hide()
        self.heading.setText(self.title)
        self.draw(result)

    def _failed(self, message: str) -> None:
        self._take(None)
        self.problem.setText(message)
        self.problem.show()


def _after_the_maps(work: Callable[[Picture, Cut], Any], picture: Picture, cut: Cut) -> Any:
    warm_up()
    return work(picture, cut)

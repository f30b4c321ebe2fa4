"""The status bar: the image, the pixel under the pointer, messages, and work in progress."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from texgui.gui.jobs import Runner
from texgui.gui.picture import short_name
from texgui.gui.session import Session
from texgui.gui.widgets.camera import Camera
from texgui.gui.widgets.controls import Elided, button, label, named, row
from texgui.gui.widgets.map_view import pixel_text


class Task(QWidget):
    """One runner's progress. It shows only if the work takes a moment."""

    def __init__(self, runner: Runner, doing: str) -> None:
        super().__init__()
        self._doing = doing
        self.text, self.bar = label(f"{doing}…"), QProgressBar(maximum=0, textVisible=False)
        named(self.bar, doing, "How much is done")
        self.bar.setFixedSize(110, 8)
        self.cancel = button("Cancel", f"Stop {doing.lower()}", runner.cancel, "link")
        self.setLayout(row(self.text, self.bar, self.cancel, spacing=8))
        self._delay = QTimer(self, singleShot=True, interval=200)
        self._delay.timeout.connect(self.show)
        self._delay.start()
        runner.progressed.connect(self._advance)

    def _advance(self, done: int, total: int) -> None:
        self.text.setText(f"{self._doing} {done:,} of {total:,}" if total else f"{self._doing}…")
        self.bar.setRange(0, total)
        self.bar.setValue(done)


class StatusBar(QStatusBar):
    def __init__(self, session: Session, camera: Camera) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session, self._camera = session, camera
        self.image, self.pixel = Elided(role="quiet"), label(role="quiet")
        self.tasks: dict[Runner, Task] = {}
        self.setContentsMargins(6, 0, 6, 0)
        self.message = Elided()
        facts = QWidget()
        facts.setLayout(row(self.image, self.pixel, (self.message, 1), spacing=18))
        self.addWidget(facts, 1)
        self._fading = QTimer(self, singleShot=True, interval=8000)
        self._fading.timeout.connect(self.message.clear)
        session.changed.connect(self._describe)
        camera.pointed.connect(self._describe)
        session.told.connect(self._tell)
        session.task_started.connect(self._watch)

    def _tell(self, text: str) -> None:
        self.message.setText(text)
        self._fading.start()

    def _describe(self) -> None:
        picture, point = self._session.picture, self._camera.hovered
        facts = []
        if picture:
            facts = [
                short_name(replace(picture.item, page=0)),
                "{} × {}".format(*picture.size),
                picture.depth,
            ]
            facts += [f"page {picture.item.page + 1} of {picture.pages}"] * (picture.pages > 1)
        self.image.setText("  ·  ".join(facts))
        if picture and point:
            value = pixel_text(picture.layer.value_at(*point), exact=True)
            self.pixel.setText(f"x {point[0]}   y {point[1]}   value {value}")
        else:
            self.pixel.clear()

    def _watch(self, runner: Runner, doing: str) -> None:
        if runner.busy and runner not in self.tasks:
            self.tasks[runner] = Task(runner, doing)
            self.addPermanentWidget(self.tasks[runner])
            self.tasks[runner].hide()
            runner.busy_changed.connect(self._drop_finished)

    def _drop_finished(self) -> None:
        for runner in [runner for runner in self.tasks if not runner.busy]:
            runner.busy_changed.disconnect(self._drop_finished)
            task = self.tasks.pop(runner)
            self.removeWidget(task)
            task.deleteLater()

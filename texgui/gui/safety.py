"""Keeps the window alive: unexpected errors are shown, and garbage is collected safely."""

import gc
import logging
import sys
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtCore import QObject, QTimer

from texgui.io.names import display_name
from texgui.locations import config_folder


def report_errors(show: Callable[[str], None]) -> None:
    file = config_folder() / "texgui.log"
    handler = RotatingFileHandler(file, "a", 2**20, 1, "utf-8", True, "backslashreplace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log = logging.Logger("texgui")
    log.addHandler(handler)

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        log.error("Unexpected error", exc_info=(kind, error, trace))
        show(
            f"Something went wrong in texgui ({kind.__name__}: {error}). Your work is as it was. "
            f"The details are in {display_name(file)}."
        )

    sys.excepthook = hook


class Collector(QObject):
    """Python would collect on any thread, and a Qt object must not die on a worker."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._ticks = 0
        timer = QTimer(self, interval=500)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        self._ticks += 1
        gc.collect(1 if self._ticks % 60 else 2)

"""Starts the window."""

import gc
import os
import signal
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from texgui.gui.display import HEADLESS, obstacle

if TYPE_CHECKING:
    from texgui.gui.window import Window


def show(window: "Window", paths: Sequence[Path]) -> None:
    if paths:
        window.documents.open(*paths)
    window.show()


def run(paths: Sequence[Path] = ()) -> int:
    if message := obstacle():
        print(message, file=sys.stderr)
        return 1
    gc.disable()  # imports make no garbage, and `Collector` takes over

    from PySide6.QtCore import QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    def instead_of_aborting(kind: QtMsgType, _: object, text: str) -> None:
        print(text, file=sys.stderr)
        if kind == QtMsgType.QtFatalMsg:
            print(
                f"The window cannot open on this display. {HEADLESS}", file=sys.stderr, flush=True
            )
            os._exit(1)

    qInstallMessageHandler(instead_of_aborting)
    application = QApplication(["texgui"])
    application.setDesktopFileName("texgui")
    qInstallMessageHandler(None)

    from texgui.gui import dialogs, safety, theme
    from texgui.gui.jobs import Runner
    from texgui.gui.warm_up import warm_up
    from texgui.gui.window import Window

    def follow_theme() -> None:
        theme.apply_theme(str(dialogs.settings().value("theme", "system")))

    application.styleHints().colorSchemeChanged.connect(follow_theme)
    application.setWindowIcon(theme.application_icon())
    window = Window()
    follow_theme()  # after the widgets are put together, or each would be styled at every move
    safety.report_errors(window.notice.complain)
    safety.Collector(window)
    gc.freeze()
    sys.setswitchinterval(0.001)  # each call into Qt may have to wait this long for a worker
    for interruption in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interruption, lambda *_: window.close())
    show(window, paths)
    Runner(window, lambda _: None, window.notice.complain).run(warm_up)
    status = application.exec()

    deadline = time.monotonic() + 1.5
    if not all(
        runner.join(max(0, deadline - time.monotonic())) for runner in window.findChildren(Runner)
    ):
        # Compiling or decoding cannot be stopped, and all that is written is written atomically.
        os._exit(status)
    return status

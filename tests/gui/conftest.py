import gc
import shutil
import threading

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.gui.user import User
from texgui.gui.jobs import Runner
from texgui.gui.theme import apply_theme
from texgui.gui.window import Window
from texgui.samples import sample_folder


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """A copy of the sample library. Tests must not change it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXGUI_CACHE", str(tmp_path_factory.mktemp("cache")))
        return shutil.copytree(sample_folder(), tmp_path_factory.mktemp("copy") / "samples")


@pytest.fixture
def few(samples, tmp_path):
    """Four images each of five classes, three of them look-alikes, that a test may change."""
    for name in ("ash", "oak", "walnut", "brick", "cells"):
        (tmp_path / "few" / name).mkdir(parents=True)
        for file in sorted((samples / name).iterdir())[1:5]:
            shutil.copy(file, tmp_path / "few" / name)
    return tmp_path / "few"


@pytest.fixture
def new_user(qapp, qtbot, monkeypatch):
    """Opens a window. Afterwards no widget, timer or thread of it may be left."""
    gc.disable()  # as in the app: no Qt object may be collected on a worker
    apply_theme("light")
    users, answers = [], []
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(answers.pop(0)), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(answers.pop(0)), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(answers.pop(0)))
    threads = set(threading.enumerate())

    def open_window():
        window = Window()
        window.showNormal()
        window.resize(1366, 745)
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        users.append(User(qtbot, window, answers))
        users[-1].wait()
        return users[-1]

    yield open_window
    for user in users:
        user.window.close()
        assert all(runner.join(120) for runner in user.window.findChildren(Runner))
        qapp.processEvents()
        user.window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    users.clear()
    gc.enable()
    gc.collect()
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
    assert not [w for w in QApplication.allWidgets() if type(w).__module__.startswith("texgui")]
    assert not [timer for timer in qapp.findChildren(QTimer) if timer.isActive()]
    left = set(threading.enumerate()) - threads
    assert all(thread.name.startswith("texgui_") for thread in left)  # the shared pool


@pytest.fixture
def user(new_user):
    return new_user()

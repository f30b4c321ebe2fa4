import errno
import os
import shutil
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QInputDialog,
    QLineEdit,
    QScrollBar,
    QWidget,
)

from tests.gui.test_inspect import control
from tests.gui.test_search import click_mark, start
from tests.gui.user import entries_of
from texgui.descriptors.cdcp import Cdcp
from texgui.gui import display, safety
from texgui.gui.inspect import exports
from texgui.locations import config_folder
from texgui.project_file import load_project


def do_some_work(user, folder):
    start(user, folder, "LBP")
    click_mark(user, 4, True)
    user.click("Refine")
    user.press("Ctrl+1")
    user.type_number(control(user, "cdcp", "outer_radius"), "4")
    user.press("E")
    user.drag(user.window.inspect.original.view.canvas, (30, 30), (190, 170))


def every_screen(user):
    for workspace in user.window.workspaces:
        user.tab(user.window.tabs, workspace.title)
        yield
    user.press("Ctrl+1")
    for mode in ("Regions", "Find", "Compare"):
        user.tab(user.window.inspect.modes, mode)
        yield


def test_the_first_screen_opens_the_samples(user):
    assert user.window.welcome.isVisible()
    user.click("Try the samples")
    assert user.window.library.count.text() == "216 images"
    assert user.window.inspect.maps.sheet


def test_a_dropped_folder_opens_and_is_offered_next_time(new_user, few):
    user, data = new_user(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(few))])
    how = (
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(5, 5), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(5, 5), *how))
    user.wait()
    user.menu("Pixel probe")
    user.window.close()
    again = new_user()
    assert not again.window.notice.isVisible()
    again.click(again.window.welcome.recent[0])
    assert again.project.folder == few
    assert [dock.isVisible() for dock in again.window.docks] == [True, True, False]


def test_a_project_opens_after_moving_with_its_images(new_user, few, tmp_path):
    user = new_user()
    do_some_work(user, few)
    assert user.window.isWindowModified()
    user.menu("Save project", few / "work")
    assert not user.window.isWindowModified()
    ranks = [hit.path.name for hit in user.window.search.results.hits]
    user.window.close()
    moved = shutil.move(few, tmp_path / "moved")
    again = new_user()
    assert not again.window.notice.isVisible()
    again.menu("Open project", moved / "work.texgui")
    assert [hit.path.name for hit in again.window.search.results.hits] == ranks
    assert again.session.regions == user.session.regions
    assert again.project.descriptors == user.project.descriptors


def test_unsaved_work_is_offered_after_a_crash(new_user, few):
    user = new_user()
    do_some_work(user, few)

    def kept():
        return [load_project(file) for file in config_folder().glob("unsaved/[!.]*.texgui")]

    user.qtbot.waitUntil(lambda: kept() == [user.project])
    assert not new_user().window.notice.isVisible()  # that window is still open
    user.window.documents.recovery.close()  # all that its death would do
    again = new_user()
    again.click("Restore")
    assert again.project == user.project
    assert again.window.isWindowModified()


def test_a_new_project_keeps_the_old_work_within_reach(user, few):
    do_some_work(user, few)
    work = user.project
    user.press("Ctrl+N")
    assert user.window.welcome.isVisible()
    user.window.menus.unsaved.aboutToShow.emit()
    user.window.menus.unsaved.actions()[0].trigger()
    user.wait()
    assert user.project == work


def test_a_damaged_project_is_named_and_left_alone(user, few):
    do_some_work(user, few)
    work, file = user.project, few / "broken.texgui"
    file.write_text('{"texgui_project": 1, "regi')
    user.menu("Open project", file)
    assert "broken.texgui" in user.window.notice.text.text()
    assert (user.project, file.read_text()) == (work, '{"texgui_project": 1, "regi')


def test_a_full_disk_loses_neither_the_old_file_nor_the_work(user, few, monkeypatch):
    do_some_work(user, few)
    user.menu("Save project", few / "work.texgui")
    saved = (few / "work.texgui").read_bytes()
    user.press("Del")

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        user.press("Ctrl+S")
        assert "Free some space" in user.window.notice.text.text()
        assert not user.window.close()
    assert (few / "work.texgui").read_bytes() == saved
    assert user.window.isWindowModified()


def test_closing_during_an_export_warns_first(user, few, tmp_path, monkeypatch):
    user.open(few)
    gate, original = threading.Event(), exports.write_table
    monkeypatch.setattr(exports, "write_table", lambda *given: gate.wait(60) and original(*given))
    user.answers.append(tmp_path / "features.csv")
    for keys in ("Ctrl+E", "Ctrl+Q"):
        user.qtbot.keySequence(user.window, keys)
    gate.set()
    user.wait()
    assert "Exporting features is not finished" in user.window.notice.text.text()
    assert (tmp_path / "features.csv").exists()
    assert user.window.close()


def test_a_slow_save_does_not_hand_its_file_to_the_next_project(user, few):
    do_some_work(user, few)
    user.answers.append(few / "work.texgui")
    for keys in ("Ctrl+S", "Ctrl+N"):
        user.qtbot.keySequence(user.window, keys)
    user.wait()
    assert user.window.documents.file is None
    assert load_project(few / "work.texgui").marks


def test_closing_on_the_first_screen_does_not_spoil_the_layout(new_user, few):
    def heights():
        user = new_user()
        user.open(few)
        return [dock.height() for dock in user.window.docks]

    usual, idle = heights(), new_user()
    assert not idle.window.menus.own.menuAction().isVisible()
    idle.window.close()
    assert heights() == pytest.approx(usual, abs=5)


def test_presets_are_saved_loaded_and_reset(user, few, monkeypatch):
    user.open(few)
    choice = user.window.parameters.presets.choice
    user.type_number(control(user, "cdcp", "outer_radius"), "6.5")
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: ("Coarse / <b>", True))
    user.menu("Save preset…")
    assert choice.currentText() == "Coarse / <b>"
    user.choose(choice, "Defaults")
    assert user.project.descriptors["cdcp"] == Cdcp()
    user.choose(choice, "Coarse / <b>")
    assert control(user, "cdcp", "outer_radius").box.value() == 6.5
    user.menu("Delete preset")
    assert choice.findText("Coarse / <b>") < 0


def test_an_unexpected_error_is_logged_and_shown_and_the_work_survives(user, few, monkeypatch):
    do_some_work(user, few)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    safety.report_errors(user.window.notice.complain)
    monkeypatch.setattr(Cdcp, "inspect", lambda *_: 1 / 0)
    user.type_number(control(user, "cdcp", "outer_radius"), "5")
    assert "ZeroDivisionError" in user.window.notice.text.text()
    assert "Traceback" in (config_folder() / "texgui.log").read_text()
    assert user.session.regions
    assert user.project.marks


def test_every_control_has_a_tooltip_and_a_name(user, few):
    do_some_work(user, few)
    kinds = (
        QAbstractButton
        | QAbstractSlider
        | QAbstractSpinBox
        | QComboBox
        | QLineEdit
        | QAbstractItemView
    )
    for _ in every_screen(user):
        for widget in user.window.findChildren(QWidget):
            inner = isinstance(widget.parent(), kinds) or widget.objectName().startswith("qt_")
            if (
                widget.isVisible()
                and isinstance(widget, kinds)
                and not (inner or isinstance(widget, QScrollBar))
            ):
                assert widget.toolTip(), widget
                assert widget.accessibleName(), widget


def test_every_screen_fits_a_small_display_and_no_shortcut_is_taken_twice(user, few):
    do_some_work(user, few)
    listed = set()
    for _ in every_screen(user):
        assert user.window.minimumSizeHint().width() <= 1366
        assert user.window.minimumSizeHint().height() <= 700
        entries = list(entries_of(user.window.menu_bar))
        keys = [key.toString() for entry in entries for key in entry.shortcuts()]
        assert len(keys) == len(set(keys))
        listed.update(entries)
    assert {a for a in user.window.findChildren(QAction) if a.shortcuts()} <= listed


def test_the_theme_changes_at_once(user, few):
    user.open(few)
    user.menu("Dark")
    bars = user.window.inspect.charts.rows[0].bars
    assert bars.grab().toImage().pixelColor(bars.width() - 2, 1).value() < 80


def run_window(*arguments, script="", **environment):
    code = f"{script}\nfrom texgui.cli import main\nmain()"
    names = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(
        command, env=names | environment, capture_output=True, text=True, timeout=100
    )


def test_closing_during_work_is_a_clean_exit(few):
    script = """
import os, signal, time
from texgui.descriptors.cdcp import Cdcp
Cdcp.inspect = lambda *_: (signal.raise_signal(signal.SIGINT), time.sleep(1000))
"""
    done = run_window(few, script=script)
    assert done.returncode == 0
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("environment", "message"),
    [({"QT_QPA_PLATFORM": ""}, "no display"), ({"QT_QPA_PLATFORM": "nonesuch"}, "cannot open")],
)
def test_no_display_is_a_message(environment, message):
    done = run_window(**environment)
    assert done.returncode == 1
    assert message in done.stderr


def test_a_missing_library_is_named_with_its_package(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(display, "_loads", lambda library: "cursor" not in library)
    assert display.obstacle().endswith("apt install libxcb-cursor0")

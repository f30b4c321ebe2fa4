import csv
import json
import shlex
import subprocess
import sys
from threading import Event

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit
from typer.testing import CliRunner

import texgui
from texgui.cli.commands import app
from texgui.evaluation import sweeps
from texgui.workers import checkpoint


@pytest.fixture
def bench(user, few):
    """Evaluate on twenty images, with LBP in three folds."""
    user.open(few)
    user.tab(user.window.tabs, "Evaluate")
    bench = user.window.evaluate.bench
    user.choose(bench.setup.descriptor, "LBP")
    user.choose(bench.setup.protocol, "3 folds")
    return bench


def compare_with(user, bench, title):
    menu = bench.setup.others
    menu.popup(bench.mapToGlobal(bench.rect().center()))
    entry = next(entry for entry in menu.actions() if entry.text() == title)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(entry).center())
    user.wait()


def type_values(user, field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    user.wait()


def set_up_sweep(user, bench, values="1,3"):
    user.tab(bench.setup.modes, "Sweep")
    user.choose(bench.setup.descriptor, "CDCP")
    user.choose(bench.setup.axes.parameters[0], "Inner radius")
    type_values(user, bench.setup.axes.values[0], values)


def add_second_axis(user, bench):
    user.choose(bench.setup.axes.parameters[1], "Outer radius")
    type_values(user, bench.setup.axes.values[1], "2:4:2")


def test_the_window_starts_without_evaluation_code():
    code = "import sys, texgui.gui.window; sys.exit('texgui.evaluation' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_confusion_cell_opens_its_images_and_those_open_in_inspect(user, bench, few):
    assert bench.summary.text() == "20 images in 5 classes. Labels from the sub-folders."
    user.click("Run on this folder")
    page, same = bench.classification, texgui.evaluate_classification(few, "lbp", folds=3)
    assert page.board.headline.text() == f"{same.accuracy:.2f} %"
    assert page.by_class.scores == same.per_class
    assert list(page.by_angle.scores) == ["15°", "30°", "45°", "60°"]
    assert len(page.images.items) == len(same.confused()) > 0
    cell = next(cell for cell in page.matrix.cells if cell[0] != cell[1])
    user.click(page.matrix, page.matrix.cell_rect(*cell).center().toPoint())
    confused = [same.examples.items[row] for row in same.confused(*cell)]
    assert page.images.items == confused
    user.click_item(page.images, 0, double=True)
    assert user.window.workspace is user.window.inspect
    assert user.project.image == confused[0]


def test_the_matrix_works_from_the_keyboard(user, bench):
    user.press("Ctrl+Return")
    page = bench.classification
    page.matrix.setFocus()
    for key in ("Down", "Down", "Right", "Return"):
        user.press(key)
    assert page.heading.text() == "brick taken for brick: 4"
    user.click("All mistakes")
    assert page.heading.text().startswith("Mistakes")


def test_methods_side_by_side(user, bench):
    for title in ("GLCM", "ELM"):
        compare_with(user, bench, title)
    assert user.window.evaluate.tuned() == ["lbp", "glcm"]
    assert user.window.parameters.forms["glcm"].isVisible()
    user.click("Run")
    board = bench.classification.board
    methods = [board.table.item(row, 0).text() for row in range(board.table.rowCount())]
    assert methods == ["LBP, χ²", "LBP, ELM", "GLCM, Euclidean", "GLCM, ELM"]
    user.click(board.table.viewport(), board.table.visualItemRect(board.table.item(2, 0)).center())
    assert bench.classification.by_class.scores == bench.outcome.results[2].per_class
    assert board.headline.text() == f"{bench.outcome.results[2].accuracy:.2f} %"


def test_retrieval_draws_curves_and_rounds(user, bench, few):
    user.tab(bench.setup.modes, "Retrieval")
    user.choose(bench.setup.top, "3 results")
    user.choose(bench.setup.rounds, "1 round")
    user.click("Run")
    page, same = bench.retrieval, texgui.evaluate_retrieval(few, "lbp", top=3, rounds=1)
    assert [line.y.tolist() for line in page.rounds.lines] == [
        same.precision,
        same.precision_unmarked,
    ]
    assert [line.y.tolist() for line in page.precision.lines] == same.precision_curves.tolist()
    assert [line.y.tolist() for line in page.recall.lines] == same.recall_curves.tolist()


def test_scores_are_marked_when_out_of_date(user, bench, few):
    user.click("Run")
    user.type_number(user.window.parameters.forms["lbp"].controls["radius"], "3")
    assert "earlier settings" in bench.notice.text.text()
    user.menu("Undo")
    assert not bench.notice.isVisible()
    next((few / "oak").iterdir()).unlink()
    user.menu("Reload")
    assert "images or their labels have changed" in bench.notice.text.text()
    user.click("Run again")
    assert not bench.notice.isVisible()
    assert bench.summary.text().startswith("19 images")


def test_a_click_on_the_heat_map_applies_the_point_everywhere(user, bench):
    set_up_sweep(user, bench)
    add_second_axis(user, bench)
    user.click("Run")
    heat, before = bench.sweep.heat, user.project
    assert heat.cells[1, 0].text == "×"
    user.click(heat, heat.cell_rect(1, 0).center().toPoint())
    assert user.project == before
    user.click(heat, heat.cell_rect(1, 1).center().toPoint())
    wanted = texgui.make_descriptor("cdcp", inner_radius=3, outer_radius=4)
    assert user.project.descriptors[user.project.inspected] == user.project.searched == wanted
    assert user.window.catalogue.library.descriptor == wanted
    assert heat.current == (1, 1)
    assert not bench.notice.isVisible()
    user.menu("Undo")
    assert user.project == before


def test_a_sweep_fills_in_as_it_runs_and_can_be_stopped(user, bench, qtbot, monkeypatch):
    score, gate = sweeps.accuracy_of, Event()

    def held(described, settings):
        while described.descriptor.inner_radius == 1.5 and not gate.wait(0.01):
            checkpoint()
        return score(described, settings)

    monkeypatch.setattr(sweeps, "accuracy_of", held)
    set_up_sweep(user, bench, "0.5:1.5:0.5")
    QTest.keyClick(bench.setup.axes.values[0], Qt.Key.Key_Return)
    curve = bench.sweep.curve
    qtbot.waitUntil(lambda: len(curve.texts) == 2, timeout=120_000)
    assert bench.runner in user.window.status.tasks
    user.click("Stop")
    assert "stopped" in bench.notice.text.text()
    user.click(curve.viewport(), curve.position_of(0).toPoint())
    assert user.project.searched.inner_radius == 0.5
    gate.set()
    user.click("Run again")
    assert len(curve.texts) == 3
    user.click("Use it")
    assert user.project.searched.inner_radius == bench.sweep.sweep.best.values["inner_radius"]


def test_errors_are_shown_in_place(user, bench, few):
    user.choose(bench.setup.protocol, "10 folds")
    user.click("Run")
    assert "too few for 10 folds" in bench.notice.text.text()
    user.choose(bench.setup.protocol, "2 folds")
    assert not bench.notice.isVisible()
    set_up_sweep(user, bench, "1,x")
    assert "inner_radius must be a number" in bench.notice.text.text()
    assert not bench.run.isEnabled()


def test_a_folder_without_evident_labels_asks_for_a_table(user, bench, few, tmp_path):
    user.click("Run")
    (flat := tmp_path / "flat").mkdir()
    files = sorted(few.glob("[bc]*/*.png"))
    rows = [
        f"{letter}.png,{file.parent.name}\n" for letter, file in zip("abcdefgh", files, strict=True)
    ]
    for row, file in zip(rows, files, strict=True):
        file.rename(flat / row[:5])
    (tmp_path / "labels.csv").write_text("file,label\n" + "".join(rows))
    user.open(flat)
    user.tab(user.window.tabs, "Evaluate")
    assert bench.outcome is None
    assert "not evident" in bench.notice.text.text()
    user.answers.append(tmp_path / "labels.csv")
    user.click("Choose a CSV file…")
    user.click("Run")
    assert bench.outcome.results[0].examples.classes == ["brick", "cells"]


def test_without_a_folder_it_offers_to_open_one(user, few):
    user.open(next((few / "oak").iterdir()))
    user.session.go(folder=None)
    user.tab(user.window.tabs, "Evaluate")
    bench = user.window.evaluate.bench
    assert not bench.run.isEnabled()
    user.answers.append(few)
    user.click(bench.notice.buttons[0])
    assert bench.run.isEnabled()


def test_exports(user, bench, tmp_path):
    user.click("Run")
    for entry, name in (
        ("Scores as CSV", "a.csv"),
        ("Scores as JSON", "a.json"),
        ("Plots", "a.png"),
        ("Plots", "a.svg"),
    ):
        user.menu(entry, tmp_path / name)
    first = next(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    data = json.loads((tmp_path / "a.json").read_text())
    assert float(first["value"]) == data["accuracy"] == bench.outcome.results[0].accuracy
    assert QImage(str(tmp_path / "a.png")).size() == bench.pages.size() * 3
    assert "walnut" in (tmp_path / "a.svg").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="the command is split as a POSIX shell would")
@pytest.mark.parametrize("mode", ["Classification", "Retrieval", "Sweep"])
def test_what_is_copied_gives_the_same_scores(user, bench, mode):
    user.session.go(tile=128)
    user.wait()
    user.click("Group by image")
    user.type_number(user.window.parameters.forms["lbp"].controls["radius"], "2")
    user.tab(bench.setup.modes, mode)
    user.click("Run")

    def timeless(data):
        return json.loads(json.dumps(data)) | dict.fromkeys(
            ("milliseconds_per_image", "notes", "skipped")
        )

    shown, names = timeless(bench.outcome.results[0].to_json_data()), {}
    user.menu("Copy as command")
    printed = CliRunner().invoke(app, [*shlex.split(QApplication.clipboard().text())[1:], "--json"])
    assert timeless(json.loads(printed.stdout)) == shown
    user.menu("Copy as Python")
    exec(QApplication.clipboard().text(), names)
    assert timeless(names["result"].to_json_data()) == shown


def test_every_control_is_named_and_the_window_still_fits(user, bench):
    for mode in ("Retrieval", "Sweep", "Classification"):
        user.tab(bench.setup.modes, mode)
        assert user.window.minimumSizeHint().width() <= 1366
    for kind in (QAbstractButton, QComboBox, QLineEdit):
        for control in bench.findChildren(kind):
            if not type(control.parent()).__name__.startswith(("QTab", "QMenu")):
                assert control.toolTip(), control
                assert control.accessibleName(), control


def test_before_a_run_the_page_says_what_was_found(user, bench):
    texts = [text.text() for text in bench.findChildren(QLabel) if text.isVisible()]
    assert texts.count("20 images in 5 classes. Labels from the sub-folders.") == 1


def test_retrieval_counts_what_a_class_can_fill_until_the_user_chooses(user, bench):
    user.tab(bench.setup.modes, "Retrieval")
    assert bench.setup.top.currentText() == "3 results"
    user.choose(bench.setup.top, "16 results")
    user.press("F5")
    assert bench.setup.top.currentText() == "16 results"

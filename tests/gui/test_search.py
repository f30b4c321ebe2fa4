import csv
import os
import shutil
import threading

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QApplication

import texgui
from tests.gui.test_inspect import control, histogram
from texgui.descriptors.lbp import Lbp
from texgui.gui.widgets.parameter_form import NumberControl


def class_of(item):
    return item.path.name.split(".")[0]


def start(user, folder, descriptor, row=0):
    user.menu("Open folder", folder)
    user.tab(user.window.tabs, "Search")
    user.choose(user.window.search.setup.descriptor, descriptor)
    user.click_item(user.window.library.grid, row)
    return user.window.search


def click_mark(user, row, relevant):
    results = user.window.search.results
    results.scrollTo(index := results.model().index(row, 0))
    box = results.button_box(results.picture_box(QRectF(results.visualRect(index))), relevant)
    user.click(results.viewport(), box.center().toPoint())


def precision(user):
    wanted = class_of(user.project.query.item)
    return np.mean([class_of(item) == wanted for item in user.window.search.results.items])


def mark_all_and_refine(user):
    """By key, as the eye would."""
    results, wanted = user.window.search.results, class_of(user.project.query.item)
    user.click_item(results, 0)
    for item in list(results.items):
        user.press("Y" if class_of(item) == wanted else "N")
    user.press("R")


def tiles_sliders_marks_and_better_results(user, folder, row):
    user.menu("Open folder", folder)
    user.choose(user.window.library.tiles, "Tiles of 128")
    user.click_item(user.window.library.grid, row)
    assert user.session.picture.size == (128, 128)
    for name, form in user.window.parameters.forms.items():
        for key, number in form.controls.items():
            if isinstance(number, NumberControl) and number.isVisible():
                user.slide(control(user, name, key).slider, 0.3)
    wanted = texgui.describe(user.project.image.read(), user.project.descriptors["cdcp"])
    assert np.array_equal(histogram(user.window.inspect), wanted)
    user.press("Ctrl+R")
    user.press("Ctrl+2")
    user.choose(user.window.search.setup.descriptor, "Co-DGLCM")
    assert user.window.search.results.items[0] == user.project.image
    before = precision(user)
    mark_all_and_refine(user)
    mark_all_and_refine(user)
    assert before < 0.85 < 0.95 < precision(user)


def test_marks_improve_a_search_of_the_samples(user, samples):
    tiles_sliders_marks_and_better_results(user, samples, 378)


def test_marks_improve_a_search_of_rotated_brodatz(user, real_set):
    tiles_sliders_marks_and_better_results(user, real_set("brodatz-rotated"), 936)


def test_the_window_ranks_as_the_api_does(user, few):
    search = start(user, few, "CDCP", 2)
    user.choose(search.setup.distance, "Manhattan")
    click_mark(user, 5, True)
    click_mark(user, 1, False)
    liked, disliked = user.project.marks
    user.click("Refine")
    library = texgui.Library.open(few, "cdcp")
    hits = library.search(user.project.query.item, 25, [liked], [disliked], distance="manhattan")
    assert search.results.hits == hits
    assert (hits[1].item, hits[-1].item) == (liked, disliked)
    user.menu("Copy as Python")
    exec(QApplication.clipboard().text(), names := {})
    assert names["hits"] == hits


def test_marks_and_rounds_are_undone_one_by_one(user, few):
    search = start(user, few, "CDCP")
    first = search.results.hits
    click_mark(user, 9, True)
    click_mark(user, 2, False)
    assert search.results.hits == first
    user.click("Refine")
    assert search.results.hits != first
    user.click_item(user.window.library.grid, 7)
    assert not user.project.marks
    for marks, rounds in [(2, 1), (2, 0), (1, 0)]:
        user.press("Ctrl+Z")
        assert (len(user.project.marks), len(user.project.rounds)) == (marks, rounds)
    assert search.results.hits == first
    user.click_item(search.marked, 0)
    assert not user.project.marks


def test_new_parameters_keep_the_marks_and_the_old_results_until_ready(user, few, monkeypatch):
    search = start(user, few, "LBP")
    click_mark(user, 6, True)
    user.click("Refine")
    old, marks = search.results.hits, user.project.marks
    user.window.catalogue.is_quick = False
    user.type_number(control(user, "lbp", "radius"), "4")
    assert search.results.hits == old
    gate, original = threading.Event(), Lbp.vector
    monkeypatch.setattr(Lbp, "vector", lambda *given: gate.wait(60) and original(*given))
    search.notice.buttons[0].click()
    user.qtbot.waitUntil(
        lambda: any(task.isVisible() for task in user.window.status.tasks.values())
    )
    assert search.results.hits == old
    gate.set()
    user.wait()
    library = texgui.Library.open(few, "lbp", radius=4)
    assert search.results.hits == library.search(user.project.query.item, 25, list(marks)) != old
    assert user.project.marks == marks

    user.window.catalogue.is_quick = True
    user.slide(control(user, "lbp", "radius").slider, 0.1)
    assert user.project.searched.radius == user.project.descriptors["lbp"].radius != 4
    user.press("Ctrl+Z")
    assert user.project.searched.radius == user.project.descriptors["lbp"].radius == 4


def test_sliders_work_during_indexing_which_can_be_cancelled_and_resumed(
    user, samples, monkeypatch
):
    gate, original = threading.Event(), Lbp.vector
    monkeypatch.setattr(Lbp, "vector", lambda *given: gate.wait(60) and original(*given))
    user.session.go(searched=Lbp())
    user.window.documents.open(samples)
    inspect, catalogue = user.window.inspect, user.window.catalogue
    user.qtbot.waitUntil(lambda: inspect.maps.sheet is not None, timeout=120_000)
    assert len(user.window.library.grid.items) == 216
    user.hold_slider(control(user, "cdcp", "outer_radius").slider, 0.3)
    wanted = texgui.describe(user.session.picture.pixels, user.project.descriptors["cdcp"])
    user.qtbot.waitUntil(lambda: np.array_equal(histogram(inspect), wanted))
    task = user.window.status.tasks[catalogue.indexer]
    user.qtbot.waitUntil(task.isVisible)
    assert task.text.text() == "Indexing 0 of 216"
    task.cancel.click()
    gate.set()
    user.let_go(control(user, "cdcp", "outer_radius").slider)
    user.press("Ctrl+2")
    assert "stopped" in user.window.search.notice.text.text()
    user.click("Go on")
    assert len(catalogue.entries) == 216
    assert len(user.window.search.results.hits) == 25


def test_a_result_explains_itself_and_opens_in_inspect(user, few):
    search = start(user, few, "CDCP")
    user.choose(user.window.library.tiles, "Tiles of 128")
    user.click_item(user.window.library.grid, 3)
    user.click_item(search.results, 2)
    hit = search.results.hits[2]
    assert search.why.place.region.numbers == hit.box
    assert sorted(row[0] for row in search.why.shares.rows[1:]) == ["dcp1", "dcp2"]
    user.click_item(search.results, 2, double=True)
    assert user.window.workspace is user.window.inspect
    assert user.session.picture.item == hit.item
    user.click("Whole file")
    assert user.session.picture.size == (256, 256)


def test_a_region_or_an_outside_file_is_a_query(user, few, samples):
    user.open(few, samples / "cells" / sorted(os.listdir(samples / "cells"))[-1])  # noqa: PTH208
    user.press("R")
    user.drag(user.window.inspect.original.view.canvas, (30, 30), (190, 170))
    user.press("Ctrl+F")
    search = user.window.search
    assert user.project.query.region
    assert [class_of(item) for item in search.results.items[:4]] == ["cells"] * 4
    user.menu("Query from file", max((samples / "brick").iterdir()))
    assert [class_of(item) for item in search.results.items[:4]] == ["brick"] * 4


def test_results_and_features_are_exported(user, few, tmp_path):
    search = start(user, few, "GLCM")
    user.menu("Results as CSV", tmp_path / "results.csv")
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert [row["file"] for row in rows] == [str(hit.path) for hit in search.results.hits]
    assert float(rows[3]["distance"]) == pytest.approx(search.results.hits[3].distance)
    user.menu("Copy results", tmp_path / "copies")
    assert (
        min((tmp_path / "copies").iterdir()).read_bytes()
        == search.results.hits[0].path.read_bytes()
    )
    user.menu("Features of the library", tmp_path / "all.npz")
    assert np.load(tmp_path / "all.npz")["features"].shape == (20, 16)


def test_files_that_come_go_and_break_are_picked_up(user, few):
    search, library = start(user, few, "LBP"), user.window.library
    click_mark(user, 1, True)
    user.click("Refine")
    search.results.hits[1].path.unlink()
    shutil.copy(user.project.query.item.path, few / "=twin <b>é.png")
    (few / "empty.png").touch()
    user.press("F5")
    assert search.results.hits[1].path.name == "=twin <b>é.png"
    assert library.count.text() == "20 images"
    user.click("1 left out")
    assert "empty.png" in library.remarks.toPlainText()
    user.qtbot.keyClicks(library.filter, "BRICK")
    user.wait()
    assert library.count.text() == "4 of 20 images"
    shutil.rmtree(few)
    user.press("F5")
    assert "few" in search.notice.text.text()


def test_the_papers_preset_ranks_inside_the_querys_class(user, few):
    search = start(user, few, "LBP", 5)
    user.choose(user.window.parameters.presets.choice, "co-dglcm-pipeline")
    assert search.setup.feedback.currentText().startswith("Paper's pipeline")
    library = texgui.Library.open(few, preset="co-dglcm-pipeline")
    assert search.results.hits == library.search(user.project.query.item)


def test_the_library_frames_the_current_image_however_it_was_reached(user, few):
    search, library = start(user, few, "LBP"), user.window.library
    user.click_item(search.results, 6, double=True)
    assert library.grid.current == user.project.image != library.grid.items[0]
    user.qtbot.keyClicks(library.filter, user.project.image.path.name)
    user.wait()
    assert library.grid.current == user.project.image
    user.menu("Try the samples")
    assert not library.filter.text()
    assert library.grid.current == user.project.image
    cell = library.grid.visualRect(library.grid.currentIndex())
    assert library.grid.viewport().rect().contains(cell.center())


def test_marks_are_never_dropped_in_silence(user, few):
    start(user, few, "LBP")
    click_mark(user, 2, True)
    user.choose(user.window.library.tiles, "Tiles of 128")
    assert "Undo" in user.window.status.message.text()
    user.press("Ctrl+Z")
    assert user.project.marks

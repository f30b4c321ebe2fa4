import csv
import json

import numpy as np
import pytest
import tifffile
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import texgui
from tests.descriptors.reference import texture
from tests.gui.test_inspect import control, histogram

STRIPES = (120 + 60 * np.sin(np.arange(128) / 1.2) + texture(1, (256, 128)) / 16).astype(np.uint8)
IMAGE = np.hstack([texture(0, (256, 128)), STRIPES])


@pytest.fixture
def inspect(user, tmp_path):
    Image.fromarray(IMAGE).save(tmp_path / "halves.png")
    user.open(tmp_path / "halves.png")
    return user.window.inspect


def draw(user, key, start, end):
    user.press(key)
    user.drag(user.window.inspect.original.view.canvas, start, end)


def expected(user, name="cdcp"):
    return texgui.describe(IMAGE, name, mask=user.session.region.on(IMAGE.shape).full(IMAGE.shape))


def test_the_histogram_follows_a_region_as_it_is_drawn_moved_and_resized(user, inspect):
    canvas = inspect.original.view.canvas
    draw(user, "E", (20, 30), (100, 120))
    assert user.session.region.box == pytest.approx((20, 30, 80, 90), abs=1)
    assert np.array_equal(histogram(inspect), expected(user))
    user.drag(canvas, (60, 70), (190, 70), release=False)
    assert user.session.region.box[0] == pytest.approx(150, abs=2)
    assert np.array_equal(histogram(inspect), expected(user))
    user.qtbot.mouseRelease(canvas, Qt.MouseButton.LeftButton)
    user.drag(canvas, user.session.region.box[:2], (135, 5))
    assert user.session.region.box == pytest.approx((135, 5, 95, 115), abs=2)
    for left in (150, 20):
        user.press("Ctrl+Z")
        assert user.session.region.box[0] == pytest.approx(left, abs=2)
    user.press("Esc")
    assert np.array_equal(histogram(inspect), texgui.describe(IMAGE, "cdcp"))


def test_a_polygon_is_clicked_renamed_copied_and_deleted(user, inspect):
    canvas = inspect.original.view.canvas
    user.press("P")
    for corner in [(10, 10), (200, 30), (90, 220)]:
        user.click(canvas, user.on_canvas(canvas, *corner))
    user.press("Return")
    assert user.session.region.numbers == pytest.approx((10, 10, 200, 30, 90, 220), abs=1)
    user.press("F2")
    user.qtbot.keyClicks(QApplication.focusWidget(), "=pearlite <b>")
    user.press("Return")
    assert user.session.region.name == "=pearlite <b>"
    user.click("Copy table")
    (copied,) = csv.DictReader(QApplication.clipboard().text().splitlines(), delimiter="\t")
    assert copied["region"] == "'=pearlite <b>"
    assert np.allclose([float(cell) for cell in list(copied.values())[-400:]], expected(user))
    user.press("Del")
    assert user.session.regions == ()


def test_a_label_image_gives_regions_and_their_table(user, inspect, tmp_path):
    labels = np.zeros(IMAGE.shape, np.uint16)
    labels[10:90, 10:90], labels[100:200, 150:240], labels[250, 3] = 1, 300, 7
    tifffile.imwrite(tmp_path / "labels.tif", labels)
    user.menu("Load mask", tmp_path / "labels.tif")
    user.tab(inspect.modes, "Regions")
    user.choose(inspect.descriptor, "GLCM")
    user.choose(control(user, "glcm", "properties").choice, "haralick")
    table = inspect.table.view
    user.click(table.viewport(), table.visualRect(table.model().index(2, 1)).center())
    assert user.session.region.name == "300"
    user.menu("Features of this image", tmp_path / "features.csv")
    rows = list(csv.DictReader((tmp_path / "features.csv").read_text().splitlines()))
    assert [row["region"] for row in rows] == ["1", "7", "300"]
    assert "too small" in rows[1]["notes"]
    assert json.loads(rows[0]["parameters"])["properties"] == "haralick"
    wanted = texgui.describe(IMAGE, "glcm", mask=labels == 300, properties="haralick")
    assert np.allclose([float(cell) for cell in list(rows[2].values())[-64:]], wanted)


def test_find_follows_the_region_and_exports_its_mask(user, inspect, tmp_path):
    user.tab(inspect.modes, "Find")
    assert "Draw or select a region" in inspect.finder.notice.text.text()
    draw(user, "R", (160, 60), (230, 150))
    assert inspect.finder.finding.fraction == pytest.approx(0.5, abs=0.1)
    user.menu("Heat map and mask", tmp_path)
    (mask,) = map(tifffile.imread, tmp_path.glob("halves-*/mask.tif"))
    assert mask[:, 150:].mean() > 0.95 > 0.05 > mask[:, :106].mean()
    assert mask.mean() == pytest.approx(inspect.finder.finding.fraction)
    user.choose(inspect.finder.goal, "Find defects")
    assert (
        inspect.finder.finding.heat.value_at(40, 100)
        > 0.5
        > inspect.finder.finding.heat.value_at(200, 100)
    )
    before = inspect.finder.finding.fraction
    user.slide(inspect.finder.form.controls["threshold"].slider, 0)
    assert inspect.finder.finding.fraction > before


def test_compare_shows_what_a_descriptor_is_blind_to(user, inspect):
    compare = inspect.compare
    user.tab(inspect.modes, "Compare")
    assert compare.distance.text() == "0"
    user.type_number(compare.form.controls["gain"], "0.5")
    assert float(compare.distance.text()) < 1e-4
    user.slide(compare.form.controls["blur"].slider, 0.5)
    assert float(compare.distance.text()) > 0.05
    user.click("Reset")
    user.click("Pin parameters as A")
    user.type_number(control(user, "cdcp", "outer_radius"), "5")
    assert [side.descriptor.outer_radius for side in compare.sides()] == [2, 5]
    assert float(compare.distance.text()) > 0.05
    user.click("Pin parameters as A")
    draw(user, "R", (10, 10), (110, 110))
    user.click("Pin image as A")
    user.drag(inspect.original.view.canvas, (50, 50), (50, 180))
    alike = float(compare.distance.text())
    user.drag(inspect.original.view.canvas, (50, 180), (185, 180))
    assert 0 < 3 * alike < float(compare.distance.text())


def test_maps_and_figures_are_exported_but_never_over_the_image(user, inspect, tmp_path):
    user.menu("Maps as TIFF", tmp_path)
    written = tifffile.imread(tmp_path / "halves-cdcp" / "dcp2_sign.tif")
    assert np.array_equal(written, texgui.maps(IMAGE, "cdcp")["dcp2_sign"])
    user.menu("Whole view as a figure", tmp_path / "sheet")
    assert Image.open(tmp_path / "sheet.png").width == 3 * inspect.width()
    user.menu("Whole view as a figure", tmp_path / "sheet.svg")
    assert "DCP-1 sign" in (tmp_path / "sheet.svg").read_text()
    user.menu("Whole view as a figure", tmp_path / "halves.png")
    assert "never overwritten" in user.window.notice.text.text()
    assert np.array_equal(Image.open(tmp_path / "halves.png"), IMAGE)


def test_copied_python_gives_the_maps_on_show(user, inspect):
    user.type_number(control(user, "cdcp", "outer_radius"), "3.3")
    user.menu("Copy as Python")
    names = {}
    exec(QApplication.clipboard().text(), names)
    assert np.array_equal(
        names["maps"]["dcp1_sign"],
        inspect.maps.sheet.inspection.maps["dcp1_sign"].aligned(IMAGE.shape),
    )
    for mode, command in {"Regions": "features", "Compare": "compare"}.items():
        user.tab(inspect.modes, mode)
        user.menu("Copy as command")
        assert QApplication.clipboard().text().startswith(f"texgui {command} ")

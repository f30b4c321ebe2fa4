import threading

import numpy as np
import pytest
import tifffile
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication

import texgui
from tests.descriptors.reference import texture
from texgui.descriptors import descriptor_types
from texgui.descriptors.cdcp import Cdcp
from texgui.descriptors.dwt import Dwt
from texgui.descriptors.glcm import Glcm
from texgui.gui.inspect import compare
from texgui.gui.widgets.parameter_form import NumberControl

IMAGE = texture(0, (129, 255))


@pytest.fixture
def inspect(user, tmp_path):
    Image.fromarray(IMAGE).save(tmp_path / "image.png")
    user.menu("Open image", tmp_path / "image.png")
    return user.window.inspect


def control(user, descriptor, name):
    found = user.window.parameters.forms[descriptor].controls[name]
    user.window.parameters.area.ensureWidgetVisible(found)
    return found


def histogram(inspect):
    return np.concatenate([row.bars.values for row in inspect.charts.rows])


def count_calls(monkeypatch, kind, method):
    calls, original = [], getattr(kind, method)

    def counted(*arguments):
        calls.append(threading.current_thread())
        return original(*arguments)

    monkeypatch.setattr(kind, method, counted)
    return calls


def test_an_image_shows_all_its_views(user, inspect):
    titles = [view.title.text() for view in inspect.maps.grid.views]
    assert titles[:3] == ["Normalised", "DCP-1 sign", "DCP-1 magnitude"]
    assert titles[3:] == ["Centre bit", "DCP-2 sign", "DCP-2 magnitude"]
    assert np.array_equal(histogram(inspect), texgui.describe(IMAGE, "cdcp"))
    assert all(picture.isVisible() for row in inspect.charts.rows for picture in row.pictures)
    assert len(inspect.wavelet.subbands.sheet.layers) == 10
    contrast = float(inspect.cooccurrence.table.rows[1][2])
    assert contrast == pytest.approx(texgui.describe(IMAGE, "glcm")[4], rel=0.01)
    assert "255 × 129" in user.window.status.image.text()


def test_every_slider_moves_the_views_while_it_is_held(user, inspect):
    def views():
        subbands, table = inspect.wavelet.subbands.sheet, inspect.cooccurrence.table.rows
        return inspect.maps.sheet, inspect.maps.grid.views[0].layer, subbands, table

    moved = []
    for name, form in user.window.parameters.forms.items():
        for key, number in form.controls.items():
            if isinstance(number, NumberControl) and number.isVisible():
                before, slider = views(), control(user, name, key).slider
                user.hold_slider(
                    slider, 0.05 if key == "inner_radius" else 0.3 if name != "dwt" else 0.1
                )
                user.wait()
                assert views() != before, key
                user.let_go(slider)
                moved.append(key)
    assert len(moved) == 8
    assert np.array_equal(
        histogram(inspect), texgui.describe(IMAGE, user.project.descriptors["cdcp"])
    )


def test_only_what_depends_on_a_parameter_is_computed_again(user, inspect, monkeypatch):
    methods = ((Cdcp, "inspect"), (Dwt, "inspect"), (Glcm, "matrices"))
    calls = [count_calls(monkeypatch, *method) for method in methods]
    for descriptor, name, value, counts in [
        ("cdcp", "mean", "100", [0, 0, 0]),
        ("cdcp", "outer_radius", "3.5", [1, 0, 0]),
        ("dwt", "levels", "2", [1, 1, 0]),
        ("glcm", "distance", "4", [1, 1, 1]),
    ]:
        user.type_number(control(user, descriptor, name), value)
        assert list(map(len, calls)) == counts
    assert threading.main_thread() not in [thread for own in calls for thread in own]


def test_a_slow_result_never_replaces_a_newer_one(user, inspect, monkeypatch):
    gate, original = threading.Event(), Cdcp.inspect
    monkeypatch.setattr(Cdcp, "inspect", lambda *given: gate.wait(60) and original(*given))
    before, slider = inspect.maps.sheet, control(user, "cdcp", "outer_radius").slider
    for share in (0.2, 0.5, 0.3):
        user.hold_slider(slider, share)
        QApplication.processEvents()
    assert inspect.maps.sheet is before
    gate.set()
    user.let_go(slider)
    assert np.array_equal(
        histogram(inspect), texgui.describe(IMAGE, user.project.descriptors["cdcp"])
    )
    user.press("Ctrl+Z")
    assert user.project.descriptors["cdcp"].outer_radius == 2


def test_controls_cannot_reach_invalid_values(user, inspect):
    user.slide(control(user, "cdcp", "inner_radius").slider, 1)
    cdcp = user.project.descriptors["cdcp"]
    assert 30 < cdcp.inner_radius < cdcp.outer_radius
    user.slide(control(user, "dwt", "levels").slider, 1)
    assert user.project.descriptors["dwt"].levels == 7  # 2⁷ ≤ 129
    assert user.project.descriptors["co-dglcm"].wavelet_levels == 7
    boxes = control(user, "glcm", "angles").boxes
    for box in boxes.values():
        user.click(box)
    assert user.project.descriptors["glcm"].angles == (135,)


@pytest.mark.parametrize("name", descriptor_types())
def test_every_descriptor_shows_its_maps(user, inspect, name):
    user.choose(inspect.descriptor, descriptor_types()[name].title)
    assert len(inspect.maps.grid.views) > 1
    assert inspect.charts.rows
    assert user.window.parameters.forms[name].isVisible()
    assert not inspect.maps.notice.isVisible()
    user.window.grab()


def test_the_image_is_not_transposed_and_codes_are_not_blended(user, tmp_path):
    pixels = texture(1, (300, 600)) // 4
    pixels[:150, 300:] = 255
    Image.fromarray(pixels).save(tmp_path / "corner.png")
    user.open(tmp_path / "corner.png")
    canvas = user.window.inspect.original.view.canvas
    drawn = canvas.grab().toImage()
    assert drawn.pixelColor(user.on_canvas(canvas, 450, 75)) == QColor("white")
    assert drawn.pixelColor(user.on_canvas(canvas, 150, 225)).value() < 70
    signs = user.window.inspect.maps.grid.views[1]
    drawn, (left, right) = (
        signs.canvas.grab().toImage(),
        (user.on_canvas(signs.canvas, x, 220) for x in (20, 580)),
    )
    colours = {drawn.pixel(x, left.y()) for x in range(left.x(), right.x())}
    assert len(colours) > 3
    assert colours <= set(signs.layer.colours.tolist())


def test_zoom_is_shared_and_survives_a_slider(user, inspect):
    canvas, other = inspect.original.view.canvas, inspect.maps.grid.views[2].canvas
    place = QPointF(user.on_canvas(canvas, 200, 40))
    turn = (QPoint(), QPoint(0, 600), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(
        canvas, QWheelEvent(place, place, *turn, Qt.ScrollPhase.NoScrollPhase, False)
    )
    user.drag(canvas, (200, 40), (210, 40))
    seen = inspect.camera.rect
    assert seen.width() < 100
    assert seen.contains(QPointF(200, 40))
    user.slide(control(user, "cdcp", "outer_radius").slider, 0.2)
    assert other.camera.rect == seen
    user.press("Ctrl+0")
    assert other.camera.rect.width() == 255


def test_a_double_click_enlarges_one_map(user, inspect):
    view = inspect.maps.grid.views[4]
    small = view.width()
    user.qtbot.mouseDClick(view.canvas, Qt.MouseButton.LeftButton)
    user.wait()
    assert view.width() > 3 * small
    assert not inspect.original.isVisible()
    user.qtbot.mouseDClick(view.canvas, Qt.MouseButton.LeftButton)
    user.wait()
    assert view.width() == pytest.approx(small, abs=3)


def test_the_probe_and_the_bars_point_at_each_other(user, inspect):
    canvas = inspect.original.view.canvas
    user.click(canvas, user.on_canvas(canvas, 60.5, 30.5))
    user.press("Right")
    x, y = inspect.camera.point
    probe = inspect.probe.points.probe
    assert (x, y) == pytest.approx((61, 30), abs=1)
    assert len(probe.points) == 16
    assert f"x {x}" in inspect.probe.place.text()
    codes = texgui.maps(IMAGE, "cdcp")
    index = (
        20 * codes["dcp1_sign"][y, x] + 2 * codes["dcp1_magnitude"][y, x] + codes["centre"][y, x]
    )
    assert probe.bins[0] == (0, index)

    bars = inspect.charts.rows[0].bars
    user.hover(bars.viewport(), bars.position_of(100).toPoint() + QPoint(0, -3))
    lit = inspect.maps.lit.levels[0]
    pointed = inspect.charts.rows[0].title.text()
    assert pointed.startswith("sign")
    picture = inspect.charts.rows[0].pictures[1]
    user.hover(picture, (picture.picture_rect().bottomRight() - QPointF(2, 2)).toPoint())
    expected = (codes["dcp1_sign"] == 9) & (codes["dcp1_magnitude"] == 9) & (codes["centre"] == 1)
    assert np.array_equal(inspect.maps.lit.levels[0], expected)
    assert not np.array_equal(lit, expected)
    assert inspect.maps.lit in [layer for layer, _ in canvas.stack]


def test_constant_and_nan_images_draw(user, tmp_path):
    holed = IMAGE.astype(np.float32)
    holed[20:50, 30:60], holed[70, 70] = np.nan, np.inf
    inspect = user.window.inspect
    for name, pixels in {"holed": holed, "void": holed * np.nan, "flat": IMAGE * 0 + 7}.items():
        tifffile.imwrite(tmp_path / f"{name}.tif", pixels)
        user.open(tmp_path / f"{name}.tif")
        user.press("Ctrl++")
        user.window.grab()
        assert inspect.maps.sheet.patch.count == np.isfinite(pixels).sum()
    assert "no texture" in inspect.maps.notice.text.text()


def test_a_bad_file_is_named_and_the_window_goes_on(user, inspect, tmp_path):
    (tmp_path / "<b>cut.png").write_bytes((tmp_path / "image.png").read_bytes()[:200])
    user.open(tmp_path / "<b>cut.png")
    assert "<b>cut.png" in inspect.notice.text.text()
    Image.fromarray(IMAGE[:3]).save(tmp_path / "thin.png")
    user.open(tmp_path / "thin.png")
    assert "at least 5 × 5" in inspect.maps.notice.text.text()
    assert [view.title.text() for view in inspect.maps.grid.views] == ["Normalised"]
    user.open(tmp_path / "image.png")
    assert not inspect.notice.isVisible()
    assert np.array_equal(histogram(inspect), texgui.describe(IMAGE, "cdcp"))


def test_pages_can_be_stepped_through(user, tmp_path):
    pages = np.stack([texture(seed) for seed in range(3)])
    tifffile.imwrite(tmp_path / "stack.tif", pages, photometric="minisblack")
    user.open(tmp_path / "stack.tif")
    for _ in range(3):
        user.press("]")
    assert "page 3 of 3" in user.window.status.image.text()
    assert user.window.status.image.text().count("page") == 1
    assert np.array_equal(histogram(user.window.inspect), texgui.describe(pages[2], "cdcp"))


def test_a_large_image_gets_a_marked_preview_that_cannot_be_exported(user, tmp_path, monkeypatch):
    pixels = np.tile(texture(2, (256, 256)), (10, 10))
    tifffile.imwrite(tmp_path / "large.tif", pixels)
    gate, original = threading.Event(), Cdcp.inspect
    monkeypatch.setattr(
        Cdcp,
        "inspect",
        lambda own, patch: (patch.shape < pixels.shape or gate.wait(60)) and original(own, patch),
    )
    inspect = user.window.inspect
    user.window.documents.open(tmp_path / "large.tif")
    user.qtbot.waitUntil(lambda: inspect.maps.sheet is not None, timeout=60_000)
    assert inspect.maps.grid.views[1].canvas.badge == "Preview"
    assert "preview" in inspect.charts.heading.text()
    inspect.maps.grid.views[1].actions()[1].trigger()
    assert "still a preview" in user.window.notice.text.text()

    inspect.camera.zoom(20)
    user.hold_slider(slider := control(user, "cdcp", "outer_radius").slider, 0.2)
    gate.set()
    cuts = []
    inspect.maps.shown.connect(lambda: cuts.append(inspect.maps.sheet.cut))
    user.let_go(slider)
    assert (cuts[0].step, cuts[0].is_preview) == (1, True)
    assert inspect.maps.grid.views[1].canvas.badge == ""
    assert np.array_equal(
        histogram(inspect), texgui.describe(pixels, user.project.descriptors["cdcp"])
    )


def test_the_charts_of_fused_are_all_in_sight_and_hold_the_whole_vector(user, inspect):
    user.choose(inspect.descriptor, "Fused")
    assert sorted(histogram(inspect)) == sorted(texgui.describe(IMAGE, "fused"))
    for row in inspect.charts.rows:
        assert len(row.bars.values) > 1
        assert row.bars.viewport().visibleRegion().boundingRect().size() == row.bars.size()


def test_a_map_of_zeros_has_no_negative_legend(user, inspect):
    user.choose(inspect.descriptor, "Fused")
    spans = {layer.title: layer.span for layer in inspect.maps.sheet.layers}
    assert spans["Strength of colour"] == (0, 1)


def test_many_maps_come_in_pages(user, inspect):
    user.choose(inspect.descriptor, "MRELBP")
    maps, titles = inspect.maps, []
    for page in range(maps.pages.count()):
        user.choose(maps.pages, maps.pages.itemText(page))
        titles += [view.title.text() for view in maps.grid.views[1:]]
        assert maps.grid.views[1].canvas.to_screen().mapRect(inspect.camera.bounds).width() > 120
    assert titles == [layer.title for layer in maps.sheet.layers]
    user.choose(inspect.descriptor, "CDCP")
    assert len(maps.grid.views) == 6
    assert not maps.pages.isVisible()


def test_without_codes_the_probe_reads_the_maps(user, inspect):
    user.choose(inspect.descriptor, "GLCM")
    canvas = inspect.original.view.canvas
    user.click(canvas, user.on_canvas(canvas, 60.5, 30.5))
    x, y = inspect.camera.point
    shown = float(dict(inspect.probe.table.rows)["Contrast"])
    assert shown == pytest.approx(texgui.maps(IMAGE, "glcm")["contrast"][y, x], rel=0.01)


@pytest.mark.parametrize("corner", [None, (700, 800)])
def test_compare_previews_all_that_is_in_view(user, tmp_path, monkeypatch, corner):
    tifffile.imwrite(tmp_path / "large.tif", np.tile(texture(2, (256, 256)), (10, 10)))
    user.open(tmp_path / "large.tif")
    if corner:
        user.press("R")
        user.drag(user.window.inspect.original.view.canvas, corner, (2500, 2500))
    cuts, original = [], compare._describe
    monkeypatch.setattr(
        compare, "_describe", lambda *given: cuts.append(given[1]) or original(*given)
    )
    user.press("F9")
    whole = user.session.region.box if corner else (0, 0, 2560, 2560)
    assert [cut.box for cut in cuts if cut.is_preview] == [whole, whole]

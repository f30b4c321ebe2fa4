"""Does things at random, often without waiting, and then checks that no view is stale."""

import os
import random

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QSlider, QTabBar

from tests.descriptors.reference import texture
from tests.gui.user import LEFT, PLAIN, entries_of
from texgui.gui.inspect.sheet import Sheet
from texgui.gui.picture import Cut
from texgui.gui.search.asking import Question
from texgui.gui.widgets.canvas import Canvas
from texgui.gui.widgets.controls import Choice
from texgui.gui.widgets.item_grid import ItemGrid

SKIPPED = ("…", "Quit", "About", "Show settings", "samples", "New project", "ve project")
SEEDS = range(int(os.environ.get("TEXGUI_WALKS", "3")))


def step(user, chance):
    def any_of(kind):
        return chance.choice(
            [w for w in user.window.findChildren(kind) if w.isVisible() and w.isEnabled()]
        )

    def spot(widget):
        return QPoint(chance.randrange(1, widget.width()), chance.randrange(1, widget.height()))

    kind = chance.choice(
        [QSlider, Choice, QCheckBox, QTabBar, ItemGrid, ItemGrid, Canvas, Canvas, None, None, None]
    )
    if kind is None:
        entries = [e for e in entries_of(user.window.menu_bar) if e.isEnabled() and not e.menu()]
        chance.choice([e for e in entries if not any(w in e.text() for w in SKIPPED)]).trigger()
        return
    try:
        widget = any_of(kind)
    except IndexError:
        return
    if kind is Choice:
        options = [at for at in range(widget.count()) if "…" not in widget.itemText(at)]
        if options:
            widget.activated.emit(chance.choice(options))
    elif kind is QSlider:
        user.hold_slider(widget, chance.random() ** 2)
        QTest.mouseRelease(widget, LEFT)
    elif kind is Canvas:
        QTest.mousePress(widget, LEFT, PLAIN, spot(widget))
        QTest.mouseMove(widget, end := spot(widget))
        QTest.mouseRelease(widget, LEFT, PLAIN, end)
    else:
        target = widget.viewport() if kind is ItemGrid else widget
        QTest.mouseClick(target, LEFT, PLAIN, spot(target))


def check_views(user):
    session, inspect, search = user.session, user.window.inspect, user.window.search
    project, picture = session.project, session.picture
    assert picture is None or picture.item == project.image
    if inspect.maps.isVisible() and inspect.maps.sheet:
        descriptor = project.descriptors[project.inspected]
        fresh = Sheet.of_picture(descriptor, picture, Cut(session.region))
        for row, chart in zip(inspect.charts.rows, fresh.charts, strict=True):
            assert np.allclose(row.bars.values, np.nan_to_num(chart.values.ravel()))
        for layer, wanted in zip(inspect.maps.sheet.layers, fresh.layers, strict=True):
            assert np.array_equal(layer.levels[0], wanted.levels[0], equal_nan=True)
        page = [view.layer for view in inspect.maps.grid.views[1:]]
        assert page
        assert set(page) <= set(inspect.maps.sheet.layers)
    elif inspect.maps.isVisible():
        assert inspect.maps.notice.isVisible()
    if search.isVisible() and search.asked:
        library, marks = user.window.catalogue.library, project.rounds[-1] if project.rounds else {}
        assert (library.descriptor.key(), library.tile) == (project.searched.key(), project.tile)
        question = Question(library, project.query, marks, project.options, search.setup.top)
        assert search.results.hits == question.ask()[1]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_walk_ends_in_no_error_and_no_stale_view(user, few, seed):
    Image.fromarray(texture(0, (7, 90))).save(few / "ash" / "a sliver.png")
    Image.fromarray(np.zeros((140, 130), np.uint16)).save(few / "ash" / "black.tif")
    chance = random.Random(seed)
    user.open(few)
    for count in range(1, 151):
        step(user, chance)
        if chance.random() < 0.5:
            QApplication.processEvents()
        if count % 10 == 0:
            user.wait()
            check_views(user)
    while user.session.history.canUndo():
        user.session.history.undo()
    assert not (user.project.marks or user.project.regions or user.project.folder)

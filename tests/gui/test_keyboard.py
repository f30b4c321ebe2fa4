from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.test_inspect import control
from tests.gui.test_search import click_mark, start


def tab_stops(user, count):
    user.window.tabs.setFocus()
    names = []
    for _ in range(count):
        user.press("Tab")
        names.append(QApplication.focusWidget().accessibleName())
    return names


def test_tab_goes_from_the_library_through_the_workspace_to_the_parameters(user, few):
    user.open(few)
    names = tab_stops(user, 24)
    assert names[:5] == ["Tiles", "Filter", "Library", "Descriptor", "Inspect mode"]
    later = ["Search", "Original", "Normalised", "DCP-2", "Preset", "Inner radius"]
    assert sorted(later, key=names.index) == later
    user.window.docks[0].setFloating(True)
    user.window.activateWindow()
    user.qtbot.waitUntil(user.window.isActiveWindow)
    assert tab_stops(user, 1) == ["Descriptor"]


def test_letters_go_to_a_field_or_a_list_reached_by_tab_and_else_to_the_tools(user, few):
    user.open(few)
    editor, library = user.window.inspect.editor, user.window.library
    user.click(library.filter)
    user.press("O")
    assert library.filter.text() == "o"
    control(user, "cdcp", "smoothing").box.setFocus()
    user.press("Tab")
    user.press("P")
    assert (user.project.descriptors["cdcp"].crosses, editor.tool) == ("pooled", "")
    user.press("Shift+Tab")
    user.choose(control(user, "cdcp", "crosses").choice, "separate")
    control(user, "cdcp", "crosses").choice.setFocus(Qt.FocusReason.MouseFocusReason)
    user.press("P")
    assert (user.project.descriptors["cdcp"].crosses, editor.tool) == ("separate", "polygon")


def test_arrows_move_among_the_marks_and_only_delete_removes_one(user, few):
    search = start(user, few, "LBP")
    for row in (1, 2, 3):
        click_mark(user, row, True)
    first, _, third = user.project.marks
    search.marked.setFocus()
    user.press("Home")
    user.press("Right")
    assert len(user.project.marks) == 3
    user.press("Del")
    assert list(user.project.marks) == [first, third]


def test_escape_undoes_one_thing_at_a_time(user, few):
    user.open(few)
    inspect, message = user.window.inspect, user.window.status.message
    user.press("R")
    assert "rectangle" in message.text()
    user.drag(inspect.original.view.canvas, (30, 30), (190, 170))
    assert not message.text()
    inspect.maps.grid.views[1].canvas.setFocus()
    user.press("Return")
    assert not inspect.original.isVisible()
    user.press("Esc")
    assert inspect.original.isVisible()
    assert user.session.region
    user.press("Esc")
    assert not user.session.region


def test_another_tab_is_not_hidden_by_an_enlarged_map(user, few):
    user.open(few)
    user.window.inspect.original.view.canvas.setFocus()
    user.press("Return")
    user.press("F9")
    assert user.window.inspect.compare.isVisible()

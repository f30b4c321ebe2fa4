"""Drives the window as a person does: by mouse, keys and menus."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QStyle, QStyleOptionSlider

from texgui.gui.jobs import Runner

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def entries_of(menu):
    for entry in menu.actions():
        yield entry
        if entry.menu():
            yield from entries_of(entry.menu())


class User:
    def __init__(self, qtbot, window, answers):
        self.qtbot, self.window, self.session = qtbot, window, window.session
        self.answers = answers
        """What the next file dialogs return."""

    @property
    def project(self):
        return self.session.project

    def wait(self):
        """Until all work is done and drawn. The first run of a kernel has to compile it."""

        def idle():
            for _ in range(3):
                QApplication.processEvents()
                if any(runner.busy for runner in self.window.findChildren(Runner)):
                    return False
            return True

        if not idle():
            self.qtbot.waitUntil(idle, timeout=180_000)

    def open(self, *paths):
        self.window.documents.open(*paths)
        self.wait()

    def menu(self, text, answer=None):
        """Choose the menu entry that starts with the text."""
        entries = entries_of(self.window.menu_bar)
        entry = next(e for e in entries if e.text().replace("&", "").startswith(text))
        assert entry.isEnabled(), text
        self.answers.extend([answer] if answer else [])
        entry.trigger()
        self.wait()

    def press(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        self.wait()

    def click(self, target, at=None):
        """A widget, or the visible button with that text."""
        if isinstance(target, str):
            buttons = self.window.findChildren(QAbstractButton)
            (target,) = (b for b in buttons if b.text() == target and b.isVisible())
        assert target.isVisible()
        QTest.mouseClick(target, LEFT, PLAIN, at or QPoint(8, target.height() // 2))
        self.wait()

    def tab(self, bar, title):
        index = [bar.tabText(at) for at in range(bar.count())].index(title)
        self.click(bar, bar.tabRect(index).center())

    def choose(self, choice, text):
        """Open a drop-down list and pick an option with the keys."""
        assert choice.isVisible()
        assert choice.findText(text) >= 0, text
        choice.showPopup()
        view = choice.view()
        QTest.keyClick(view, Qt.Key.Key_Home)
        for _ in range(choice.findText(text)):
            QTest.keyClick(view, Qt.Key.Key_Down)
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.window.activateWindow()
        self.wait()

    def click_item(self, grid, row, *, double=False):
        index = grid.model().index(row, 0)
        grid.scrollTo(index)
        place = grid.visualRect(index).topLeft() + QPoint(20, 20)
        QTest.mouseClick(grid.viewport(), LEFT, PLAIN, place)
        if double:
            QTest.mouseDClick(grid.viewport(), LEFT, PLAIN, place)
        self.wait()

    def hold_slider(self, slider, share):
        """Drag the handle to a share of the groove, and keep the button down."""
        option = QStyleOptionSlider()
        slider.initStyleOption(option)
        parts = QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle
        handle = slider.style().subControlRect(*parts, slider).center()
        if not slider.isSliderDown():
            QTest.mousePress(slider, LEFT, PLAIN, handle)
        QTest.mouseMove(slider, QPoint(round(share * slider.width()), handle.y()))

    def let_go(self, slider):
        QTest.mouseRelease(slider, LEFT)
        self.wait()

    def slide(self, slider, share):
        self.hold_slider(slider, share)
        self.let_go(slider)

    def type_number(self, control, text):
        control.box.setFocus()
        control.box.selectAll()
        QTest.keyClicks(control.box, text)
        QTest.keyClick(control.box, Qt.Key.Key_Return)
        control.box.clearFocus()
        self.wait()

    def on_canvas(self, canvas, x, y):
        return canvas.to_screen().map(QPointF(x, y)).toPoint()

    def drag(self, canvas, start, end, *, release=True):
        """Between two places in the image."""
        start, end = self.on_canvas(canvas, *start), self.on_canvas(canvas, *end)
        QTest.mousePress(canvas, LEFT, PLAIN, start)
        QTest.mouseMove(canvas, (start + end) / 2)
        QTest.mouseMove(canvas, end)
        if release:
            QTest.mouseRelease(canvas, LEFT, PLAIN, end)
        self.wait()

    def hover(self, widget, place):
        QTest.mouseMove(widget, place)
        self.wait()

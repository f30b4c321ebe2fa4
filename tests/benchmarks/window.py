"""The window: from a slider's move to the repaint, stalls of the UI thread, memory and start-up."""

import gc
import statistics
import sys
import time
from functools import partial
from itertools import cycle
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from tests.benchmarks.measuring import Row, best, image_file, lbp_time, library, python
from texgui.gui.jobs import Runner
from texgui.gui.safety import Collector
from texgui.gui.theme import apply_theme
from texgui.gui.window import Window
from texgui.io.items import Item
from texgui.regions import Region

BARE = """
import os, pyqtgraph as pg
application = pg.mkQApp()
window = pg.PlotWidget()
window.show()
application.processEvents()
os._exit(0)
"""
UNTIL_MAPS = """
import os
from texgui.gui import app
start = app.show
def show(window, *given):
    def look():
        if window.inspect.maps.sheet:
            window.repaint()
            os._exit(0)
    window.inspect.maps.shown.connect(look)
    start(window, *given)
app.show = show
from texgui.cli import main
main()
"""


class Bench:
    def __init__(self):
        self.application = QApplication.instance() or QApplication([])
        self.window = Window()
        apply_theme("light")
        Collector(self.window)
        gc.freeze()
        sys.setswitchinterval(0.001)
        self.window.showNormal()
        self.window.resize(1366, 745)
        self.stall, self._beat = 0.0, time.perf_counter()
        self._pulse = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._pulse.start()

    def until(self, done):
        self._beat = time.perf_counter()
        while True:
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            now = time.perf_counter()
            self.stall, self._beat = max(self.stall, now - self._beat), now
            if done():
                self.application.sendPostedEvents()
                self.application.processEvents()  # the repaint
                return

    def settle(self):
        runners = self.window.findChildren(Runner)
        for _ in range(2):
            self.until(lambda: not any(runner.busy for runner in runners))

    def latency(self, changes, shown):
        """The median time from a change until what `shown` gives is new and painted."""
        times = []
        for change in changes:
            self.settle()
            before, began = shown(), time.perf_counter()
            change()
            self.until(lambda before=before: shown() is not before)
            times.append(time.perf_counter() - began)
        self.settle()
        return statistics.median(times[2:])

    def slider(self, descriptor, name, steps, shown, moves=12):
        slider = self.window.parameters.forms[descriptor].controls[name].slider
        values = cycle(steps)
        taken = self.latency((partial(slider.setValue, next(values)) for _ in range(moves)), shown)
        self.window.parameters.presets.reset.trigger()
        return taken

    def open(self, path):
        self.window.documents.open(path)
        self.settle()


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def sliders(bench, folder, large):
    inspect, lbp = bench.window.inspect, lbp_time("1024²")
    moves = {
        "outer radius": ("cdcp", "outer_radius", (23, 31), lambda: inspect.maps.sheet),
        "smoothing": ("cdcp", "smoothing", (10, 20), lambda: inspect.maps.sheet),
        "deviation": ("cdcp", "deviation", (30, 40), lambda: inspect.maps.grid.views[0].layer),
        "wavelet levels": ("dwt", "levels", (3, 4), lambda: inspect.wavelet.subbands.sheet),
        "GLCM distance": ("glcm", "distance", (2, 3), lambda: inspect.cooccurrence.table.rows),
    }
    bench.open(image_file(folder, "1024²"))
    small = {name: bench.slider(*move) for name, move in moves.items()}
    for name, taken in small.items():
        yield Row(f"Slider, {name}, 1024²", taken, "L", lbp, 2)
    for size in ("128²", "24 MP", *["100 MP"] * large):
        file, bench.stall = image_file(folder, size), 0
        bench.open(file)
        for name in moves if size == "24 MP" else ["outer radius"]:
            taken = bench.slider(*moves[name], moves=7)
            yield Row(
                f"Slider, {name}, {size}", taken, "at 1024²", small[name], 0.5 * (size == "24 MP")
            )
        yield Row(f"Longest stall of the UI thread, {size}", bench.stall, "L", lbp, 1)


def regions(bench, folder):
    session, inspect = bench.window.session, bench.window.inspect

    def moves():
        for step in range(12):
            region = Region("moved", "ellipse", (100 + 9 * step, 100, 300, 300))
            yield partial(session.edit_regions, "Move", (region,), region)

    for size in ("1024²", "24 MP"):
        bench.open(image_file(folder, size))
        for mode, shown in ((0, lambda: inspect.maps.sheet), (2, lambda: inspect.finder.finding)):
            inspect.modes.setCurrentIndex(mode)
            yield Row(
                f"Dragging a region, {inspect.mode}, {size}",
                bench.latency(moves(), shown),
                "L",
                lbp_time("1024²"),
            )
        session.edit_regions("Delete", (), None)
        inspect.modes.setCurrentIndex(3)
        slider = inspect.compare.form.controls["rotation"].slider
        turns = (partial(slider.setValue, 100 + 7 * step) for step in range(7))
        yield Row(
            f"Compare's rotation, {size}",
            bench.latency(turns, lambda: inspect.compare.results[1]),
            "L",
            lbp_time("1024²"),
        )
        inspect.modes.setCurrentIndex(0)


def memory(bench, folder, moves):
    """Two moves a second make 7,200 an hour."""
    files = [*sorted((library(folder, 100) / "0").iterdir())[:9], image_file(folder, "1024²")]
    slider, sizes = bench.window.parameters.forms["cdcp"].controls["outer_radius"].slider, []
    for move in range(moves):
        if move % 20 == 0:
            bench.window.session.go(image=Item(files[move // 20 % len(files)]))
        slider.setValue(15 + move % 17)
        bench.settle()
        sizes.append(resident_mb())
    early, late = (
        statistics.mean(sizes[at : at + moves // 6]) for at in (moves // 3, -moves // 6 - 1)
    )
    yield Row(
        f"Memory after {moves:,} moves and image changes",
        late,
        "a third of the way",
        early,
        0.95,
        "MB",
    )


def libraries(bench, folder, count):
    window = bench.window
    bench.open(library(folder, count))
    bar, bench.stall = window.library.grid.verticalScrollBar(), 0
    for step in range(200):
        bar.setValue(bar.maximum() * step // 200)
        bench.until(lambda: True)
    yield Row(f"Longest stall while scrolling {count:,}", bench.stall, "L", lbp_time("1024²"), 1)
    window.switch_to("Search")
    clicks = (partial(window.search.pick, window.catalogue.items[7 * row]) for row in range(1, 10))
    yield Row(
        f"From a click to the results, {count:,}",
        bench.latency(clicks, lambda: window.search.results.hits),
    )
    window.switch_to("Inspect")


def run(folder, large):
    ours = best(partial(python, UNTIL_MAPS, image_file(folder, "1024²")), 4)
    yield Row(
        "Start until the first maps",
        ours,
        "a bare pyqtgraph window",
        best(partial(python, BARE), 2),
        1 / 3,
    )
    bench = Bench()
    yield from sliders(bench, folder, large)
    yield from regions(bench, folder)
    if sys.platform == "linux":
        yield from memory(bench, folder, 7200 if large else 1200)
    yield from libraries(bench, folder, 100_000 if large else 2_000)
    bench.window.close()
    gc.enable()

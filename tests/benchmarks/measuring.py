"""Timing, and the pictures that are timed."""

import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image
from skimage import data
from skimage.feature import local_binary_pattern

SIZES = {"128²": (128, 128), "1024²": (1024, 1024), "4096²": (4096, 4096)}
SIZES |= {"24 MP": (4000, 6000), "100 MP": (10_000, 10_000)}


@dataclass
class Row:
    """`goal` is the least ratio of the peer's figure to ours."""

    work: str
    ours: float
    peer: str = ""
    theirs: float = 0
    goal: float = 0
    unit: str = "s"

    @property
    def missed(self):
        return bool(self.goal) and self.theirs / self.ours < self.goal

    def __str__(self):
        ratio = f"{self.theirs / self.ours:.3g}" if self.peer else ""
        peer = f"{self.peer}: {self._amount(self.theirs)}" if self.peer else ""
        goal = f"{self.goal:.2g}{' MISSED' * self.missed}" if self.goal else ""
        return f"| {self.work} | {self._amount(self.ours)} | {peer} | {ratio} | {goal} |"

    def _amount(self, value):
        if self.unit == "s" and value < 1:
            return f"{1000 * value:.3g} ms"
        return f"{value:,.0f} {self.unit}" if value >= 1000 else f"{value:.3g} {self.unit}"


def once(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def best(work, seconds=0.5):
    """The shortest of as many runs as fit in the time, after one that may compile."""
    first, times = once(work), []
    while len(times) < (1 if first > 3 else 3) or sum(times) < seconds:
        times.append(once(work))
    return min(times)


@cache
def grey(size):
    """Photographs of gravel, grass and brick, mirrored to the size."""
    height, width = SIZES[size]
    patchwork = np.block([[data.gravel(), data.grass()], [data.brick(), data.gravel().T]])
    return np.pad(patchwork, [(0, height), (0, width)], "symmetric")[:height, :width].copy()


def image_file(folder, size):
    """24 MP is a colour JPEG, 100 MP a 16-bit TIFF, and the others are grey PNG."""
    path = folder / f"{size}.{ {'24 MP': 'jpg', '100 MP': 'tif'}.get(size, 'png') }"
    if not path.exists():
        pixels = grey(size)
        if size == "24 MP":
            pixels = np.dstack([pixels, pixels // 4 * 3 + 30, pixels // 2 + pixels[::-1] // 4])
        Image.fromarray(pixels * np.uint16(257) if size == "100 MP" else pixels).save(path)
    return path


def library(folder, count, side=128):
    """So many different cuts of the photographs, as BMP files."""
    root = folder / f"library of {count} at {side}"
    if not root.exists():
        source, random = grey("4096²"), np.random.default_rng(0)
        for number, (top, left) in enumerate(random.integers(0, 2048, (count, 2))):
            (root / str(number // 1000)).mkdir(parents=True, exist_ok=True)
            cut = np.rot90(source[top : top + side, left : left + side], number)
            Image.fromarray(cut).save(root / str(number // 1000) / f"{number}.bmp")
    return root


@cache
def lbp_time(size):
    """L: one scikit-image LBP."""
    return best(lambda: local_binary_pattern(grey(size), 8, 1, "uniform"))


def three_lbps(image):
    for radius in (1, 2, 3):
        codes = local_binary_pattern(image, 8 * radius, radius, "uniform")
        np.bincount(codes.astype(int).ravel())


def python(code, *arguments):
    """The output of a new process."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def command(*arguments):
    return python("from texgui.cli import main; main()", *arguments)


PEAK = """
import atexit
def peak():
    lines = [line for line in open("/proc/self/status") if line.startswith("VmHWM")]
    print(int(lines[0].split()[1]) * 1024)
atexit.register(peak)
"""


def peak_bytes(code, *arguments):
    """The most memory that a new process held. Linux only."""
    return int(python(PEAK + code, *arguments).split()[-1])

"""The command line, from a new process each time."""

import sys
from functools import partial

from tests.benchmarks.measuring import Row, best, command, image_file, peak_bytes, python

SCRIPT = """
import sys, numpy as np
from PIL import Image
from skimage.feature import local_binary_pattern
Image.MAX_IMAGE_PIXELS = None
image = Image.open(sys.argv[1])
grey = np.array(image.convert("L") if image.mode == "RGB" else image)
codes = local_binary_pattern(grey, 8, 1, "uniform")
print(np.bincount(codes.astype(int).ravel()))
"""


def run(folder, large):
    yield Row(
        "`texgui --help`",
        best(partial(command, "--help")),
        "bare Python",
        best(partial(python, "")),
    )
    table = folder / "features.csv"
    for size in ("128²", "1024²", "24 MP", *["100 MP"] * large):
        file = image_file(folder, size)
        ours = best(partial(command, "features", file, "-d", "cdcp", "-o", table))
        yield Row(
            f"`features -d cdcp`, {size}",
            ours,
            "an LBP script",
            best(partial(python, SCRIPT, file)),
        )
    for size in ("1024²", "24 MP"):
        file, out = image_file(folder, size), folder / "out"
        for words in (
            ["features", "-o", table],
            ["maps", "-d", "cdcp", "-o", out],
            ["defects", "-o", out],
        ):
            name = " ".join(words[:-2])
            yield Row(f"`{name}`, {size}", best(partial(command, words[0], file, *words[1:])))
    if large and sys.platform == "linux":
        for name in ("cdcp", "mrelbp", "co-dglcm", "fused"):
            words = ("features", image_file(folder, "100 MP"), "-d", name, "-o", table)
            peak = peak_bytes("from texgui.cli import main; main()", *words) / 1e8
            yield Row(
                f"Peak memory of `features -d {name}`, 100 MP", peak, "limit", 16, 1, "B/pixel"
            )

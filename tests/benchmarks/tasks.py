"""The remaining features at each size, through Python, the command line and the window."""

from functools import partial

import texgui
from tests.benchmarks.measuring import Row, command, image_file, library, once
from tests.benchmarks.window import Bench

REGION = "ellipse:10,10,100,100"


def in_python(file, out):
    pixels = texgui.read_image(file).pixels
    return {
        "`read_image`": partial(texgui.read_image, file),
        "`describe`, `cdcp`": partial(texgui.describe, pixels, "cdcp"),
        "`features` of a region": partial(texgui.features, file, "cdcp", regions=REGION),
        "`maps` and `write_maps`": lambda: texgui.write_maps(out, texgui.maps(pixels, "lbp")),
        "`find_defects`": partial(texgui.find_defects, pixels),
        "`compare`": partial(texgui.compare, pixels, pixels, "cdcp"),
        "`texgui find`": partial(command, "find", file, "--region", REGION),
        "`texgui compare`": partial(command, "compare", file, "-d", "cdcp", "--blur", 1),
    }


def in_window(bench, file):
    def show(descriptor, mode=0):
        bench.window.session.go(inspected=descriptor)
        bench.window.inspect.modes.setCurrentIndex(mode)
        bench.settle()

    return {
        "Window, open until all is final": partial(bench.open, file),
        "Window, `fused` maps": partial(show, "fused"),
        "Window, table of features": partial(show, "cdcp", 1),
        "Window, back to the maps": partial(show, "cdcp"),
    }


def run(folder, large):
    bench = Bench()
    for number, size in enumerate(("1024²", "128²", "1024²", "24 MP", *["100 MP"] * large)):
        file = image_file(folder, size)
        for name, work in (in_python(file, folder / "out") | in_window(bench, file)).items():
            taken = once(work)
            if number:  # the first round loads the kernels
                yield Row(f"{name}, {size}", taken)
    bench.window.close()
    for count in (100, 2_000):
        root, labels = library(folder, count), folder / f"labels of {count}.csv"
        files = enumerate(sorted(root.rglob("*.bmp")))
        labels.write_text("file,label\n" + "".join(f"{f},class {n % 5}\n" for n, f in files))
        for words in (
            ["evaluate", "classification", root],
            ["evaluate", "retrieval", root],
            ["classify", root, image_file(folder, "128²")],
        ):
            name = " ".join(word for word in words if isinstance(word, str))
            taken = once(partial(command, *words, "-d", "cdcp", "--labels", labels))
            yield Row(f"`texgui {name} -d cdcp`, {count:,} images", taken)

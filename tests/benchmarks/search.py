"""Indexing, reopening and asking libraries of 100 to 100,000 images."""

import os
import sys
from functools import partial

import numpy as np
from PIL import Image
from sklearn.metrics.pairwise import additive_chi2_kernel

import texgui
from tests.benchmarks.measuring import Row, best, command, library, once, peak_bytes, three_lbps
from texgui.search.cache import clear_cache
from texgui.search.distances import DISTANCES

INDEX_AND_ASK = """
import sys, texgui
library = texgui.Library.open(sys.argv[1])
hits = library.search(library.items[5])
library.search(library.items[5], relevant=hits[1:9], irrelevant=hits[20:])
"""


def listing(folder):
    for entry in os.scandir(folder):
        listing(entry) if entry.is_dir() else entry.stat()


def loop_time(folder, count):
    """From its first 300 files."""
    files = sorted((folder / "0").iterdir())[:300]
    return once(lambda: [three_lbps(np.array(Image.open(f))) for f in files]) * count / len(files)


def run(folder, large):
    rows = np.random.default_rng(0).dirichlet(np.ones(400), 100_000).astype(np.float32)
    chi2 = best(partial(additive_chi2_kernel, rows[:1], rows))
    scan = best(partial(DISTANCES["chi2"].sums, rows[:1], rows))
    yield Row("χ² scan, 100,000 × 400", scan, "scikit-learn", chi2, 8)
    del rows

    texgui.Library.open(library(folder, 10))  # loads the kernels
    for count in (100, 2_000, 10_000, *[100_000] * large):
        root = library(folder, count)
        clear_cache()
        indexing = once(partial(texgui.Library.open, root))
        yield Row(f"Index {count:,}", indexing, "a loop of three LBPs", loop_time(root, count), 4)
        if count == 2_000:
            continue
        reopening = best(partial(texgui.Library.open, root))
        yield Row(f"Reopen {count:,}", reopening, "listing", best(partial(listing, root)))
        opened = texgui.Library.open(root)
        query = opened.items[5]
        hits = opened.search(query)
        steered = partial(opened.search, query, relevant=hits[1:15], irrelevant=hits[15:])
        for work, ask in (("Query", partial(opened.search, query)), ("Feedback", steered)):
            yield Row(f"{work} in {count:,}", best(ask), "scikit-learn's χ² scan", chi2, 1)
        yield Row(f"`texgui search` in {count:,}", best(partial(command, "search", root, query)))
        if count >= 10_000 and sys.platform == "linux":
            (root / "0" / "0.bmp").touch()  # so that all points are made again
            peak = peak_bytes(INDEX_AND_ASK, root) / 1e6
            yield Row(f"Peak memory, update and search {count:,}", peak, "limit", 1500, 1, "MB")

"""The whole 10-fold command on Outex TC10, beside scikit-image and scikit-learn."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.measuring import Row, library

PEER = """
import sys
from pathlib import Path
import numpy as np
from PIL import Image
from skimage.feature import local_binary_pattern
from sklearn.metrics.pairwise import additive_chi2_kernel
from sklearn.model_selection import StratifiedKFold

root = Path(sys.argv[1])
files = {path.stem: path for path in (root / "images").iterdir()}
rows = [line.split() for part in ("train", "test")
        for line in (root / "000" / f"{part}.txt").read_text().splitlines()[1:] if line.strip()]
labels, histograms = np.array([row[1] for row in rows]), []
for name, _ in rows:
    image = np.asarray(Image.open(files[Path(name).stem]).convert("L"))
    codes = local_binary_pattern(image, 8, 1, "uniform")
    histograms.append(np.bincount(codes.astype(int).ravel(), minlength=10) / codes.size)
vectors, scores = np.array(histograms), []
for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(vectors, labels):
    nearest = additive_chi2_kernel(vectors[test], vectors[train]).argmax(axis=1)
    scores.append(np.mean(labels[train][nearest] == labels[test]))
print(100 * np.mean(scores))
"""


def seconds_of(*arguments):
    """A new process with an empty cache of indexes."""
    with tempfile.TemporaryDirectory() as cache:
        command, environment = [sys.executable, *arguments], os.environ | {"TEXGUI_CACHE": cache}
        start = time.perf_counter()
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start


def ten_fold_seconds(folder, repeats=3):
    """Ours with CDCP, and the peer's with LBP: the best of a few turns each."""
    ours = ("-m", "texgui", "evaluate", "classification", str(folder), "-d", "cdcp")
    turns = [(seconds_of(*ours), seconds_of("-c", PEER, str(folder))) for _ in range(repeats)]
    return tuple(map(min, zip(*turns, strict=True)))


def stand_in(folder):
    """A suite of TC10's shape, for where the set is not at hand. Its labels mean nothing."""
    root = folder / "suite"
    if not root.exists():
        for name in ("images", "000"):
            (root / name).mkdir(parents=True)
        files = [Path(shutil.copy(f, root / "images")) for f in library(folder, 4320).glob("*/*")]
        lines = [f"{file.name} {number % 24}" for number, file in enumerate(files)]
        for name, part in (("train", lines[:480]), ("test", lines[480:])):
            (root / "000" / f"{name}.txt").write_text("\n".join([str(len(part)), *part]))
    return root


def run(folder, large):
    real = Path(os.environ.get("TEXGUI_TEST_DATA", folder), "Outex_TC_00010")
    name, suite = ("TC10", real) if real.exists() else ("4,320 made-up images", stand_in(folder))
    ours, theirs = ten_fold_seconds(suite)
    yield Row(f"10-fold CDCP on {name}, empty cache", ours, "LBP and scikit-learn", theirs, 2)

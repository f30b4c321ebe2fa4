"""Times the whole 10-fold command on Outex TC10 beside scikit-image and scikit-learn.

python tests/benchmarks/evaluation.py OUTEX_TC_00010
"""

import os
import subprocess
import sys
import tempfile
import time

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


if __name__ == "__main__":
    ours, peer = ten_fold_seconds(sys.argv[1])
    print(f"texgui {ours:.2f} s, peer {peer:.2f} s: {peer / ours:.1f} times as fast")

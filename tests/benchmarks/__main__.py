"""Times texgui beside its peers: python -m tests.benchmarks [GROUP]... [--large]"""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

GROUPS = ("descriptors", "window", "commands", "search", "evaluation", "tasks")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
parser.add_argument("--large", action="store_true", help="add 100 megapixels and 100,000 images")
parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the generated images here")
arguments = parser.parse_args()
if unknown := set(arguments.groups) - set(GROUPS):
    parser.error(f"there is no group {unknown.pop()}")

with tempfile.TemporaryDirectory() as scratch:
    os.environ |= {"TEXGUI_CACHE": f"{scratch}/cache", "TEXGUI_CONFIG": f"{scratch}/config"}
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as when installed
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    folder = arguments.keep or Path(scratch)
    folder.mkdir(parents=True, exist_ok=True)
    for group in arguments.groups or GROUPS:
        print(f"\n| {group.title()} | texgui | Beside | Ratio | Goal |\n|---|---|---|---|---|")
        for row in import_module(f"tests.benchmarks.{group}").run(folder, arguments.large):
            print(row, flush=True)

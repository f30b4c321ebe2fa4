"""The command line."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name may not fit its encoding.
    words = sys.argv[1:]
    if all(not word.isalpha() and word[:1] != "-" and os.path.lexists(word) for word in words):
        # Plainly for the window, which starts a tenth sooner without the parser.
        from texgui.gui.app import run

        sys.exit(run(list(map(Path, words))))

    from texgui.cli.commands import app

    # A command makes little garbage, and searching numba's objects for it takes a third of a
    # short run.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    app(prog_name="texgui")

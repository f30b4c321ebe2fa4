"""What only a real process shows: its imports, its streams and its signals."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
import tifffile

import texgui

TEXGUI = [sys.executable, "-m", "texgui"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


def test_help_and_version_import_nothing_heavy():
    code = """
import sys, typer
from texgui.cli.commands import app
group = typer.main.get_command(app)
lines = ["--version", "--help", *(f"{name} --help" for name in group.commands)]
for line in lines + [f"evaluate {name} -h" for name in group.commands["evaluate"].commands]:
    assert app(line.split(), standalone_mode=False) == 0
assert not {"numpy", "numba", "PySide6"} & set(sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.startswith(f"texgui {texgui.__version__}\n")


@posix
def test_a_closed_pipe_is_no_error_to_report():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*TEXGUI, "cache"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


def test_a_name_that_the_terminal_cannot_show(tmp_path):
    settings = {"PYTHONIOENCODING": "ascii", "TEXGUI_CACHE": str(tmp_path / "漢")}
    assert rb"\u6f22" in subprocess.check_output([*TEXGUI, "cache"], env=os.environ | settings)


@posix
def test_ctrl_c_under_a_progress_bar_leaves_no_traceback_and_no_file(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (1024, 1024), np.uint8)
    tifffile.imwrite(tmp_path / "a.tif", pixels)
    for number in range(200):
        os.link(tmp_path / "a.tif", tmp_path / f"{number}.tif")
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [*TEXGUI, "features", tmp_path, "-d", "gabor", "-o", tmp_path / "f.csv", "--json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"/201" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        with suppress(OSError):  # How Linux says that the terminal has closed.
            while more := os.read(screen, 4096):
                shown += more
        assert (process.wait(), process.stdout.read()) == (130, b"")
    os.close(screen)
    assert b"Traceback" not in shown and not list(tmp_path.glob("*.csv"))

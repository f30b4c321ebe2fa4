"""Runs the manual's examples."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import texgui

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def pages_with(language):
    chosen = [page for page in PAGES if examples(page, language)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def one_cache(private_folders, tmp_path_factory, tmp_path, monkeypatch):
    """The samples are made and indexed once for all pages."""
    monkeypatch.setenv("TEXGUI_CACHE", str(tmp_path_factory.getbasetemp() / "manual"))
    monkeypatch.chdir(tmp_path)


@pages_with("python")
def test_the_python_examples_run(page):
    names = {"__name__": "__main__"}
    for code in examples(page, "python"):
        exec(compile(code, page.name, "exec"), names)
    assert len(names) > 2


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for a POSIX shell")
@pages_with("console")
def test_the_commands_run(page):
    text = "".join(examples(page, "console")).replace("\\\n", " ")
    commands = [line[2:] for line in text.splitlines() if line.startswith("$ ")]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = ["bash", "-ex", "-c", "\n".join(commands)]
    done = subprocess.run(script, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert commands
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_a_new_descriptor_is_one_file(tmp_path):
    shutil.copytree(ROOT / "texgui", tmp_path / "texgui")
    (source,) = examples(ROOT / "docs" / "architecture.md", "python")
    (tmp_path / "texgui" / "descriptors" / "steps.py").write_text(source)
    use = """
import sys, texgui
from pathlib import Path
from PySide6.QtWidgets import QApplication
from texgui.gui.window import Window
application, window = QApplication([]), Window()
window.show()
window.session.go(inspected="steps")
window.documents.open(next(Path(sys.argv[1]).rglob("*.png")))
while not window.inspect.charts.rows:
    application.processEvents()
assert window.parameters.forms["steps"].controls["gap"].isVisible()
assert len(window.inspect.charts.rows[0].bars.values) == 2
window.close()
from texgui.cli import main
sys.argv[1:] = ["evaluate", "retrieval", sys.argv[1], "-d", "steps", "-p", "gap=2", "--json"]
main()
"""
    command = [sys.executable, "-c", use, texgui.sample_folder()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    assert '"precision"' in done.stdout

import ast
import pkgutil
import subprocess
import sys
from pathlib import Path

import texgui

NAMES = set(texgui.__all__) - {"__version__"}


def test_every_name_exists_and_type_checkers_see_the_same():
    assert all(callable(getattr(texgui, name)) for name in NAMES) and set(dir(texgui)) >= NAMES
    tree = ast.parse(Path(texgui.__file__).read_text())
    assert {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias)} - {None} == NAMES


def test_no_name_is_that_of_a_module():
    assert not NAMES & {module.name for module in pkgutil.iter_modules(texgui.__path__)}


def test_imports_are_lazy_and_never_load_qt():
    code = """
import sys, texgui
assert "numpy" not in sys.modules
from texgui import *
assert "PySide6" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)

import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

ARCHIVES = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test sees or changes the cache and settings of the person who runs it."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TEXGUI_CACHE", str(home / "cache"))
    monkeypatch.setenv("TEXGUI_CONFIG", str(home / "config"))


@pytest.fixture(scope="session")
def real_set(tmp_path_factory):
    """The folder of a public data set, by name. Skips the test where the set is not at hand.

    TEXGUI_TEST_DATA may name a folder that holds the sets unpacked.
    """
    unpacked = Path(os.environ.get("TEXGUI_TEST_DATA") or tmp_path_factory.mktemp("sets"))

    def folder(name):
        if not (unpacked / name).exists():
            archive = ARCHIVES / f"{name}.tar.xz"
            if not archive.exists():
                pytest.skip(f"the data set {name} is not here")
            with tarfile.open(archive) as tar:
                tar.extractall(unpacked, filter="data")
        return unpacked / name

    return folder

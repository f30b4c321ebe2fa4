"""Where texgui keeps its own files. Nothing is ever written beside the images."""

import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Indexes and the sample library: all that can be made again."""
    return _writable(os.environ.get("TEXGUI_CACHE") or platformdirs.user_cache_dir("texgui", False))


def config_folder() -> Path:
    """Presets, window layout, recent items, unsaved work and the log."""
    return _writable(
        os.environ.get("TEXGUI_CONFIG") or platformdirs.user_config_dir("texgui", False)
    )


def _writable(folder: str) -> Path:
    path = Path(folder).absolute()
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError:
        return _stand_in(path)
    return path if os.access(path, os.W_OK) else _stand_in(path)


@cache
def _stand_in(wanted: Path) -> Path:
    """A private folder for this run, for accounts that have no home."""
    folder = tempfile.mkdtemp(prefix=f"{wanted.name}-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)

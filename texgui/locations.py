"""Where texgui keeps its own files. Nothing is ever written beside the images."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

import platformdirs

_stand_ins: dict[Path, Path] = {}


def cache_folder() -> Path:
    """Indexes and the sample library: all that can be made again."""
    return _writable(os.environ.get("TEXGUI_CACHE") or platformdirs.user_cache_dir("texgui", False))


def config_folder() -> Path:
    """Presets, window layout, recent items, unsaved work and the log."""
    return _writable(
        os.environ.get("TEXGUI_CONFIG") or platformdirs.user_config_dir("texgui", False)
    )


def lasts(path: Path) -> bool:
    """False for what will be deleted when this run ends."""
    return not any(path.is_relative_to(folder) for folder in _stand_ins.values())


def _writable(folder: str) -> Path:
    path = Path(folder).absolute()
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError:
        return _stand_in(path)
    return path if os.access(path, os.W_OK) else _stand_in(path)


def _stand_in(wanted: Path) -> Path:
    """A private folder for this run, for accounts that have no home."""
    if wanted not in _stand_ins:
        folder = tempfile.mkdtemp(prefix=f"{wanted.name}-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        _stand_ins.setdefault(wanted, Path(folder))
    return _stand_ins[wanted]

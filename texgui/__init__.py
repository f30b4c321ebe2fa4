"""Texture descriptors, search and evaluation. Importing this loads neither Qt nor numba."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "read_image": "texgui.io.images",
    "describe": "texgui.descriptors",
    "maps": "texgui.descriptors",
    "Library": "texgui.search.library",
}
__all__ = ["__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'texgui' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]

"""Maps as TIFF files that hold their true values."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from texgui import __version__
from texgui.io.names import PathLike, display_name, safe_stem
from texgui.io.writing import atomic, protect
from texgui.pixels import Array
from texgui.workers import Progress, checkpoint, no_progress

_SOFTWARE = "texgui"


def write_maps(
    folder: PathLike,
    maps: Mapping[str, Array],
    metadata: Mapping[str, Any] | None = None,
    sources: Iterable[PathLike] = (),
    progress: Progress = no_progress,
) -> list[Path]:
    """One `NAME.tif` for each map. None is written if one would replace a source or another file
    that texgui did not write: the user chose the folder, not these names.
    """
    paths: dict[str, Path] = {}
    for name in maps:
        stem = safe_stem(name)
        while stem.casefold() in paths:
            stem += "_"
        paths[stem.casefold()] = Path(folder, f"{stem}.tif")
    protect(sources, *paths.values())
    for path in paths.values():
        if path.is_file() and not _is_ours(path):
            raise ValueError(
                f"{display_name(path)} was not written by texgui, and would be overwritten. "
                "Choose another folder."
            )
    for done, (name, path) in enumerate(zip(maps, paths.values(), strict=True), 1):
        checkpoint()
        write_tiff(path, maps[name], {"map": name, **(metadata or {})})
        progress(done, len(maps))
    return list(paths.values())


def write_tiff(
    path: PathLike,
    values: Array,
    metadata: Mapping[str, Any] | None = None,
    sources: Iterable[PathLike] = (),
) -> None:
    """A grey or RGB array, with the metadata and texgui's version as JSON in the description."""
    import tifffile

    description = json.dumps({**(metadata or {}), "texgui_version": __version__}, default=str)
    with atomic(path, sources) as temporary:
        tifffile.imwrite(
            temporary,
            _widely_readable(np.asarray(values)),
            photometric="rgb" if values.ndim == 3 else "minisblack",
            description=description,
            software=_SOFTWARE,
            metadata=None,
        )


def _is_ours(path: Path) -> bool:
    import tifffile

    try:
        with tifffile.TiffFile(path) as file:
            return file.pages.first.software == _SOFTWARE
    except Exception:  # A damaged TIFF can raise almost anything.
        return False


def _widely_readable(values: Array) -> Array:
    """The same values in a type that Fiji opens."""
    if values.dtype == bool:
        return values.view(np.uint8)
    if values.dtype.kind in "iu" and values.itemsize == 8:
        narrow = values.astype(np.int32)
        return narrow if np.array_equal(narrow, values) else values
    return values

"""The sample library: made on first use, with no download, and the same everywhere."""

import math
import secrets
import shutil
import threading
import zlib
from functools import partial
from pathlib import Path

import numpy as np

from texgui.io.names import explained
from texgui.locations import cache_folder
from texgui.pixels import Array
from texgui.workers import parallel_map

ANGLES = range(0, 180, 15)
SIZE = 256

_EDITION = 1  # Raise it when the pictures change.
_SHOWCASE = "grains"
_making = threading.Lock()


def sample_folder() -> Path:
    """One sub-folder for each class, with a picture at each angle: `oak/oak.030.png`."""
    folder = cache_folder() / f"samples-{_EDITION}" / "Samples"
    with _making:
        if not _is_whole(folder):
            try:
                _make(folder)
            except OSError as error:
                raise explained(error, folder, "cannot be made") from error
    return folder


def showcase() -> Path:
    """The picture to open first: a member of the library, at twice the size of the others."""
    return _file(sample_folder(), _SHOWCASE, 0)


def _file(folder: Path, name: str, angle: int) -> Path:
    return folder / name / f"{name}.{angle:03}.png"


def _is_whole(folder: Path) -> bool:
    from texgui.samples.materials import MATERIALS

    return all(_file(folder, name, angle).exists() for name in MATERIALS for angle in ANGLES)


def _make(folder: Path) -> None:
    """Each file appears whole or not at all, so several processes may do this at once."""
    from texgui.samples.materials import MATERIALS

    workshop = folder.with_name(f".{secrets.token_hex(8)}")
    try:
        parallel_map(partial(_photograph, workshop), list(MATERIALS))
        try:
            workshop.rename(folder)
        except OSError:  # It is there already, perhaps with gaps or with files of the user's.
            for made in workshop.glob("*/*.png"):
                target = folder / made.relative_to(workshop)
                if not target.exists():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    made.replace(target)
    finally:
        shutil.rmtree(workshop, ignore_errors=True)


def _photograph(folder: Path, name: str) -> None:
    """Views of one material, each of another place, from another distance and in another light."""
    import imagecodecs

    from texgui.samples.materials import MATERIALS

    random = np.random.default_rng(zlib.crc32(name.encode()))
    surface = MATERIALS[name](random).clip(0, 255).astype(np.uint8)
    (folder / name).mkdir(parents=True)
    for angle, view in zip(ANGLES, _views(surface, random), strict=True):
        pixels = surface if (name, angle) == (_SHOWCASE, 0) else view
        quickly = {
            "level": 1,
            "strategy": zlib.Z_HUFFMAN_ONLY,
            "filter": imagecodecs.PNG.FILTER.SUB,
        }
        _file(folder, name, angle).write_bytes(imagecodecs.png_encode(pixels, **quickly))


def _views(surface: Array, random: np.random.Generator) -> list[Array]:
    from PIL import Image

    picture = Image.fromarray(surface)
    views = []
    for turn in map(math.radians, ANGLES):
        step = math.exp(random.uniform(-0.3, 0.3))
        cos, sin = step * math.cos(turn), step * math.sin(turn)
        reach = SIZE / 2 * (abs(cos) + abs(sin)) + 2
        x, y = random.uniform(reach, len(surface) - reach, 2)
        matrix = cos, -sin, x - SIZE / 2 * (cos - sin), sin, cos, y - SIZE / 2 * (sin + cos)
        view = picture.transform(
            (SIZE, SIZE), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR
        )
        light = 255 * np.linspace(0, 1, 256) ** random.uniform(0.85, 1.15)
        views.append(np.asarray(view.point(light.astype(int).tolist() * len(view.getbands()))))
    return views

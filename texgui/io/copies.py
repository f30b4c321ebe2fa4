"""Search results as files in a folder, named so that they sort by rank."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from texgui.io.items import Item, Problem
from texgui.io.maps import write_tiff
from texgui.io.names import PathLike, explained, safe_stem
from texgui.io.writing import atomic, unused_path
from texgui.workers import Progress, checkpoint, no_progress


@dataclass(frozen=True)
class Copied:
    files: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def copy_ranked(
    items: Sequence[Item], folder: PathLike, progress: Progress = no_progress
) -> Copied:
    """Whole files are copied; tiles and later pages are cut out as TIFF. Nothing is overwritten.

    An item that cannot be read becomes a problem. A folder that cannot be written is an OSError.
    """
    copied = Copied()
    digits = max(3, len(str(len(items))))
    for rank, item in enumerate(items, 1):
        checkpoint()
        start = Path(folder, f"{rank:0{digits}}_{safe_stem(item.path.stem)}")
        result = _cut_out(item, start) if item.box or item.page else _copy(item.path, start)
        if isinstance(result, Problem):
            copied.problems.append(result)
        else:
            copied.files.append(result)
        progress(rank, len(items))
    return copied


def _copy(source: Path, start: Path) -> Path | Problem:
    try:
        original = source.open("rb")
    except OSError as error:
        return Problem(source, str(explained(error, source, "cannot be opened")))
    target = unused_path(start, source.suffix)
    with original, atomic(target) as temporary, temporary.open("wb") as copy:
        shutil.copyfileobj(original, copy)
    return target


def _cut_out(item: Item, start: Path) -> Path | Problem:
    try:
        pixels = item.read()
    except (OSError, ValueError) as error:
        return Problem(item.path, str(error))
    page = f"_page{item.page + 1}" if item.page else ""
    corner = f"_x{item.box[0]}_y{item.box[1]}" if item.box else ""
    target = unused_path(Path(f"{start}{page}{corner}"), ".tif")
    write_tiff(target, pixels, {"source": str(item)})
    return target

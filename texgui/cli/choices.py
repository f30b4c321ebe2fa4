"""What the shared options mean. All of it is checked before any work starts."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from texgui.analysis.api import read_region
from texgui.cli.reporting import progress_bar, remarks, usage_errors
from texgui.descriptors import DEFAULT, Descriptor, create
from texgui.io.items import Item, parse_item
from texgui.io.masks import find_mask
from texgui.io.names import PathLike, display_name
from texgui.io.tables import check_table_name
from texgui.io.writing import protect
from texgui.pixels import Array
from texgui.presets import Preset, load_preset
from texgui.regions import Region
from texgui.search.distances import choose_distance
from texgui.search.extraction import check_job
from texgui.search.feedback import choose_feedback
from texgui.search.library import Library
from texgui.search.pipeline import check_pipeline


def chosen_preset(
    name: str | None, parameters: list[str] | None, preset: str | Preset | None = None
) -> Preset:
    """`-d` and `-p` over `--preset`. A preset's options hold only for its own descriptor."""
    with usage_errors():
        base = load_preset(preset) if isinstance(preset, str) else preset or Preset(DEFAULT, {})
        name = create(name or base.descriptor).name
        descriptor = with_parameters(base.descriptors.get(name, name), parameters)
    return Preset(name, {name: descriptor}, base.options if name == base.descriptor else {})


def chosen_descriptor(
    name: str | None,
    parameters: list[str] | None,
    preset: str | Preset | None = None,
    tile: int | None = None,
) -> Descriptor:
    """For a command that needs vectors, of whole images or of such tiles."""
    descriptor = chosen_preset(name, parameters, preset).chosen
    with usage_errors():
        check_job(descriptor, tile)
    return descriptor


def with_parameters(descriptor: str | Descriptor, parameters: list[str] | None) -> Descriptor:
    values = {}
    for text in parameters or ():
        key, equals, value = text.partition("=")
        if not equals:
            raise ValueError(f"Write a parameter as KEY=VALUE, not as {text!r}.")
        values[key.strip().lower().replace("-", "_")] = value
    return create(descriptor, **values)


def search_options(preset: Preset, **given: str | None) -> dict[str, Any]:
    """The distance, feedback and pipeline that are given, or else the preset's."""
    options = preset.options | {name: value for name, value in given.items() if value is not None}
    with usage_errors():
        options["distance"] = choose_distance(preset.chosen, options.get("distance")).name
        if "feedback" in options:
            choose_feedback(options["feedback"])
        if options.get("pipeline"):
            check_pipeline(options["pipeline"])
    return options


def open_library(
    folder: str, descriptor: Descriptor, tile: int | None, scheduler: str | None = None
) -> tuple[Library, dict[str, Any]]:
    """Brought up to date, with its `remarks`. An empty one is an error."""
    with progress_bar("Indexing") as progress:
        library = Library.open(folder, descriptor, tile, progress=progress, scheduler=scheduler)
    said = remarks(library.problems, library.notes)
    if not len(library):
        raise ValueError(f"{display_name(folder)} holds no image that can be read.")
    return library, said


class Chosen(NamedTuple):
    item: Item
    pixels: Array
    mask: Array | None
    sources: list[PathLike]


def read_chosen(
    image: str, region: str | None, mask: str | None = None, whole: bool = False
) -> Chosen:
    """An image with its `--region` or `--mask`, as `read_region` gives it."""
    with usage_errors():
        if region is not None and mask is not None:
            raise ValueError("Give either --region or --mask, not both.")
        drawn = None if region is None else Region.parse(region)
    item = parse_item(image)
    file = None if mask is None else find_mask(item.path, mask)
    pixels, inside = read_region(item, drawn, mask=file, whole=whole)
    return Chosen(item, pixels, inside, [item.path, file or item.path])


@contextmanager
def naming(image: str) -> Iterator[None]:
    """Adds the file's name to the errors of work that sees only pixels."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{display_name(image)}: {error}") from None


def check_table_file(path: str, sources: Iterable[PathLike | None] = ()) -> None:
    with usage_errors():
        check_table_name(path)
    check_file(path, sources)


def check_file(path: str, sources: Iterable[PathLike | None] = ()) -> None:
    """Refuse now what could not be written after the work."""
    with usage_errors():
        protect(filter(None, sources), path)
        if Path(path).is_dir():
            raise ValueError(f"{display_name(path)} is a folder. Give the name of a file.")
    if Path(path).exists() and not os.access(path, os.W_OK):
        raise PermissionError(f"{display_name(path)} is read-only. Choose another name.")
    check_folder(Path(path).parent)


def check_folder(path: PathLike) -> None:
    """A folder to write in, which need not exist yet."""
    nearest = next(filter(Path.exists, (Path(path).absolute(), *Path(path).absolute().parents)))
    with usage_errors():
        if not nearest.is_dir():
            raise ValueError(f"{display_name(nearest)} is a file, not a folder. Choose another.")
    if not os.access(nearest, os.W_OK):
        raise PermissionError(f"{display_name(nearest)} is read-only. Choose another folder.")

from typing import Annotated

from texgui.cli import options
from texgui.cli.options import argument
from texgui.cli.reporting import counted, finish


def index(
    folder: Annotated[str, argument("FOLDER", "The images, with those in sub-folders.")],
    descriptor: options.DescriptorName = None,
    parameters: options.Parameters = None,
    preset: options.PresetName = None,
    tile: options.Tile = None,
    scheduler: options.Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Bring a folder's index up to date."""
    from texgui.analysis.measure import provenance
    from texgui.cli.choices import chosen_descriptor, open_library

    method = chosen_descriptor(descriptor, parameters, preset, tile)
    library, said = open_library(folder, method, tile, scheduler)
    size = counted(len(library), "tile" if tile else "image")
    result = {"folder": library.folder, "entries": len(library), "tile": tile}
    finish(as_json, result | provenance(method) | said, [f"{size} indexed with {method.name}"])

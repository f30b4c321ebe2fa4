"""The options that several commands share. Paths stay text, as one may end in `@X,Y,W,H`."""

from typing import Annotated, Any

import typer


def option(flags: str, metavar: str, help: str, **details: Any) -> Any:
    return typer.Option(*flags.split(), metavar=metavar, help=help, **details)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


SHAPES = "X,Y,W,H or ellipse:X,Y,W,H or polygon:X,Y,X,Y,X,Y..."

ImageName = Annotated[
    str, argument("IMAGE", "A file. FILE#2 is its second page, and FILE@X,Y,W,H a part of it.")
]
DescriptorName = Annotated[
    str | None,
    option("-d --descriptor", "NAME", "One of those in `texgui descriptors`.  [default: fused]"),
]
Parameters = Annotated[
    list[str] | None,
    option("-p --parameter", "KEY=VALUE", "A parameter of the descriptor. May be repeated."),
]
PresetName = Annotated[
    str | None, option("--preset", "NAME_OR_FILE", "Saved parameters, which -d and -p go over.")
]
ProjectFile = Annotated[
    str | None, option("--project", "FILE", "Take whatever is not given from a saved project.")
]
Tile = Annotated[
    int | None, option("--tile", "N", "Cut each image into squares of N pixels.", min=1)
]
Labels = Annotated[
    str, option("--labels", "SOURCE", "The classes: auto, folder, prefix, file, or a CSV file.")
]
DistanceName = Annotated[
    str | None, option("--distance", "NAME", "One of those in `texgui descriptors NAME`.")
]
RegionText = Annotated[str | None, option("--region", "SHAPE", f"A region: {SHAPES}")]
MaskFile = Annotated[
    str | None, option("--mask", "FILE", "The region is all that this mask image marks.")
]
Scheduler = Annotated[
    str | None,
    option("--scheduler", "ADDRESS", "Work on a Dask cluster whose workers see the same paths."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]

from typing import Annotated

from texgui.cli import options
from texgui.cli.options import argument, option
from texgui.cli.reporting import counted, finish, progress_bar, remarks, usage_errors


def features(
    output: Annotated[str, option("-o --output", "FILE", "The table to write: .csv or .npz.")],
    paths: Annotated[
        list[str] | None, argument("PATH...", "Images, or folders with their sub-folders.")
    ] = None,
    descriptor: options.DescriptorName = None,
    parameters: options.Parameters = None,
    preset: options.PresetName = None,
    tile: options.Tile = None,
    mask: Annotated[
        str | None,
        option("--mask", "FILE_OR_FOLDER", "A mask or label image, or one for each image by name."),
    ] = None,
    regions: Annotated[
        list[str] | None,
        option("--region", "[NAME=]SHAPE", f"A region of each image: {options.SHAPES}"),
    ] = None,
    project: options.ProjectFile = None,
    scheduler: options.Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Write a table with a row for each image, tile or region."""
    from texgui.analysis.measure import feature_table, provenance
    from texgui.cli.choices import check_table_file, chosen_descriptor
    from texgui.io.tables import write_table
    from texgui.presets import Preset
    from texgui.project_file import load_project
    from texgui.regions import Region
    from texgui.search.extraction import Regions

    saved = load_project(project) if project else None
    panel = Preset(saved.inspected, dict(saved.descriptors)) if saved else None
    method = chosen_descriptor(descriptor, parameters, preset or panel, tile)
    with usage_errors():
        drawn: Regions = [Region.parse(text) for text in regions or ()]
        if sum(map(bool, (tile, mask, drawn))) > 1:
            raise ValueError("Give only one of --tile, --mask and --region.")
        if saved and not (tile or mask or drawn):
            drawn = saved.regions
        if saved and not paths:
            paths = [str(item) for item in saved.regions or [saved.image or saved.folder] if item]
        if not paths:
            raise ValueError("Name at least one image or folder.")
    check_table_file(output, [*paths, mask])

    with progress_bar("Describing") as progress:
        measured = feature_table(paths, method, tile, mask, drawn, progress, scheduler)
    table, said = measured.table, remarks(measured.problems, measured.notes)
    with progress_bar("Writing") as progress:
        write_table(output, table, progress=progress)
    size = f"{counted(len(table), 'row')} of {counted(len(table.names), method.name + ' value')}"
    result = {"output": output, "rows": len(table), "features": len(table.names)}
    finish(as_json, result | provenance(method) | said, [f"Wrote {size} to {output}"])

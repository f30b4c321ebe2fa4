from typing import Annotated, Any

from texgui.cli import options
from texgui.cli.options import argument, option
from texgui.cli.reporting import finish, progress_bar, remarks, usage_errors, warn


def search(
    folder: Annotated[str | None, argument("FOLDER", "The library; it is indexed first.")] = None,
    query: Annotated[str | None, argument("QUERY", "Any image, or FILE@X,Y,W,H.")] = None,
    top: Annotated[int, option("--top", "K", "How many results.", min=1)] = 25,
    relevant: Annotated[
        list[str] | None, option("--relevant", "FILE", "A good result. May be repeated.")
    ] = None,
    irrelevant: Annotated[
        list[str] | None, option("--irrelevant", "FILE", "A bad result. May be repeated.")
    ] = None,
    region: options.RegionText = None,
    mask: options.MaskFile = None,
    descriptor: options.DescriptorName = None,
    parameters: options.Parameters = None,
    preset: options.PresetName = None,
    tile: options.Tile = None,
    distance: options.DistanceName = None,
    feedback: Annotated[
        str | None, option("--feedback", "NAME", "elm (default), expansion, reweighting, movement.")
    ] = None,
    pipeline: Annotated[
        str | None, option("--pipeline", "NAME", "paper or paper-trained-on-all; needs labels.")
    ] = None,
    labels: options.Labels = "auto",
    project: options.ProjectFile = None,
    output: Annotated[
        str | None, option("-o --output", "FILE", "Also write the results as .csv or .npz.")
    ] = None,
    copy_to: Annotated[
        str | None, option("--copy-to", "FOLDER", "Also copy the results, named by rank.")
    ] = None,
    scheduler: options.Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """List the images of a folder that look most like a query."""
    from texgui.analysis.measure import hits_table, provenance
    from texgui.cli import choices
    from texgui.io.copies import copy_ranked
    from texgui.io.labels import read_dataset
    from texgui.io.tables import write_table
    from texgui.presets import Preset
    from texgui.project_file import load_project

    relevant, irrelevant, start = relevant or [], irrelevant or [], None
    if project:
        saved = load_project(project)
        start = Preset(
            saved.searched.name, {saved.searched.name: saved.searched}, {**saved.options}
        )
        folder, tile = folder or (str(saved.folder) if saved.folder else None), tile or saved.tile
        if saved.query and not query:
            query = str(saved.query.item)
            if saved.query.region and not (region or mask):
                region = str(saved.query.region)
            for item, liked in saved.rounds[-1].items() if saved.rounds else ():
                (relevant if liked else irrelevant).append(str(item))
    with usage_errors():
        if not folder or not query:
            raise ValueError("Name a FOLDER and a QUERY, or a --project that has both.")
    chosen = choices.chosen_preset(descriptor, parameters, preset or start)
    method = choices.chosen_descriptor(None, None, chosen, tile)
    how = choices.search_options(chosen, distance=distance, feedback=feedback, pipeline=pipeline)
    if output:
        choices.check_table_file(output, [query, labels, f"{folder}/{labels}"])
    if copy_to:
        choices.check_folder(copy_to)
    # The query and the labels are read first, so that a slip does not wait for the index.
    example = choices.read_chosen(_located(query, folder), region, mask)
    if how.get("pipeline"):
        warn(f"Labels from {read_dataset(folder, labels, tile).source}.")

    library, said = choices.open_library(folder, method, tile, scheduler)
    wanted: Any = example.item if example.mask is None else example.pixels
    hits = library.search(
        wanted, top, relevant, irrelevant, mask=example.mask, labels=labels, **how
    )
    about = {"query": query, "measure": how.pop("distance"), **how}
    if output:
        write_table(output, hits_table(hits, method, metadata=about))
    if copy_to:
        with progress_bar("Copying") as progress:
            copied = copy_ranked([hit.item for hit in hits], copy_to, progress)
        said["skipped"] += remarks(copied.problems)["skipped"]
    listed = [{"path": hit.path, "distance": hit.distance, "box": hit.box} for hit in hits]
    lines = (f"{rank:4}  {hit.distance:10.6f}  {hit.item}" for rank, hit in enumerate(hits, 1))
    finish(as_json, {"hits": listed} | about | provenance(method) | said, lines)


def _located(query: str, folder: str) -> str:
    """A relative name is looked for in the working folder, and then in the library's."""
    from pathlib import Path

    from texgui.io.items import parse_item

    names = (query, str(Path(folder, query)))
    return next((name for name in names if parse_item(name).path.exists()), query)

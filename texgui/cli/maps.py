from typing import Annotated

from texgui.cli import options
from texgui.cli.options import option
from texgui.cli.reporting import finish, progress_bar


def maps(
    image: options.ImageName,
    output: Annotated[str, option("-o --output", "FOLDER", "Where the TIFF files go.")],
    descriptor: options.DescriptorName = None,
    parameters: options.Parameters = None,
    preset: options.PresetName = None,
    region: options.RegionText = None,
    mask: options.MaskFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Write a descriptor's maps as TIFF files."""
    import texgui
    from texgui.analysis.measure import provenance
    from texgui.cli.choices import check_folder, chosen_preset, naming, read_chosen

    method = chosen_preset(descriptor, parameters, preset).chosen
    check_folder(output)
    chosen = read_chosen(image, region, mask, whole=True)
    with naming(image):
        found = texgui.maps(chosen.pixels, method, mask=chosen.mask)
    about = {"image": image, **provenance(method)}
    with progress_bar("Writing") as progress:
        files = texgui.write_maps(output, found, about, chosen.sources, progress)
    finish(as_json, {"maps": dict(zip(found, files, strict=True)), **about}, files)

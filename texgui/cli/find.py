from typing import Annotated

from texgui.cli import options
from texgui.cli.options import option
from texgui.cli.reporting import finish, usage_errors, warn

Window = Annotated[
    int | None,
    option("--window", "PIXELS", "The width over which texture is judged.  [default: 32]"),
]
Threshold = Annotated[
    float | None, option("--threshold", "0..1", "The least heat in the mask.  [default: 0.5]")
]
Output = Annotated[
    str | None, option("-o --output", "FOLDER", "Write heat.tif and mask.tif into this folder.")
]


def find(
    image: options.ImageName,
    region: options.RegionText = None,
    mask: options.MaskFile = None,
    window: Window = None,
    threshold: Threshold = None,
    output: Output = None,
    as_json: options.AsJson = False,
) -> None:
    """Find where an image looks like a region of it."""
    with usage_errors():
        if not (region or mask):
            raise ValueError("Say which texture to find, with --region X,Y,W,H or --mask FILE.")
    _run(False, image, region, mask, window, threshold, output, as_json)


def defects(
    image: options.ImageName,
    region: options.RegionText = None,
    mask: options.MaskFile = None,
    window: Window = None,
    threshold: Threshold = None,
    output: Output = None,
    as_json: options.AsJson = False,
) -> None:
    """Find what differs from a good region, or from the rest."""
    _run(True, image, region, mask, window, threshold, output, as_json)


def _run(
    odd: bool,
    image: str,
    region: str | None,
    mask: str | None,
    window: int | None,
    threshold: float | None,
    output: str | None,
    as_json: bool,
) -> None:
    import texgui
    from texgui.analysis.find import SETTINGS
    from texgui.cli.choices import check_folder, naming, read_chosen

    with usage_errors():
        settings = {
            name: SETTINGS[name].default if value is None else SETTINGS[name].checked(name, value)
            for name, value in (("window", window), ("threshold", threshold))
        }
    if output:
        check_folder(output)
    chosen = read_chosen(image, region, mask, whole=True)
    with naming(image):
        if odd or chosen.mask is None:
            found = texgui.find_defects(chosen.pixels, chosen.mask, **settings)
        else:
            found = texgui.find_texture(chosen.pixels, chosen.mask, **settings)
    if found.window > 1.25 * settings["window"]:
        warn(f"For an image of this size, the window was widened to {found.window} pixels.")
    about = {"image": image, "region": region or mask, **settings, "window": found.window}
    maps = {"heat": found.heat, "mask": found.mask.view("uint8") * 255}
    files = texgui.write_maps(output, maps, about, chosen.sources) if output else []
    verdict = f"{found.area_fraction:.2%} of the image {'differs' if odd else 'looks the same'}"
    result = {"area_fraction": found.area_fraction, "files": files}
    finish(as_json, result | about, [verdict, *files])

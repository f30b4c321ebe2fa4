from typing import Annotated

from texgui.cli import options
from texgui.cli.options import argument, option
from texgui.cli.reporting import finish, usage_errors


def compare(
    a: Annotated[str, argument("A", "An image, or FILE@X,Y,W,H.")],
    b: Annotated[str | None, argument("[B]", "Another. Without it, B is made from A.")] = None,
    region: options.RegionText = None,
    region_b: Annotated[str | None, option("--region-b", "SHAPE", "The region of B.")] = None,
    rotation: Annotated[float, option("--rotation", "DEGREES", "Turn B anticlockwise.")] = 0,
    gain: Annotated[float, option("--gain", "FACTOR", "Multiply the values of B.")] = 1,
    blur: Annotated[float, option("--blur", "PIXELS", "Blur B, with this deviation.")] = 0,
    noise: Annotated[float, option("--noise", "PER_CENT", "Add noise, of B's own deviation.")] = 0,
    descriptor: options.DescriptorName = None,
    parameters: options.Parameters = None,
    parameters_b: Annotated[
        list[str] | None, option("--parameter-b", "KEY=VALUE", "A parameter for B alone.")
    ] = None,
    preset: options.PresetName = None,
    distance: options.DistanceName = None,
    as_json: options.AsJson = False,
) -> None:
    """Print the distance between two images or regions."""
    import texgui
    from texgui.analysis.measure import provenance
    from texgui.cli import choices

    chosen = choices.chosen_preset(descriptor, parameters, preset)
    method = choices.chosen_descriptor(None, None, chosen)
    measure = choices.search_options(chosen, distance=distance)["distance"]
    with usage_errors():
        method_b = choices.with_parameters(method, parameters_b)
        distortion = texgui.Distortion(rotation, gain, blur, noise)
    first = choices.read_chosen(a, region)
    second = choices.read_chosen(b or a, region_b) if b or region_b else first
    pixels, mask = distortion.apply(second.pixels, second.mask)
    with choices.naming(f"{a} and {b}" if b else a):
        value = texgui.compare(
            first.pixels,
            pixels,
            method,
            mask_a=first.mask,
            mask_b=mask,
            descriptor_b=method_b,
            distance=measure,
        )
    finish(as_json, {"distance": value, "measure": measure} | provenance(method), [f"{value:.6g}"])

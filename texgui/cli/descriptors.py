from typing import Annotated, Any

from texgui.cli import options
from texgui.cli.options import argument
from texgui.cli.reporting import finish


def descriptors(
    name: Annotated[str | None, argument("[NAME]", "Show this one's parameters.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """List the descriptors, or one descriptor's parameters."""
    from texgui.cli.choices import chosen_descriptor
    from texgui.descriptors import DEFAULT, descriptor_types
    from texgui.presets import preset_names

    names = [name] if name else descriptor_types()
    found = [_facts(chosen_descriptor(one, None)) for one in names]
    if name:
        lines = [f"{found[0]['title']}. {found[0]['summary']}"]
        lines += [f"{found[0]['values']} values. Distances: {', '.join(found[0]['distances'])}."]
        for key, facts in found[0]["parameters"].items():
            lines += ["", f"{key}={facts['default']}  ({facts['allowed']})", f"    {facts['help']}"]
    else:
        lines = [f"{one['name']:10}{one['values']:5} values  {one['summary']}" for one in found]
        lines += ["", f"Default: {DEFAULT}", f"Presets: {', '.join(preset_names())}"]
    finish(as_json, {"descriptors": found, "default": DEFAULT, "presets": preset_names()}, lines)


def _facts(descriptor: Any) -> dict[str, Any]:
    from texgui.descriptors.parameters import as_typed
    from texgui.search.distances import distances_for

    return {
        "name": descriptor.name,
        "title": descriptor.title,
        "summary": descriptor.summary,
        "values": len(descriptor.columns()),
        "distances": [distance.name for distance in distances_for(descriptor)],
        "parameters": {
            key: {"default": as_typed(one.default), "allowed": one.allowed(), "help": one.help}
            for key, one in descriptor.parameters().items()
        },
    }

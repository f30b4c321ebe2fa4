"""The command and the Python code that give what the window shows."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from texgui.analysis.distortion import Distortion
from texgui.analysis.find import THRESHOLD, WINDOW
from texgui.analysis.region_text import region_text, shape_text
from texgui.descriptors.base import Descriptor
from texgui.io.images import read_image
from texgui.io.items import Item
from texgui.io.masks import read_regions
from texgui.project import Project, Subject
from texgui.regions import Region

_LINE = 100


@dataclass(frozen=True)
class Snippet:
    command: str
    python: str


def features_snippet(descriptor: Descriptor, item: Item, regions: Sequence[Region] = ()) -> Snippet:
    """Regions that are still just those of a mask file are given as that file."""
    mask = _mask_file(item, regions)
    texts = [] if mask else list(map(region_text, regions))
    options = {"mask": mask, "regions": texts or None, **descriptor.changed_values()}
    words = [*_options({"mask": mask, "region": texts}), "-o", "features.csv"]
    return _snippet(
        ["features", item, *_descriptor_words(descriptor), *words],
        _call("table = texgui.features", [repr(str(item)), repr(descriptor.name)], options),
    )


def maps_snippet(descriptor: Descriptor, subject: Subject) -> Snippet:
    words = [*_descriptor_words(descriptor), *_options({"region": _shape(subject.region)})]
    arguments = ["pixels", repr(descriptor.name), "mask=mask"]
    return _snippet(
        ["maps", subject.item, *words, "-o", "maps"],
        _read("pixels, mask", subject, whole=True),
        _call("maps = texgui.maps", arguments, descriptor.changed_values()),
    )


def search_snippet(project: Project, top: int = 25) -> Snippet:
    """With the marks of the last round, which are those that the results follow."""
    if project.folder is None or project.query is None:
        raise ValueError("There is no search to copy yet. Open a folder and choose a query.")
    query, descriptor = project.query, project.searched
    marks = project.rounds[-1] if project.rounds else {}
    options = {
        "top": top,
        "relevant": [str(item) for item, liked in marks.items() if liked] or None,
        "irrelevant": [str(item) for item, liked in marks.items() if not liked] or None,
        **{name: value for name, value in project.options.items() if value},
    }
    opening = _call(
        "library = texgui.Library.open",
        [repr(str(project.folder)), repr(descriptor.name)],
        {"tile": project.tile, **descriptor.changed_values()},
    )
    reading = [_read("pixels, mask", query)] if query.region else []
    arguments = ["pixels", "mask=mask"] if query.region else [repr(str(query.item))]
    words = _options({"tile": project.tile, "region": _shape(query.region), **options})
    return _snippet(
        ["search", project.folder, query.item, *_descriptor_words(descriptor), *words],
        opening,
        *reading,
        _call("hits = library.search", arguments, options),
    )


def find_snippet(
    item: Item,
    region: Region | None,
    defects: bool,
    window: int = WINDOW,
    threshold: float = THRESHOLD,
) -> Snippet:
    options = {
        "region": _shape(region),
        "window": None if window == WINDOW else window,
        "threshold": None if threshold == THRESHOLD else threshold,
    }
    command, function = ("defects", "find_defects") if defects else ("find", "find_texture")
    return _snippet(
        [command, item, *_options(options), "-o", "defects" if defects else "found"],
        _read("pixels, _", Subject(item)),
        _call(f"found = texgui.{function}", ["pixels"], options),
    )


def compare_snippet(
    descriptor_a: Descriptor,
    subject_a: Subject,
    descriptor_b: Descriptor,
    subject_b: Subject,
    distortion: Distortion | None = None,
    distance: str | None = None,
) -> Snippet:
    """The distortion is applied to B."""
    changes = distortion.changed_values() if distortion else {}
    if descriptor_a.name != descriptor_b.name:
        raise ValueError("A and B have different descriptors, so there is no distance to copy.")
    of_a = descriptor_a.values()
    of_b = {key: value for key, value in descriptor_b.values().items() if of_a[key] != value}
    options = {
        "region": _shape(subject_a.region),
        "region-b": _shape(subject_b.region),
        "parameter-b": _assignments(of_b),
        **changes,
        "distance": distance,
    }
    lines = [_read("a, mask_a", subject_a), _read("b, mask_b", subject_b)]
    if changes:
        lines.append(_call("b, mask_b = texgui.Distortion", [], changes) + ".apply(b, mask_b)")
    arguments = ["a", "b", _made(descriptor_a), "mask_a=mask_a", "mask_b=mask_b"]
    arguments += [f"descriptor_b={_made(descriptor_b)}"] if of_b else []
    words = [*_descriptor_words(descriptor_a), *_options(options)]
    return _snippet(
        ["compare", subject_a.item, subject_b.item, *words],
        *lines,
        _call("distance = texgui.compare", arguments, {"distance": distance}),
    )


def as_typed(value: Any) -> str:
    """A parameter's value as it is written after `-p`."""
    if isinstance(value, tuple):
        return ",".join(map(as_typed, value))
    return str(value).lower().removesuffix(".0")


def _mask_file(item: Item, regions: Sequence[Region]) -> str | None:
    if item.box or not regions or not regions[0].source:
        return None
    file = regions[0].source[0]
    try:
        image = read_image(item.path, item.page)
        found = read_regions(file, image.pixels.shape, image.orientation, item.page)
    except (OSError, ValueError):
        return None
    loaded = [Region.of_mask(label, region, file) for label, region in found.items()]
    return str(file) if loaded == list(regions) else None


def _snippet(words: Iterable[object], *lines: str) -> Snippet:
    quote = _for_windows if os.name == "nt" else _for_posix
    command = " ".join(["texgui", *(quote(str(word)) for word in words)])
    return Snippet(command, "\n".join(["import texgui", "", *lines, ""]))


def _for_posix(word: str) -> str:
    """The clipboard holds only text, so the shell has to make a byte that is not UTF-8."""
    quoted = shlex.quote(word)
    return re.sub("[\udc80-\udcff]", lambda c: f"'\"$(printf '\\{ord(c[0]) & 255:o}')\"'", quoted)


def _for_windows(word: str) -> str:
    """In double quotes, which both cmd and PowerShell take."""
    if re.fullmatch(r"[\w:\\/-]+", word):
        return word
    return '"' + re.sub(r'(\\+)("|$)', r"\1\1\2", word).replace('"', '""') + '"'


def _shape(region: Region | None) -> str | None:
    return shape_text(region) if region else None


def _options(values: Mapping[str, Any]) -> list[object]:
    """An option for each value that is given, repeated for each member of a list."""
    lists = {name: value if isinstance(value, list) else [value] for name, value in values.items()}
    pairs = ((f"--{name}", value) for name in lists for value in lists[name] if value is not None)
    return [word for pair in pairs for word in pair]


def _assignments(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={as_typed(value)}" for name, value in values.items()]


def _descriptor_words(descriptor: Descriptor) -> list[str]:
    assignments = _assignments(descriptor.changed_values())
    return ["-d", descriptor.name, *(word for one in assignments for word in ("-p", one))]


def _call(start: str, arguments: list[str], options: Mapping[str, Any]) -> str:
    parts = arguments + [f"{key}={value!r}" for key, value in options.items() if value is not None]
    line = f"{start}({', '.join(parts)})"
    return (
        line if len(line) <= _LINE else f"{start}(\n" + "".join(f"    {p},\n" for p in parts) + ")"
    )


def _read(names: str, subject: Subject, whole: bool | None = None) -> str:
    options = {"region": _shape(subject.region), "whole": subject.region and whole}
    return _call(f"{names} = texgui.read_region", [repr(str(subject.item))], options)


def _made(descriptor: Descriptor) -> str:
    name, changes = repr(descriptor.name), descriptor.changed_values()
    return _call("texgui.make_descriptor", [name], changes) if changes else name

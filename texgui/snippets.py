"""The command and the Python code that give what the window shows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from texgui.analysis.distortion import Distortion
from texgui.analysis.find import THRESHOLD, WINDOW
from texgui.descriptors.base import Descriptor
from texgui.io.images import read_image
from texgui.io.items import Item
from texgui.io.masks import read_regions
from texgui.project import Project, Subject
from texgui.regions import Region
from texgui.spelling import (
    assignments,
    command_line,
    descriptor_code,
    descriptor_words,
    option_words,
    python_call,
    python_script,
)


@dataclass(frozen=True)
class Snippet:
    command: str
    python: str


def features_snippet(descriptor: Descriptor, item: Item, regions: Sequence[Region] = ()) -> Snippet:
    """Regions that are still just those of a mask file are given as that file."""
    mask = _mask_file(item, regions)
    texts = [] if mask else [f"{region.name}={region}" for region in regions]
    options = {"mask": mask, "regions": texts or None, **descriptor.changed_values()}
    words = [*option_words({"mask": mask, "region": texts}), "-o", "features.csv"]
    return _snippet(
        ["features", item, *descriptor_words(descriptor), *words],
        python_call("table = texgui.features", [repr(str(item)), repr(descriptor.name)], options),
    )


def maps_snippet(descriptor: Descriptor, subject: Subject) -> Snippet:
    words = [*descriptor_words(descriptor), *option_words({"region": _shape(subject.region)})]
    arguments = ["pixels", repr(descriptor.name), "mask=mask"]
    return _snippet(
        ["maps", subject.item, *words, "-o", "maps"],
        _read("pixels, mask", subject, whole=True),
        python_call("maps = texgui.maps", arguments, descriptor.changed_values()),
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
    opening = python_call(
        "library = texgui.Library.open",
        [repr(str(project.folder)), repr(descriptor.name)],
        {"tile": project.tile, **descriptor.changed_values()},
    )
    reading = [_read("pixels, mask", query)] if query.region else []
    arguments = ["pixels", "mask=mask"] if query.region else [repr(str(query.item))]
    words = option_words({"tile": project.tile, "region": _shape(query.region), **options})
    return _snippet(
        ["search", project.folder, query.item, *descriptor_words(descriptor), *words],
        opening,
        *reading,
        python_call("hits = library.search", arguments, options),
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
        [command, item, *option_words(options), "-o", "defects" if defects else "found"],
        _read("pixels, _", Subject(item)),
        python_call(f"found = texgui.{function}", ["pixels"], options),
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
        "parameter-b": assignments(of_b),
        **changes,
        "distance": distance,
    }
    lines = [_read("a, mask_a", subject_a), _read("b, mask_b", subject_b)]
    if changes:
        lines.append(
            python_call("b, mask_b = texgui.Distortion", [], changes) + ".apply(b, mask_b)"
        )
    arguments = ["a", "b", descriptor_code(descriptor_a), "mask_a=mask_a", "mask_b=mask_b"]
    arguments += [f"descriptor_b={descriptor_code(descriptor_b)}"] if of_b else []
    words = [*descriptor_words(descriptor_a), *option_words(options)]
    return _snippet(
        ["compare", subject_a.item, subject_b.item, *words],
        *lines,
        python_call("distance = texgui.compare", arguments, {"distance": distance}),
    )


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
    return Snippet(command_line(words), python_script(lines))


def _shape(region: Region | None) -> str | None:
    return str(region) if region else None


def _read(names: str, subject: Subject, whole: bool | None = None) -> str:
    options = {"region": _shape(subject.region), "whole": subject.region and whole}
    return python_call(f"{names} = texgui.read_region", [repr(str(subject.item))], options)

"""A project as one JSON file that still opens after it has been moved, with its images or alone."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from texgui.io.images import SUFFIXES
from texgui.io.items import Item
from texgui.io.names import PathLike, display_name, explained
from texgui.io.writing import atomic
from texgui.presets import Preset
from texgui.project import Marks, Project, Subject, default_descriptors
from texgui.regions import Region
from texgui.search.distances import choose_distance
from texgui.search.feedback import choose_feedback
from texgui.search.pipeline import check_pipeline

Value = TypeVar("Value")

SUFFIX = ".texgui"
FORMAT_VERSION = 1

_LARGEST_FILE = 2**28
_KINDS = {dict: "names with values", list: "a list", str: "text", int: "a whole number"}


def save_project(path: PathLike, project: Project) -> None:
    """The file is either whole or as it was."""
    if Path(path).suffix.lower() in SUFFIXES:
        raise ValueError(f"{display_name(path)} is an image's name. End a project's in {SUFFIX}.")
    writer = _Writer(_absolute(path).parent)
    text = json.dumps(writer.project(project), indent=2, ensure_ascii=False) + "\n"
    with atomic(path, writer.sources) as temporary:
        # A byte of a name that is not UTF-8 becomes a JSON escape.
        temporary.write_text(text, "utf-8", "backslashreplace")


def load_project(path: PathLike) -> Project:
    """Raises ValueError for a damaged or newer file. Images that are gone stay in the project."""
    try:
        with Path(path).open("rb") as file:
            text = file.read(min(file.seek(0, 2) + file.seek(0), _LARGEST_FILE))
    except OSError as error:
        raise explained(error, path, "cannot be opened") from None
    try:
        data = _parsed(text)
        return _Reader(_absolute(path).parent, data).project(data)
    except ValueError as error:
        raise ValueError(f"The project {display_name(path)} cannot be opened. {error}") from None


def _parsed(text: bytes) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"It is damaged at {place}. Mend it, or open an earlier copy.") from None
    except (RecursionError, UnicodeError):
        data = None
    if not isinstance(data, dict) or "texgui_project" not in data:
        raise ValueError(f"It is not a project. Choose a {SUFFIX} file that texgui has saved.")
    if _field(data, "texgui_project", int) > FORMAT_VERSION:
        raise ValueError("It was saved by a newer texgui. Update texgui to open it.")
    return data


class _Writer:
    def __init__(self, home: Path) -> None:
        self._home = home
        self.sources: set[Path] = set()

    def project(self, project: Project) -> dict[str, Any]:
        searched = project.searched
        data = {
            "texgui_project": FORMAT_VERSION,
            "saved_in": self._home.as_posix(),
            "folder": project.folder and self._path(project.folder),
            "landmark": project.folder and _landmark(project.folder),
            "tile": project.tile,
            "image": project.image and self._item(project.image),
            "regions": [
                {"image": self._item(item), "regions": list(map(self._region, regions))}
                for item, regions in project.regions.items()
            ],
            "query": project.query and self._subject(project.query),
            "marks": self._marks(project.marks),
            "rounds": list(map(self._marks, project.rounds)),
            "search": Preset(searched.name, {searched.name: searched}, {**project.options}),
            "inspect": Preset(project.inspected, {**project.descriptors}),
        }
        return {
            key: value.to_json_data() if isinstance(value, Preset) else value
            for key, value in data.items()
        }

    def _path(self, path: Path) -> str:
        self.sources.add(path)
        try:
            return Path(os.path.relpath(path, self._home)).as_posix()
        except ValueError:  # It is on another drive.
            return _absolute(path).as_posix()

    def _item(self, item: Item) -> dict[str, Any]:
        box = {"box": ",".join(map(str, item.box))} if item.box else {}
        return {"path": self._path(item.path), **box} | (
            {"page": item.page + 1} if item.page else {}
        )

    def _region(self, region: Region) -> dict[str, Any]:
        data = {"name": region.name, "shape": str(region)}
        if region.source:
            data |= {"mask_file": self._path(region.source[0]), "mask_label": region.source[1]}
        return data

    def _subject(self, subject: Subject) -> dict[str, Any]:
        region = subject.region and self._region(subject.region)
        return {"image": self._item(subject.item), "region": region}

    def _marks(self, marks: Marks) -> list[dict[str, Any]]:
        return [self._item(item) | {"relevant": relevant} for item, relevant in marks.items()]


class _Reader:
    """A path is looked for from where the file is now, and then from where it was saved."""

    def __init__(self, home: Path, data: dict[str, Any]) -> None:
        self._homes = [home, home / _field(data, "saved_in", str, "")]
        self._library: tuple[Path, Path] | None = None
        """Where the folder would be if it had moved along, and where it is."""
        if data.get("folder") is not None:
            folder = _field(data, "folder", str)
            # The folder alone proves nothing: "." is there wherever the file goes.
            found = self._found(folder, _field(data, "landmark", str, ""))
            self._library = _absolute(home / folder), found

    def project(self, data: dict[str, Any]) -> Project:
        inspect = Preset.from_json_data(_field(data, "inspect", dict))
        search = Preset.from_json_data(_field(data, "search", dict))
        choose_distance(search.chosen, search.options.get("distance"))
        choose_feedback(search.options.get("feedback", "elm"))
        check_pipeline(search.options.get("pipeline", "paper"))
        image, query = _field(data, "image", dict, {}), _field(data, "query", dict, {})
        return Project(
            descriptors=default_descriptors() | inspect.descriptors,
            inspected=inspect.descriptor,
            image=self._item(image) if image else None,
            regions={
                self._item(_field(entry, "image", dict)): tuple(
                    map(self._region, _entries(entry.get("regions"), "regions"))
                )
                for entry in _entries(data.get("regions"), "regions")
            },
            folder=self._library[1] if self._library else None,
            tile=None if data.get("tile") is None else _count(data, "tile"),
            searched=search.chosen,
            options=search.options,
            query=self._subject(query) if query else None,
            marks=self._marks(data.get("marks")),
            rounds=tuple(map(self._marks, _field(data, "rounds", list, []))),
        )

    def _found(self, text: str, landmark: str = "") -> Path:
        if "\0" in text:
            raise ValueError(f"{text!r} is not a path.")
        places = [_absolute(home / text) for home in self._homes]
        proven = (place for place in places if os.path.exists(place / landmark))  # noqa: PTH110
        return next(proven, next(filter(os.path.exists, places), places[0]))

    def _path(self, text: str) -> Path:
        """A file of the library is wherever the library is, if it is anywhere."""
        here, found = _absolute(self._homes[0] / text), self._found(text)
        if self._library and here.is_relative_to(self._library[0]):
            within = self._library[1] / here.relative_to(self._library[0])
            return within if os.path.exists(within) or not os.path.exists(found) else found  # noqa: PTH110
        return found

    def _item(self, data: dict[str, Any]) -> Item:
        box = Region.parse(_field(data, "box", str)).box if data.get("box") is not None else None
        page = 1 if data.get("page") is None else _count(data, "page")
        return Item(self._path(_field(data, "path", str)), box, page - 1)

    def _region(self, data: dict[str, Any]) -> Region:
        region = replace(Region.parse(_field(data, "shape", str)), name=_field(data, "name", str))
        if data.get("mask_file") is None:
            return region
        file, label = _field(data, "mask_file", str), _field(data, "mask_label", str)
        return replace(region, source=(self._path(file), label))

    def _subject(self, data: dict[str, Any]) -> Subject:
        item, region = self._item(_field(data, "image", dict)), _field(data, "region", dict, {})
        return Subject(item, self._region(region) if region else None)

    def _marks(self, data: Any) -> Marks:
        marks = _entries(data, "marks")
        return {self._item(mark): _field(mark, "relevant", bool) for mark in marks}


def _field(
    data: dict[str, Any], key: str, kind: type[Value], default: Value | None = None
) -> Value:
    value = default if data.get(key) is None else data[key]
    if type(value) is not kind:
        raise ValueError(f'It is damaged: "{key}" must be {_KINDS.get(kind, "true or false")}.')
    return value


def _count(data: dict[str, Any], key: str) -> int:
    if _field(data, key, int) < 1:
        raise ValueError(f'It is damaged: "{key}" must be 1 or more.')
    return _field(data, key, int)


def _entries(data: Any, key: str) -> Iterator[dict[str, Any]]:
    return (_field({key: entry}, key, dict) for entry in _field({key: data}, key, list, []))


def _absolute(path: PathLike) -> Path:
    return Path(os.path.normpath(Path(path).absolute()))


def _landmark(folder: Path) -> str | None:
    """The name of an image in a folder, or else of a sub-folder, by which to know it again."""
    landmark = None
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in (entry for entry in entries if not entry.name.startswith(".")):
            if entry.is_dir():
                landmark = landmark or entry.name
            elif Path(entry.name).suffix.lower() in SUFFIXES:
                return entry.name
    return landmark

"""Named sets of parameters: the built-in ones, and the user's own as JSON files."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from texgui.descriptors.base import Descriptor
from texgui.descriptors.registry import DEFAULT, create
from texgui.io.names import PathLike, display_name, explained, folded, natural_key, safe_stem
from texgui.io.writing import atomic
from texgui.locations import config_folder

FORMAT_VERSION = 1
OPTIONS = ("distance", "feedback", "pipeline")

_LARGEST_FILE = 2**20
_PAPER_PIPELINE = {"pipeline": "paper", "distance": "euclidean"}
_POOLED = {"crosses": "pooled", "mapping": "count", "inner_radius": 2, "outer_radius": 4}
_BUILT_IN: dict[str, dict[str, Any]] = {
    "cdcp-paper": {"descriptors": {"cdcp": {}}},
    "cdcp-rotation": {"descriptors": {"cdcp": _POOLED}},
    "co-dglcm-paper": {
        "descriptors": {"co-dglcm": {"layout": "paper"}},
        "options": _PAPER_PIPELINE,
    },
    "co-dglcm-pipeline": {"descriptors": {"co-dglcm": {}}, "options": _PAPER_PIPELINE},
}
BUILT_IN = tuple(_BUILT_IN)


@dataclass(frozen=True)
class Preset:
    descriptor: str
    """The chosen one of `descriptors`."""
    descriptors: dict[str, Descriptor]
    options: dict[str, str] = field(default_factory=dict)
    """Settings of the search, from `OPTIONS`."""

    @property
    def chosen(self) -> Descriptor:
        return self.descriptors.get(self.descriptor) or create(self.descriptor)

    def to_json_data(self) -> dict[str, Any]:
        """Every value is written out, so that a later change of a default does not alter it."""
        descriptors = self.descriptors | {self.descriptor: self.chosen}
        return {
            "descriptor": self.descriptor,
            "descriptors": {
                name: {
                    key: list(value) if isinstance(value, tuple) else value
                    for key, value in descriptor.values().items()
                }
                for name, descriptor in descriptors.items()
            },
            "options": dict(self.options),
        }

    @classmethod
    def from_json_data(cls, data: Any) -> Self:
        """Raises ValueError for anything but a valid preset. Omitted parameters are defaults."""
        data = _section(data, "A preset", ("descriptor", "descriptors", "options"))
        descriptors = {
            name: create(name, **_section(values, name))
            for name, values in _section(data.get("descriptors"), "descriptors").items()
        }
        if not data.get("descriptor") and len(descriptors) != 1:
            raise ValueError('It must name the descriptor to use, as in "descriptor": "cdcp".')
        chosen = create(data.get("descriptor") or next(iter(descriptors)))
        descriptors.setdefault(chosen.name, chosen)
        options = _section(data.get("options"), "options", OPTIONS)
        for name, value in options.items():
            if not isinstance(value, str | None):
                raise ValueError(f"The option {name} must be a name, not {value!r}.")
        named = {name: folded(value) for name, value in options.items() if value and value.strip()}
        return cls(chosen.name, descriptors, named)


def preset_names() -> list[str]:
    """The built-in presets, then the user's."""
    return [*BUILT_IN, *sorted(_saved(), key=natural_key)]


def load_preset(name_or_file: PathLike) -> Preset:
    """A preset by name, or from a file. A name goes before a file that is spelled the same."""
    if isinstance(name_or_file, str) and folded(name_or_file) in _BUILT_IN:
        return Preset.from_json_data(_BUILT_IN[folded(name_or_file)])
    path = _saved_as(name_or_file) if isinstance(name_or_file, str) else None
    if path is None:
        if not (_is_file_name(name_or_file) or os.path.isfile(name_or_file)):  # noqa: PTH113
            raise _unknown(name_or_file)
        path = Path(name_or_file)
    try:
        return Preset.from_json_data(_contents(path)[1])
    except ValueError as error:
        raise ValueError(f"The preset {display_name(path)} cannot be used. {error}") from None


def under_preset(
    preset: PathLike | Preset | None, descriptor: str | Descriptor | None, values: Mapping[str, Any]
) -> tuple[Descriptor, dict[str, Any]]:
    """The descriptor with `values` over the preset's, and the options if it is the chosen one."""
    if not isinstance(preset, Preset):
        preset = Preset(DEFAULT, {}) if preset is None else load_preset(preset)
    if not isinstance(descriptor, Descriptor):
        name = create(descriptor or preset.descriptor).name
        descriptor = preset.descriptors.get(name, name)
    method = create(descriptor, **values)
    return method, dict(preset.options) if method.name == preset.descriptor else {}


def save_preset(name_or_file: PathLike, preset: Preset) -> Path:
    """Under a name, or to a `Path` or an absolute path ending in .json. Returns the file."""
    if _is_file_name(name_or_file):
        path, name = Path(name_or_file), display_name(Path(name_or_file).stem)
    else:
        name = _own_name(str(name_or_file))
        # The digest keeps apart names that differ only in what a file name cannot hold.
        digest = hashlib.sha256(folded(name).encode()).hexdigest()[:8]
        path = _saved_as(name) or _folder() / f"{safe_stem(name)}-{digest}.json"
    data = {"texgui_preset": FORMAT_VERSION, "name": name, **preset.to_json_data()}
    with atomic(path) as temporary:
        temporary.write_text(json.dumps(data, indent=2, ensure_ascii=False) + "\n", "utf-8")
    return path


def delete_preset(name: str) -> None:
    path = _saved_as(_own_name(name))
    if path is None:
        raise _unknown(name)
    path.unlink(missing_ok=True)


def _folder() -> Path:
    return config_folder() / "presets"


def _is_file_name(name_or_file: PathLike) -> bool:
    path = Path(name_or_file)
    is_whole_path = path.is_absolute() and path.suffix.lower() == ".json"
    return is_whole_path or not isinstance(name_or_file, str)


def _tidy(name: str) -> str:
    return display_name(" ".join(name.split()))


def _own_name(name: str) -> str:
    if not name.strip():
        raise ValueError("A preset needs a name.")
    if folded(name) in _BUILT_IN:
        raise ValueError(f"{name} is built in and cannot be changed. Choose another name.")
    return _tidy(name)


def _unknown(name: PathLike) -> ValueError:
    return ValueError(
        f"There is no preset {display_name(name)}. "
        f"Choose one of {', '.join(preset_names())}, or give a .json file."
    )


def _saved() -> dict[str, Path]:
    """A damaged or copied file goes by its file name, so that it can be seen and deleted."""
    saved: dict[str, Path] = {}
    for path in sorted(_folder().glob("[!.]*.json"), key=lambda path: (len(path.name), path)):
        try:
            name = _contents(path)[0]
        except (OSError, ValueError):
            name = ""
        taken = {"", *BUILT_IN, *map(folded, saved)}
        saved[_tidy(path.stem) if folded(name) in taken else name] = path
    return saved


def _saved_as(name: str) -> Path | None:
    return {folded(known): path for known, path in _saved().items()}.get(folded(_tidy(name)))


def _contents(path: Path) -> tuple[str, dict[str, Any]]:
    """The name in a file, and the preset's data."""
    try:
        with path.open("rb") as file:
            data = _section(
                json.loads(file.read(_LARGEST_FILE), object_pairs_hook=_unique), "A preset"
            )
    except OSError as error:
        raise explained(error, path, "cannot be opened") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"Its JSON is damaged at {place}: {error.msg}.") from None
    except (RecursionError, UnicodeError):
        raise ValueError("It is not JSON text. Save it as UTF-8.") from None
    version = str(data.pop("texgui_preset", FORMAT_VERSION)).strip().removesuffix(".0")
    if not version.isdecimal():
        raise ValueError(f"texgui_preset must be the format's version, {FORMAT_VERSION}.")
    if int(version) > FORMAT_VERSION:
        raise ValueError("It was saved by a newer texgui. Update texgui to use it.")
    return _tidy(str(data.pop("name", None) or "")), data


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(folded(key) for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"It gives {key!r} twice. Keep one.")
    return dict(pairs)


def _section(data: Any, what: str, known: tuple[str, ...] = ()) -> dict[str, Any]:
    """A JSON object with its keys in lower case. A mistyped key is an error, not a default."""
    if not isinstance(data, dict | None):
        raise ValueError(f"{display_name(what)} must be names with values, in curly brackets.")
    section = {folded(str(key)): value for key, value in (data or {}).items()}
    for key in section:
        if known and key not in known:
            raise ValueError(f"{what} cannot hold {key!r}, only {', '.join(known)}.")
    return section

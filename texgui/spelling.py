"""Values and descriptors, spelled as words of a command or as Python code."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from texgui.descriptors.base import Descriptor
from texgui.descriptors.parameters import as_typed

_LINE = 100


def command_line(words: Iterable[object]) -> str:
    """Quoted for this system's shell."""
    quote = _for_windows if os.name == "nt" else _for_posix
    return " ".join(["texgui", *(quote(str(word)) for word in words)])


def python_script(lines: Iterable[str]) -> str:
    return "\n".join(["import texgui", "", *lines, ""])


def option_words(values: Mapping[str, Any]) -> list[object]:
    """An option for each value that is given, repeated for each member of a list."""
    lists = {name: value if isinstance(value, list) else [value] for name, value in values.items()}
    pairs = ((f"--{name}", value) for name in lists for value in lists[name] if value is not None)
    return [word for pair in pairs for word in pair]


def assignments(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={as_typed(value)}" for name, value in values.items()]


def descriptor_words(descriptor: Descriptor) -> list[str]:
    changes = assignments(descriptor.changed_values())
    return ["-d", descriptor.name, *(word for one in changes for word in ("-p", one))]


def python_call(start: str, arguments: list[str], options: Mapping[str, Any]) -> str:
    parts = arguments + [f"{key}={value!r}" for key, value in options.items() if value is not None]
    line = f"{start}({', '.join(parts)})"
    return (
        line if len(line) <= _LINE else f"{start}(\n" + "".join(f"    {p},\n" for p in parts) + ")"
    )


def descriptor_code(descriptor: Descriptor) -> str:
    name, changes = repr(descriptor.name), descriptor.changed_values()
    return python_call("texgui.make_descriptor", [name], changes) if changes else name


def _for_posix(word: str) -> str:
    """The clipboard holds only text, so the shell has to make a byte that is not UTF-8."""
    quoted = shlex.quote(word)
    return re.sub("[\udc80-\udcff]", lambda c: f"'\"$(printf '\\{ord(c[0]) & 255:o}')\"'", quoted)


def _for_windows(word: str) -> str:
    """In double quotes, which both cmd and PowerShell take."""
    if re.fullmatch(r"[\w:\\/-]+", word):
        return word
    return '"' + re.sub(r'(\\+)("|$)', r"\1\1\2", word).replace('"', '""') + '"'

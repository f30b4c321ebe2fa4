"""Finds the descriptors: each file of this package that defines one with a `name`."""

import pkgutil
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from texgui.descriptors.base import Descriptor

DEFAULT = "fused"


@cache
def descriptor_types() -> dict[str, type[Descriptor]]:
    package = import_module("texgui.descriptors")
    found = {}
    for module in pkgutil.iter_modules(package.__path__, "texgui.descriptors."):
        for member in vars(import_module(module.name)).values():
            if isinstance(member, type) and Descriptor in member.mro() and "name" in vars(member):
                found[vars(member)["name"]] = member
    return dict(sorted(found.items()))


def create(descriptor: str | Descriptor = DEFAULT, /, **values: Any) -> Descriptor:
    """A descriptor by name, or a changed copy of one. Values may be text, as typed after `-p`."""
    if isinstance(descriptor, Descriptor):
        values = descriptor.values() | values
        descriptor = descriptor.name
    kind = descriptor_types().get(str(descriptor).strip().lower())
    if kind is None:
        known = ", ".join(descriptor_types())
        raise ValueError(f"There is no descriptor {descriptor!r}. Choose one of {known}.")
    for name in values.keys() - kind.parameters().keys():
        known = ", ".join(kind.parameters())
        raise ValueError(f"{kind.name} has no parameter {name!r}. It has {known}.")
    return kind(**values) if values else _defaults(kind)


@lru_cache
def _defaults(kind: type[Descriptor]) -> Descriptor:
    return kind()

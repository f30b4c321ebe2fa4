"""All the work that a user can save or undo, as one value that never changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from texgui.descriptors import DEFAULT, Descriptor, create, descriptor_types
from texgui.io.items import Item
from texgui.presets import Preset
from texgui.regions import Region

Marks = Mapping[Item, bool]
"""True for relevant, false for irrelevant."""


def default_descriptors() -> dict[str, Descriptor]:
    return {name: create(name) for name in descriptor_types()}


@dataclass(frozen=True)
class Subject:
    """An image or tile, or a region of it."""

    item: Item
    region: Region | None = None


@dataclass(frozen=True)
class Project:
    descriptors: Mapping[str, Descriptor] = field(default_factory=default_descriptors)
    """The parameters in the panel."""
    inspected: str = "cdcp"
    image: Item | None = None
    regions: Mapping[Item, tuple[Region, ...]] = field(default_factory=dict)
    folder: Path | None = None
    tile: int | None = None
    searched: Descriptor = field(default_factory=lambda: create(DEFAULT))
    """The parameters of the index, which follow the panel only when they are applied."""
    options: Mapping[str, str] = field(default_factory=dict)
    """Of the search: `distance`, `feedback` and `pipeline`."""
    query: Subject | None = None
    marks: Marks = field(default_factory=dict)
    rounds: tuple[Marks, ...] = ()
    """The marks at each refinement. The last of them decide the ranking."""

    def with_image_regions(self, regions: tuple[Region, ...]) -> Self:
        by_image = {**self.regions, self.image: regions} if self.image else self.regions
        return replace(self, regions={item: own for item, own in by_image.items() if own})

    def with_value(self, descriptor: str, name: str, value: Any) -> Self:
        return self.with_descriptor(self.descriptors[descriptor].with_value(name, value))

    def with_descriptor(self, new: Descriptor) -> Self:
        """Other descriptors follow in each changed parameter that they share with it."""
        old = self.descriptors[new.name]
        changes = {
            declared.link: getattr(new, name)
            for name, declared in new.parameters().items()
            if declared.link is not None and getattr(new, name) != getattr(old, name)
        }

        def following(other: Descriptor) -> Descriptor:
            for name, declared in other.parameters().items():
                if declared.link in changes:
                    other = other.with_value(name, changes[declared.link])
            return other

        others = {name: following(other) for name, other in self.descriptors.items()}
        return replace(self, descriptors=others | {new.name: new})

    def with_preset(self, preset: Preset) -> Self:
        project = self
        for descriptor in preset.descriptors.values():
            project = project.with_descriptor(descriptor)
        return replace(project, descriptors={**project.descriptors, **preset.descriptors})

    def with_mark(self, item: Item, relevant: bool | None) -> Self:
        marks = {**self.marks, item: relevant}
        return replace(self, marks={key: mark for key, mark in marks.items() if mark is not None})

    def with_query(self, query: Subject | None) -> Self:
        """Marks say what is like one query, so a new query starts without them."""
        return self if query == self.query else replace(self, query=query, marks={}, rounds=())

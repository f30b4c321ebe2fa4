"""Puts the project's query and marks to a library. Runs on workers."""

from collections.abc import Mapping
from dataclasses import dataclass

from texgui.analysis.measure import read_subject
from texgui.pixels import Array
from texgui.project import Marks, Subject
from texgui.search.distances import distances_for
from texgui.search.library import Hit, Library, Query


def as_query(subject: Subject) -> tuple[Query, Array | None]:
    return read_subject(subject) if subject.region else (subject.item, None)


@dataclass(frozen=True)
class Question:
    library: Library
    query: Subject
    marks: Marks
    options: Mapping[str, str]
    top: int

    @property
    def distance(self) -> str | None:
        """None where the choice is meant for an index that is still being made."""
        suited = {distance.name for distance in distances_for(self.library.descriptor)}
        return self.options["distance"] if self.options.get("distance") in suited else None

    def ask(self) -> tuple["Question", list[Hit]]:
        example, mask = as_query(self.query)
        # A mark on a file that has since gone is kept, but cannot steer.
        there = {item: mark for item, mark in self.marks.items() if item.path.exists()}
        return self, self.library.search(
            example,
            self.top,
            [item for item, relevant in there.items() if relevant],
            [item for item, relevant in there.items() if not relevant],
            distance=self.distance,
            feedback=self.options.get("feedback"),
            pipeline=self.options.get("pipeline"),
            mask=mask,
        )

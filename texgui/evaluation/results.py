"""What every evaluation gives, and how results are written to files."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from texgui import __version__
from texgui.evaluation.examples import Described, Examples
from texgui.evaluation.settings import Settings
from texgui.io.names import PathLike, display_name
from texgui.io.tables import Table, write_table
from texgui.io.writing import atomic
from texgui.search.distances import DISTANCES

RESULT_SUFFIXES = (".csv", ".json")

Row = dict[str, Any]


class Report(Protocol):
    def to_json_data(self) -> dict[str, Any]: ...
    def rows(self) -> Iterable[Row]: ...


@dataclass(frozen=True, eq=False)
class Result:
    """One descriptor under one test. Scores are in per cent."""

    described: Described
    settings: Settings

    @property
    def examples(self) -> Examples:
        return self.described.examples

    @property
    def method(self) -> str:
        """What sets it apart from those beside it, such as `CDCP, χ²`."""
        distance = self.settings.distance
        elm = "ELM with random nodes" if self.settings.elm_form == "random" else "ELM"
        by = DISTANCES[distance].title if distance else elm
        return f"{self.described.descriptor.title}, {by}"

    @property
    def score(self) -> float:
        """The one figure that a sweep draws."""
        raise NotImplementedError

    @property
    def caveats(self) -> list[str]:
        """What must be known to read the scores rightly."""
        raise NotImplementedError

    def scores(self) -> dict[str, Any]:
        raise NotImplementedError

    def measures(self) -> Iterable[Row]:
        """Every figure: its `measure`, what it is of, and its `value`."""
        raise NotImplementedError

    def made_with(self) -> dict[str, Any]:
        return self.described.to_json_data() | self.settings.values()

    def to_json_data(self) -> dict[str, Any]:
        return self.scores() | self.made_with() | {"caveats": self.caveats}

    def rows(self) -> Iterable[Row]:
        made_with = self.made_with()
        return (measure | made_with for measure in self.measures())


def joined(results: Sequence[Report]) -> dict[str, Any]:
    """The first one's fields. Where there are several, `results` lists them all."""
    each = [result.to_json_data() for result in results]
    return each[0] | ({"results": each} if len(each) > 1 else {})


def check_results_name(path: PathLike) -> None:
    if Path(path).suffix.lower() not in RESULT_SUFFIXES:
        raise ValueError(f"{display_name(path)} must end in {' or '.join(RESULT_SUFFIXES)}.")


def write_results(
    path: PathLike, results: Report | list[Any], sources: Iterable[PathLike] = ()
) -> None:
    """As CSV or JSON, by the suffix, with the parameters and the version that made them."""
    check_results_name(path)
    results = results if isinstance(results, list) else [results]
    if Path(path).suffix.lower() == ".json":
        text = json.dumps(joined(results) | {"texgui_version": __version__}, indent=2, default=int)
        with atomic(path, sources) as temporary:
            temporary.write_text(text + "\n", "utf-8")
        return
    rows = [row for result in results for row in result.rows()]
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {name: [_cell(row.get(name)) for row in rows] for name in names}
    write_table(path, Table(columns), sources)


def _cell(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, dict | tuple) else value

"""Scores as tables of text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from texgui.descriptors.parameters import as_typed
from texgui.evaluation.axes import value_text
from texgui.evaluation.classification import Accuracy
from texgui.evaluation.results import Result
from texgui.evaluation.retrieval import Precision
from texgui.evaluation.sweeps import Sweep
from texgui.io.names import display_name


def accuracy_lines(results: Sequence[Accuracy], details: bool) -> Iterator[str]:
    yield from _heading(results, f"{results[0].protocol}.")
    columns: dict[str, list[Any]] = {
        "accuracy": [result.accuracy for result in results],
        "spread": [result.spread for result in results],
        "grouped by image": [result.accuracy_grouped for result in results],
    }
    yield from _side_by_side(results, columns)
    if results[0].per_angle and (details or results[0].settings.protocol == "leave-angle-out"):
        angles = [{f"{a:g}°": score for a, score in one.per_angle.items()} for one in results]
        yield from _by_method("Accuracy by angle", results, angles)
    for result in results if details else ():
        numbers = range(1, len(result.confusion) + 1)
        rows = zip(numbers, result.examples.classes, result.confusion.tolist(), strict=True)
        yield from _table(
            [f"{result.method}: true class down", "accuracy", *numbers],
            ([f"{n:>3} {name}", result.per_class.get(name), *counts] for n, name, counts in rows),
        )


def precision_lines(results: Sequence[Precision], counts: Sequence[int]) -> Iterator[str]:
    settings = results[0].settings
    yield from _heading(
        results, f"Precision at {settings.top}, and in brackets without the query and the marks."
    )
    stages = ["no feedback", *(f"round {turn + 1}" for turn in range(settings.rounds))]
    columns: dict[str, list[Any]] = {"features alone": [r.precision_features for r in results]}
    for turn, stage in enumerate(stages):
        pairs = ((r.precision[turn], r.precision_unmarked[turn]) for r in results)
        columns[stage] = ["{:.2f} ({:.2f})".format(*pair) for pair in pairs]
    columns["mAP"] = [result.mean_average_precision for result in results]
    yield from _side_by_side(results, columns)
    for turn in sorted({0, settings.rounds}) if counts else ():
        for name in ("precision", "recall"):
            curves = (getattr(result, f"{name}_curves")[turn] for result in results)
            points = [{n: curve[n - 1] for n in counts if n <= len(curve)} for curve in curves]
            yield from _by_method(f"{name.title()}, {stages[turn]}", results, points)


def sweep_lines(sweep: Sweep) -> Iterator[str]:
    yield sweep.examples.summary()
    yield from sweep.caveats
    names = [axis.name for axis in sweep.axes]
    yield from _table(
        [*names, sweep.measure],
        ([*map(value_text, point.values.values()), point.score] for point in sweep.points),
    )
    if best := sweep.best:
        words = (f"-p {name}={as_typed(v)}" for name, v in best.values.items())
        yield f"Best: {best.score:.2f} with {' '.join(words)}"


def _heading(results: Sequence[Result], test: str) -> Iterator[str]:
    examples = results[0].examples
    yield f"{display_name(examples.dataset.folder)}: {examples.summary()}"
    yield f"{test} Scores in per cent."
    yield from dict.fromkeys(caveat for result in results for caveat in result.caveats)
    yield ""


def _side_by_side(results: Sequence[Result], columns: Mapping[str, list[Any]]) -> Iterator[str]:
    filled = {name: cells for name, cells in columns.items() if cells.count(None) < len(cells)}
    filled["ms/image"] = [result.described.milliseconds for result in results]
    methods = [result.method for result in results]
    return _table(["", *filled], zip(methods, *filled.values(), strict=True))


def _by_method(
    title: str, results: Sequence[Result], scores: Sequence[Mapping[Any, float]]
) -> Iterator[str]:
    rows = zip(results, scores, strict=True)
    return _table([title, *scores[0]], ([r.method, *map(own.get, scores[0])] for r, own in rows))


def _table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """The first column is set to the left, and the others to the right."""
    cells = [[_text(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *others in cells:
        yield "  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])])
    yield ""


def _text(cell: Any) -> str:
    return "-" if cell is None else f"{cell:.2f}" if isinstance(cell, float) else str(cell)

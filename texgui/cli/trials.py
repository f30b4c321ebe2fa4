"""What the options of evaluate, sweep and classify mean. All is checked before work starts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from texgui.cli import choices
from texgui.cli.reporting import finish, remarks, usage_errors
from texgui.evaluation.api import make_trial
from texgui.evaluation.results import Report, check_results_name, joined, write_results
from texgui.evaluation.settings import Classification, Retrieval
from texgui.evaluation.trials import Trial, with_distances
from texgui.io.items import Problem
from texgui.search.extraction import check_job


def chosen_trials(
    kind: type[Classification | Retrieval],
    names: Sequence[str | None] | None,
    distances: Sequence[str] | None,
    given: Mapping[str, Any],
) -> list[Trial]:
    """`given` holds a command's arguments by name. A `-p` goes to each descriptor that has it."""
    own = {field.name for field in fields(kind)} - {"distance"}
    options = {name: given[name] for name in own if given.get(name) is not None}
    presets = [choices.chosen_preset(name, None, given["preset"]) for name in names or [None]]
    texts = given["parameters"] or []
    known = {name for preset in presets for name in preset.chosen.parameters()}
    trials = []
    with usage_errors():
        for preset in presets:
            foreign = known - preset.chosen.parameters().keys()
            meant = [text for text in texts if _key(text) not in foreign]
            descriptor = choices.with_parameters(preset.chosen, meant)
            trials.append(make_trial(kind, descriptor, options | {"preset": preset}))
        unused = [name for name in options if name.startswith("elm_")]
        if unused and not any(trial.settings.has_elm for trial in trials):
            needed = "--classifier elm" if kind is Classification else "--pipeline"
            raise ValueError(f"--{unused[0].replace('_', '-')} needs {needed}.")
        if "folds" in options and options.get("protocol", "kfold") != "kfold":
            raise ValueError("--folds belongs to --protocol kfold. Leave it out.")
        return with_distances(list(dict.fromkeys(trials)), distances or [])


def check_tile(trials: Iterable[Trial], tile: int | None) -> None:
    with usage_errors():
        for trial in trials:
            check_job(trial.descriptor, tile)


def check_output(output: str | None, folders: Iterable[str], labels: str) -> None:
    if output:
        with usage_errors():
            check_results_name(output)
        choices.check_file(output, [labels, *(f"{folder}/{labels}" for folder in folders)])


def deliver(
    results: Sequence[Report],
    problems: Iterable[Problem],
    notes: Iterable[str],
    lines: Iterable[object],
    output: str | None,
    as_json: bool,
) -> None:
    """Problems and notes that several results share are said once."""
    said = remarks(dict.fromkeys(problems), dict.fromkeys(notes))
    finish(as_json, joined(results) | said, lines)
    if output:
        write_results(output, list(results))


def _key(assignment: str) -> str:
    return assignment.partition("=")[0].strip().lower().replace("-", "_")

"""The command and the Python code that repeat an evaluation."""

from typing import Any

from texgui.evaluation.settings import Retrieval
from texgui.evaluation.trials import Trial
from texgui.gui.evaluate.plan import Request
from texgui.snippets import Snippet
from texgui.spelling import (
    command_line,
    descriptor_code,
    descriptor_words,
    option_words,
    python_call,
    python_script,
)


def request_snippet(request: Request) -> Snippet:
    """One command, and one call, for each method."""
    parts = [_trial_parts(request, trial) for trial in request.trials]
    commands = (command_line(words) for words, _ in parts)
    lines = (line for _, code in parts for line in code)
    return Snippet("\n".join(commands), python_script(lines))


def _trial_parts(request: Request, trial: Trial) -> tuple[list[object], list[str]]:
    source, (descriptor, settings) = request.source, trial
    retrieves, labels = (
        isinstance(settings, Retrieval),
        None if source.labels == "auto" else source.labels,
    )
    options: dict[str, Any] = {"tile": source.tile, "labels": labels, "problem": source.problem}
    options |= settings.changed_values()
    command, vary = ["evaluate", request.mode.lower()], {}
    shown = "precision" if retrieves else "accuracy"
    if request.axes:
        options.pop("rounds", None)
        options["score"], command, shown = shown, ["sweep"], "best"
        vary = {axis.name: list(axis.values) for axis in request.axes}
    flags = {name.replace("_", "-"): value for name, value in options.items() if name != "grouped"}
    flags["vary"] = [f"{axis.name}={axis}" for axis in request.axes]
    words = [*command, source.folder, *descriptor_words(descriptor), *option_words(flags)]
    words += ["--grouped"] * ("grouped" in options)
    arguments = [repr(str(source.folder)), descriptor_code(descriptor)]
    call = python_call(
        f"result = texgui.{'_'.join(command)}", arguments, options | {"vary": vary or None}
    )
    return words, [call, f"print(result.{shown})"]

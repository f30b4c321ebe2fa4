from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Annotated, Any

import typer

from texgui.cli import options, trial_options
from texgui.cli.options import argument, option
from texgui.cli.reporting import progress_bar, usage_errors, warn

app = typer.Typer(help="Score descriptors on a labelled set.", rich_markup_mode=None)

Datasets = Annotated[list[str], argument("DATASET...", "One or more labelled folders.")]


@app.command()
def classification(
    datasets: Datasets,
    descriptors: trial_options.Descriptors = None,
    parameters: options.Parameters = None,
    preset: options.PresetName = None,
    tile: options.Tile = None,
    labels: options.Labels = "auto",
    problem: trial_options.Problem = None,
    protocol: trial_options.Protocol = None,
    folds: trial_options.Folds = None,
    grouped: trial_options.Grouped = None,
    classifier: trial_options.Classifier = None,
    distances: trial_options.Distances = None,
    elm_form: trial_options.ElmForm = None,
    elm_width: trial_options.ElmWidth = None,
    elm_c: trial_options.ElmC = None,
    elm_nodes: trial_options.ElmNodes = None,
    seed: trial_options.Seed = None,
    details: Annotated[
        bool, typer.Option("--details", help="Also print each angle, class and confusion.")
    ] = False,
    output: trial_options.Output = None,
    as_json: options.AsJson = False,
) -> None:
    """Accuracy on images that the classifier has not seen."""
    from texgui.cli.score_tables import accuracy_lines
    from texgui.evaluation.settings import Classification

    _evaluate(Classification, locals(), partial(accuracy_lines, details=details))


@app.command()
def retrieval(
    datasets: Datasets,
    descriptors: trial_options.Descriptors = None,
    parameters: options.Parameters = None,
    preset: options.PresetName = None,
    tile: options.Tile = None,
    labels: options.Labels = "auto",
    problem: trial_options.Problem = None,
    top: trial_options.Top = None,
    rounds: Annotated[
        int | None, option("--rounds", "R", "Rounds of marks on those results.  [default: 2]")
    ] = None,
    distances: trial_options.Distances = None,
    feedback: trial_options.Feedback = None,
    pipeline: trial_options.Pipeline = None,
    elm_form: trial_options.ElmForm = None,
    elm_width: trial_options.ElmWidth = None,
    elm_c: trial_options.ElmC = None,
    elm_nodes: trial_options.ElmNodes = None,
    queries: trial_options.Queries = None,
    seed: trial_options.Seed = None,
    curve: Annotated[
        str, option("--curve", "N,N...", "Also print precision and recall at so many results.")
    ] = "",
    output: trial_options.Output = None,
    as_json: options.AsJson = False,
) -> None:
    """Precision with each image as the query, before and after feedback."""
    from texgui.cli.score_tables import precision_lines
    from texgui.evaluation.retrieval import curve_length
    from texgui.evaluation.settings import Retrieval

    counts, most = curve.replace(",", " ").split(), curve_length(top or Retrieval.top)
    with usage_errors():
        if not all(count.isdecimal() and 1 <= int(count) <= most for count in counts):
            raise ValueError(f"--curve takes numbers from 1 to {most}. For more, raise --top.")
    _evaluate(Retrieval, locals(), partial(precision_lines, counts=list(map(int, counts))))


def _evaluate(
    kind: Any, given: Mapping[str, Any], lines_of: Callable[[list[Any]], Iterable[str]]
) -> None:
    from texgui.cli import trials
    from texgui.evaluation.trials import evaluate
    from texgui.io.labels import read_dataset

    tile, labels, output = given["tile"], given["labels"], given["output"]
    chosen = trials.chosen_trials(kind, given["descriptors"], given["distances"], given)
    trials.check_tile(chosen, tile)
    trials.check_output(output, given["datasets"], labels)
    datasets = [read_dataset(name, labels, tile, given["problem"]) for name in given["datasets"]]
    by_set = []
    for dataset in datasets:
        if given["as_json"]:
            warn(f"Labels from {dataset.source}.")
        with progress_bar("Evaluating") as progress:
            by_set.append(list(evaluate(dataset, chosen, tile, progress)))
    results = [result for of_set in by_set for result in of_set]
    problems = (problem for result in results for problem in result.examples.problems)
    notes = (note for result in results for note in result.examples.notes)
    lines = (line for of_set in by_set for line in lines_of(of_set))
    trials.deliver(results, problems, notes, lines, output, given["as_json"])

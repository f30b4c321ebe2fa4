from typing import Annotated

from texgui.cli import options, trial_options
from texgui.cli.options import argument, option
from texgui.cli.reporting import progress_bar, usage_errors, warn

_OF_SCORE = {
    "accuracy": ("protocol", "folds", "grouped", "classifier"),
    "precision": ("top", "queries"),
}


def sweep(
    folder: Annotated[str, argument("DATASET", "A labelled folder.")],
    vary: Annotated[
        list[str],
        option("--vary", "KEY[=VALUES]", "Once or twice. Values are 1,2,4 or FROM:TO:STEP."),
    ],
    score: Annotated[
        str, option("--score", "NAME", "accuracy, or precision before feedback.")
    ] = "accuracy",
    descriptor: options.DescriptorName = None,
    parameters: options.Parameters = None,
    preset: options.PresetName = None,
    tile: options.Tile = None,
    labels: options.Labels = "auto",
    problem: trial_options.Problem = None,
    distance: options.DistanceName = None,
    protocol: trial_options.Protocol = None,
    folds: trial_options.Folds = None,
    grouped: trial_options.Grouped = None,
    classifier: trial_options.Classifier = None,
    elm_form: trial_options.ElmForm = None,
    elm_width: trial_options.ElmWidth = None,
    elm_c: trial_options.ElmC = None,
    elm_nodes: trial_options.ElmNodes = None,
    top: trial_options.Top = None,
    queries: trial_options.Queries = None,
    seed: trial_options.Seed = None,
    output: trial_options.Output = None,
    as_json: options.AsJson = False,
) -> None:
    """Score each point of a grid of one or two parameters."""
    from collections import deque

    from texgui.cli import trials
    from texgui.cli.score_tables import sweep_lines
    from texgui.evaluation.api import scored_by
    from texgui.evaluation.axes import make_axis
    from texgui.evaluation.sweeps import check_axes, sweep_points
    from texgui.io.labels import read_dataset

    given = locals() | {"rounds": 0}
    with usage_errors():
        kind = scored_by(score)
        for other, names in _OF_SCORE.items():
            for name in (name for name in names if other != score and given[name] is not None):
                raise ValueError(f"--{name} belongs to --score {other}.")
    [trial] = trials.chosen_trials(kind, [descriptor], [distance] if distance else [], given)
    with usage_errors():
        parts = (text.partition("=") for text in vary)
        axes = [make_axis(trial.descriptor, key, text if is_ else None) for key, is_, text in parts]
        check_axes(axes)
    trials.check_output(output, [folder], labels)
    dataset = read_dataset(folder, labels, tile, problem)
    if as_json:
        warn(f"Labels from {dataset.source}.")
    with progress_bar("Sweeping") as progress:
        result = deque(sweep_points(dataset, trial, axes, tile, progress), maxlen=1).pop()
    if result.best is None:
        raise ValueError(f"No point of the sweep is valid. {result.points[0].reason}")
    notes = (f"Not valid at {point}: {point.reason}" for point in result.points if point.reason)
    trials.deliver([result], result.examples.problems, notes, sweep_lines(result), output, as_json)

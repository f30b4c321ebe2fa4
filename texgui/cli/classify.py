from typing import Annotated, cast

from texgui.cli import options, trial_options
from texgui.cli.options import argument
from texgui.cli.reporting import progress_bar, warn


def classify(
    folder: Annotated[str, argument("LABELLED_FOLDER", "The images whose classes are known.")],
    paths: Annotated[list[str], argument("PATH...", "The images or folders to label.")],
    descriptor: options.DescriptorName = None,
    parameters: options.Parameters = None,
    preset: options.PresetName = None,
    tile: options.Tile = None,
    labels: options.Labels = "auto",
    problem: trial_options.Problem = None,
    classifier: trial_options.Classifier = None,
    distance: options.DistanceName = None,
    elm_form: trial_options.ElmForm = None,
    elm_width: trial_options.ElmWidth = None,
    elm_c: trial_options.ElmC = None,
    elm_nodes: trial_options.ElmNodes = None,
    seed: trial_options.Seed = None,
    output: trial_options.Output = None,
    as_json: options.AsJson = False,
) -> None:
    """Label new images from labelled ones. With --tile, the tiles of an image vote."""
    from texgui.cli import trials
    from texgui.evaluation.labelling import label_images
    from texgui.evaluation.settings import Classification
    from texgui.io.labels import read_dataset

    distances = [distance] if distance else []
    [trial] = trials.chosen_trials(Classification, [descriptor], distances, locals())
    trials.check_tile([trial], tile)
    trials.check_output(output, [folder], labels)
    dataset = read_dataset(folder, labels, tile, problem)
    warn(f"Labels from {dataset.source}.")
    settings = cast(Classification, trial.settings)
    with progress_bar("Describing") as progress:
        found = label_images(dataset, paths, trial.descriptor, settings, tile, progress)
    width = max(len(one.label) for one in found)
    shares = (f"{one.share:3.0f} % of tiles  " if tile else "" for one in found)
    lines = (
        f"{one.label:{width}}  {share}{one.item}" for one, share in zip(found, shares, strict=True)
    )
    trials.deliver([found], found.problems, found.notes, lines, output, as_json)

"""The options that evaluate, sweep and classify share. None stands for "not given"."""

from typing import Annotated

import typer

from texgui.cli.options import option

Descriptors = Annotated[
    list[str] | None,
    option("-d --descriptor", "NAME", "Repeat it to compare several.  [default: fused]"),
]
Distances = Annotated[
    list[str] | None, option("--distance", "NAME", "Repeat it to compare several.")
]
Problem = Annotated[
    str | None, option("--problem", "NNN", "Outex's problem.  [default: the first]")
]
Protocol = Annotated[
    str | None, option("--protocol", "NAME", "kfold (default), split or leave-angle-out.")
]
Folds = Annotated[int | None, option("--folds", "K", "For kfold.  [default: 10]")]
Grouped = Annotated[
    bool | None, typer.Option("--grouped", help="Keep the tiles of each image in one fold.")
]
Classifier = Annotated[
    str | None, option("--classifier", "NAME", "nn, the nearest neighbour (default), or elm.")
]
Top = Annotated[int | None, option("--top", "K", "How many results are shown.  [default: 25]")]
Queries = Annotated[int | None, option("--queries", "N", "A sample of queries.  [default: all]")]
Feedback = Annotated[
    str | None, option("--feedback", "NAME", "elm (default), expansion, reweighting, movement.")
]
Pipeline = Annotated[str | None, option("--pipeline", "NAME", "paper or paper-trained-on-all.")]
Seed = Annotated[int | None, option("--seed", "N", "Of all that is random.  [default: 0]")]
ElmForm = Annotated[
    str | None, option("--elm-form", "NAME", "kernel, random (hidden nodes) or auto (default).")
]
ElmWidth = Annotated[
    float | None, option("--elm-width", "X", "The kernel's width.  [default: from the data]")
]
ElmC = Annotated[float | None, option("--elm-c", "X", "Higher fits closer.  [default: 1000]")]
ElmNodes = Annotated[int | None, option("--elm-nodes", "N", "Of the random form.  [default: 2000]")]
Output = Annotated[
    str | None, option("-o --output", "FILE", "Also write the results as .csv or .json.")
]

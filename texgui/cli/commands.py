"""The commands. Each imports what it needs when it runs, so that help comes at once."""

import os
from difflib import get_close_matches
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from texgui import __version__
from texgui.cli import (
    cache,
    classify,
    compare,
    descriptors,
    evaluate,
    features,
    find,
    index,
    maps,
    samples,
    search,
    sweep,
    window,
)
from texgui.cli.reporting import plain_errors


class _Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """What does not start with a command or an option is for the window."""
        if args and (args[0] in self.commands or args[0].startswith("-")):
            return super().parse_args(ctx, args)
        if args and not os.path.lexists(args[0]):
            near = "".join(
                f" Did you mean {n}?" for n in get_close_matches(args[0], self.commands, 1)
            )
            ctx.fail(f"{args[0]} is neither a command nor a file or folder.{near}")
        return super().parse_args(ctx, ["window", *args])

    def invoke(self, ctx: Any) -> Any:
        with plain_errors():
            return super().invoke(ctx)


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    pretty_exceptions_enable=False,
    # Rich's panels would break long file names over lines, and take longer than all the rest.
    rich_markup_mode=None,
    subcommand_metavar="[PATH]... | COMMAND [ARGS]...",
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"texgui {__version__}")
        raise typer.Exit


@app.callback()
def _texgui(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Inspect, search and classify image textures.

    With no command, the window opens on the images, folders or project that are named.
    """


app.command(hidden=True)(window.window)
app.command()(features.features)
app.command()(maps.maps)
app.command()(index.index)
app.command()(search.search)
app.command()(classify.classify)
app.add_typer(evaluate.app, name="evaluate")
app.command()(sweep.sweep)
app.command()(find.find)
app.command()(find.defects)
app.command()(compare.compare)
app.command()(descriptors.descriptors)
app.command()(samples.samples)
app.command()(cache.cache)

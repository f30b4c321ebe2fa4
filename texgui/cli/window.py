from pathlib import Path
from typing import Annotated

import typer

from texgui.cli.options import argument


def window(
    paths: Annotated[
        list[str] | None, argument("[PATH]...", "Images, folders or a project.")
    ] = None,
) -> None:
    """Open the window."""
    from texgui.gui.app import run

    raise typer.Exit(run([Path(path) for path in paths or ()]))

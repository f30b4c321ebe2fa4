from typing import Annotated

import typer

from texgui.cli import options
from texgui.cli.reporting import finish


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Delete all indexes.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Show where the indexes are kept and how much room they take."""
    from rich.filesize import decimal

    from texgui.locations import cache_folder
    from texgui.search.cache import cache_size, clear_cache

    before = cache_size()
    if clear:
        clear_cache()
    folder, size = cache_folder(), cache_size()
    lines = [f"Freed {decimal(before - size)}"] if clear else []
    lines.append(f"{decimal(size)} of indexes in {folder}")
    finish(as_json, {"folder": folder, "bytes": size}, lines)

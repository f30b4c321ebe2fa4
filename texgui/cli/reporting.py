"""What a command says: results on standard output, and all else on standard error."""

import json
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import typer

from texgui.io.names import display_name


def say(text: object) -> None:
    """A line of the result. It is never wrapped or read as markup."""
    print(display_name(text))


def warn(text: object) -> None:
    print(display_name(text), file=sys.stderr)


def finish(as_json: bool, data: Mapping[str, Any], lines: Iterable[object]) -> None:
    """The result, as one JSON object or as lines for people. NaN becomes null."""
    if as_json:
        text = json.dumps(data, default=lambda v: v.tolist() if hasattr(v, "tolist") else str(v))
        print(json.dumps(json.loads(text, parse_constant=lambda _: None)))
    else:
        for line in lines:
            say(line)


def remarks(problems: Iterable[Any], notes: Iterable[str] = ()) -> dict[str, Any]:
    """Name the files that were skipped, and give the notes. Returns both as fields for JSON."""
    skipped, notes = list(problems), list(notes)
    for remark in (*(f"Skipped: {problem}" for problem in skipped), *notes):
        warn(remark)
    return {"skipped": [{"path": p.path, "reason": p.reason} for p in skipped], "notes": notes}


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """A `Progress` that draws where standard error is a terminal, and leaves no trace."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn(title, markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def usage_errors() -> Iterator[None]:
    """Inside this block, a ValueError means that the command was typed wrongly: status 2."""
    try:
        yield
    except ValueError as error:
        warn(f"Error: {error}")
        raise typer.Exit(2) from None


@contextmanager
def plain_errors() -> Iterator[None]:
    """Around every command: a warning is one line, and so is a failure, with status 1."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(message)
            yield
        print(end="", flush=True)
    except BrokenPipeError:
        raise  # Typer ends quietly.
    except (MemoryError, OSError, ValueError) as error:
        short = "There is not enough memory. Use a part of the image, or close other programs."
        warn(f"Error: {short if isinstance(error, MemoryError) else error}")
        raise typer.Exit(1) from None

"""Writing a file so that it is either whole or as it was, and never over a source image."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from texgui.io.names import PathLike, display_name, explained

_ADVICE = {errno.ENOSPC: " Free some space, or choose another disk."}


def protect(sources: Iterable[PathLike], *targets: PathLike) -> None:
    """Raise ValueError if a target is one of the sources, under any name or link."""
    existing = {_identity(os.path.realpath(target)): target for target in targets}
    existing.pop(None, None)
    for source in sources if existing else ():
        if (identity := _identity(source)) in existing:
            raise ValueError(
                f"{display_name(existing[identity])} is one of the source files, which are "
                "never overwritten. Choose another name or folder."
            )


def _identity(path: PathLike) -> tuple[int, int] | str | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    # Some network drives number no files.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path).casefold()


@contextmanager
def atomic(path: PathLike, sources: Iterable[PathLike] = ()) -> Iterator[Path]:
    """A temporary file with the same suffix, which replaces `path` if the block ends well.

    Missing folders are made. A link is written through, and a file keeps its permissions.
    """
    protect(sources, path)
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".texgui-{secrets.token_hex(8)}{Path(path).suffix[:16]}"
    try:
        _prepare(target)
        temporary.touch(exist_ok=False)
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        with suppress(OSError):  # There is no old file, or the disk keeps no permissions.
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        if error.errno and not error.strerror:  # Explained already, and about another file.
            raise
        advice = _ADVICE.get(error.errno or errno.ENOSPC, " Choose another name or folder.")
        raise explained(error, path, "cannot be written", advice) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _prepare(target: Path) -> None:
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
    elif not target.is_file():
        raise OSError(errno.EINVAL, "it is a folder" if target.is_dir() else "it is not a file")
    elif not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")


def unused_path(start: Path, suffix: str = "") -> Path:
    """That name, or else the first of `name (2)`, `name (3)` and so on that is free."""
    names = (f"{start}{f' ({number})' if number > 1 else ''}{suffix}" for number in count(1))
    return Path(next(name for name in names if not os.path.lexists(name)))

"""File names as people read them: safe to show, in natural order, and in messages."""

import os
import re
import unicodedata

PathLike = str | os.PathLike[str]

_DIGITS = re.compile(r"([0-9]+)")
_UNPRINTABLE = re.compile("[\x00-\x1f\ud800-\udfff]")
_FORBIDDEN = re.compile('[\x00-\x1f\ud800-\udfff<>:"/\\\\|?*]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


def display_name(path_or_text: object) -> str:
    r"""Text that can be shown and saved. A byte that is not UTF-8 is spelled out, as in `\xe9`."""
    return _UNPRINTABLE.sub(lambda found: f"\\x{ord(found[0]) & 0xFF:02x}", str(path_or_text))


def natural_key(name: str) -> tuple[str, str]:
    """Sorts `img2` before `IMG10`, the same on every platform."""
    parts = _DIGITS.split(name.casefold())
    parts[1::2] = [number.zfill(20) for number in parts[1::2]]
    return "".join(parts), name


def explained(error: OSError, path: PathLike, failure: str, advice: str = "") -> OSError:
    """The same kind of error, as a sentence: "a.png cannot be opened: permission denied."."""
    cause = (error.strerror or str(error)).rstrip(".")
    plain = type(error)(f"{display_name(path)} {failure}: {cause[:1].lower()}{cause[1:]}.{advice}")
    plain.errno = error.errno
    return plain


def folded(text: str) -> str:
    """Equal for what a person takes for the same name: case, spacing and Unicode form aside."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def safe_stem(text: str) -> str:
    """The start of a file name, valid on every platform and short enough to add to."""
    stem = _FORBIDDEN.sub("_", text).encode()[:160].decode(errors="ignore").strip(". ")
    return f"_{stem}" if not stem or _DEVICE.match(stem) else stem

"""Lists of labels as text."""

from pathlib import Path

from texgui.io.names import display_name, explained

_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]  # What spreadsheets save, strictest first.


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    try:
        data = path.read_bytes()
    except OSError as error:
        raise explained(error, path, "cannot be opened") from None
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10)
    found = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if found is None or "\0" in (text := str(found)):
        raise ValueError(f"{display_name(path)} is not a text file. Save it as CSV UTF-8.")
    return text

"""Which library reads which format. A file's first bytes decide, not its name."""

import logging
import re
from importlib import import_module
from pathlib import Path

from texgui.io.formats.decoded import Decoded, Refusal
from texgui.io.names import display_name, explained

# Name: how a file starts, its decoder in this package, and its usual suffixes.
# DICOM comes first, since its first 128 bytes are free and may imitate a TIFF.
_FORMATS = {
    "DICOM": (rb".{128}DICM|[\2\10]\0[\0-\x18]\0", "dicom.read", ".dcm .dicom .ima"),
    "PNG": (rb"\x89PNG", "pictures.png", ".png"),
    "JPEG": (rb"\xff\xd8\xff", "pictures.jpeg", ".jpg .jpeg .jpe .jfif"),
    "TIFF": (rb"II[*+]\0|MM\0[*+]", "tiff.read", ".tif .tiff .btf .tf8 .lsm"),
    "BMP": (rb"BM.{13}\0\0\0", "pictures.bmp", ".bmp"),
    "GIF": (rb"GIF8[79]a", "pictures.gif", ".gif"),
    "WebP": (rb"RIFF....WEBP", "pictures.webp", ".webp"),
    "JPEG 2000": (rb"\0\0\0\x0cjP  |\xffO\xffQ", "pictures.jpeg2000", ".jp2 .j2k .j2c .jpf .jpx"),
    "PGM/PPM": (rb"P[1-7Ff][\s#]", "netpbm.read", ".pbm .pgm .ppm .pnm .pam .pfm"),
    "Sun raster": (rb"\x59\xa6\x6a\x95", "pictures.sun", ".ras .sun .im1 .im8 .im24"),
}
_STARTS = {name: re.compile(start, re.DOTALL) for name, (start, _, _) in _FORMATS.items()}
_HEAD = 132

SUFFIXES = frozenset(suffix for *_, listed in _FORMATS.values() for suffix in listed.split())

# These libraries log remarks on harmless oddities. What matters reaches the user as an error.
for _library in ("imagecodecs", "tifffile", "pydicom"):
    logging.getLogger(_library).addHandler(logging.NullHandler())
    logging.getLogger(_library).propagate = False


def is_dicom(path: str) -> bool:
    """For files whose name does not tell: scanners write `IM0001` or `1.2.840.1`."""
    with Path(path).open("rb") as file:
        return file.read(_HEAD)[128:] == b"DICM"


def decode(path: Path, page: int = 0) -> Decoded:
    try:
        file = path.open("rb")
    except OSError as error:
        raise explained(error, path, "cannot be opened") from None
    with file:
        head = file.read(_HEAD)
        name = next((name for name, start in _STARTS.items() if start.match(head)), None)
        if name is None:
            known = f"is not an image that texgui reads. Save it as one of {', '.join(_FORMATS)}"
            raise ValueError(f"{display_name(path)} {known if head else 'is empty'}.")
        module, function = _FORMATS[name][1].split(".")
        decoder = getattr(import_module(f"{__name__}.{module}"), function)
        try:
            file.seek(0)
            decoded: Decoded = decoder(file, page)
        except Refusal as refusal:
            raise ValueError(f"{display_name(path)} {refusal}") from None
        except MemoryError:
            raise ValueError(
                f"{display_name(path)} does not fit in memory. Crop it or close other programs."
            ) from None
        except Exception as error:  # On a damaged file, the libraries raise errors of any type.
            detail = " ".join(str(error).split())[:200] or type(error).__name__
            raise ValueError(
                f"{display_name(path)} is cut off, damaged or an unusual kind of {name} "
                f"({display_name(detail)}). Copy or save it again."
            ) from error
    return decoded

"""Any region as a line of text, a mask with its pixels, for commands and project files."""

import base64
import zlib
from dataclasses import replace

from texgui.io.images import MAX_PIXELS
from texgui.regions import Region


def region_text(region: Region) -> str:
    """`NAME=SHAPE`, which `as_region` reads back exactly."""
    return f"{region.name}={shape_text(region)}"


def shape_text(region: Region) -> str:
    """`ellipse:X,Y,W,H` and the like. A mask is `mask:X,Y,W,H:PIXELS`, deflated and in Base64."""
    numbers = (repr(float(number)).removesuffix(".0") for number in region.numbers)
    text = f"{region.kind}:{','.join(numbers)}"
    if region.kind != "mask":
        return text
    return f"{text}:{base64.urlsafe_b64encode(zlib.compress(region.bits)).decode().rstrip('=')}"


def as_region(region: Region | str) -> Region:
    """A region as it is, or from what `Region.parse` or `region_text` take and give."""
    if isinstance(region, Region):
        return region
    if not isinstance(region, str):
        raise ValueError(f'A region must be a Region or text such as "0,0,64,64", not {region!r}.')
    name, named, shape = region.rpartition("=")
    if not shape.startswith("mask:"):
        parsed = Region.parse(region)
        return replace(parsed, name=name) if named else parsed
    listed, _, packed = shape.removeprefix("mask:").partition(":")
    try:
        x, y, width, height = map(int, listed.split(","))
        if not 0 < width * height <= MAX_PIXELS:
            raise ValueError
        inflater = zlib.decompressobj()
        bits = inflater.decompress(base64.urlsafe_b64decode(packed + "=="), width * height // 8 + 2)
        if not inflater.eof:
            raise ValueError
    except (ValueError, zlib.error):
        raise ValueError(f"The pixels of the region mask:{listed} are damaged.") from None
    return Region(name if named else "mask", "mask", (x, y, width, height), bits)

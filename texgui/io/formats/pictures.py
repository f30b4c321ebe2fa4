"""Everyday formats. Pillow reads the headers; imagecodecs decodes where it is faster or deeper."""

import struct
import warnings
from io import BytesIO
from typing import BinaryIO

import imagecodecs
import numpy as np
from PIL import Image
from PIL.BmpImagePlugin import BmpImageFile
from PIL.ExifTags import Base
from PIL.GifImagePlugin import GifImageFile
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.SunImagePlugin import SunImageFile
from PIL.WebPImagePlugin import WebPImageFile

from texgui.io.formats.decoded import (
    CUT_OFF,
    MAX_PIXELS,
    TOO_LARGE,
    Decoded,
    Refusal,
    check_page,
    check_size,
    from_cmyk,
)

# Pillow's own limit would refuse a phone's 200 megapixels, and can only be set for the process.
Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS and max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
# Damaged EXIF data does not harm the pixels.
warnings.filterwarnings("ignore", module=r"PIL\.TiffImagePlugin")

_MOST_PIXELS_IN_A_JPEG_BYTE = 1024  # A block of 64 pixels takes at least one bit.
_MOST_BITS_IN_A_PNG_BYTE = 8 * 1032  # Deflate packs no tighter.


def png(file: BinaryIO, page: int) -> Decoded:
    data = file.read()
    image = _opened(PngImageFile, BytesIO(data))
    pages = _turn_to(image, page)
    bits = data[24]
    if image.width * image.height * bits > _MOST_BITS_IN_A_PNG_BYTE * len(data):
        raise Refusal(CUT_OFF)
    if image.mode == "P" or (pages > 1 and bits == 8):
        decoded = _loaded(image, pages)
    else:
        check_page(page, 1)
        decoded = Decoded(imagecodecs.png_decode(data), white=2**bits - 1, bits=bits)
        if bits < 8:  # The library stretches these to 0..255.
            decoded.samples //= 255 // (2**bits - 1)
    # Without the test, Pillow would decode the image to look for EXIF data behind it.
    if image.info.keys() & {"xmp", "Raw profile type exif"} or b"eXIf" in data:
        decoded.orientation = _orientation(image)
    return decoded


def jpeg(file: BinaryIO, page: int) -> Decoded:
    data = file.read()
    image = _opened(JpegImageFile, BytesIO(data))
    _turn_to(image, page)
    if image.width * image.height > _MOST_PIXELS_IN_A_JPEG_BYTE * len(data):
        raise Refusal(CUT_OFF)
    if image.mode == "CMYK":
        samples = from_cmyk(np.asarray(image), 255)
    elif data.endswith(b"\xff\xd9"):
        samples = imagecodecs.jpeg8_decode(data)
    else:  # Only Pillow tells a cut-off file from one with something appended.
        samples = np.array(image)
    return Decoded(samples, orientation=_orientation(image), lossy=True)


def jpeg2000(file: BinaryIO, page: int) -> Decoded:
    data = file.read()
    check_page(page, 1)
    # No library reports the depth, so it comes from the code stream's size marker.
    marker = data.index(b"\xffO\xffQ")
    right, bottom, left, top, channels, depth = struct.unpack_from(">8x4I16xHB", data, marker)
    check_size(right - left, bottom - top, channels)
    samples = imagecodecs.jpeg2k_decode(data, planar=False)
    if b"pclr" in data[:marker]:  # The depth is that of a palette's indices.
        return Decoded(samples)
    signed, bits = depth >> 7, (depth & 127) + 1
    return Decoded(samples, white=2 ** (bits - signed) - 1, bits=bits)


def webp(file: BinaryIO, page: int) -> Decoded:
    data = file.read()
    image = _opened(WebPImageFile, BytesIO(data))
    decoded = _loaded(image, _turn_to(image, page))
    decoded.orientation = _orientation(image)
    decoded.lossy = b"VP8L" not in data
    return decoded


def bmp(file: BinaryIO, page: int) -> Decoded:
    return _plain(BmpImageFile, file, page)


def gif(file: BinaryIO, page: int) -> Decoded:
    image = _opened(GifImageFile, file)
    pages = _turn_to(image, page)
    # Pillow misstates the mode of a grey animation's later frames, but not that of their copy.
    return _loaded(image.copy() if page else image, pages)


def sun(file: BinaryIO, page: int) -> Decoded:
    return _plain(SunImageFile, file, page)


def _opened(kind: type[ImageFile], file: BinaryIO) -> ImageFile:
    try:
        image = kind(file)
    except Image.DecompressionBombError:
        raise Refusal(f"is {TOO_LARGE}") from None
    check_size(*image.size)
    return image


def _plain(kind: type[ImageFile], file: BinaryIO, page: int) -> Decoded:
    image = _opened(kind, file)
    return _loaded(image, _turn_to(image, page))


def _turn_to(image: ImageFile, page: int) -> int:
    """Go to the page, and return the number of pages."""
    pages: int = getattr(image, "n_frames", 1)
    check_page(page, pages)
    if page:
        image.seek(page)
    return pages


def _loaded(image: Image.Image, pages: int) -> Decoded:
    if image.mode == "1":
        return Decoded(np.array(image.convert("L")), pages, bits=1)
    samples = np.array(image)
    if image.mode != "P":
        return Decoded(samples, pages)
    image.apply_transparency()
    listed = np.array(image.getpalette("RGBA"), np.uint8).reshape(-1, 4)
    palette = np.zeros((256, 4), np.uint8)
    palette[: len(listed)] = listed[:256]
    return Decoded(samples, pages, palette=palette)


def _orientation(image: ImageFile) -> int:
    try:
        return int(image.getexif().get(Base.Orientation, 1))
    except (SyntaxError, TypeError, ValueError, struct.error):
        return 1

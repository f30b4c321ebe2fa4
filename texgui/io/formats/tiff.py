"""TIFF as cameras, Fiji, OME and slide scanners save it.

Every full-size plane is a page: slices, time points and channels other than RGB, in the file's
order. Thumbnails, pyramid levels and transparency masks are not.
"""

import re
from math import prod
from typing import Any, BinaryIO

import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffPage

from texgui.io.formats.decoded import CUT_OFF, Decoded, Refusal, check_page, check_size, from_cmyk
from texgui.pixels import Array

_ALPHA = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
_JPEG = (COMPRESSION.JPEG, COMPRESSION.OJPEG)
_GREY = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.PALETTE, PHOTOMETRIC.CFA)
_SLIDES = {"svs", "ndpi", "scn", "bif", "qpi", "philips"}
_EXTRA = re.compile("(thumbnail|label|macro|overview)( image)?", re.IGNORECASE)


def read(file: BinaryIO, page: int) -> Decoded:
    with TiffFile(file, _multifile=False) as tiff:
        pictures = _pictures(tiff)
        first = tiff.pages.get(pictures[0]).aspage()
        planes = _planes(first)
        pages = max(len(pictures), _headerless_count(tiff)) * planes
        check_page(page, pages)
        picture, plane = divmod(page, planes)
        if picture < len(pictures):
            header = tiff.pages.get(pictures[picture]).aspage()
            stored = _stored(header)
        else:
            header, stored = first, _headerless(first, picture)
        decoded = _interpreted(header, _plane(header, stored, plane))
        decoded.pages = pages
        return decoded


def _pictures(tiff: TiffFile) -> list[int]:
    """The indices of the directories that hold a full-size picture."""
    count = len(tiff.pages)
    if not count:
        raise Refusal(CUT_OFF)
    check_page(0, count)
    if count == 1 or tiff.is_imagej or tiff.is_uniform:
        return list(range(count))
    if tiff.flags & _SLIDES:  # These do not mark their smaller levels, labels and overviews.
        largest = max(tiff.series, key=lambda series: series.size)
        return [page.index for page in largest.pages if page and isinstance(page.index, int)]
    headers = [page.aspage() for page in tiff.pages]
    extras = {page.offset for page in headers if page.is_reduced or page.is_mask}
    if tiff.is_ome and len({page.shape for page in headers}) > 1:
        named = (series for series in tiff.series if _EXTRA.fullmatch(series.name))
        extras |= {page.offset for series in named for page in series.pages if page}
    return [index for index, page in enumerate(headers) if page.offset not in extras] or [0]


def _headerless_count(tiff: TiffFile) -> int:
    """Fiji gives a large stack one directory, and stores the other slices right after the first."""
    if not (tiff.is_imagej and tiff.pages.first.is_final):
        return 0
    return int((tiff.imagej_metadata or {}).get("images", 0))


def _headerless(first: TiffPage, picture: int) -> Array:
    _check(first)
    file = first.parent.filehandle
    start = first.dataoffsets[0] + picture * first.nbytes
    if start + first.nbytes > file.size:
        raise Refusal(CUT_OFF)
    file.seek(start)
    kind = np.dtype(first.dtype).newbyteorder(first.parent.byteorder)
    return file.read_array(kind, first.size).reshape(first.shaped)


def _check(header: TiffPage) -> None:
    check_size(header.imagewidth, header.imagelength, header.samplesperpixel * header.imagedepth)
    if header.is_tiled:
        check_size(header.tilewidth, header.tilelength, header.samplesperpixel * header.tiledepth)
    if header.dtype is None or header.dtype.kind not in "biuf":
        raise Refusal("holds values that are not grey levels or colours. Save it as a plain TIFF.")
    size = header.parent.filehandle.size
    if header.compression == COMPRESSION.NONE and header.is_contiguous:
        whole = header.dataoffsets[0] + header.size * header.bitspersample // 8 <= size
    else:  # The library would fill missing parts with black.
        parts = list(zip(header.dataoffsets, header.databytecounts, strict=False))
        whole = len(parts) >= prod(header.chunked) and max(map(sum, parts)) <= size
    if not whole:
        raise Refusal(CUT_OFF)


def _stored(header: TiffPage) -> Array:
    _check(header)
    return header.asarray(squeeze=False, buffersize=2**24)


def _channels(header: TiffPage) -> int:
    """How many of a pixel's samples are pictures of their own, as the bands of a spectrum are."""
    if header.parent.is_lsm or (header.photometric in _GREY and header.samplesperpixel > 1):
        return header.samplesperpixel - sum(extra in _ALPHA for extra in header.extrasamples)
    return 1


def _planes(header: TiffPage) -> int:
    return header.imagedepth * _channels(header)


def _plane(header: TiffPage, stored: Array, plane: int) -> Array:
    """Rows × columns × samples, from the library's five axes."""
    channels = _channels(header)
    depth, channel = divmod(plane, channels)
    planar = len(stored) > 1
    samples = np.moveaxis(stored[:, depth, :, :, 0], 0, -1) if planar else stored[0, depth]
    return samples[..., [channel]] if channels > 1 else samples


def _interpreted(header: TiffPage, samples: Array) -> Decoded:
    bits = int(np.max(header.bitspersample))
    if samples.dtype == bool:
        samples = samples.view(np.uint8)
    white = {"u": 2**bits - 1, "i": 2 ** (bits - 1) - 1, "f": 1}[samples.dtype.kind]
    decoded = Decoded(samples, white=white, bits=bits, lossy=header.compression in _JPEG)
    decoded.orientation = _orientation(header)
    # Without the tag, the library says min-is-white.
    kind = header.photometric if "PhotometricInterpretation" in header.tags else None
    if kind == PHOTOMETRIC.MINISWHITE:
        grey = samples[..., 0]
        np.subtract(-1 if samples.dtype.kind == "i" else white, grey, out=grey)
        decoded.inverted_by_viewer = header.parent.is_imagej or header.parent.is_shaped
    elif kind == PHOTOMETRIC.PALETTE and header.colormap is not None:
        colours = header.colormap.T
        decoded.palette = (colours >> 8 if colours.max() > 255 else colours).astype(np.uint8)
    elif kind == PHOTOMETRIC.SEPARATED and samples.shape[2] >= 4:
        decoded.samples = from_cmyk(samples, white)
    elif kind == PHOTOMETRIC.YCBCR and not decoded.lossy:
        decoded.samples = _from_ycbcr(samples)
    elif kind not in (*_GREY, PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR, None):
        name = getattr(kind, "name", kind)
        raise Refusal(f"is in the colour space {name}. Save it as grey or RGB.")
    return decoded


def _from_ycbcr(samples: Array) -> Array:
    from PIL import Image

    size = samples.shape[1], samples.shape[0]
    if samples.dtype != np.uint8:
        raise Refusal("is in the colour space YCbCr with more than 8 bits. Save it as RGB.")
    return np.array(Image.frombytes("YCbCr", size, samples[..., :3].tobytes()).convert("RGB"))


def _orientation(header: TiffPage) -> int:
    value: Any = header.tags.valueof("Orientation", 1)
    return int(value) if isinstance(value, int) else 1

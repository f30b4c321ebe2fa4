"""DICOM in the units of its modality (Hounsfield for CT), with each frame as a page."""

import warnings
from typing import Any, BinaryIO

import imagecodecs
import numpy as np
from pydicom import Dataset, dcmread, uid
from pydicom.pixels.decoders.base import get_decoder
from pydicom.pixels.processing import apply_color_lut, apply_modality_lut
from pydicom.pixels.utils import pixel_array

from texgui.io.formats.decoded import Decoded, Refusal, check_page, check_size
from texgui.pixels import Array

# Scanners bend the standard in many ways that do not touch the pixels.
warnings.filterwarnings("ignore", module=r"pydicom\.")

# Hospital archives use these, and pydicom decodes them only through a plug-in: this module.
_CODECS = {
    uid.JPEGExtended12Bit: "jpeg8_decode",
    uid.JPEGLossless: "jpeg8_decode",
    uid.JPEGLosslessSV1: "jpeg8_decode",
    uid.JPEGLSLossless: "jpegls_decode",
    uid.JPEGLSNearLossless: "jpegls_decode",
}


def is_available(syntax: str) -> bool:
    return syntax in _CODECS


def decode_frame(data: bytes, runner: Any) -> bytes:
    frame = getattr(imagecodecs, _CODECS[runner.transfer_syntax])(data)
    runner.set_option("planar_configuration", 0)
    return bytes(frame.astype(f"<u{runner.bits_allocated // 8}", copy=False).tobytes())


for _syntax in _CODECS:
    get_decoder(_syntax).add_plugin("texgui", (__name__, "decode_frame"))


def read(file: BinaryIO, page: int) -> Decoded:
    header = dcmread(file, stop_before_pixels=True, force=True)
    if "Rows" not in header or "Columns" not in header:
        raise Refusal("is a DICOM file without a picture, such as a report, or is cut off.")
    check_size(header.Columns, header.Rows, header.get("SamplesPerPixel") or 1)
    pages = int(header.get("NumberOfFrames") or 1)
    check_page(page, pages)
    samples = _frame(file, header, page)
    if header.PhotometricInterpretation == "PALETTE COLOR":
        return Decoded(apply_color_lut(samples, header), pages)
    if samples.dtype.kind == "f":
        bits, white = None, 1.0
    else:
        bits = header.BitsStored
        white = 2 ** (bits - (samples.dtype.kind == "i")) - 1
    if samples.ndim == 2:
        samples, white = _rescaled(samples, white, _scaling(header, page))
    if header.PhotometricInterpretation == "MONOCHROME1":
        samples = samples.max() - samples + samples.min()
    return Decoded(samples, pages, white, bits)


def _frame(file: BinaryIO, header: Dataset, page: int) -> Array:
    file.seek(0)
    syntax = header.file_meta.get("TransferSyntaxUID")
    if header.preamble and syntax and syntax != uid.DeflatedExplicitVRLittleEndian:
        return pixel_array(file, index=page)  # This reads the one frame only.
    whole = dcmread(file, force=True)
    whole.file_meta.TransferSyntaxUID = syntax or uid.ImplicitVRLittleEndian
    return pixel_array(whole, index=page)


def _scaling(header: Dataset, page: int) -> Dataset:
    """Where the slope and intercept are: newer files give them for all frames, or for each."""
    shared = header.get("SharedFunctionalGroupsSequence") or []
    own = (header.get("PerFrameFunctionalGroupsSequence") or [])[page : page + 1]
    for group in (*own, *shared):
        if found := group.get("PixelValueTransformationSequence"):
            scaling: Dataset = found[0]
            return scaling
    return header


def _rescaled(samples: Array, white: float, scaling: Dataset) -> tuple[Array, float]:
    if tables := scaling.get("ModalityLUTSequence"):
        return apply_modality_lut(samples, scaling), 2 ** tables[0].LUTDescriptor[2] - 1
    slope = float(scaling.get("RescaleSlope") or 1)
    intercept = float(scaling.get("RescaleIntercept") or 0)
    if (slope, intercept) == (1, 0):
        return samples, white
    values = samples.astype(np.result_type(samples.dtype, np.float32))
    values *= slope
    values += intercept
    brightest = max(white * slope, 0) + intercept
    return values, brightest if brightest > 0 else white * abs(slope)

"""PBM, PGM, PPM, PAM and PFM."""

from typing import BinaryIO

import numpy as np
from netpbmfile import NetpbmFile

from texgui.io.formats.decoded import Decoded, check_page, check_size


def read(file: BinaryIO, page: int) -> Decoded:
    image = NetpbmFile(file)
    check_size(image.width, image.height, image.depth)
    # The library takes whatever follows the first picture for more frames, their headers too.
    check_page(page, 1)
    image.frames = 1
    samples = image.asarray(copy=False).reshape(-1, *image.shape)[0]
    if samples.dtype == bool:  # 1 is ink.
        return Decoded((~samples).view(np.uint8), white=1, bits=1)
    if samples.dtype.kind == "f":  # Stored from the bottom up.
        return Decoded(samples, orientation=4)
    return Decoded(samples, white=image.maxval, bits=image.maxval.bit_length())

"""Masks whose values are not clean: soft brush edges and JPEG noise are not regions."""

import numpy as np
from scipy import ndimage
from skimage import measure

from texgui.io.formats.decoded import Refusal
from texgui.pixels import Array

_EDGE = 7  # The width of the window in which a soft edge meets the region that it belongs to.


def is_photograph(labels: Array, in_colour: bool) -> bool:
    """Many values in tiny specks. In grey, specks with values of their own are labels."""
    most_specks = np.count_nonzero(labels) / 10
    if np.count_nonzero(labels[:, 1:] != labels[:, :-1]) <= most_specks:
        return False
    values = len(np.unique(labels))
    specks = measure.label(labels, return_num=True)[1]
    return bool(values > 16 and specks > most_specks and (in_colour or specks > 2 * values))


def without_soft_edges(labels: Array) -> Array:
    """A white-on-black drawing cut at half its height. Any other grey image comes back as is."""
    if labels.dtype != np.uint8 or labels.max() != 255:
        return labels
    between = (labels > 0) & (labels < 255)
    if between.any() and not (between & _flat(labels)).any() and _hugs(between, labels == 255):
        return (labels > 127) * np.uint8(255)
    return labels


def without_blends(codes: Array) -> Array:
    """Colours that occur only along the edges of others give way to the nearest of those."""
    if len(np.unique(codes[:, 1:][codes[:, 1:] != codes[:, :-1]])) < 4:  # The usual, quick case.
        return codes
    solid = np.isin(codes, np.unique(codes[_flat(codes)])) | (codes == 0)
    if len(np.unique(codes[~solid])) < 4 or not _hugs(~solid, solid & (codes != 0)):
        return codes
    nearest = ndimage.distance_transform_edt(~solid, return_distances=False, return_indices=True)
    clean: Array = codes[tuple(nearest)]
    return clean


def from_lossy(colours: Array) -> Array:
    """The one region of a JPEG mask. Several cannot be told from the noise around them."""
    brightness = colours.max(axis=2)
    if not brightness.any():
        return np.zeros(brightness.shape, bool)
    level = np.median(brightness[brightness > brightness.max() / 2])
    inside: Array = brightness > level / 2
    between = (brightness > level / 8) & (np.abs(brightness - level) > level / 8)
    core = colours[ndimage.minimum_filter(inside, _EDGE)]
    several = len(core) and np.ptp(np.percentile(core, (0.5, 99.5), axis=0), axis=0).max() > 64
    if level < 32 or several or ndimage.minimum_filter(between, _EDGE).any():
        raise Refusal(
            "was saved with lossy compression, which has blurred its labels. "
            "Save it from the original as PNG or TIFF."
        )
    return inside


def _flat(values: Array) -> Array:
    flat: Array = ndimage.minimum_filter(values, 3) == ndimage.maximum_filter(values, 3)
    return flat


def _hugs(stray: Array, solid: Array) -> bool:
    return bool(ndimage.maximum_filter(solid, _EDGE)[stray].mean() > 0.9)

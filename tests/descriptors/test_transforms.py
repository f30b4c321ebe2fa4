import numpy as np
import pytest
import pywt
from scipy import signal
from skimage.filters import gabor_kernel

import texgui
from tests.descriptors import reference
from tests.descriptors.reference import texture

TILE = texture(0, (128, 128))


def statistics(subbands):
    return np.ravel([(np.nanmean(abs(part)), np.nanstd(part)) for part in subbands])


def test_haar_statistics_equal_the_reference():
    assert np.allclose(texgui.describe(TILE, "dwt"), statistics(reference.haar(TILE / 255)))


def test_coefficients_that_touch_the_outside_do_not_count():
    mask = np.ones(TILE.shape, bool)
    mask[30:71, 50:63] = False
    expected = statistics(reference.haar(np.where(mask, TILE / 255, np.nan)))
    assert np.allclose(texgui.describe(TILE, "dwt", mask=mask), expected)


@pytest.mark.parametrize(("wavelet", "boundary"), [("db2", "zero"), ("sym4", "periodization")])
def test_other_wavelets_equal_one_call_of_pywavelets(wavelet, boundary):
    image = texture(1, (529, 255))
    approximation, *details = pywt.wavedec2(image / 255, wavelet, boundary, 3)
    expected = statistics([*(part for level in details[::-1] for part in level), approximation])
    assert np.allclose(texgui.describe(image, "dwt", wavelet=wavelet, boundary=boundary), expected)


@pytest.mark.parametrize("wavelet", ["haar", "db4", "coif2"])
@pytest.mark.parametrize("boundary", ["symmetric", "periodization"])
def test_subbands_line_up_with_an_odd_sized_image(wavelet, boundary):
    images = np.zeros((30, 129, 255))
    images[:, 40:72, 150:182] = np.random.default_rng(0).normal(size=(30, 32, 32))
    maps = [texgui.maps(image, "dwt", wavelet=wavelet, boundary=boundary) for image in images]
    for name in ("horizontal1", "vertical2", "diagonal3", "horizontal3"):
        energy = sum(one[name] ** 2 for one in maps)
        centre = [np.average(axis, weights=energy) for axis in np.indices((129, 255))]
        assert np.allclose(centre, (55.5, 165.5), atol=2), name


def test_co_dglcm_joins_glcm_and_dwt():
    joined = np.concatenate([texgui.describe(TILE, "glcm"), texgui.describe(TILE, "dwt")])
    assert joined.shape == (36,)
    assert np.array_equal(texgui.describe(TILE, "co-dglcm"), joined)


def test_the_papers_layout_has_each_detail_columns_mean_and_deviation():
    vector = texgui.describe(TILE, "co-dglcm", layout="paper")
    details = reference.haar(TILE / 255)[:-1]
    expected = np.concatenate([of(part, axis=0) for part in details for of in (np.mean, np.std)])
    assert vector.shape == (688,)
    assert np.allclose(vector[16:], expected, atol=1e-6)
    with pytest.raises(ValueError, match="cannot leave out masked"):
        texgui.describe(TILE, "co-dglcm", layout="paper", mask=TILE > 0)
    with pytest.raises(ValueError, match="tied to 128"):
        texgui.describe(TILE[1:], "co-dglcm", layout="paper")


@pytest.mark.parametrize("orientations", [3, 4])
def test_gabor_equals_scikit_images_filters(orientations):
    ours = texgui.describe(TILE, "gabor", wavelength=5, scales=1, orientations=orientations)
    image, expected = (reference.normalised(TILE) - 128) / 255, []
    for angle in np.arange(orientations) * np.pi / orientations:
        # Its angles turn clockwise on the screen, and its kernel's size follows the angle.
        full = gabor_kernel(1 / 5, -angle, n_stds=6)
        extra = (len(full) - 19) // 2
        magnitude = abs(signal.fftconvolve(image, full[extra:-extra, extra:-extra], "valid"))
        expected += [magnitude.mean(), magnitude.std()]
    assert np.allclose(ours, expected, rtol=0.005)

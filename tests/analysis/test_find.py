from threading import Event

import numpy as np
import pytest
from scipy import ndimage

import texgui
from tests.benchmarks import mosaics
from texgui.analysis.find import WINDOW, TextureField, area_fraction, thresholded
from texgui.analysis.grid import smoothed
from texgui.analysis.grid_kernels import binomial, responses
from texgui.descriptors.results import Map
from texgui.workers import Cancelled, cancellable

EVEN = ("cork", "denim", "granite", "grass", "gravel", "leather", "linen")
ROWS, COLUMNS = np.indices((256, 256))


@pytest.fixture
def even(sample):
    return [mosaics.levelled(sample(name)) for name in EVEN]


@pytest.fixture
def halves(sample):
    return np.hstack([mosaics.levelled(sample(name)) for name in ("gravel", "linen")])


def test_filters_equal_plain_references():
    plane = np.random.default_rng(0).normal(size=(24, 32)).astype(np.float32)
    taps = np.array([1, 0, 4, 0, 6, 0, 4, 0, 1]) / 16
    blurred = ndimage.correlate(plane, np.outer(taps, taps), mode="mirror")
    found = binomial(np.pad(plane, 4, "reflect"), 2, 2)
    np.testing.assert_allclose(found, blurred[::2, ::2], atol=1e-6)

    edge = abs(plane[1:-1, 2:] - plane[1:-1, :-2])
    line = abs(plane[2:, :-2] + plane[:-2, 2:] - 2 * plane[1:-1, 1:-1])
    light = 2 * np.maximum(-ndimage.laplace(plane)[1:-1, 1:-1], 0) ** 2
    for at, inner in ((0, edge), (5, line), (8, light)):
        means = np.pad(inner, 1, "edge").reshape(6, 4, 8, 4).mean(axis=(1, 3))
        np.testing.assert_allclose(responses(plane, 1, 4)[..., at], means, rtol=1e-4)

    def gaussian(values):
        return ndimage.gaussian_filter(values, 2, mode="constant", radius=5)

    expected = gaussian(plane) / gaussian(np.ones_like(plane))
    np.testing.assert_allclose(smoothed(plane, 2), expected, atol=1e-6)
    np.testing.assert_allclose(smoothed(plane[..., None], 2)[..., 0], expected, atol=1e-6)


def test_mosaics_of_samples_that_differ_only_in_pattern(even):
    overlap, auc, rest = mosaics.score_finding(even, 5)
    assert overlap > 0.7 and auc > 0.95 and rest > 0.5


def test_a_rare_texture_is_found_from_a_small_region(even):
    assert mosaics.score_islands(even, 4)[0] > 0.6


@pytest.mark.parametrize("marked", [False, True])
def test_implanted_defects_are_found_and_flawless_samples_pass(even, marked):
    scores, alarms = mosaics.score_defects(even, marked)
    found, _, auc = np.array([row for kind, row in scores.items() if kind != "turn"]).T
    assert found.mean() > 0.75 and auc.min() > 0.9
    assert scores["blur"][0] == 1 and scores["blur"][1] > 0.6
    assert max(alarms) < 0.01


def test_the_good_region_decides_which_texture_is_the_defect(halves):
    left, right = (texgui.find_defects(halves, f"{x},80,96,96").mask for x in (80, 340))
    assert left[:, :224].mean() < 0.02 and left[:, 288:].mean() > 0.9
    assert right[:, 288:].mean() < 0.02 and right[:, :224].mean() > 0.9


def test_a_third_of_another_texture_is_not_taken_for_normal(halves):
    mask = texgui.find_defects(halves[:, :384]).mask
    assert mask[:, :224].mean() < 0.02 and mask[:, 288:].mean() > 0.9


@pytest.mark.parametrize(
    "pixels",
    [
        np.full((99, 77), 7, np.uint8),
        np.sin(0.7 * COLUMNS + 0.2 * ROWS),
        *((COLUMNS // side + ROWS // side) % 2 == 0 for side in (7, 8, 16)),
        np.random.default_rng(0).normal(size=(300, 200)),
        np.random.default_rng(0).normal(size=(16, 16)),
    ],
)
def test_one_texture_has_no_defects_and_is_found_everywhere(pixels):
    assert texgui.find_defects(pixels).area_fraction < 0.005
    assert texgui.find_texture(pixels, "8,8,64,64").area_fraction > 0.9


def test_a_tiled_picture_is_one_texture(sample):
    pixels = np.tile(sample("gravel")[:128, :128], (4, 4))
    assert texgui.find_defects(pixels).area_fraction < 0.005
    assert texgui.find_texture(pixels, "8,8,64,64").area_fraction > 0.95


def test_colour_alone_tells_textures_apart(even):
    pixels = np.stack([even[2]] * 3, axis=2)
    pixels[:, 128:] += np.array([40, -20.4, 0], np.float32)
    mask = texgui.find_texture(pixels, "20,90,64,64").mask
    assert mask[:, : 128 - WINDOW // 2].all() and not mask[:, 128 + WINDOW // 2 :].any()


def test_depth_and_memory_order_change_nothing(halves):
    pixels = halves.clip(0, 255).astype(np.uint8)
    expected = texgui.find_texture(pixels, "30,30,64,64").mask
    for other in (
        pixels * np.uint16(257),
        np.asfortranarray(pixels / 255),
        np.dstack([pixels] * 3),
    ):
        assert (texgui.find_texture(other, "30,30,64,64").mask == expected).mean() > 0.999


def test_pixels_without_a_value_are_neither_defects_nor_counted(even):
    pixels = even[2].copy()
    pixels[64:128, 64:192], pixels[200, 7] = np.nan, np.inf
    found = texgui.find_defects(pixels)
    assert np.isnan(found.heat).sum() == 64 * 128 and found.area_fraction < 0.01
    assert texgui.find_texture(pixels, "10,150,64,64").area_fraction > 0.95
    with pytest.raises(ValueError, match="no pixel with a value"):
        texgui.find_texture(pixels, "80,80,20,20")


@pytest.mark.parametrize("region", ["40,40,1,1", "40,41,100,1", "511,255,9,9"])
def test_the_smallest_regions_give_a_map(halves, region):
    heat = texgui.find_texture(halves, region).heat
    assert heat.shape == halves.shape and 0 <= heat.min() < 0.5 < heat.max() <= 1


def test_a_large_image_keeps_a_bounded_grid(halves):
    field = TextureField(np.tile(halves.astype(np.uint8), (9, 5))[:, :-3])
    heat = field.oddness()
    assert heat.values.size <= 2**16 and field.window > 32
    assert thresholded(heat, 0.5, field.shape)[0].shape == field.shape


def test_the_area_fraction_is_that_of_the_mask():
    heat = Map("", np.array([[0.2, 0.5], [np.nan, 0.9]]), "amount", cell=4)
    mask, fraction = thresholded(heat, 0.5, (11, 9))
    assert mask[:, 4:].all() and not mask[:, :4].any()
    assert fraction == area_fraction(heat, 0.5, (11, 9)) == 55 / (99 - 28)


def test_refusals(halves):
    for call, message in (
        (lambda: TextureField(halves[:9]), "at least 16"),
        (lambda: TextureField(halves, 2), "window must be"),
        (lambda: TextureField(halves * np.nan), "finite"),
        (lambda: texgui.find_defects(halves, threshold=50), "threshold must be"),
        (lambda: texgui.find_texture(halves, "900,0,9,9"), "onto the image"),
        (lambda: texgui.find_texture(halves, np.ones((3, 3))), "shape"),
    ):
        with pytest.raises(ValueError, match=message):
            call()


def test_it_can_be_cancelled(halves):
    (stop := Event()).set()
    with cancellable(stop), pytest.raises(Cancelled):
        TextureField(halves)

import numpy as np
import pytest
from scipy import ndimage

import texgui
from texgui.analysis.compare import Distortion, compare
from texgui.descriptors import create, descriptor_types
from texgui.pixels import white_of
from texgui.search.distances import distances_for

NOISE = np.random.default_rng(0).integers(0, 256, (60, 90), np.uint8)
DISC = np.hypot(*(np.indices((60, 90)) - 30)) < 25


def test_no_distortion_gives_the_input_back():
    pixels, mask = Distortion().apply(NOISE, DISC)
    assert pixels is NOISE and mask is DISC


def test_gain_clips_nothing_and_keeps_the_white():
    pixels, mask = Distortion(gain=2).apply(NOISE)
    assert mask is None and white_of(pixels) == 255 and (pixels == 2.0 * NOISE).all()


def test_a_quarter_turn_is_exact():
    pixels, mask = Distortion(rotation=90).apply(NOISE, DISC)
    assert (mask == np.rot90(DISC)).all() and (pixels[mask] == np.rot90(NOISE)[mask]).all()
    assert texgui.compare(NOISE, Distortion(rotation=-90).apply(NOISE)[0], "lbp") == 0


@pytest.mark.parametrize("degrees", [30, -100.5])
def test_a_turn_samples_the_right_places_and_crops_nothing(degrees):
    def waves(down, across):
        return np.sin(0.2 * across) + np.cos(0.15 * down + 0.1 * across)

    def centred(shape):
        return np.indices(shape) - (np.reshape(shape, (2, 1, 1)) - 1) / 2

    pixels, mask = Distortion(rotation=degrees).apply(waves(*centred((60, 90))))
    down, across = centred(pixels.shape)
    source = (across + 1j * down) * np.exp(1j * np.radians(degrees))
    np.testing.assert_allclose(pixels[mask], waves(source.imag, source.real)[mask], atol=1e-3)
    assert mask.sum() == pytest.approx(57 * 87, rel=0.01) and not mask[0, 0]


@pytest.mark.parametrize("mask", [None, DISC])
def test_blur_is_a_gaussian_mean_of_the_inside(mask):
    inside = np.ones(NOISE.shape, bool) if mask is None else mask
    sums, weights = (
        ndimage.gaussian_filter(1.0 * values, 1.5, mode="constant", radius=5)
        for values in (NOISE * inside, inside)
    )
    blurred = Distortion(blur=1.5).apply(NOISE, mask)[0]
    np.testing.assert_allclose(blurred[inside], sums[inside] / weights[inside], rtol=1e-5)


def test_noise_is_seeded_white_and_as_strong_as_asked():
    added = Distortion(noise=20).apply(NOISE)[0] - NOISE
    assert (added == Distortion(noise=20).apply(NOISE)[0] - NOISE).all()
    assert added.std() == pytest.approx(0.2 * NOISE.std(), rel=0.05)
    assert abs(np.corrcoef(added[1:].ravel(), added[:-1].ravel())[0, 1]) < 0.05


def test_nothing_outside_the_mask_has_an_effect():
    colour, every = np.dstack([NOISE, NOISE[::-1], 255 - NOISE]) / 255, Distortion(20, 1.5, 1, 10)
    pixels, mask = every.apply(colour, DISC)
    other, other_mask = every.apply(np.where(DISC[..., None], colour, np.nan))
    assert (mask == other_mask).all() and (pixels[mask] == other[mask]).all()


def test_a_distortion_checks_its_values():
    assert list(Distortion.parameters()) == ["rotation", "gain", "blur", "noise"]
    with pytest.raises(ValueError, match="blur must be"):
        Distortion(blur=-1)


@pytest.mark.parametrize("name", descriptor_types())
def test_the_same_material_is_nearer_than_another(sample, name):
    descriptor, gravel = create(name), sample("gravel")
    a, b, c = (descriptor.describe(p).vector for p in (gravel[:128], gravel[128:], sample("linen")))
    assert compare(descriptor, a, b) < compare(descriptor, a, c) / 2
    for distance in distances_for(descriptor):
        assert compare(descriptor, a, a, distance) == pytest.approx(0, abs=1e-6)
        assert compare(descriptor, a, c, distance) > 0


def test_features_count_by_their_relative_difference():
    a = np.tile([100, 0.001, 0.5, 0.01], 4)
    for factors, expected in (([0.8, 1, 1, 1], 0.1), ([1, 1, 1, 0.8], 0.1), ([1, -1, 1, 1], 0.001)):
        assert compare(create("glcm"), a, a * np.tile(factors, 4)) == pytest.approx(expected)


def test_only_values_that_both_have_are_compared():
    descriptor = create("mrelbp")
    a, b = (
        descriptor.describe(NOISE).vector,
        descriptor.describe(NOISE[:12], DISC[:12] | True).vector,
    )
    used = np.isfinite(b) & (a + b > 0)
    assert np.isnan(b).any()
    assert compare(descriptor, a, b) == pytest.approx(((a - b)[used] ** 2 / (a + b)[used]).sum())
    with pytest.raises(ValueError, match="no value in common"):
        compare(descriptor, a, b * np.nan)


def test_layouts_must_agree_even_at_equal_length():
    level, upright = (texgui.make_descriptor("glcm", angles=angle) for angle in (0, 90))
    for a, b in (("lbp", "cdcp"), (level, upright)):
        with pytest.raises(ValueError, match="different features"):
            texgui.compare(NOISE, NOISE, a, descriptor_b=b)

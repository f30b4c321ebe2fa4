"""What holds for every descriptor, present or to come."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import texgui
from tests.descriptors.reference import texture
from texgui.descriptors import create, descriptor_types

pytestmark = pytest.mark.parametrize("name", descriptor_types())

IMAGE = texture(5, (150, 171))
DISC = np.hypot(*(np.indices(IMAGE.shape) - 75)) < 70


def same(one, other, **tolerance):
    return np.allclose(one, other, equal_nan=True, **tolerance)


def test_every_value_has_its_own_name(name):
    columns = create(name).columns()
    assert len(set(columns)) == len(columns) == len(texgui.describe(IMAGE, name))


def test_the_type_of_the_pixels_does_not_matter(name):
    expected = texgui.describe(IMAGE, name)
    grey_as_rgb = np.dstack([IMAGE] * 3)
    for pixels in (IMAGE * np.uint16(257), IMAGE / 255, IMAGE / np.float32(255), grey_as_rgb):
        assert same(texgui.describe(pixels, name), expected, atol=2e-3), pixels.dtype
    # Dim and signed data differ only where brightness or contrast is measured.
    settings = {
        "dwt": {"normalise": True},
        "co-dglcm": {"normalise": True},
        "fused": {"colour": False},
    }
    descriptor = create(name, **settings.get(name, {}))
    expected = texgui.describe(IMAGE, descriptor)
    rounding = {} if descriptor.kind == "histogram" or name == "glcm" else {"atol": 2e-3}
    for pixels in (IMAGE * np.uint16(16), IMAGE.astype(np.int16) - 128, IMAGE.astype(int)):
        assert same(texgui.describe(pixels, descriptor), expected, **rounding), pixels.dtype


def test_the_memory_layout_does_not_matter(name):
    read_only = IMAGE.copy()
    read_only.flags.writeable = False
    strided = IMAGE.repeat(2, axis=1)[:, ::2]
    for pixels in (np.asfortranarray(IMAGE), strided, read_only, IMAGE.tolist()):
        expected = texgui.describe(np.array(pixels, order="C"), name)
        assert same(texgui.describe(pixels, name), expected)
    wide = IMAGE * np.uint16(251)
    assert same(texgui.describe(wide.astype(">u2"), name), texgui.describe(wide, name))


def test_a_constant_image_is_finite_and_noted(name):
    with pytest.warns(UserWarning, match="no texture"):
        assert np.isfinite(texgui.describe(np.full(IMAGE.shape, 0.3), name)).all()
    with pytest.warns(UserWarning, match="no texture"):
        maps = texgui.maps(np.full(IMAGE.shape, 7, np.uint8), name)
    for values in maps.values():
        assert np.isfinite(values[75, 85])


def test_nothing_outside_a_mask_changes_the_result(name):
    expected = texgui.describe(IMAGE / 255, name, mask=DISC)
    assert np.isfinite(expected).any()
    assert not same(expected, texgui.describe(IMAGE / 255, name))
    for outside in (0, 1e9, np.nan):
        assert same(
            texgui.describe(np.where(DISC, IMAGE / 255, outside), name, mask=DISC), expected
        )
    for outside in (np.nan, np.inf):
        assert same(texgui.describe(np.where(DISC, IMAGE / 255, outside), name), expected)


def test_a_rectangular_mask_is_a_crop(name):
    mask = np.zeros(IMAGE.shape, np.uint8)
    mask[3:140, 11:160] = 255
    assert same(
        texgui.describe(IMAGE, name, mask=mask), texgui.describe(IMAGE[3:140, 11:160], name)
    )
    masked, cropped = texgui.maps(IMAGE, name, mask=mask), texgui.maps(IMAGE[3:140, 11:160], name)
    for key, values in masked.items():
        assert values.shape == IMAGE.shape
        assert same(values[3:140, 11:160], cropped[key])


def test_an_empty_region_gives_nan_and_the_reason(name):
    with pytest.warns(UserWarning, match="region is empty"):
        assert np.isnan(texgui.describe(IMAGE, name, mask=np.zeros(IMAGE.shape, bool))).all()
    with pytest.warns(UserWarning, match="No pixel has a finite value"):
        assert np.isnan(texgui.maps(IMAGE * np.nan, name)["normalised"]).all()


def test_too_small_an_image_names_the_least_size(name):
    least = create(name).least_size()
    for pixels in (IMAGE[:, :1], IMAGE[: least - 1]):
        with pytest.raises(ValueError, match=f"at least {least} × {least}"):
            texgui.describe(pixels, name)
    with warnings.catch_warnings(action="ignore"):
        assert np.isfinite(texgui.describe(IMAGE[:least, :least], name)).any()


@given(height=st.integers(1, 40), width=st.integers(1, 40), holes=st.floats(0, 0.05))
def test_any_region_gives_values_or_a_reason(name, height, width, holes):
    mask = np.zeros(IMAGE.shape, bool)
    mask[:height, :width] = np.random.default_rng(0).random((height, width)) >= holes
    description = create(name).describe(IMAGE, mask)
    assert not np.isinf(description.vector).any()
    assert np.isfinite(description.vector).all() or description.notes
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        assert texgui.maps(IMAGE, name, mask=mask)["normalised"].shape == IMAGE.shape


def test_a_channel_is_analysed_as_a_grey_image(name):
    colour = np.dstack([texture(seed, IMAGE.shape) for seed in range(3)])
    if create(name).kind != "fused":
        chosen = texgui.describe(colour, name, channel="green")
        assert same(chosen, texgui.describe(colour[..., 1], name))
        luminance = texgui.describe(colour @ [0.299, 0.587, 0.114] / 255, name)
        assert same(texgui.describe(colour, name), luminance, atol=2e-3)
    assert not same(texgui.describe(colour, name, channel="red"), texgui.describe(colour, name))


def test_each_control_keeps_the_parameters_valid_at_its_ends(name):
    descriptor = create(name)
    for key, declared in descriptor.parameters().items():
        assert declared.help
        if isinstance(declared.default, bool | tuple):
            continue
        for value in declared.choices or (declared.low / 2 + declared.high / 2, declared.low):
            value = type(declared.default)(value)
            if key in ("low", "high"):
                value /= 2
            descriptor = descriptor.with_value(key, value)
            assert getattr(descriptor, key) == (value | 1 if key == "window" else value)


def test_bad_input_says_what_to_do(name):
    for pixels, options, message in [
        ("bark.png", {}, "read_image"),
        (np.zeros((4, 50, 50)), {}, "shape"),
        (np.zeros((0, 5)), {}, "pixels"),
        (IMAGE.astype(complex), {}, "real numbers"),
        (IMAGE, {"mask": DISC.T}, "image's shape"),
        (IMAGE, {"radius_": 1}, "no parameter 'radius_'"),
        (IMAGE, {"channel": "pink"}, "one of luminance"),
        (IMAGE, {"deviation": float("nan")}, "a number from 1 to 100"),
    ]:
        with pytest.raises(ValueError, match=message):
            texgui.describe(pixels, name, **options)

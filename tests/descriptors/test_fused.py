import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, ndimage

from tests.descriptors.reference import texture
from texgui.descriptors import fused
from texgui.descriptors.fused import Fused
from texgui.descriptors.kernels import shapes
from texgui.descriptors.kernels.pyramid import Layer
from texgui.descriptors.kernels.structure import PAIRS, structure

IMAGE = texture(3, (96, 110))
TINTED = np.dstack([IMAGE, IMAGE * 0.7, texture(4, IMAGE.shape) * 0.4]).astype(np.uint8)


def vector(pixels, mask=None, **values):
    return Fused(**values).describe(pixels, mask).vector


def blocks(pixels, mask=None, **values):
    return Fused(**values).split(vector(pixels, mask, **values))


def apart(one, other, **values):
    return np.linalg.norm(vector(one, **values) - vector(other, **values))


def plain_smoothing(plane, inside, sigma, step=1.0):
    """The weighted mean of what is inside, and the weight of that."""

    def weights(length):
        count = round(length / step)
        centres = (np.arange(count) - (count - 1) / 2) * step + (length - 1) / 2
        gaps = np.arange(length) - centres[:, None]
        found = np.exp(-(gaps**2) / (2 * sigma**2)) * (abs(gaps) <= 3 * sigma)
        return found / found.sum(axis=1, keepdims=True)

    down, across = map(weights, plane.shape)
    cover = down @ inside @ across.T
    return down @ (plane * inside) @ across.T / np.maximum(cover, 1e-9), cover


def plain_products(plane):
    """One level, with complex numbers for the directions."""
    everywhere, responses, jets = np.ones(plane.shape), [], []
    for smoothing, sigma in ((0, 0.8), (1.2, 1.4), (2.7, 2.8)):
        smooth = plain_smoothing(plane, everywhere, smoothing)[0] if smoothing else plane
        slope = np.outer([1, 4, 1], [-1, 0, 1]) * sigma / 6
        stencils = [
            slope - 1j * slope.T,
            np.array([[1, 4, 1], [4, -20, 4], [1, 4, 1]]) * sigma**2 / 6,
            np.array([[-0.5j, -1, 0.5j], [1, 0, 1], [0.5j, -1, -0.5j]]) * sigma**2,
        ]
        jet = np.array([ndimage.correlate(smooth, s.conj())[1:-1, 1:-1] for s in stencils])
        edge, spot, line = jet / np.sqrt((abs(jet) ** 2).sum(axis=0).mean())
        energy = abs(edge) ** 2 + abs(spot) ** 2 + abs(line) ** 2
        axis = edge**2 / (abs(edge) ** 2 + 1e-3)
        steered = line * axis.conj()
        local = [abs(edge), spot.real, abs(line), steered.real, abs(steered.imag)]
        responses += [*(local / np.sqrt(energy + 0.1)), energy**0.25]
        flow = (edge**2 + spot * line) / (energy + 0.1)
        jets.append((axis, line / np.sqrt(abs(line) ** 2 + 1e-3), flow, energy**0.25))
    for finer, coarser in pairwise(jets):
        responses += [(finer[kind] * coarser[kind].conj()).real / 2 for kind in (0, 1)]
    one = everywhere[2:, 2:]
    flow, activity = (plain_smoothing(values, one, 3.0)[0] for values in jets[0][2:])
    responses += [2 * abs(flow), activity, 2 * (flow * jets[2][0].conj()).real, one]
    flat = np.reshape(responses, (len(responses), -1))
    return flat @ flat.T / flat.shape[1]


@given(
    shape=st.tuples(st.integers(2, 30), st.integers(2, 30)),
    sigma=st.sampled_from([0.75, 1.2, 2.7]),
    step=st.sampled_from([1.0, 2**0.5, 2.0]),
    holes=st.sampled_from([0, 0.3]),
)
def test_smoothing_equals_a_plain_weighted_mean(shape, sigma, step, holes):
    random = np.random.default_rng(0)
    plane, inside = random.normal(size=shape).astype(np.float32), random.random(shape) >= holes
    found = Layer(plane[None], inside if holes else None).smoothed(sigma, step)
    expected, cover = plain_smoothing(plane, inside, sigma, step)
    kept = inside if step == 1 else cover > 0.51
    assert np.allclose(found.values()[0], expected[kept], atol=1e-5)


def test_the_pattern_is_the_fourth_root_of_plain_mean_products():
    plane = ((IMAGE - 120.0) / 40).astype(np.float32)[:45, :53]
    products = plain_products(plane.astype(float)) + 1e-4 * np.eye(len(shapes.RESPONSES))
    root = linalg.fractional_matrix_power(products, 0.25)
    expected = (root * (np.sqrt(2) - (np.sqrt(2) - 1) * np.eye(len(root))))[PAIRS]
    assert np.allclose(structure(Layer(plane[None], None)).pattern[0], expected, atol=1e-4)


@pytest.mark.parametrize("degrees", [0, 30, 45, 100])
def test_orientation_is_the_direction_across_stripes_with_y_up(degrees):
    rows, columns = np.indices((96, 96))
    angle = np.radians(degrees)
    stripes = np.sin(0.5 * (columns * np.cos(angle) - rows * np.sin(angle)))
    found = complex(*blocks(stripes, orientation=True)["medium_orientation"][:2])
    assert found / abs(found) == pytest.approx(np.exp(2j * angle), abs=0.03)


def test_a_turn_counts_only_where_orientation_matters():
    for turned in (np.rot90(TINTED), TINTED[::-1], TINTED.swapaxes(0, 1)):
        assert apart(TINTED, turned) < 1e-4
    wide = texture(3, (200, 200))
    middle = np.s_[36:164, 36:164]
    oblique = ndimage.rotate(wide / 255, 40, reshape=False)[middle]
    another_sample = texture(9, (128, 128))
    assert apart(wide[middle], oblique) < 1.5 * apart(wide[middle], another_sample)
    by_chance = apart(wide[middle], another_sample, orientation=True)
    assert apart(wide[middle], oblique, orientation=True) > 3 * by_chance


def test_tint_and_light_count_only_where_colour_matters():
    grey = IMAGE / 255
    by_chance = apart(grey, texture(9, IMAGE.shape))
    for changed in (grey[..., None] * [1, 0.6, 0.3], grey / 4 + 0.7):
        assert apart(grey, changed, colour=False) < 1e-4
        assert apart(grey, changed) > 2 * by_chance


def test_dim_data_differs_in_brightness_alone():
    plain, dim = blocks(TINTED), blocks(TINTED * np.uint16(16))
    assert [name for name in plain if not np.allclose(plain[name], dim[name], atol=1e-5)] == [
        "brightness"
    ]


def test_a_zoom_counts_for_more_where_scale_matters():
    zoomed = ndimage.zoom(IMAGE / 255, 1.4)
    assert apart(IMAGE, zoomed, scale=True) > 1.3 * apart(IMAGE, zoomed)


def test_the_drift_points_the_way_of_a_zoom():
    near = ndimage.zoom(texture(3, (160, 160)) / 255, 1.4)
    far = texture(3, (160, 160))
    drift, change = Fused().zoom_drift(vector(near)[None])[0], vector(far) - vector(near)
    assert drift @ change > 0.7 * np.linalg.norm(drift) * np.linalg.norm(change)
    assert not Fused(scale=True).zoom_drift(vector(near, scale=True)[None]).any()


@pytest.mark.parametrize(
    ("side", "lost"), [(10, ("medium", "coarse")), (24, ("coarse",)), (28, ())]
)
def test_sizes_that_do_not_fit_are_nan_and_named(side, lost):
    description = Fused().describe(TINTED[:side, :side])
    for name, part in Fused().split(description.vector).items():
        assert np.isnan(part).all() if name.startswith(lost) else np.isfinite(part).all()
    assert all(size in description.notes[0] for size in lost)


def test_no_colour_outside_a_mask_changes_the_result():
    disc = np.hypot(*(np.indices(IMAGE.shape) - 48)) < 40
    expected = vector(TINTED / 255, disc)
    for outside in ([1, 0, 1], np.nan, np.inf):
        assert np.array_equal(
            vector(np.where(disc[..., None], TINTED / 255, outside), disc), expected
        )


def test_a_large_image_lies_among_its_tiles():
    large = texture(1, (640, 896))
    tiles = np.array([vector(tile) for tile in np.split(large[:128], 7, axis=1)])
    scatter = np.linalg.norm(tiles - tiles.mean(axis=0), axis=1).mean()
    assert np.linalg.norm(vector(large) - tiles.mean(axis=0)) < scatter


def test_windows_outside_a_region_do_not_count():
    large = np.dstack([texture(seed, (768, 768)) for seed in range(3)])
    mask = np.zeros(large.shape[:2], bool)
    mask[:256, :256] = mask[512:, 512:] = True
    corners = (vector(large[:256, :256]) + vector(large[512:, 512:])) / 2
    assert np.allclose(vector(large, mask), corners, atol=1e-3)


def test_memory_does_not_follow_the_size_of_the_image(monkeypatch):
    monkeypatch.setattr("texgui.workers.CORES", 1)
    large = np.tile(texture(1, (256, 256)), (8, 8))
    vector(IMAGE)
    tracemalloc.start()
    vector(large)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * large.size


def test_maps_show_the_parts_where_they_are():
    pixels = np.full((60, 80, 3), 0.5)
    pixels[:, 60:], pixels[20:23, 20:23], pixels[45:, :10] = 0.9, 0.1, (0.8, 0.4, 0.2)
    inspection = Fused().inspect(Fused().patch(pixels))
    maps = {name: found.values for name, found in inspection.maps.items()}
    assert np.nanargmax(maps["edges"][5]) in (59, 60)
    assert np.unravel_index(np.nanargmax(maps["spots"]), (60, 80)) == (21, 21)
    assert maps["coherence"][30, 60] > 5 * maps["coherence"][21, 21]
    assert np.array_equal(maps["saturation"] > 0, pixels[..., 0] != pixels[..., 1])
    charted = np.concatenate([chart.values for chart in inspection.charts])
    assert np.array_equal(charted, vector(pixels))


def test_maps_have_no_seams_between_bands(monkeypatch):
    patch = Fused().patch(texture(2, (600, 700)))
    banded = Fused().inspect(patch).maps
    monkeypatch.setattr(fused, "bands", lambda height, *_, **__: [slice(0, height)])
    for name, whole in Fused().inspect(patch).maps.items():
        assert np.allclose(banded[name].values, whole.values, atol=1e-5, equal_nan=True)

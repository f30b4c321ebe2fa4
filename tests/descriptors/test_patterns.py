import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.feature import local_binary_pattern

import texgui
from tests.descriptors import reference
from tests.descriptors.reference import texture
from texgui.descriptors import create

IMAGE = texture()
BLOB = np.hypot(*(np.indices(IMAGE.shape) - 21)) < 19
BLOB[18:20, 30] = False


@pytest.mark.parametrize(
    ("inner", "outer", "mapping", "smoothing"),
    [(1, 2, "riu2", 0), (1.5, 3.3, "u2", 0), (0.5, 1, "count", 0), (2, 4, "count", 1)],
)
def test_cdcp_equals_the_reference(inner, outer, mapping, smoothing):
    vector = texgui.describe(
        IMAGE, "cdcp", inner_radius=inner, outer_radius=outer, mapping=mapping, smoothing=smoothing
    )
    assert np.allclose(vector, reference.dual_cross(IMAGE, inner, outer, mapping, smoothing))


def test_the_defaults_are_the_papers():
    assert np.allclose(texgui.describe(IMAGE, "cdcp"), reference.dual_cross(IMAGE, 1, 2, "riu2"))
    assert texgui.describe(IMAGE, "cdcp").shape == (400,)
    plain = reference.dual_cross(IMAGE, mapping="none", complete=False)
    assert np.allclose(texgui.describe(IMAGE, "dcp"), plain)


def test_pooling_adds_the_crosses():
    separate = texgui.describe(IMAGE, "cdcp").reshape(2, -1)
    assert np.allclose(texgui.describe(IMAGE, "cdcp", crosses="pooled"), separate.sum(axis=0))


@pytest.mark.parametrize(
    ("method", "samples", "radius", "mapping"),
    [
        ("lbp", 8, 1, "riu2"),
        ("lbp", 8, 1.5, "none"),
        ("lbp", 16, 2, "u2"),
        ("lbp", 24, 3, "count"),
        ("lbp", 4, 1, "riu2"),
        ("clbp", 8, 1, "riu2"),
        ("clbp", 24, 3, "riu2"),
        ("ltp", 8, 2, "riu2"),
    ],
)
def test_ring_patterns_equal_the_reference(method, samples, radius, mapping):
    vector = texgui.describe(IMAGE, method, samples=samples, radius=radius, mapping=mapping)
    assert np.allclose(vector, reference.one_ring(IMAGE, method, samples, radius, mapping))


def test_mrelbp_equals_the_reference():
    assert np.allclose(texgui.describe(IMAGE, "mrelbp"), reference.mrelbp(IMAGE))


def test_a_masked_pixel_counts_only_if_all_that_it_samples_is_inside():
    holed = np.where(BLOB, IMAGE, np.nan)
    for name, parameters, expected in [
        ("cdcp", {}, reference.dual_cross(holed)),
        ("cdcp", {"smoothing": 0.6}, reference.dual_cross(holed, smoothing=0.6)),
        ("clbp", {"radius": 2.5}, reference.one_ring(holed, "clbp", radius=2.5)),
        ("mrelbp", {}, reference.mrelbp(holed)),
    ]:
        assert np.allclose(texgui.describe(IMAGE, name, mask=BLOB, **parameters), expected), name


@pytest.mark.filterwarnings("ignore:Applying `local_binary_pattern`")
@pytest.mark.parametrize(("samples", "radius"), [(8, 1), (16, 2), (24, 3)])
def test_lbp_codes_equal_scikit_images_where_there_are_no_ties(samples, radius):
    image = np.random.default_rng(1).random((30, 41))
    ours = texgui.maps(image, "lbp", samples=samples, radius=radius)
    theirs = local_binary_pattern(image, samples, radius, "uniform")
    assert ours["counted"].sum() == (30 - 2 * radius) * (41 - 2 * radius)
    assert np.array_equal(ours["lbp"][ours["counted"]], theirs[ours["counted"]])


def test_scales_join_single_rings():
    rings = [texgui.describe(IMAGE, "lbp", samples=8 * n, radius=n) for n in (1, 2, 3)]
    assert np.array_equal(texgui.describe(IMAGE, "lbp", scales=3), np.concatenate(rings))


@given(level=st.floats(-1e4, 1e4), radius=st.floats(1.1, 4))
def test_a_flat_patch_ties_in_every_direction(level, radius):
    image = np.random.default_rng(2).random((30, 30))
    image[5:25, 5:25] = level
    codes = texgui.maps(image, "cdcp", mapping="none", outer_radius=radius)
    assert (codes["dcp1_sign"][10:20, 10:20] == 255).all()
    assert (codes["dcp2_sign"][10:20, 10:20] == 255).all()


@given(seed=st.integers(0, 1000), turns=st.integers(1, 3))
def test_quarter_turns_change_nothing(seed, turns):
    image = texture(seed) // 8
    for name in ("cdcp", "lbp", "clbp", "ltp", "mrelbp"):
        turned = texgui.describe(np.rot90(image, turns), name)
        assert np.allclose(texgui.describe(image, name), turned), name


@pytest.mark.parametrize("name", ["cdcp", "mrelbp", "clbp", "gabor", "glcm", "dwt"])
def test_bands_give_what_one_piece_gives(name, monkeypatch):
    image = texture(3, (900, 700)).astype(np.float32)
    image[440:460, 100:300] = np.nan
    banded = texgui.describe(image, name)
    for module in ("kernels.sweep", "glcm", "dwt"):
        whole = lambda height, *_, **__: [slice(0, height)]  # noqa: E731
        monkeypatch.setattr(f"texgui.descriptors.{module}.bands", whole)
    assert np.allclose(texgui.describe(image, name), banded, atol=1e-5)


@pytest.mark.parametrize("crosses", ["separate", "pooled"])
def test_the_probe_and_the_bars_agree_with_the_maps(crosses):
    cdcp = create("cdcp", crosses=crosses)
    patch = cdcp.patch(IMAGE)
    inspection = cdcp.inspect(patch)
    assert np.array_equal(
        np.concatenate([chart.values.ravel() for chart in inspection.charts]), cdcp.vector(patch)
    )
    probe = inspection.probe(11, 23, cdcp.grey_scale(patch))
    assert len(probe.points) == 16
    assert float(probe.rows[2][2]) == pytest.approx(reference.normalised(IMAGE)[9, 23], abs=0.06)
    for chart, index in probe.bins:
        found = inspection.charts[chart].locate(index).values
        assert found[11, 23]
        if crosses == "separate":
            assert found.sum() / (36 * 43) == inspection.charts[chart].values.flat[index]
    for outside in [(1, 23), (11, 1), (11, 45), (38, 5)]:
        assert inspection.probe(*outside, cdcp.grey_scale(patch)) is None


def test_unmapped_cdcp_gives_maps_but_no_vector():
    with pytest.raises(ValueError, match="maps only"):
        texgui.describe(IMAGE, "cdcp", mapping="none")

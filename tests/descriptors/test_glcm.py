import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.feature import graycomatrix, graycoprops

import texgui
from tests.descriptors import reference
from tests.descriptors.reference import texture
from texgui.descriptors import create

IMAGE = texture()


def named(image, **parameters):
    glcm = create("glcm", **parameters)
    return dict(zip(glcm.columns(), texgui.describe(image, glcm), strict=True))


@given(
    shape=st.tuples(st.integers(6, 20), st.integers(6, 20)),
    levels=st.sampled_from([2, 8, 16, 256]),
    distance=st.integers(1, 5),
    holes=st.booleans(),
)
def test_matrices_and_properties_equal_the_reference(shape, levels, distance, holes):
    image = texture(1, shape).astype(float)
    if holes:
        image[2:4, 3] = np.nan
    glcm = create("glcm", levels=levels, distance=distance)
    quantised = reference.quantised(image, levels)
    expected = [
        reference.cooccurrence(quantised, levels, [s]) for s in reference.steps_at(distance)
    ]
    assert np.allclose(glcm.matrices(glcm.patch(image)), expected)
    properties = [reference.properties(matrix)[:4] for matrix in expected]
    assert np.allclose(texgui.describe(image, glcm), np.ravel(properties))


def test_properties_equal_scikit_images():
    ours = named(IMAGE, levels=8, range="fixed", high=256, properties="haralick")
    # scikit-image's 45° goes down and to the right, which is our 135°.
    theirs = graycomatrix(IMAGE // 32, [1], np.radians([0, 135, 90, 45]), 8, True, True)
    for our_name, their_name, factor in [
        ("contrast", "contrast", 1),
        ("correlation", "correlation", 1),
        ("energy", "energy", 1),
        ("angular_second_moment", "ASM", 1),
        ("inverse_difference_moment", "homogeneity", 1),
        ("variance", "variance", 1),
        ("sum_average", "mean", 2),
        ("entropy", "entropy", 1 / np.log(2)),
    ]:
        values = [ours[f"glcm{angle}_{our_name}"] for angle in (0, 45, 90, 135)]
        assert np.allclose(values, factor * graycoprops(theirs, their_name)[0]), our_name


def test_haralicks_other_features_follow_their_definitions():
    ours = named(IMAGE, levels=4, angles=0, properties="haralick")
    p = reference.cooccurrence(reference.quantised(IMAGE, 4), 4, [(0, 1)])
    cells, px = list(np.ndindex(4, 4)), p.sum(axis=1)
    sums = np.array([sum(p[i, j] for i, j in cells if i + j == k) for k in range(7)])
    gaps = np.array([sum(p[i, j] for i, j in cells if abs(i - j) == k) for k in range(4)])
    hxy, hxy1 = reference.entropy(p), -(p * np.log2(np.outer(px, px))).sum()
    hxy2 = reference.entropy(np.outer(px, px))
    q = np.einsum("ik,jk,i,k->ij", p, p, 1 / px, 1 / px)
    expected = {
        "sum_variance": np.cov(range(7), aweights=sums, ddof=0),
        "sum_entropy": reference.entropy(sums),
        "difference_variance": np.cov(range(4), aweights=gaps, ddof=0),
        "difference_entropy": reference.entropy(gaps),
        "information_correlation_1": (hxy - hxy1) / reference.entropy(px),
        "information_correlation_2": np.sqrt(1 - np.exp(-2 * (hxy2 - hxy))),
        "maximal_correlation": np.sqrt(np.sort(np.linalg.eigvals(q).real)[-2]),
    }
    for name, value in expected.items():
        assert ours[f"glcm0_{name}"] == pytest.approx(value), name


def test_45_degrees_is_up_and_to_the_right():
    rows, columns = np.indices((30, 30))
    stripes = (rows + columns) % 6 * 40.0
    near, far = named(stripes), named(stripes, distance=2)
    assert near["glcm45_contrast"] == 0 < near["glcm135_contrast"]
    assert far["glcm135_contrast"] != near["glcm135_contrast"]


@pytest.mark.parametrize("kind", ["sigma", "minmax", "percentile"])
def test_large_sixteen_bit_values_are_quantised_first(kind):
    shifted = IMAGE.astype(np.uint16) + 40_000
    expected = texgui.describe(IMAGE, "glcm", range=kind)
    assert np.allclose(texgui.describe(shifted, "glcm", range=kind), expected)


def test_a_line_reports_the_angles_that_have_pairs():
    line = np.zeros(IMAGE.shape, bool)
    line[7, 3:30] = True
    with pytest.warns(UserWarning, match="too thin for glcm45, glcm90, glcm135"):
        vector = texgui.describe(IMAGE, "glcm", mask=line, properties="haralick").reshape(4, -1)
    assert np.isfinite(vector[0]).all()
    assert np.isnan(vector[1:]).all()


@pytest.mark.parametrize(
    ("window", "distance", "angles"), [(5, 1, (0, 45, 90, 135)), (7, 3, (45,)), (31, 2, (0, 135))]
)
def test_sliding_maps_equal_the_reference(window, distance, angles):
    image = texture(2, (13, 17)).astype(float)
    image[:6, :6] = 100
    image[8:10, 9] = np.nan
    maps = texgui.maps(image, "glcm", window=window, levels=8, distance=distance, angles=angles)
    ours = np.dstack(
        [maps[n] for n in ("contrast", "correlation", "homogeneity", "energy", "entropy")]
    )
    levels, half = reference.quantised(image, 8), window // 2
    steps = [reference.steps_at(distance)[angle // 45] for angle in angles]
    for r, c in np.ndindex(image.shape):
        part = levels[max(0, r - half) : r + half + 1, max(0, c - half) : c + half + 1]
        expected = reference.properties(reference.cooccurrence(part, 8, steps))
        expected = np.nan if np.isnan(image[r, c]) else expected
        assert np.allclose(ours[r, c], expected, atol=1e-6, equal_nan=True), (r, c)


def test_sliding_maps_have_no_seams_between_bands():
    image = texture(4, (300, 400))
    options = {"range": "full", "window": 9}
    whole, strip = (texgui.maps(part, "glcm", **options) for part in (image, image[:, :30]))
    assert np.array_equal(whole["entropy"][:, :26], strip["entropy"][:, :26])

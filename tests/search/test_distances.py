import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.metrics.pairwise import additive_chi2_kernel

from texgui.descriptors import create
from texgui.search.distances import DISTANCES, choose_distance, distances_for
from texgui.search.table import Table

REFERENCES = {
    "chi2": lambda q, x: -additive_chi2_kernel(q, x),
    "euclidean": cdist,
    "manhattan": lambda q, x: cdist(q, x, "cityblock"),
    "cosine": lambda q, x: cdist(q, x, "cosine"),
    "minkowski": lambda q, x: cdist(q, x, "minkowski", p=3),
    "spearman": lambda q, x: cdist(rankdata(q, axis=1), rankdata(x, axis=1), "correlation"),
    "intersection": lambda q, x: 1 - np.minimum(q[:, None], x).sum(axis=2) / q.sum(axis=1)[:, None],
    "log-likelihood": lambda q, x: (
        (q[:, None] + 1e-5) * np.log((q[:, None] + 1e-5) / (x + 1e-5))
    ).sum(axis=2),
}


def histograms(count, bins, seed):
    random = np.random.default_rng(seed)
    counts = random.integers(0, 4, (count, bins)) * random.integers(0, 9, (count, bins))
    counts[:, 0] = 100
    return counts / counts.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("name", DISTANCES)
@given(st.integers(1, 5), st.integers(1, 11), st.integers(2, 70))
def test_equals_the_reference(name, queries, points, bins):
    q, x = histograms(queries, bins, 1), histograms(points, bins, 2)
    found = Table(DISTANCES[name], x).distances(q)
    np.testing.assert_allclose(found, REFERENCES[name](q, x), rtol=1e-4, atol=2e-6)


@pytest.mark.parametrize("queries, points", [(1, 30_001), (70, 1_003)])
def test_work_that_is_split_into_tasks_is_whole(queries, points):
    q, x = histograms(queries, 400, 1), histograms(points, 400, 2)
    found = Table(DISTANCES["chi2"], np.asfortranarray(x)).distances(q)
    np.testing.assert_allclose(found, REFERENCES["chi2"](q, x), rtol=1e-4)


@pytest.mark.parametrize("name", DISTANCES)
def test_equal_vectors_are_at_exactly_zero(name):
    x = np.vstack([histograms(6, 37, 3), np.zeros(37)])
    found = Table(DISTANCES[name], x).distances(x)
    assert np.isfinite(found).all()
    assert not found.diagonal().any()


def test_a_gap_costs_what_it_costs_the_other_points():
    points = np.array([[0, 1], [0, 3], [1, np.nan]], np.float32)
    table = Table(DISTANCES["manhattan"], points)
    assert table.distances(np.zeros((1, 2))).tolist() == [[1, 3, 1 + 2]]
    assert table.distances(np.zeros((1, 2)), np.array([2, 0])).tolist() == [[3, 1]]


def test_vectors_of_another_length_do_not_reach_a_kernel():
    with pytest.raises(ValueError, match="Cannot compare"):
        DISTANCES["chi2"].sums(np.ones((1, 5)), np.ones((3, 4)))


def test_only_suitable_distances_are_offered():
    assert distances_for(create("cdcp"))[0].name == "chi2"
    assert distances_for(create("glcm"))[0].name == "euclidean"
    with pytest.raises(ValueError, match=r"does not suit glcm.*euclidean"):
        choose_distance(create("glcm"), "chi2")
    with pytest.raises(ValueError, match="unknown"):
        choose_distance(create("cdcp"), "nearest")

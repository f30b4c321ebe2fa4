import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from texgui import Library
from texgui.descriptors import create
from texgui.search import feedback
from texgui.search.distances import distances_for
from texgui.search.feedback import FEEDBACK
from texgui.search.ranker import Ranker
from texgui.search.spaces import fit_space

FEATURES, HISTOGRAM = create("co-dglcm"), create("cdcp")


@pytest.mark.parametrize("kind", FEEDBACK)
@pytest.mark.parametrize("descriptor", [FEATURES, HISTOGRAM], ids=["features", "histogram"])
@given(st.sampled_from([1, 2, 3, 30]), st.integers(0, 999), st.data())
def test_order_of_a_ranking(kind, descriptor, count, seed, data):
    random = np.random.default_rng(seed)
    vectors = random.dirichlet(np.ones(12), count)[random.integers(0, count, count)]
    if seed % 2:
        vectors[random.random(count) < 0.3, 8:] = np.nan
    marks = np.array(data.draw(st.lists(st.integers(-1, 1), min_size=count, max_size=count)))
    marks[0] = 0
    distance = data.draw(st.sampled_from(distances_for(descriptor)))
    ranker = Ranker.fit(descriptor, vectors)
    asked = (np.flatnonzero(marks > 0), np.flatnonzero(marks < 0))

    rows, distances = ranker.rank(0, 99, *asked, distance=distance, feedback=kind)

    assert sorted(rows) == list(range(count))
    assert rows[0] == distances[0] == 0
    assert np.isfinite(distances).all()
    assert (np.diff(distances) >= 0).all()
    duplicate = ranker.distances(vectors[:1], distance)[0] <= 1e-7
    assert duplicate[(vectors == vectors[0]).all(axis=1)].all()
    tiers = np.select([marks < 0, duplicate, marks > 0], [3, 0, 1], 2)
    assert (np.diff(tiers[rows]) >= 0).all()
    fewer = ranker.rank(0, 2, *asked, distance=distance, feedback=kind)
    assert fewer.rows.tolist() == rows[:2].tolist()


def precision(ranker, labels, queries, rounds, kind="elm", shown=25, marked=25):
    scores = []
    for query in queries:
        seen = set()
        rows = ranker.rank(query, shown).rows
        for _ in range(rounds):
            seen |= set(rows[-marked:]) - {query}
            relevant = {row for row in seen if labels[row] == labels[query]}
            rows = ranker.rank(query, shown, relevant, seen - relevant, feedback=kind).rows
        scores.append(np.mean(labels[rows] == labels[query]))
    return 100 * np.mean(scores)


@pytest.mark.parametrize("kind", FEEDBACK)
@pytest.mark.parametrize("marked", [2, 25])
def test_feedback_does_better_than_moving_the_marked_rows_alone(clusters, kind, marked):
    vectors, labels = clusters()
    asked = (Ranker.fit(FEATURES, vectors), labels, range(0, len(labels), 2), 1)
    assert precision(*asked, kind, marked=marked) > precision(*asked, None, marked=marked)


def test_one_irrelevant_mark_keeps_the_neighbourhood(clusters):
    ranker = Ranker.fit(FEATURES, clusters()[0])
    before = ranker.rank(0, 20).rows
    after = ranker.rank(0, 10, irrelevant=before[1:2]).rows
    assert len(set(after) & set(before)) >= 7


@pytest.mark.parametrize("kind", ["elm", "expansion"])
def test_rows_beyond_the_shortlist_follow_in_plain_order(clusters, monkeypatch, kind):
    monkeypatch.setattr(feedback, "SHORTLIST", 40)
    ranker = Ranker.fit(FEATURES, clusters()[0])
    plain = ranker.rank(0, 180).rows.tolist()
    rows = ranker.rank(0, 180, plain[3:6], feedback=kind).rows.tolist()
    assert rows[45:] == [row for row in plain if row in rows[45:]]
    assert rows != plain


@pytest.mark.parametrize("kind", FEEDBACK)
def test_marks_from_outside_steer_as_marked_rows_do(clusters, kind):
    vectors, _ = clusters()
    ranker, marks = Ranker.fit(FEATURES, vectors), ([90, 91], [1, 2])
    inside = ranker.rank(0, 180, *marks, feedback=kind).rows
    outside = ranker.rank(0, 180, *(vectors[rows] for rows in marks), feedback=kind).rows
    assert inside[3:-2].tolist() == [row for row in outside if row not in (0, 1, 2, 90, 91)]


def test_ties_do_not_follow_the_order_of_the_rows():
    rows = Ranker.fit(HISTOGRAM, np.ones((100, 4))).rank(0, 20).rows
    assert np.bincount(rows // 25).min() >= 3


def test_a_query_is_compared_on_the_columns_that_it_has():
    vectors = np.random.default_rng(0).random((20, 8))
    query = np.where(np.arange(8) < 5, vectors[7] + 0.01, np.nan)
    for distance in distances_for(HISTOGRAM):
        whole = Ranker.fit(HISTOGRAM, vectors).rank(query, distance=distance)
        part = Ranker.fit(HISTOGRAM, vectors[:, :5]).rank(query[:5], distance=distance)
        np.testing.assert_array_equal(whole, part)


def test_entries_with_gaps_are_not_favoured():
    vectors = np.random.default_rng(0).random((400, 36))
    vectors[200:, 4:] = np.nan
    ranker = Ranker.fit(FEATURES, vectors)
    assert np.mean([ranker.rank(query, 10).rows >= 200 for query in range(50)]) <= 0.5
    assert ranker.rank(vectors[300]).rows[0] == 300


def test_distances_of_many_agree_with_single_queries():
    vectors = np.random.default_rng(0).random((9, 6))
    vectors[[2, 7], 3:] = np.nan
    ranker = Ranker.fit(FEATURES, vectors[:6])
    for vector, found in zip(vectors[6:], ranker.distances(vectors[6:]), strict=True):
        rows, distances = ranker.rank(vector)
        np.testing.assert_allclose(found[rows], distances, rtol=1e-6)


def test_min_max_ignores_rounding_and_overflow():
    vectors = np.array([[2, 1, 0, np.nan], [4, 1 + 2e-7, 1e-17, 1], [6, 1, 0, 3], [2, 1, 0, 1e300]])
    expected = [[0, 0, 0, np.nan], [0.5, 0, 0, 0], [1, 0, 0, 1], [0, 0, 0, np.nan]]
    np.testing.assert_array_equal(Ranker.fit(FEATURES, vectors).points, expected)
    assert fit_space(FEATURES, vectors).transform(np.full((1, 4), 10, np.float32))[0, 0] == 2


def test_refusals():
    ranker = Ranker.fit(HISTOGRAM, np.eye(4))
    for asked, message in [
        ({"top": 0}, "at least 1"),
        ({"relevant": [1], "irrelevant": [1]}, "both relevant and irrelevant"),
        ({"feedback": "svm"}, "no feedback 'svm'"),
    ]:
        with pytest.raises(ValueError, match=message):
            ranker.rank(0, **asked)
    with pytest.raises(ValueError, match="too small"):
        ranker.rank(np.full(4, np.nan))


def test_feedback_reaches_the_papers_figure_on_rotated_brodatz(real_set):
    library = Library.open(real_set("brodatz-rotated"), "co-dglcm", 128)
    labels = np.array([item.path.name.split(".")[0] for item in library.items])
    ranker = Ranker.fit(library.descriptor, library.vectors())
    assert precision(ranker, labels, range(0, len(labels), 5), rounds=2) >= 96.35

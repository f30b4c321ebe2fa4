import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from texgui.search import elm
from texgui.search.elm import Elm


def test_kernel_form_is_kernel_ridge_regression(clusters, monkeypatch):
    monkeypatch.setattr(elm, "_CHUNK", 50)
    points, labels = clusters()
    reference = KernelRidge(alpha=1 / 100, kernel="rbf", gamma=1 / 100)
    reference.fit(points[::2], np.eye(6)[labels[::2]])
    outputs = (
        Elm(form="kernel", width=100, c=100).fit(points[::2], labels[::2]).outputs(points[1::2])
    )
    np.testing.assert_allclose(outputs, reference.predict(points[1::2]), atol=1e-8)


def test_random_nodes_approach_the_kernel_form_and_follow_their_seed(clusters, monkeypatch):
    monkeypatch.setattr(elm, "_CHUNK", 50)
    points, labels = clusters()

    def outputs(**settings):
        return Elm(c=1, nodes=800, **settings).fit(points[:, :4], labels).outputs(points[:, :4])

    assert abs(outputs(form="random") - outputs(form="kernel")).mean() < 0.02
    assert np.array_equal(outputs(form="random"), outputs(form="random"))
    assert not np.array_equal(outputs(form="random"), outputs(form="random", seed=1))


def test_default_width_follows_the_scale_of_the_data(clusters):
    points, labels = clusters()
    small, large = (
        Elm().fit(points[::2] * s, labels[::2]).outputs(points * s) for s in (1e-3, 1e4)
    )
    np.testing.assert_allclose(small, large, atol=1e-6)


def test_names_gaps_and_equal_points():
    points = np.array([[0, 0], [0, np.nan], [5, 5], [5, 4]])
    classifier = Elm().fit(points, ["oak", "oak", "ash", "ash"])
    assert classifier.predict(np.array([[np.nan, 0], [6, 5]])).tolist() == ["oak", "ash"]
    assert Elm().fit(np.ones((3, 2)), [1, 2, 2]).predict(np.ones((1, 2))) == [2]


@pytest.mark.parametrize("settings", [{"form": "deep"}, {"c": 0}, {"width": -1}, {"nodes": 10**6}])
def test_bad_settings(settings):
    with pytest.raises(ValueError, match="ELM"):
        Elm(**settings)


def test_too_many_rows_for_the_kernel_form_are_refused_or_go_to_random_nodes():
    points = np.arange(20_000.0)[:, None]
    with pytest.raises(ValueError, match="random hidden nodes"):
        Elm(form="kernel").fit(points, points[:, 0] > 9_999)
    classifier = Elm(nodes=20).fit(points, points[:, 0] > 9_999)
    assert classifier.predict(points[[100, -100]]).tolist() == [False, True]

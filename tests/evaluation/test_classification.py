from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import confusion_matrix
from sklearn.metrics.pairwise import additive_chi2_kernel
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from texgui.evaluation.classification import accuracy_of, folds_of, with_grouped
from texgui.evaluation.classifiers import guess
from texgui.evaluation.settings import Classification, Retrieval
from texgui.search.elm import Elm
from texgui.search.spaces import SPACES
from texgui.workers import Cancelled, cancellable

LABELS = [0] * 23 + [1] * 12 + [2] * 17 + [3] * 10


def test_folds_are_those_of_scikit_learn(made_up):
    @given(st.permutations(LABELS), st.integers(2, 10), st.integers(0, 99))
    def check(labels, count, seed):
        ours = folds_of(made_up(labels).examples, Classification(folds=count, seed=seed))
        theirs = StratifiedKFold(count, shuffle=True, random_state=seed).split(labels, labels)
        assert [[p.tolist() for p in f] for f in ours] == [[p.tolist() for p in f] for f in theirs]

    check()


def test_scaled_nearest_neighbour_equals_scikit_learn(made_up):
    described = made_up(LABELS, noise=3)
    result = accuracy_of(described, Classification())
    model = make_pipeline(MinMaxScaler(), KNeighborsClassifier(1))
    scores = 100 * cross_val_score(model, described.vectors, LABELS, cv=result.folds)
    matrix = confusion_matrix(
        LABELS, cross_val_predict(model, described.vectors, LABELS, cv=result.folds)
    )
    assert 30 < result.accuracy < 95
    assert (result.accuracy, result.spread) == pytest.approx((scores.mean(), scores.std(ddof=1)))
    assert result.confusion.tolist() == matrix.tolist()
    assert list(result.per_class.values()) == pytest.approx(100 * matrix.diagonal() / matrix.sum(1))
    assert len(result.confused()) == matrix.sum() - matrix.trace()
    assert all(len(result.confused(*cell)) == count for cell, count in np.ndenumerate(matrix))


def test_chi2_neighbour_equals_scikit_learn(made_up):
    described, labels = made_up(LABELS, "lbp", noise=3), np.array(LABELS)
    result = accuracy_of(described, Classification())
    likeness = additive_chi2_kernel(described.vectors)
    for train, test in result.folds:
        nearest = train[likeness[np.ix_(test, train)].argmax(axis=1)]
        assert result.predicted[test].tolist() == labels[nearest].tolist()


def test_kernel_elm_equals_kernel_ridge_regression(made_up):
    described, targets = made_up(LABELS, noise=4), np.eye(4)[LABELS]
    result = accuracy_of(described, Classification(classifier="elm", elm_width=5, elm_c=10))
    model = make_pipeline(MinMaxScaler(), KernelRidge(alpha=0.1, kernel="rbf", gamma=0.2))
    outputs = cross_val_predict(model, described.vectors, targets, cv=result.folds)
    assert result.predicted.tolist() == outputs.argmax(axis=1).tolist()


def test_random_nodes_follow_the_seed(made_up):
    described = made_up(LABELS)
    how = Classification(classifier="elm", elm_form="random", elm_nodes=40)
    parts = described.descriptor, described.vectors, np.array(LABELS), described.vectors
    first, again, other = (guess(*parts, replace(how, seed=seed)).scores for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize("classifier", ["nn", "elm"])
@pytest.mark.parametrize("name", ["lbp", "dwt", "fused"])
def test_nothing_fitted_sees_the_test_part(made_up, monkeypatch, name, classifier):
    described = made_up([0, 1] * 8, name, splits=["train"] * 10 + ["test"] * 4 + [None] * 2)
    space, fitted = SPACES[described.descriptor.kind], []
    fit_space, fit_elm = space.fit, Elm.fit
    monkeypatch.setattr(space, "fit", lambda d, v: fitted.append(v.tobytes()) or fit_space(d, v))
    monkeypatch.setattr(Elm, "fit", lambda e, p, c: fitted.append(p.tobytes()) or fit_elm(e, p, c))
    how = Classification(protocol="split", classifier=classifier)
    before = accuracy_of(described, how)
    first, fitted[:] = list(fitted), []
    described.vectors[11:] *= 1000
    after = accuracy_of(described, how)
    assert fitted == first
    assert len(first) == 1 + (classifier == "elm")
    assert after.predicted[10] == before.predicted[10]
    assert after.confusion.sum() == 4


def test_ties_do_not_follow_the_order_of_the_files(made_up):
    described = made_up(sorted([0, 1, 2, 3] * 10))
    described.vectors[:] = 1
    parts = described.descriptor, described.vectors, described.examples.labels, described.vectors
    assert {guess(*parts, Classification(seed=n)).labels[0] for n in range(30)} == {0, 1, 2, 3}
    result = accuracy_of(described, Classification())
    assert result.accuracy == 25
    assert result.caveats == ["Test images with an exact copy in training: 40."]


def test_grouped_folds_show_what_tiles_of_one_image_hide(made_up):
    described = made_up([0, 1, 2] * 7, tiles=4, noise=0.01)
    described.vectors[:] += 50 * np.random.default_rng(0).random((21, 20)).repeat(4, axis=0)
    parted = with_grouped(accuracy_of(described, Classification()))
    grouped = accuracy_of(described, Classification(grouped=True))
    assert (parted.accuracy, parted.grouped, grouped.grouped) == (100, False, True)
    assert parted.accuracy_grouped == grouped.accuracy < 70
    assert "Not grouped" in parted.caveats[0]
    assert grouped.caveats == ["Grouped by image."]
    assert sorted(np.concatenate([fold.test for fold in grouped.folds])) == list(range(84))


def test_each_angle_is_left_out_in_turn(made_up):
    described = made_up([0, 1] * 6, angles=[0.0] * 4 + [30.0] * 4 + [60.0] * 4, noise=0.1)
    described.vectors[8:] = described.vectors[[1, 0, 3, 2]] + 2
    result = accuracy_of(described, Classification(protocol="leave-angle-out"))
    assert [fold.test.tolist() for fold in result.folds] == np.arange(12).reshape(3, 4).tolist()
    assert list(result.per_angle) == [0, 30, 60]
    assert list(result.per_angle.values()) == result.per_fold
    assert result.per_angle[60] < result.per_angle[0] == 100


@pytest.mark.parametrize(
    ("extras", "how", "message"),
    [
        ({}, {}, r"c1 has only 2 images, too few for 10 folds.*--folds 2"),
        ({}, {"protocol": "split"}, "no split of its own"),
        ({}, {"protocol": "leave-angle-out"}, "not known to have different angles"),
        ({"angles": [0, 5, None, 0, 5]}, {"protocol": "leave-angle-out"}, "has no angle"),
        ({"splits": ["train"] * 3 + ["test"] * 2}, {"protocol": "split"}, "c1 has test images but"),
        (
            {"angles": [0, 5, 5, 0, 0]},
            {"protocol": "leave-angle-out"},
            "c1 has images at one angle",
        ),
    ],
)
def test_a_set_that_does_not_suit_the_protocol_is_refused(made_up, extras, how, message):
    with pytest.raises(ValueError, match=message):
        accuracy_of(made_up([0, 0, 0, 1, 1], **extras), Classification(**how))


def test_classes_of_one_image_cannot_be_grouped(made_up):
    described = made_up([0, 1], tiles=12)
    assert with_grouped(accuracy_of(described, Classification())).accuracy_grouped is None
    with pytest.raises(ValueError, match="come from one image"):
        accuracy_of(described, Classification(grouped=True))


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (Classification, "folds", 1),
        (Classification, "folds", 2.5),
        (Classification, "protocol", "holdout"),
        (Classification, "classifier", "svm"),
        (Classification, "seed", -1),
        (Retrieval, "top", 0),
        (Retrieval, "rounds", 21),
        (Retrieval, "queries", 0),
        (Retrieval, "feedback", "magic"),
        (Retrieval, "pipeline", "mine"),
    ],
)
def test_a_wrong_setting_is_named(kind, name, value):
    with pytest.raises(ValueError, match=name):
        kind(**{name: value})


def test_it_reports_progress_and_stops_when_cancelled(made_up):
    stop, seen = Event(), []

    def progress(done, total):
        seen.append((done, total))
        if done == 2:
            stop.set()

    with cancellable(stop), pytest.raises(Cancelled):
        accuracy_of(made_up(LABELS), Classification(), progress)
    assert seen == [(0, 10), (1, 10), (2, 10)]

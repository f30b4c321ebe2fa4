import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import minmax_scale

from texgui.evaluation.retrieval import precision_of, with_features_alone
from texgui.evaluation.settings import Retrieval
from texgui.search.feedback import FEEDBACK
from texgui.search.ranker import Ranker

LABELS = np.repeat([0, 1, 2], [30, 20, 25])


def test_scores_equal_a_plain_reference(made_up):
    described = made_up(LABELS, noise=3)
    result = precision_of(described, Retrieval(top=10, rounds=0))
    distances = cdist(*[minmax_scale(described.vectors.astype(float))] * 2)
    alike = LABELS[distances.argsort(axis=1)] == LABELS[:, None]
    found = alike.cumsum(axis=1)
    assert result.precision_curves[0] == pytest.approx(100 * found.mean(0) / np.arange(1, 76))
    assert result.recall_curves[0] == pytest.approx(100 * (found / found[:, -1:]).mean(0))
    assert result.precision == pytest.approx([100 * alike[:, :10].mean()])
    assert result.precision_unmarked == pytest.approx([100 * alike[:, 1:11].mean()])
    assert result.per_class["c1"] == pytest.approx(100 * alike[30:50, :10].mean())
    average = np.mean([average_precision_score(row[1:], -np.arange(74)) for row in alike])
    assert result.mean_average_precision == pytest.approx(100 * average)


@pytest.mark.parametrize("feedback", FEEDBACK)
def test_rounds_are_those_of_a_user_who_marks_what_is_shown(made_up, feedback):
    described = made_up(LABELS, noise=3)
    ranker, scores = Ranker.fit(described.descriptor, described.vectors), np.zeros((2, 3))
    for query, label in enumerate(LABELS):
        marks = {}
        for turn in range(3):
            liked, rejected = ([row for row in marks if marks[row] == k] for k in (True, False))
            rows = ranker.rank(query, 75, liked, rejected, feedback=feedback).rows
            fresh = [row for row in rows if row != query and row not in marks]
            scores[:, turn] += [np.mean(LABELS[part[:6]] == label) for part in (rows, fresh)]
            marks |= {row: LABELS[row] == label for row in rows[:6] if row != query}
    result = precision_of(described, Retrieval(top=6, feedback=feedback))
    assert [result.precision, result.precision_unmarked] == pytest.approx(100 * scores / 75)
    assert result.precision[2] > result.precision[0]


def test_equal_vectors_score_no_better_than_chance(made_up):
    described = made_up(np.repeat(np.arange(4), 40))
    described.vectors[:] = 1
    result = precision_of(described, Retrieval(rounds=0))
    assert result.precision_unmarked[0] == pytest.approx(25, abs=1.5)


def test_only_the_pipeline_trained_on_all_knows_the_query(made_up):
    described = made_up(LABELS, noise=1000)  # nothing can be learnt, only remembered
    fair, leaky = (
        with_features_alone(precision_of(described, Retrieval(top=10, rounds=0, pipeline=name)))
        for name in ("paper", "paper-trained-on-all")
    )
    assert fair.precision[0] < 60 < 99 < leaky.precision[0]
    assert "query included" in leaky.caveats[0]
    assert fair.precision_features == precision_of(described, Retrieval(top=10)).precision[0]


def test_a_sample_of_queries_follows_the_seed(made_up):
    described, totals = made_up(LABELS, noise=3), set()
    first, again, other = (
        precision_of(described, Retrieval(queries=9, seed=n), lambda _, t: totals.add(t)).precision
        for n in (0, 0, 1)
    )
    assert first == again != other
    assert totals == {9}


def test_small_classes_are_pointed_out_and_small_sets_refused(made_up):
    result = precision_of(made_up([0] * 4 + [1] * 4 + [2], noise=0.01), Retrieval(top=8))
    assert f"cannot pass {result.precision[0]:.2f} %" in result.caveats[0]
    assert result.mean_average_precision == 100
    with pytest.raises(ValueError, match=r"only 6 images.*--top 3"):
        precision_of(made_up([0, 1] * 3), Retrieval())
    with pytest.raises(ValueError, match="No class has a second image"):
        precision_of(made_up([0, 1, 2]), Retrieval(top=2))

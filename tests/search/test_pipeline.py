import numpy as np
import pytest

from texgui import Library
from texgui.descriptors import create
from texgui.search.elm import Elm
from texgui.search.pipeline import Pipeline
from texgui.search.ranker import Ranker


@pytest.fixture
def labelled(clusters):
    vectors, labels = clusters()
    return Ranker.fit(create("co-dglcm"), vectors), labels


def test_the_class_comes_first(labelled):
    ranker, labels = labelled
    pipeline = Pipeline(ranker, labels)
    plain, classified = (
        np.mean([labels[way.rank(query).rows] == labels[query] for query in range(180)])
        for way in (ranker, pipeline)
    )
    assert classified > plain + 0.1
    assert (np.diff(pipeline.rank(0, 180).distances) >= 0).all()


@pytest.mark.parametrize("marks", [((), ()), ([41], [3, 4]), ([40], [3])])
def test_the_querys_own_label_changes_nothing(labelled, marks):
    ranker, labels = labelled
    wrong = labels.copy()
    wrong[40] = 5
    rankings = [Pipeline(ranker, given).rank(40, 180, *marks) for given in (labels, wrong)]
    np.testing.assert_array_equal(*rankings)


def test_training_on_all_does_read_it(labelled):
    ranker, labels = labelled
    wrong = labels.copy()
    wrong[40] = 5
    rows = Pipeline(ranker, wrong, "paper-trained-on-all").rank(40).rows
    assert (wrong[rows] == 5).all()


def test_marks_retrain_only_under_95_per_cent(labelled, monkeypatch):
    ranker, labels = labelled
    pipeline, fits, fit = Pipeline(ranker, labels), [], Elm.fit
    pipeline.rank(0)
    monkeypatch.setattr(Elm, "fit", lambda *given: fits.append(1) or fit(*given))
    pipeline.rank(0, 25, range(1, 19), [100])
    assert not fits
    pipeline.rank(0, 25, range(1, 18), [100])
    assert len(fits) == 1


def test_marks_correct_the_class(labelled):
    ranker, labels = labelled
    pipeline = Pipeline(ranker, labels)
    shown = pipeline.rank(0).rows[1:]
    first = np.bincount(labels[shown]).argmax()
    assert (labels[pipeline.rank(0, 25, [], shown).rows[1:]] != first).mean() > 0.8
    assert (labels[pipeline.rank(0, 25, [100], shown).rows[1:]] == labels[100]).all()


def test_unlabelled_rows_are_classified(labelled):
    ranker, labels = labelled
    some = [None if row % 3 == 0 else f"class {label}" for row, label in enumerate(labels)]
    rows = Pipeline(ranker, some).rank(1).rows
    assert (labels[rows[rows % 3 == 0]] == 0).sum() >= 4


def test_one_class_is_refused(labelled):
    with pytest.raises(ValueError, match="two classes"):
        Pipeline(labelled[0], ["oak"] * 180)


def test_in_a_library_the_labels_decide_only_with_the_pipeline(folder):
    sheet = folder / "labels.csv"
    lines = [f"{p.relative_to(folder)},{p.parent.name == 'fine'}" for p in folder.glob("*/*")]
    sheet.write_text("\n".join(["file,label", *lines]))
    library = Library.open(folder, preset="co-dglcm-pipeline", labels=sheet)
    query = folder / "streaks" / "0.bmp"
    hits = library.search(query, 10)
    assert {hit.path.parent.name for hit in hits} == {"streaks", "coarse"}
    plain = Library.open(folder, "co-dglcm").search(query)
    assert library.search(query, pipeline="") == plain != library.search(query)
    with pytest.raises(ValueError, match="no pipeline"):
        library.search(query, pipeline="other")


def test_a_region_does_not_learn_the_label_of_its_image(folder):
    misfiled = (folder / "coarse" / "0.bmp").rename(folder / "fine" / "9.bmp")
    library = Library.open(folder, "cdcp")
    for pipeline, expected in (("paper", "coarse"), ("paper-trained-on-all", "fine")):
        hits = library.search(f"{misfiled}@0,0,48,47", 4, pipeline=pipeline)
        assert {hit.path.parent.name for hit in hits if hit.path != misfiled} == {expected}

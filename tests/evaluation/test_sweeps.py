import numpy as np
import pytest
from PIL import Image

import texgui
from texgui.descriptors import create, descriptor_types
from texgui.evaluation import sweeps
from texgui.evaluation.axes import make_axis, sweepable
from texgui.evaluation.settings import Classification
from texgui.evaluation.trials import Trial
from texgui.io import items
from texgui.io.labels import read_dataset

GRID = {"inner_radius": [1, 3], "outer_radius": [2, 4]}


@pytest.mark.parametrize("score", ["accuracy", "precision"])
def test_each_point_equals_an_evaluation_with_its_parameters(textures, score):
    how = {"folds": 3} if score == "accuracy" else {"top": 90, "rounds": 0}
    alone = texgui.evaluate_classification if score == "accuracy" else texgui.evaluate_retrieval
    result = texgui.sweep(textures, "cdcp", 16, vary=GRID, score=score, **how)
    first, second, invalid, last = result.points
    for point in (first, second, last):
        assert point.score == pytest.approx(
            alone(textures, "cdcp", 16, **how, **point.values).score
        )
    assert len({first.score, second.score, last.score}) == 3
    assert invalid.score is None
    assert "must be less than outer_radius" in invalid.reason
    assert result.best.score == np.nanmax(result.scores())


def test_points_come_one_by_one(textures):
    trial = Trial(create("lbp"), Classification(folds=3))
    axes = [make_axis(trial.descriptor, "radius", "1:3")]
    steps = sweeps.sweep_points(read_dataset(textures), trial, axes, None)
    assert [np.isfinite(step.scores()).sum() for step in steps] == [0, 1, 2, 3]


def test_each_image_is_read_once_where_memory_allows(textures, monkeypatch):
    reads, read = [], items.read_image
    monkeypatch.setattr(items, "read_image", lambda *file: reads.append(file) or read(*file))
    roomy = texgui.sweep(textures, "lbp", vary={"radius": [1, 2]}, folds=3)
    assert len(reads) == 18
    reads.clear()
    monkeypatch.setattr(sweeps, "KEPT_BYTES", 10 * 64 * 64)
    assert texgui.sweep(textures, "lbp", vary={"radius": [1, 2]}, folds=3).points == roomy.points
    assert len(reads) == 18 + 2 * 8


def test_a_point_must_describe_every_readable_image(textures):
    (textures / "fine" / "broken.png").write_bytes(b"no image")
    Image.fromarray(np.eye(8, dtype="u1")).save(textures / "fine" / "tiny.png")
    Image.fromarray(np.eye(2, dtype="u1")).save(textures / "fine" / "dot.png")
    Image.fromarray(np.full((64, 64), np.nan, "f4")).save(textures / "fine" / "void.tif")
    result = texgui.sweep(textures, "lbp", vary={"radius": [1, 5]}, folds=3)
    alone = texgui.evaluate_classification(textures, "lbp", folds=3)
    for examples in (result.examples, alone.examples):
        assert [problem.path.stem for problem in examples.problems] == ["broken", "dot", "void"]
    assert result.best == result.points[0]
    assert "tiny.png" in result.points[1].reason


@pytest.mark.parametrize(
    ("descriptor", "name", "text", "values"),
    [
        ("cdcp", "Inner-Radius", "1, 2.5,1", (1, 2.5)),
        ("cdcp", "smoothing", "0:0.3:0.1", (0, 0.1, 0.2, 0.3)),
        ("cdcp", "mapping", "riu2 count", ("riu2", "count")),
        ("cdcp", "normalise", None, (False, True)),
        ("glcm", "angles", "0+90,45", ((0, 90), (45,))),
    ],
)
def test_values_as_people_type_them(descriptor, name, text, values):
    assert make_axis(create(descriptor), name, text).values == values


@pytest.mark.parametrize("text", ["", "1:3:0", "3:1", "1:x", "1:2:1e-9", "1:inf", "99", "1:2:3:4"])
def test_wrong_values_are_refused(text):
    with pytest.raises(ValueError, match=r"inner_radius|FROM:TO:STEP"):
        make_axis(create("cdcp"), "inner_radius", text)


@pytest.mark.parametrize("descriptor", [*map(create, descriptor_types())], ids=descriptor_types())
def test_every_parameter_has_usual_values_that_read_back(descriptor):
    for name in sweepable(descriptor):
        axis = make_axis(descriptor, name)
        assert len(axis.values) > 1, name
        assert getattr(descriptor, name) in axis.values
        assert make_axis(descriptor, name, str(axis)) == axis

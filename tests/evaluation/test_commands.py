import csv
import json
import shlex
import shutil

import numpy as np
import pytest
import tifffile
from typer.testing import CliRunner

import texgui
from texgui.cli.commands import app


@pytest.fixture
def run(textures, monkeypatch):
    """Runs a command beside the folder `set`."""
    monkeypatch.chdir(textures.parent)

    def invoke(line, status=0):
        result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


def rows_of(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_classification_as_json_equals_the_api(run, textures):
    result = run("evaluate classification set -d lbp --tile 8 -p radius=2 --json")
    data, same = (
        json.loads(result.stdout),
        texgui.evaluate_classification(textures, "lbp", 8, radius=2),
    )
    assert 40 < data["accuracy"] == same.accuracy < 100
    assert (data["grouped"], data["accuracy_grouped"]) == (False, same.accuracy_grouped)
    assert len(data["confused"]) == len(same.confused())
    assert list(data["per_angle"]) == ["0", "30", "60"]
    assert data["parameters"]["radius"] == 2
    assert data["milliseconds_per_image"] > 0
    assert "Labels from the sub-folders" in result.stderr


def test_retrieval_gives_one_value_before_feedback_and_one_a_round(run):
    data = json.loads(run("evaluate retrieval set --top 5 --rounds 3 --json").stdout)
    assert data["descriptor"] == "fused"
    assert len(data["precision"]) == len(data["precision_unmarked"]) == 4
    assert data["precision"][-1] == 100


def test_methods_side_by_side(run):
    line = "evaluate classification set --folds 3 -d lbp -d glcm -p radius=2"
    data = json.loads(run(f"{line} --distance chi2 --distance cosine --json").stdout)
    assert [
        (r["descriptor"], r["distance"], r["parameters"].get("radius")) for r in data["results"]
    ] == [
        ("lbp", "chi2", 2),
        ("lbp", "cosine", 2),
        ("glcm", "cosine", None),
    ]
    text = run(f"{line} --details").stdout
    assert all(
        part in text for part in ("LBP, χ²", "GLCM, Euclidean", "60°", "3 medium", "ms/image")
    )


def test_a_preset_brings_its_pipeline_for_its_own_descriptor(run):
    line = "evaluate retrieval set --top 4 --preset co-dglcm-pipeline -d co-dglcm -d lbp"
    results = json.loads(run(f"{line} --json").stdout)["results"]
    assert [result["pipeline"] for result in results] == ["paper", None]
    text = run(f"{line} --curve 2,6").stdout
    assert all(
        part in text for part in ("features alone", "Recall, round 2", "not that of the query")
    )


def test_exports_hold_scores_and_parameters_and_keep_labels_as_text(run, textures):
    (textures / "fine").rename(textures / "=fine")
    for name in ("out.csv", "out.json"):
        run(f"evaluate classification set -d lbp --folds 3 -p radius=2 -o {name}")
    rows, data = (
        rows_of(textures.parent / "out.csv"),
        json.loads((textures.parent / "out.json").read_text()),
    )
    assert (rows[0]["measure"], float(rows[0]["value"])) == ("accuracy", data["accuracy"])
    assert json.loads(rows[0]["parameters"]) == data["parameters"]
    assert rows[0]["texgui_version"] == data["texgui_version"] == texgui.__version__
    assert {row["class"] for row in rows} == {"", "'=fine", "coarse", "medium"}
    assert sum(int(row["value"]) for row in rows if row["measure"] == "confusion") == 18
    run("evaluate retrieval set -d lbp --top 5 -o out.csv")
    rows = rows_of(textures.parent / "out.csv")
    assert [row["round"] for row in rows if row["measure"] == "precision"] == ["0", "1", "2"]


def test_a_broken_file_is_named_and_the_rest_is_scored(run, textures):
    (textures / "fine" / "broken.png").write_bytes(b"no image")
    result = run("evaluate classification set -d lbp -d dcp --folds 3 --json")
    assert json.loads(result.stdout)["images"] == 18
    assert result.stderr.count("Skipped") == 1
    assert "broken.png" in result.stderr


def test_sweep(run, textures):
    line = "sweep set -d cdcp --folds 3 --vary inner_radius=1,2 --vary outer_radius=2:3"
    result = run(f"{line} --json -o out.csv")
    assert [p["score"] is None for p in json.loads(result.stdout)["points"]] == [0, 0, 1, 0]
    assert "Not valid at inner_radius=2, outer_radius=2" in result.stderr
    assert [row["outer_radius"] for row in rows_of(textures.parent / "out.csv")] == [
        "2.0",
        "3.0",
    ] * 2
    assert "Best: 100.00 with -p inner_radius=1 -p outer_radius=2" in run(line).stdout
    run("sweep set -d glcm --vary distance=1,2 --score precision --top 5 -o out.csv")
    assert [row["distance"] for row in rows_of(textures.parent / "out.csv")] == ["1", "2"]


@pytest.mark.parametrize("how", ["", "-d lbp --classifier elm", "-d cdcp --tile 32"])
def test_classify_labels_new_images(run, textures, how):
    (new := textures.parent / "new").mkdir()
    for number, name in enumerate(("coarse", "fine", "medium")):
        next((textures / name).iterdir()).rename(new / f"{number}.png")
    result = run(f"classify set new gone.png {how} --json -o out.csv")
    labels = [prediction["label"] for prediction in json.loads(result.stdout)["predictions"]]
    assert labels == ["coarse", "fine", "medium"]
    assert "gone.png" in result.stderr
    assert len(rows_of(textures.parent / "out.csv")) == (12 if "tile" in how else 3)
    assert run(f"classify set new/1.png {how}").stdout.startswith("fine ")


def test_images_to_label_are_never_trained_on(textures):
    (textures / "inbox").mkdir()
    file = next((textures / "fine").iterdir())
    shutil.move(file, textures / "inbox" / "a.png")
    found = texgui.classify(textures, textures / "inbox", "lbp")
    assert [prediction.label for prediction in found] == ["fine"]
    assert found[0].votes[0].nearest.path.parent.name == "fine"
    assert "Left out of training" in found.notes[0]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("evaluate classification set", 1, "only 6 images, too few for 10 folds"),
        ("evaluate classification nowhere", 1, "nowhere"),
        ("evaluate classification set --protocol split", 1, "no split"),
        ("evaluate classification set --protocol best", 2, "no protocol 'best'"),
        ("evaluate classification set --protocol split --folds 3", 2, "--folds belongs"),
        ("evaluate classification set -d glcm --distance chi2", 2, "does not suit glcm"),
        ("evaluate classification set -d lbp --distance far", 2, "unknown"),
        ("evaluate classification set --classifier elm --distance cosine", 2, "no distance"),
        ("evaluate classification set --elm-c 5", 2, "needs --classifier elm"),
        ("evaluate classification set -d lbp -d dwt -p size=2", 2, "no parameter 'size'"),
        ("evaluate classification set -d cdcp --tile 2", 2, "at least 5"),
        ("evaluate classification set -o out.txt", 2, ".csv or .json"),
        ("evaluate retrieval set", 1, "--top 6"),
        ("evaluate retrieval set --curve 0", 2, "--curve takes"),
        ("sweep set -d lbp --vary size", 2, "no 'size' to vary"),
        ("sweep set -d lbp --vary radius --vary radius", 2, "two different"),
        ("sweep set -d lbp --vary radius --top 5", 2, "--score precision"),
        ("sweep set -d cdcp --vary inner_radius=3 --folds 2", 1, "No point"),
        ("classify set set -d lbp", 1, "labelled ones themselves"),
        ("classify set gone.png", 1, "gone.png"),
    ],
)
def test_mistakes_get_a_plain_message(run, line, status, message):
    result = run(line, status)
    assert message in result.stderr
    assert not result.stdout


def test_the_label_file_is_not_overwritten(run, textures):
    lines = (f"{file.name},{file.parent.name}\n" for file in textures.glob("*/*.png"))
    (textures / "labels.csv").write_text("file,label\n" + "".join(lines))
    line = "evaluate classification set -d lbp --folds 3 --labels labels.csv"
    assert "labels.csv" in run(line).stdout
    assert "never overwritten" in run(f"{line} -o set/labels.csv", 2).stderr


def test_an_image_with_a_huge_no_data_value_does_not_stop_the_labelling(run, textures):
    pixels = np.ones((48, 48), np.float32)
    pixels[5, 5] = np.finfo(np.float32).min
    tifffile.imwrite(textures.parent / "survey.tif", pixels)
    said = json.loads(run("classify set survey.tif set/fine -d dwt --json").stdout)
    assert len(said["predictions"]) == 6 and "no data" in said["skipped"][0]["reason"]

import csv
import json
import shlex
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy.ndimage import gaussian_filter
from typer.testing import CliRunner

import texgui
from texgui.cli.commands import app
from texgui.descriptors import DEFAULT, descriptor_types
from texgui.io.items import Item
from texgui.project import Project

A = "images/fine/0.png"


@pytest.fixture(autouse=True)
def images(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    for kind, sigma in (("fine", 0.5), ("coarse", 2)):
        Path("images", kind).mkdir(parents=True)
        for index in range(4):
            noise = gaussian_filter(random.normal(size=(64, 96)), sigma)
            pixels = (128 + 25 * noise / noise.std()).astype(np.uint8)
            Image.fromarray(pixels).save(f"images/{kind}/{index}.png")


def run(line, status=0):
    result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def data(line):
    return json.loads(run(f"{line} --json").stdout)


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def test_features_with_parameters_over_a_preset():
    said = data("features images -o out/f.npz --preset cdcp-rotation -p Inner-Radius=1.5 --tile 48")
    descriptor = texgui.make_descriptor(
        texgui.load_preset("cdcp-rotation").chosen, inner_radius=1.5
    )
    with np.load("out/f.npz") as saved:
        assert said["rows"] == len(saved["features"]) == 16
        tile = texgui.read_image(saved["file"][1]).pixels[:48, 48:]
        assert (saved["features"][1] == texgui.describe(tile, descriptor)).all()


def test_masks_are_matched_by_name_and_the_rest_is_named():
    Path("masks/fine").mkdir(parents=True)
    labels = np.zeros((64, 96), np.uint8)
    labels[:30, :30], labels[32:, 40:] = 1, 2
    Image.fromarray(labels).save("masks/fine/0.png")
    said = data("features images --mask masks -o f.csv -d lbp")
    assert [(row["region"], row["pixels"]) for row in rows("f.csv")] == [
        ("1", "900"),
        ("2", "1792"),
    ]
    assert len(said["skipped"]) == 7
    run(f"maps {A} --mask masks/fine/0.png -o maps -d lbp")
    assert (np.isnan(tifffile.imread("maps/normalised.tif")) == (labels == 0)).all()


def test_features_of_a_projects_regions():
    item, region = Item(Path(A).absolute()), texgui.Region.parse("spot=ellipse:4,4,40,40")
    project = Project(inspected="lbp", regions={item: (region,)}).with_value("lbp", "radius", 2)
    texgui.save_project("p.texgui", project)
    assert data("features --project p.texgui -o f.csv")["parameters"]["radius"] == 2
    assert [row["region"] for row in rows("f.csv")] == ["spot"]


def test_odd_names_stay_text_and_broken_files_are_skipped():
    names = ["[bold]x[", "=1+1,漢", *(["caf\udce9"] if sys.platform == "linux" else [])]
    for name in names:
        Path(f"images/{name}.png").write_bytes(Path(A).read_bytes())
    Path("images/[red]cut.png").write_bytes(Path(A).read_bytes()[:99])
    result = run(f"search images {A} -d lbp")
    assert "[bold]x[.png" in result.stdout and "[red]cut.png" in result.stderr
    found = {Path(hit["path"]).stem for hit in data(f"search images {A} -d lbp --top 4")["hits"]}
    assert found >= set(names)


def test_index_search_export_and_cache():
    indexed = data("index images")
    assert (indexed["entries"], indexed["descriptor"]) == (8, DEFAULT)
    marks = "--relevant images/coarse/1.png --irrelevant fine/2.png"
    hits = data(f"search images fine/0.png {marks} -o hits.csv --copy-to best")["hits"]
    expected = texgui.Library.open("images").search(A, 25, "coarse/1.png", "fine/2.png")
    assert [(h["path"], h["distance"]) for h in hits] == [
        (str(h.path), h.distance) for h in expected
    ]
    assert [row["file"] for row in rows("hits.csv")] == [hit["path"] for hit in hits]
    assert Path("best/001_0.png").read_bytes() == Path(A).read_bytes()
    assert data("cache")["bytes"] > 0 == data("cache --clear")["bytes"]


def test_the_papers_pipeline_says_which_labels_it_took():
    result = run(f"search images {A} --preset co-dglcm-pipeline --top 4 --json")
    said = json.loads(result.stdout)
    assert "sub-folders" in result.stderr and said["pipeline"] == "paper"
    assert all(Path(hit["path"]).parent.name == "fine" for hit in said["hits"])


def test_compare_makes_b_from_a():
    assert float(run(f"compare {A} -d lbp --rotation 90 --region 0,0,40,30").stdout) == 0
    assert data(f"compare {A} -d lbp --blur 2")["distance"] > 0.1


def test_descriptors_lists_defaults_that_can_be_typed_back():
    listed = data("descriptors")["descriptors"]
    assert [one["name"] for one in listed] == list(descriptor_types())
    for one in listed:
        typed = {name: facts["default"] for name, facts in one["parameters"].items()}
        assert not texgui.make_descriptor(one["name"], **typed).changed_values()
    assert "angles=0,45,90,135" in run("descriptors glcm").stdout


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("serch images", 2, "Did you mean search?"),
        ("missing.png", 2, "neither a command nor a file"),
        ("features -o f.csv", 2, "at least one"),
        ("features images -o f.xlsx", 2, "must end in .csv or .npz"),
        (f"features images -o {A}/f.csv", 2, "is a file, not a folder"),
        ("features images -o f.csv -d sift", 2, "no descriptor 'sift'"),
        ("features images -o f.csv -d lbp -p radius", 2, "KEY=VALUE"),
        ("features images -o f.csv -d lbp -p radius=-1", 2, "radius must be"),
        ("features images -o f.csv --preset none", 2, "no preset"),
        ("features images -o f.csv --tile 1", 2, "at least"),
        ("features images -o f.csv --tile 32 --region 0,0,9,9", 2, "only one"),
        ("features nothing -o f.csv", 1, "nothing cannot be opened"),
        (f"features --project {A} -o f.csv", 1, "not a project"),
        (f"maps {A} -o {A}", 2, "is a file"),
        (f"maps {A}@90,0,9,9 -o maps", 1, "not inside"),
        (f"maps {A}@0,0,2,2 -o maps -d cdcp", 1, "0.png"),
        ("index nothing", 1, "cannot be opened"),
        ("search images", 2, "QUERY"),
        ("search images nothing.png", 1, "nothing.png"),
        (f"search images {A} -d glcm --distance chi2", 2, "does not suit"),
        (f"search images {A} --feedback best", 2, "no feedback"),
        (f"search images {A} --region 1,2,3", 2, "X,Y,WIDTH,HEIGHT"),
        (f"search images {A} --labels l.txt --pipeline paper", 1, "l.txt"),
        (f"find {A}", 2, "--region"),
        (f"find {A} --region 500,0,9,9", 1, "96 × 64"),
        (f"defects {A} --threshold 50", 2, "from 0 to 1"),
        (f"compare {A} --gain 0", 2, "gain must be"),
        (f"compare {A} -d lbp --parameter-b mapping=u2", 1, "different features"),
    ],
)
def test_a_mistake_gets_a_message_before_any_work(line, status, message):
    result = run(f"{line} --json", status)
    assert message in result.stderr and not result.stdout
    assert [path.name for path in Path().iterdir()] == ["images"] and data("cache")["bytes"] == 0


def test_no_output_replaces_a_source():
    tifffile.imwrite("heat.tif", texgui.read_image(A).pixels)
    assert "never overwritten" in run("defects heat.tif -o .", 1).stderr
    Path("images/labels.csv").touch()
    line = f"search images {A} --labels labels.csv -o images/labels.csv"
    assert "never overwritten" in run(line, 2).stderr


@pytest.mark.parametrize("paths", [[], ["images", A]])
def test_paths_without_a_command_open_the_window(monkeypatch, paths):
    opened = []
    monkeypatch.setattr("texgui.gui.app.run", lambda given: opened.append(given) or 3)
    run(" ".join(paths), 3)
    assert opened == [list(map(Path, paths))]


def test_without_a_home_folder_nothing_is_written_beside_read_only_images(monkeypatch):
    Path("file").touch()  # Nobody, not even an administrator, can make a folder inside a file.
    monkeypatch.setenv("TEXGUI_CACHE", "file/cache")
    monkeypatch.setenv("TEXGUI_CONFIG", "file/config")
    before = sorted(Path().rglob("*"))
    for folder in filter(Path.is_dir, before):
        folder.chmod(0o555)
    said = data(f"search images {A} --top 4 --preset cdcp-rotation")
    assert {Path(hit["path"]).parent.name for hit in said["hits"]} == {"fine"}
    assert sorted(Path().rglob("*")) == before


def test_maps_leave_out_nan_pixels_and_note_a_constant_image():
    pixels = np.full((40, 60), 0.5, np.float32)
    pixels[:10], pixels[10, 0] = np.nan, np.inf
    tifffile.imwrite("flat.tif", pixels)
    with warnings.catch_warnings(action="always"):
        assert "no texture" in run("maps flat.tif -d lbp -o maps").stderr
    assert (np.isnan(tifffile.imread("maps/normalised.tif")) == ~np.isfinite(pixels)).all()
    assert (tifffile.imread("maps/counted.tif")[:, 30].nonzero()[0] == np.arange(11, 39)).all()

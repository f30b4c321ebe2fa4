"""Each snippet runs, the command through a real shell's quoting, and gives the window's result."""

import json
import os
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import tifffile
from typer.testing import CliRunner

import texgui
from texgui import snippets, spelling
from texgui.analysis.compare import Distortion, compare
from texgui.analysis.find import TextureField, thresholded
from texgui.analysis.measure import read_subject, region_table
from texgui.cli.commands import app
from texgui.descriptors import create
from texgui.io.items import Item
from texgui.io.masks import read_regions
from texgui.project import Project, Subject
from texgui.regions import Region

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the commands are split by sh")

ELLIPSE = Region("it's = $HOME", "ellipse", (-2.5, 10 / 3, 60, 50))
GLCM = create("glcm", distance=2, angles=(0, 90), normalise=True)


@pytest.fixture
def item(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "a 'b' $c").mkdir()
    pixels = np.random.default_rng(0).integers(0, 256, (96, 128), np.uint8)
    pixels[:, 80:] //= 4
    tifffile.imwrite(folder / "é.tif", pixels)
    return Item(folder / "é.tif")


def words(snippet):
    script = f"texgui() {{ printf '%s\\0' \"$@\"; }}; {snippet.command}"
    return os.fsdecode(subprocess.check_output(["sh", "-c", script])).split("\0")[:-1]


def run(snippet):
    """The command's JSON, and the Python code's variables."""
    result = CliRunner().invoke(app, [*words(snippet), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    exec(snippet.python, variables := {})
    return json.loads(result.stdout), variables


@pytest.mark.parametrize("kind", ["whole", "drawn", "mask file", "moved mask"])
def test_features(item, tmp_path, kind):
    labels = np.zeros((96, 128), np.uint8)
    labels[5:40, 5:50], labels[50:90, 30:99], labels[60:70, 30:50] = 1, 2, 0
    tifffile.imwrite(file := tmp_path / "labels.tif", labels)
    masks = [Region.of_mask(*found, file) for found in read_regions(file, labels.shape).items()]
    regions = {"drawn": [ELLIPSE], "mask file": masks, "moved mask": [masks[1].moved(3, -4)]}
    expected = region_table(GLCM, item, item.read(), regions.get(kind, ()))
    snippet = snippets.features_snippet(GLCM, item, regions.get(kind, ()))
    assert "levels" not in snippet.command + snippet.python
    assert ("--mask" in snippet.command) == (kind == "mask file")
    table = run(snippet)[1]["table"]
    assert table.columns == expected.columns and (table.values == expected.values).all()
    texgui.write_table("expected.csv", expected)
    assert (tmp_path / "features.csv").read_bytes() == (tmp_path / "expected.csv").read_bytes()


def test_maps(item):
    tile = replace(item, box=(16, 8, 80, 80))
    expected = texgui.maps(tile.read(), GLCM, mask=ELLIPSE.on((80, 80)).full((80, 80)))
    printed, variables = run(snippets.maps_snippet(GLCM, Subject(tile, ELLIPSE)))
    for name, values in expected.items():
        np.testing.assert_array_equal(variables["maps"][name], values)
        np.testing.assert_array_equal(tifffile.imread(printed["maps"][name]), values)


@pytest.mark.parametrize("region", [None, ELLIPSE])
def test_search(item, region):
    library = texgui.Library.open(item.path.parent, GLCM, 32)
    query, liked, disliked = Subject(library.items[0], region), library.items[5], library.items[1]
    how = {"distance": "manhattan", "feedback": "movement"}
    pixels, mask = read_subject(query)
    hits = library.search(pixels if region else query.item, 7, liked, disliked, mask=mask, **how)
    rounds = ({liked: False}, {liked: True, disliked: False})
    project = Project(
        folder=library.folder, tile=32, searched=GLCM, options=how, query=query, rounds=rounds
    )
    printed, variables = run(snippets.search_snippet(project, 7))
    assert variables["hits"] == hits
    assert [(tuple(h["box"]), h["distance"]) for h in printed["hits"]] == [
        (hit.box, hit.distance) for hit in hits
    ]
    texgui.save_project("p.texgui", project)
    saved = CliRunner().invoke(app, ["search", "--project", "p.texgui", "--top", "7", "--json"])
    assert json.loads(saved.stdout)["hits"] == printed["hits"]


@pytest.mark.parametrize(("region", "defects"), [(ELLIPSE, False), (ELLIPSE, True), (None, True)])
def test_find(item, region, defects):
    field = TextureField(item.read(), 24)
    heat = (field.oddness if defects else field.likeness)(region and region.on(field.shape))
    mask, fraction = thresholded(heat, 0.4, field.shape)
    printed, variables = run(snippets.find_snippet(item, region, defects, 24, 0.4))
    assert 0 < printed["area_fraction"] == variables["found"].area_fraction == fraction < 1
    assert (tifffile.imread(printed["files"][1]) == 255 * mask).all()


def test_compare(item):
    a, b, other = Subject(item), Subject(item, ELLIPSE), create(GLCM, distance=1)
    distortion = Distortion(-20, noise=5)
    vectors = GLCM.describe(item.read()), other.describe(*distortion.apply(*read_subject(b)))
    expected = compare(GLCM, vectors[0].vector, vectors[1].vector, "manhattan")
    printed, variables = run(snippets.compare_snippet(GLCM, a, other, b, distortion, "manhattan"))
    assert printed["distance"] == variables["distance"] == expected


def test_a_name_that_is_not_utf8_survives_the_clipboard(tmp_path):
    item = Item(tmp_path / "caf\udce9 1.png")
    snippet = snippets.maps_snippet(GLCM, Subject(item))
    assert (snippet.command + snippet.python).encode() and words(snippet)[1] == str(item)


def test_quoting_for_windows():
    given = ["-d", r"C:\a\b", "C:\\a b\\", "x=1,2", 'a"&b']
    quoted = ["-d", r"C:\a\b", '"C:\\a b\\\\"', '"x=1,2"', '"a""&b"']
    assert list(map(spelling._for_windows, given)) == quoted

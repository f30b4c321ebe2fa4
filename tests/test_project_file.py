import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from texgui.descriptors import create
from texgui.io.items import Item
from texgui.io.masks import MaskRegion
from texgui.project import Project, Subject
from texgui.project_file import load_project, save_project
from texgui.regions import Region

DISC = MaskRegion((5, 6, 500, 500), np.hypot(*(np.indices((500, 500)) - 250)) < 240)


def work_in(folder):
    """A project with something in each field, whose images exist."""
    folder.mkdir(parents=True, exist_ok=True)
    a, b = Item(folder / "a.png"), Item(folder / "b.tif", (0, 64, 64, 64), 2)
    a.path.touch(), b.path.touch()
    regions = (
        Region.parse("é=ellipse:1.5,2,30,40"),
        Region.of_mask("7", DISC, folder / "gone.png"),
    )
    return Project(
        inspected="glcm",
        image=a,
        regions={a: regions},
        folder=folder,
        tile=64,
        searched=create("lbp", radius=2.5),
        options={"distance": "cosine", "feedback": "movement"},
        query=Subject(a, regions[0]),
        marks={b: True, a: False},
        rounds=({b: True}, {}),
    ).with_value("glcm", "angles", (0, 90))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("projects")


names = st.text(st.sampled_from("ab é漢<=,@#'\"\udce9"), min_size=1, max_size=6)
numbers = st.floats(0.01, 1e5)
boxes = st.tuples(*[st.integers(1, 999)] * 4)
shapes = st.builds(Region, st.text(), st.just("ellipse"), st.tuples(*[numbers] * 4))
shapes |= st.builds(Region, names, st.just("polygon"), st.tuples(*[numbers] * 6))


@given(st.data())
def test_any_project_comes_back_the_same(home, data):
    paths = st.lists(names, min_size=1, max_size=3).map(lambda parts: home.joinpath(*parts))
    items = st.builds(Item, paths, st.none() | boxes, st.integers(0, 3))
    marks = st.dictionaries(items, st.booleans(), max_size=3)
    projects = st.builds(
        Project,
        image=st.none() | items,
        regions=st.dictionaries(items, st.lists(shapes, max_size=3).map(tuple), max_size=2),
        folder=st.none() | paths,
        query=st.none() | st.builds(Subject, items, st.none() | shapes),
        marks=marks,
        rounds=st.lists(marks, max_size=2).map(tuple),
        **{
            name: st.just(getattr(Project(), name))
            for name in ("descriptors", "searched", "options")
        },
    )
    project = data.draw(projects)
    save_project(home / "deep" / "any.texgui", project)
    assert load_project(home / "deep" / "any.texgui") == project


@pytest.mark.parametrize("images", ["images", ".", "../images"])
def test_it_opens_after_moving_with_its_images_or_alone(tmp_path, images):
    def folder(top):
        return Path(os.path.normpath(tmp_path / top / "work" / images))

    save_project(tmp_path / "old/work/p.texgui", work_in(folder("old")))
    (tmp_path / "old").rename(tmp_path / "new")
    project = load_project(tmp_path / "new/work/p.texgui")
    assert project == work_in(folder("new"))

    for saved in (project, Project(folder=project.folder)):
        save_project(tmp_path / "new/work/p.texgui", saved)
        (tmp_path / "new/work/p.texgui").replace(tmp_path / "alone.texgui")
        assert load_project(tmp_path / "alone.texgui") == saved


def test_the_file_is_readable_and_a_mask_is_small(tmp_path):
    save_project(tmp_path / "p.texgui", work_in(tmp_path / "images"))
    data = json.loads(text := (tmp_path / "p.texgui").read_text("utf-8"))
    assert data["texgui_project"] == 1 and data["image"] == {"path": "images/a.png"}
    assert '"é"' in text and len(data["regions"][0]["regions"][1]["shape"]) < 2500
    (tmp_path / "p.texgui").write_text(text, "utf-8-sig", newline="\r\n")
    assert load_project(tmp_path / "p.texgui") == work_in(tmp_path / "images")


def test_it_is_never_saved_over_an_image_or_by_half(tmp_path, monkeypatch):
    project, file = work_in(tmp_path), tmp_path / "p.texgui"
    os.link(tmp_path / "a.png", tmp_path / "link.texgui")
    for name in ("a.png", "other.JPG", "link.texgui"):
        with pytest.raises(ValueError, match=name):
            save_project(tmp_path / name, project)
    save_project(file, project)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="Free some space"):
        save_project(file, replace(project, tile=32))
    assert load_project(file) == project and not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "damaged at line 1"),
        (b'{"texgui_project": 1,\n"fold', "damaged at line 2"),
        (b'{"texgui_project": 2, "folder": 7}', "newer texgui"),
        (b'{"texgui_preset": 1}', "not a project"),
        (b"\x89PNG\r\n\x1a\n", "not a project"),
        pytest.param(b"[" * 100_000, "not a project", id="nested"),
    ],
)
def test_a_damaged_or_newer_file_is_explained_and_untouched(tmp_path, content, message):
    (file := tmp_path / "p.texgui").write_bytes(content)
    with pytest.raises(ValueError, match=rf"p\.texgui.*{message}"):
        load_project(file)
    assert file.read_bytes() == content


def test_any_wrong_value_gives_a_message_or_a_project(tmp_path):
    save_project(file := tmp_path / "p.texgui", work_in(tmp_path))
    data = json.loads(file.read_bytes())
    data["inspect"]["descriptors"] = {"glcm": {"levels": 8}}

    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    refused = 0
    for node, key in list(places(data)):
        right = node[key]
        for node[key] in (None, True, -1, 1e999, "", "\0", "x" * 999, "\ud800", [[]], {"a": 1}):
            file.write_text(json.dumps(data))
            try:
                load_project(file)
            except ValueError as error:
                refused += "p.texgui cannot be opened" in str(error)
        node[key] = right
    assert refused > 500


@given(st.integers(0, 3000), st.integers(0, 50), st.binary(max_size=3))
def test_damaged_bytes_raise_nothing_but_a_value_error(home, start, lost, added):
    save_project(file := home / "bytes.texgui", work_in(home / "images"))
    content = file.read_bytes()
    file.write_bytes(content[:start] + added + content[start + lost :])
    with suppress(ValueError):
        assert isinstance(load_project(file), Project)

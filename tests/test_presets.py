import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from texgui.descriptors.registry import create, descriptor_types
from texgui.locations import config_folder
from texgui.presets import BUILT_IN, Preset, delete_preset, load_preset, preset_names, save_preset


@pytest.fixture(scope="module")
def preset():
    descriptors = {"cdcp": create("cdcp", outer_radius=2.5), "glcm": create("glcm", angles="0,90")}
    return Preset("glcm", descriptors, {"distance": "euclidean"})


def test_built_in_presets(preset):
    assert preset_names() == list(BUILT_IN)
    assert load_preset("cdcp-paper").chosen == create("cdcp")
    assert load_preset("CDCP-rotation").chosen.crosses == "pooled"
    for name, size in (("co-dglcm-paper", 688), ("co-dglcm-pipeline", 36)):
        assert len(load_preset(name).chosen.columns()) == size
        assert load_preset(name).options == {"pipeline": "paper", "distance": "euclidean"}
    with pytest.raises(ValueError, match="built in"):
        save_preset("cdcp-paper", preset)
    with pytest.raises(ValueError, match="built in"):
        delete_preset("cdcp-paper")


@pytest.mark.parametrize("name", descriptor_types())
def test_every_value_is_written_out(tmp_path, name):
    saved = Preset(name, {name: create(name)})
    path = save_preset(tmp_path / "a.json", saved)
    assert json.loads(path.read_text())["descriptors"][name].keys() == create(name).values().keys()
    assert load_preset(str(path)) == saved


def test_any_name_is_safe(preset):
    names = ["../up.json", "a/b", "a:b", "CON", "木 <b>", "x" * 400, "."]
    for name in names:
        assert save_preset(name, preset).parent == config_folder() / "presets"
    assert set(preset_names()) == {*BUILT_IN, *names}
    for name in names:
        assert load_preset(name) == preset
        delete_preset(name)
    with pytest.raises(ValueError, match=r"no preset a/b\. Choose one of cdcp-paper"):
        load_preset("a/b")


def test_saving_again_replaces(preset):
    save_preset("Oak", load_preset("cdcp-paper"))
    save_preset("oak ", preset)
    assert preset_names()[len(BUILT_IN) :] == ["oak"] and load_preset("OAK") == preset


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_edited_by_hand(tmp_path, encoding):
    text = '{"Descriptors": {"CDCP": {"outer_radius": " 2.5", "normalise": "No"}}}'
    (tmp_path / "a.json").write_text(text, encoding)
    expected = create("cdcp", outer_radius=2.5, normalise=False)
    assert load_preset(tmp_path / "a.json") == Preset("cdcp", {"cdcp": expected})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"descriptor": "cdcp",\n', "damaged at line 2"),
        ('{"texgui_preset": 2, "new": 1}', "newer texgui"),
        ('{"descriptors": {"cdcp": {"radius": 1}}}', "no parameter 'radius'"),
        ('{"descriptors": {"cdcp": {"mean": -1}}}', "mean must be"),
        ('{"descriptors": {"cdcp": {"mean": 1, "mean": 2}}}', "twice"),
        ('{"descriptor": "cdcp", "parameters": {}}', "cannot hold 'parameters'"),
        ("{}", "must name the descriptor"),
        ("[1]", "curly brackets"),
        pytest.param("[" * 100_000, "not JSON", id="deep"),
    ],
)
def test_a_bad_file_is_listed_explained_and_left_alone(text, cause):
    path = config_folder() / "presets" / "mine.json"
    path.parent.mkdir()
    path.write_text(text)
    assert preset_names()[-1] == "mine"
    with pytest.raises(ValueError, match=f"mine.json cannot be used.*{cause}"):
        load_preset("mine")
    assert path.read_text() == text


def test_a_missing_file():
    with pytest.raises(OSError, match=r"gone\.json cannot be opened"):
        load_preset(Path("gone.json"))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@given(value=JSON, choices=st.data())
def test_any_edit_gives_a_valid_preset_or_a_message(preset, value, choices):
    data = preset.to_json_data()
    sections = [data, data["options"], data["descriptors"], *data["descriptors"].values()]
    section = choices.draw(st.sampled_from(sections))
    section[choices.draw(st.sampled_from(sorted(section)))] = value
    try:
        loaded = Preset.from_json_data(data)
    except ValueError as error:
        assert str(error).endswith(".")
    else:
        assert Preset.from_json_data(json.loads(json.dumps(loaded.to_json_data()))) == loaded

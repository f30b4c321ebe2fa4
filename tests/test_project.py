from pathlib import Path

from texgui.io.items import Item
from texgui.presets import load_preset
from texgui.project import Project, Subject
from texgui.regions import Region

A, B = Item(Path("a.png")), Item(Path("b.png"))


def test_linked_parameters_move_together_and_the_index_stays():
    project = Project().with_value("dwt", "levels", 2).with_value("dwt", "normalise", True)
    other = project.descriptors["co-dglcm"]
    assert other.wavelet_levels == 2 and not other.normalise
    assert project.searched == Project().searched


def test_a_preset_is_taken_exactly():
    preset = load_preset("cdcp-rotation")
    project = Project().with_value("cdcp", "smoothing", 1).with_preset(preset)
    assert project.descriptors["cdcp"] == preset.chosen


def test_each_image_keeps_its_own_regions():
    regions = (Region.parse("0,0,9,9"),)
    project = Project(image=A).with_image_regions(regions)
    assert project.regions == {A: regions}
    assert Project(image=B, regions=project.regions).with_image_regions(()).regions == {A: regions}
    assert project.with_image_regions(()) == Project(image=A)


def test_marks_last_as_long_as_their_query():
    project = Project().with_query(Subject(A)).with_mark(B, False)
    assert project.with_query(Subject(A)).marks == {B: False}
    assert project.with_query(Subject(B)).marks == project.with_mark(B, None).marks == {}

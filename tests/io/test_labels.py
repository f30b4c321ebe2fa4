import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from texgui.io.labels import read_dataset
from texgui.io.labels.from_names import prefix_of

NAMES = ["007.png", "café.png", "deep/b,2.JPG"]
LABELS = ["oak", "liège", "oak"]


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


def column(dataset, name="label"):
    return [getattr(file, name) for file in dataset.files]


@pytest.fixture(scope="module")
def from_sheet(tmp_path_factory):
    root = make(tmp_path_factory.mktemp("set"), *NAMES)

    def read(content):
        (root / "labels.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(root, "labels.csv")

    return read


def test_sub_folders_come_before_prefixes(tmp_path):
    make(tmp_path, "all/ash/x_1.png", "all/ash/y_1.png", "all/oak/a/x_2.png", "all/oak/b/y_2.png")
    dataset = read_dataset(make(tmp_path, "overview.png"))
    assert (column(dataset), dataset.source) == (["ash", "ash", "oak", "oak"], "the sub-folders")
    assert [problem.path.name for problem in dataset.problems] == ["overview.png"]
    assert read_dataset(tmp_path, "prefix").classes == ["overview", "x", "y"]


def test_train_and_test_folders_are_a_split_but_trains_are_a_class(tmp_path):
    names = [f"{part}/images/{kind}/1.png" for part in ("train", "val") for kind in ("ash", "oak")]
    dataset = read_dataset(make(tmp_path / "wood", *names))
    assert column(dataset) == ["ash", "oak"] * 2
    assert column(dataset, "split") == ["train", "train", "test", "test"]
    vehicles = read_dataset(make(tmp_path / "vehicles", "bus/1.png", "train/1.png"))
    assert vehicles.classes == ["bus", "train"] and not any(column(vehicles, "split"))


@pytest.mark.parametrize(
    ("stem", "prefix"),
    [
        ("bark.030", "bark"),
        ("crazing_12", "crazing"),
        ("rolled-in_scale_3", "rolled-in_scale"),
        ("D12_03", "D12"),
        ("blanket1-a-p001", "blanket1"),
        ("oak12", "oak"),
        ("red oak (2)", "red oak"),
        ("oak_left", "oak"),
    ],
)
def test_prefixes(stem, prefix):
    assert prefix_of(stem) == prefix


@pytest.mark.parametrize(
    ("endings", "angles"),
    [
        ((".000", ".030"), [0, 30]),
        (("_0deg_1", "_45deg_1"), [0, 45]),
        ((".001", ".002"), [None, None]),
        ((".0000", ".0010"), [None, None]),
    ],
)
def test_angles_are_told_from_counters(tmp_path, endings, angles):
    make(tmp_path, *(f"{kind}{ending}.tif" for kind in ("ash", "oak") for ending in endings))
    assert column(read_dataset(tmp_path), "angle") == angles * 2


def test_without_evident_classes_only_tiles_have_labels(tmp_path):
    make(tmp_path, "D1.gif", "D2.gif")
    with pytest.raises(ValueError, match=r"not evident.*--labels"):
        read_dataset(tmp_path)
    with pytest.raises(ValueError, match="fewer than two classes"):
        read_dataset(tmp_path, "folder")
    with pytest.raises(ValueError, match="There is no file prefixes"):
        read_dataset(tmp_path, "prefixes")
    assert column(read_dataset(tmp_path, tile=64)) == ["D1.gif", "D2.gif"]


def test_outex(tmp_path):
    make(tmp_path, "images/0.bmp", "images/1.bmp", "001/classes.txt")
    lists = {
        "001/train": "1\r\n0.ras 0\r\n",
        "001/test": "1\n1.ras 1\n",
        "001/classes": "2\ncanvas 0 1\ntile 1 1\n",
        "defs": "2\n0.ras inca 100dpi 00\n1.ras tl84 100dpi 05\n",
    }
    for name, text in lists.items():
        (tmp_path / f"{name}.txt").write_text(text)
    dataset = read_dataset(tmp_path, problem=1)
    found = [(file.path.name, file.label, file.angle, file.split) for file in dataset.files]
    assert found == [("0.bmp", "canvas", 0, "train"), ("1.bmp", "tile", 5, "test")]
    assert read_dataset(tmp_path / "001") == dataset
    with pytest.raises(ValueError, match=r"no problem 000\. Choose one of 001"):
        read_dataset(tmp_path, problem="000")
    (tmp_path / "images/1.bmp").unlink()
    with pytest.raises(ValueError, match=r"test\.txt lists 1\.ras, which is not in"):
        read_dataset(tmp_path)


@pytest.mark.parametrize(
    ("name", "files", "classes", "angles"),
    [("Outex_TC_00010", 4320, 24, 9), ("brodatz-rotated", 91, 13, 7), ("kth-tips", 810, 10, 1)],
)
def test_public_sets(real_set, name, files, classes, angles):
    dataset = read_dataset(real_set(name))
    assert (len(dataset.files), len(dataset.classes)) == (files, classes)
    assert len(set(column(dataset, "angle"))) == angles


@pytest.mark.parametrize(
    "text",
    [
        '007.png,oak\ncafé.png,liège\n"b,2.JPG",oak',
        "sep=;\nWood survey;\n;\nClass;File Name\noak;7\nliège;CAFÉ\nOAK ;deep\\b,2.jpg\n;\n",
        "Bild\tKlasse\n007.png\toak\ncafe\u0301.png\tliège\nC:\\set\\deep\\b,2.JPG\toak\n",
        ',file, label,note\n0,./007.png, oak,"a\nb"\n1,café.png, liège\n2,"b,2", oak\n# end\n',
    ],
)
def test_sheets_as_people_save_them(from_sheet, text):
    assert column(from_sheet(text)) == LABELS


def test_angles_splits_and_images_without_a_label(from_sheet):
    dataset = from_sheet("file;label;Angle (°);split\n007.png;a;22,5°;Train\ncafé.png;A;0;test\n")
    assert column(dataset) == ["a", "A"] and column(dataset, "angle") == [22.5, 0]
    assert column(dataset, "split") == ["train", "test"]
    assert dataset.source == "labels.csv (column label)"
    assert [problem.path.name for problem in dataset.problems] == ["b,2.JPG"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gone.png,a\n007.png,b", "line 1: there is no image gone.png"),
        ("file,label\nother/007.png,a", "line 2: there is no image other/007.png"),
        ("file,label\n007.png,a\n007,b", "line 3: 007 is listed before"),
        ("file,label\n007.png,oak, red", "more cells than the header"),
        ('file,label\n007.png,"a\ncafé.png,b', "quotation mark"),
        ("file,label,angle\n007.png,a,left", "the angle left"),
        ("file,label,split\n007.png,a,1", "the split 1"),
        ("007.png,a,b", "which column"),
        ("file,label\n", "no image has a label"),
        ("", "no list of images"),
        (b"PK\3\4\0\0\0\x81\x8d", "not a text file"),
    ],
)
def test_unclear_sheets_get_the_cause(from_sheet, text, cause):
    with pytest.raises(ValueError, match=f"labels.csv.*{cause}"):
        from_sheet(text)


def test_a_name_that_fits_two_files(tmp_path):
    make(tmp_path, "a/1.png", "b/1.png")
    (tmp_path / "labels.csv").write_text("file,label\n1.png,oak")
    with pytest.raises(ValueError, match=r"1\.png could be"):
        read_dataset(tmp_path, tmp_path / "labels.csv")


@given(
    label=st.text('abéüß€ ,;"|=<', max_size=12).map(lambda text: f"x{' '.join(text.split())}x"),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    order=st.permutations(range(3)),
)
def test_any_dialect_reads_alike(from_sheet, label, separator, encoding, ending, quoting, order):
    labels, text = [label, "oak", label], io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([("file", "label"), *((NAMES[row], labels[row]) for row in order)])
    assert column(from_sheet(text.getvalue().encode(encoding))) == labels


PIECES = st.sampled_from([*NAMES, "file", "label", "angle", "split", "oak", *',;"\n\t/.'])


@given(st.binary() | st.lists(PIECES | st.text(max_size=3), max_size=30).map("".join))
def test_any_sheet_gives_labels_or_a_message(from_sheet, content):
    try:
        assert all(column(from_sheet(content)))
    except ValueError as error:
        assert "labels.csv" in str(error)

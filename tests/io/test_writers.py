import csv
import errno
import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest
import tifffile

from texgui import __version__
from texgui.io.copies import copy_ranked
from texgui.io.images import read_image
from texgui.io.items import Item
from texgui.io.maps import write_maps
from texgui.io.tables import Table, to_tsv, write_table
from texgui.io.writing import atomic

PIXELS = np.arange(48, dtype=np.uint16).reshape(6, 8) * 1000


def rows_of(path, encoding="utf-8-sig"):
    with path.open(newline="", encoding=encoding) as file:
        return list(csv.DictReader(file))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_full_disk_is_explained(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"a\.csv cannot be written: no space .* Free") as caught:
        write_table(tmp_path / "a.csv", Table({"a": [1]}))
    assert caught.value.errno == errno.ENOSPC and not list(tmp_path.iterdir())


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(OSError, match="it is a folder"), atomic(tmp_path):
        pass


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and permission bits")
def test_permissions_and_links_are_kept(tmp_path):
    usual, path, link = tmp_path / "usual", tmp_path / "new" / "a", tmp_path / "link"
    usual.touch()
    with atomic(path):
        pass
    assert path.stat().st_mode == usual.stat().st_mode
    path.chmod(0o600)
    link.symlink_to(path)
    with atomic(link) as temporary:
        temporary.write_text("new")
    assert path.read_text() == "new" and path.stat().st_mode & 0o777 == 0o600


def test_a_source_is_never_overwritten_under_any_name(tmp_path):
    source = tmp_path / "source.tif"
    source.write_text("pixels")
    os.link(source, tmp_path / "sign.tif")
    with pytest.raises(ValueError, match=r"sign\.tif is one of the source files"):
        write_maps(tmp_path, {"first": PIXELS, "sign": PIXELS}, sources=[source])
    with pytest.raises(ValueError, match="source"), atomic(tmp_path / "x/../source.tif", [source]):
        pass
    assert source.read_text() == "pixels" and not (tmp_path / "first.tif").exists()


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_numbers_in_a_csv_read_back_exactly(tmp_path, kind):
    random = np.random.default_rng(0)
    values = (random.normal(size=(600, 3)) * 10.0 ** random.integers(-30, 30, (600, 3))).astype(
        kind
    )
    values[0, 1], values[599] = np.nan, (np.inf, np.nan, -np.inf)
    table = Table({"row": range(600)}, "abc", np.asfortranarray(values), {"parameters": {"r": 1.5}})
    steps = []
    write_table(tmp_path / "a.csv", table, progress=lambda *step: steps.append(step))
    rows = rows_of(tmp_path / "a.csv", "ascii")
    assert list(rows[0]) == ["row", "parameters", "texgui_version", "a", "b", "c"]
    assert json.loads(rows[-1]["parameters"]) == {"r": 1.5} and steps[-1] == (600, 600)
    np.testing.assert_array_equal([[kind(row[name]) for name in "abc"] for row in rows], values)


def test_text_stays_text(tmp_path):
    names = ["=1+1", "+a", "-a", " @a", 'a,"b";c', Path("木 é\udce9"), None, -1.5]
    write_table(tmp_path / "a.CSV", Table({"name": names}))
    expected = ["'=1+1", "'+a", "'-a", "' @a", 'a,"b";c', "木 é\\xe9", "", "-1.5"]
    assert [row["name"] for row in rows_of(tmp_path / "a.CSV")] == expected
    assert (tmp_path / "a.CSV").read_bytes().startswith(b"\xef\xbb\xbf")


def test_npz_needs_no_pickle(tmp_path):
    columns = {"file": [Path("=a"), "b"], "x": [None, 4]}
    write_table(tmp_path / "a.npz", Table(columns, "pq", np.eye(2), {"parameters": {"r": 1}}))
    with np.load(tmp_path / "a.npz") as saved:
        assert list(saved["file"]) == ["=a", "b"] and list(saved["columns"]) == ["p", "q"]
        np.testing.assert_array_equal(saved["x"], [np.nan, 4])
        np.testing.assert_array_equal(saved["features"], np.eye(2))
        assert json.loads(str(saved["parameters"])) == {"r": 1}
        assert saved["texgui_version"] == __version__


def test_clipboard_text():
    table = Table({"name": ["=a.b", None], "area": [0.5, 2]}, "pq", np.eye(2) / 2)
    assert to_tsv(table, ",") == "name\tarea\tp\tq\n'=a.b\t0,5\t0,5\t0,0\n\t2\t0,0\t0,5\n"


def test_a_table_without_rows_or_with_a_wrong_name(tmp_path):
    write_table(tmp_path / "a.csv", Table({"file": []}, "p", np.empty((0, 1))))
    assert (tmp_path / "a.csv").read_text() == "file,texgui_version,p\n"
    with pytest.raises(ValueError, match=r"must end in \.csv or \.npz"):
        write_table(tmp_path / "a.png", Table({}))


def test_maps_hold_their_true_values(tmp_path):
    maps = {"a/b": np.array([[np.nan, -0.1, 1e9]]), "A_b": PIXELS.astype(int), "bit": PIXELS > 9}
    paths = write_maps(tmp_path / "maps", maps, {"radius": 2})
    assert [path.name for path in paths] == ["a_b.tif", "A_b_.tif", "bit.tif"]
    for path, (name, values) in zip(paths, maps.items(), strict=True):
        np.testing.assert_array_equal(read_image(path).pixels, values)
        described = json.loads(tifffile.tiffcomment(path))
        assert described == {"map": name, "radius": 2, "texgui_version": __version__}


def test_copies_are_in_rank_order_and_overwrite_nothing(tmp_path):
    source, out = tmp_path / "a.tif", tmp_path / "out"
    tifffile.imwrite(source, PIXELS)
    items = [Item(source), Item(tmp_path / "gone.png"), Item(source, (2, 1, 4, 3))]
    first, second = copy_ranked(items, out), copy_ranked(items, out)
    assert [path.name for path in first.files] == ["001_a.tif", "003_a_x2_y1.tif"]
    assert [path.name for path in second.files] == ["001_a (2).tif", "003_a_x2_y1 (2).tif"]
    assert [problem.path.name for problem in first.problems] == ["gone.png"]
    assert first.files[0].read_bytes() == source.read_bytes()
    np.testing.assert_array_equal(read_image(first.files[1]).pixels, PIXELS[1:4, 2:6])


def test_maps_replace_earlier_maps_but_no_file_of_the_users(tmp_path):
    write_maps(tmp_path, {"heat": PIXELS * 0})
    write_maps(tmp_path, {"heat": PIXELS})
    tifffile.imwrite(mask := tmp_path / "mask.tif", PIXELS)
    for drawn in (mask.read_bytes(), mask.read_bytes()[:6], b"notes"):
        mask.write_bytes(drawn)
        with pytest.raises(ValueError, match=r"mask\.tif was not written by texgui"):
            write_maps(tmp_path, {"heat": PIXELS * 0, "mask": PIXELS * 0})
        assert mask.read_bytes() == drawn
    assert (tifffile.imread(tmp_path / "heat.tif") == PIXELS).all()

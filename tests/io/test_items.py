from pathlib import Path

import numpy as np
import pytest
import tifffile

from texgui.io.items import Item, Problem, display_name, parse_item, tiles
from texgui.io.names import safe_stem


@pytest.mark.parametrize("box", [None, (1, 2, 30, 40)])
@pytest.mark.parametrize("page", [0, 2])
def test_an_item_survives_being_written(box, page):
    item = Item(Path("a@b, c#d.tif"), box, page)
    assert parse_item(str(item)) == item
    assert len({item, parse_item(str(item))}) == 1


def test_a_file_that_looks_like_a_tile_stays_a_file(tmp_path):
    path = tmp_path / "a.png@1,2,3,4"
    assert parse_item(path) == Item(tmp_path / "a.png", (1, 2, 3, 4))
    path.touch()
    assert parse_item(path) == Item(path)


def test_reading_a_tile_of_a_page(tmp_path):
    stack = np.arange(2 * 6 * 8, dtype=np.uint8).reshape(2, 6, 8)
    tifffile.imwrite(tmp_path / "a.tif", stack)
    tile = Item(tmp_path / "a.tif", (5, 1, 3, 2), 1).read()
    np.testing.assert_array_equal(tile, stack[1, 1:3, 5:8])


@pytest.mark.parametrize("box", [(6, 0, 3, 2), (0, 5, 2, 2), (-1, 0, 2, 2), (0, 0, 0, 2)])
def test_a_box_outside_the_image(box):
    with pytest.raises(ValueError, match=r"a\.png@.* not inside the image, which is 8 × 6"):
        Item(Path("a.png"), box).cut(np.zeros((6, 8)))


def test_tiles_go_row_by_row_and_drop_leftovers():
    assert tiles((9, 11, 3), 4) == [(0, 0, 4, 4), (4, 0, 4, 4), (0, 4, 4, 4), (4, 4, 4, 4)]
    assert tiles((3, 100), 4) == []
    with pytest.raises(ValueError, match="at least 1"):
        tiles((9, 9), 0)


def test_names_are_safe_to_show_and_to_save_under():
    assert display_name("木 é<b>\udce9\n") == "木 é<b>\\xe9\\x0a"
    assert [safe_stem(name) for name in ("../a:b", "CON", "", "é")] == ["_a_b", "_CON", "_", "é"]


def test_a_problem_names_its_file_once():
    assert str(Problem(Path("a.png"), "a.png is empty.")) == "a.png is empty."
    assert str(Problem(Path("a.png"), "It is too small.")) == "a.png: It is too small."

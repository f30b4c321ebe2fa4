import numpy as np
import pytest
import tifffile

import texgui
from texgui.analysis.measure import feature_table, read_subject, region_table
from texgui.descriptors import create
from texgui.io.items import Item
from texgui.project import Subject
from texgui.regions import Region

PAGES = np.random.default_rng(0).integers(0, 256, (2, 80, 100), np.uint8)
LBP = create("lbp")
REGIONS = [Region.parse(text) for text in ("a=ellipse:5,8,40,30", "b=50,20,99,20", "out=500,0,9,9")]


@pytest.fixture
def stack(tmp_path):
    tifffile.imwrite(tmp_path / "stack.tif", PAGES, photometric="minisblack")
    return tmp_path / "stack.tif"


def test_a_region_gives_what_its_full_mask_gives(stack):
    expected = texgui.describe(PAGES[1], LBP, mask=REGIONS[0].on((80, 100)).full((80, 100)))
    pixels, mask = read_subject(Subject(Item(stack, page=1), REGIONS[0]))
    assert pixels.shape == mask.shape == (30, 40)
    assert (LBP.describe(pixels, mask).vector == expected).all()


def test_the_window_and_the_batch_give_one_table(stack):
    item = Item(stack, (10, 20, 80, 60), 1)
    table = region_table(LBP, item, item.read(), REGIONS)
    batch = feature_table([str(item)], LBP, regions=REGIONS).table
    assert table.columns == batch.columns and table.metadata["parameters"] == LBP.values()
    np.testing.assert_array_equal(table.values, batch.values)
    assert " ".join(table.columns) == "file region page x y width height pixels notes"
    assert [cells[1] for cells in table.columns.values()] == [
        stack,
        "b",
        2,
        60,
        40,
        30,
        20,
        600,
        "",
    ]
    assert np.isnan(table.values[2]).all() and "empty" in table.columns["notes"][2]


def test_without_regions_the_row_is_the_image(stack):
    table = region_table(LBP, Item(stack), PAGES[0])
    assert table.columns == {"file": [stack], "pixels": [8000], "notes": [""]}


def test_a_batch_goes_on_and_names_what_it_skipped(stack):
    (stack.parent / "empty.png").touch()
    with pytest.warns(UserWarning) as said:
        table = texgui.features([stack.parent, stack], "glcm", tile=40, distance=2)
    assert (
        len(table) == 4 and "empty.png" in str(said[0].message) and "Page 1" in str(said[1].message)
    )
    assert (table.values[3] == texgui.describe(PAGES[0, 40:, 40:80], "glcm", distance=2)).all()
    with pytest.raises(ValueError, match=r"empty\.png"):
        texgui.features(stack.parent / "empty.png")

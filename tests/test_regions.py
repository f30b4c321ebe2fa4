from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.measure import points_in_poly

from texgui.io.masks import MaskRegion
from texgui.regions import Region

SHAPE = (30, 40)
YS, XS = np.indices(SHAPE) + 0.5
seeds = st.integers(0, 2**32)


def drawn(kind, numbers):
    return Region("", kind, tuple(numbers.tolist())).on(SHAPE).full(SHAPE)


@given(seeds)
def test_a_pixel_is_inside_if_its_centre_is(seed):
    random = np.random.default_rng(seed)
    x, y, width, height = box = np.append(random.uniform(-20, 45, 2), random.uniform(0.1, 40, 2))
    across, down = (XS - x) / width * 2 - 1, (YS - y) / height * 2 - 1
    assert (drawn("rectangle", box) == (np.maximum(abs(across), abs(down)) < 1)).all()
    assert (drawn("ellipse", box) == (np.hypot(across, down) < 1)).all()
    corners = random.uniform(-10, 50, (random.integers(3, 9), 2))
    inside = points_in_poly(np.column_stack([XS.ravel(), YS.ravel()]), corners)
    assert (drawn("polygon", corners.ravel()).ravel() == inside).all()


def test_a_mask_moves_and_is_cut_at_the_edges():
    mask = np.random.default_rng(0).random((9, 11)) < 0.5
    region = Region.of_mask("1", MaskRegion((3, 4, 11, 9), mask), Path("mask.png"))
    assert (region.on(SHAPE).mask == mask).all()
    moved = region.moved(-5, 20).on(SHAPE)
    assert moved.box == (0, 24, 9, 6) and (moved.mask == mask[:6, 2:]).all()
    assert Region.parse(f"{region.name}={region}") == Region(
        "1", "mask", region.numbers, region.bits
    )


@given(st.text(), st.lists(st.floats(0.001, 1e6), min_size=4, max_size=4))
def test_text_reads_back_exactly(name, numbers):
    region = Region(name, "ellipse", tuple(numbers))
    assert Region.parse(f"{region.name}={region}") == region


def test_regions_as_people_type_them():
    assert Region.parse("spot= Ellipse: 1, 2, 3.5, 4") == Region("spot", "ellipse", (1, 2, 3.5, 4))
    assert Region.parse("1,2,3,4").box == (1, 2, 3, 4)


@pytest.mark.parametrize(
    "text",
    [
        *("", "1,2,3", "1,2,0,4", "nan,0,1,1", "star:1,2,3,4", "polygon:1,2,3,4"),
        *("mask:0,0,4,4", "mask:0,0,4,4:AAAA", "mask:0,0,99999999,99999999:eJwDAAAAAAE"),
    ],
)
def test_other_text_is_refused(text):
    with pytest.raises(ValueError, match=r"region|needs"):
        Region.parse(text)

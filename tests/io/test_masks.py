import numpy as np
import pytest
import tifffile
from PIL import Image, ImageDraw
from skimage import data

from texgui.io.images import read_image
from texgui.io.masks import MaskFinder, find_mask, read_regions

SHAPE = (60, 80)
LABELS = np.zeros(SHAPE, np.uint8)
LABELS[5:25, 10:40], LABELS[30:55, 45:75], LABELS[58, 3] = 1, 2, 3
ONE = LABELS == 1


@pytest.fixture
def regions_of(tmp_path):
    def read(picture, suffix="png", shape=SHAPE, **options):
        path = tmp_path / f"mask.{suffix}"
        if suffix == "tif":
            tifffile.imwrite(path, picture, **options)
        else:
            picture = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
            picture.save(path, **options)
        return {name: region.full(shape) for name, region in read_regions(path, shape).items()}

    return read


def assert_regions(found, names, masks=(ONE, LABELS == 2, LABELS == 3)):
    assert list(found) == names
    for mask, expected in zip(found.values(), masks, strict=False):
        np.testing.assert_array_equal(mask, expected)


def test_binary_masks(regions_of):
    assert_regions(regions_of(ONE), ["1"])
    assert_regions(regions_of(ONE, "tif"), ["1"])
    assert_regions(regions_of(ONE.astype(np.uint8)), ["1"])
    assert_regions(regions_of(ONE * np.uint8(255)), ["255"])
    assert_regions(regions_of(np.dstack([ONE * np.uint8(255)] * 3)), ["255"])
    assert_regions(regions_of(np.ones(SHAPE, np.uint8)), ["1"], [True])
    assert_regions(regions_of(LABELS * 0), ["empty"], [False])


def test_fiji_shows_a_mask_inverted_but_means_its_255(regions_of):
    found = regions_of(ONE * np.uint8(255), "tif", imagej=True, photometric="miniswhite")
    assert_regions(found, ["255"])


def test_label_images(regions_of):
    assert_regions(regions_of(LABELS), ["1", "2", "3"])
    assert_regions(regions_of(LABELS * np.uint8(85)), ["85", "170", "255"])
    assert_regions(regions_of(LABELS * np.uint16(300)), ["300", "600", "900"])
    assert_regions(regions_of(np.where(LABELS, LABELS, np.nan), "tif"), ["1", "2", "3"])
    assert_regions(regions_of(LABELS * np.uint32(10**9), "tif"), [f"{n}000000000" for n in "123"])


def test_the_indices_of_a_palette_are_the_regions(regions_of):
    picture = Image.fromarray(LABELS)
    picture.putpalette([255, 255, 255, 0, 0, 0, 9, 9, 9, 9, 9, 9])
    assert_regions(regions_of(picture), ["1", "2", "3"])


@pytest.mark.parametrize("paper", [0, 255])
def test_colours_are_regions(regions_of, paper):
    colours = np.array([[paper] * 3, [0, 0, 255], [0, 255, 0], [255, 0, 0]], np.uint8)
    assert_regions(regions_of(colours[LABELS]), ["#0000ff", "#00ff00", "#ff0000"])


def test_what_is_not_transparent_is_the_region(regions_of):
    layer = np.zeros((*SHAPE, 4), np.uint8)
    layer[..., 3] = ONE * 100
    assert_regions(regions_of(layer), ["#000000"])
    layer[..., :3] = data.astronaut()[:60, :80]
    assert_regions(regions_of(layer), ["1"])


def discs(mode, *colours):
    """With soft edges, as a brush leaves them."""
    picture = Image.new(mode, (320, 240))
    for left, colour in zip((10, 170), colours, strict=False):
        ImageDraw.Draw(picture).ellipse((left, 40, left + 140, 200), colour)
    return picture.reduce(4)


@pytest.mark.parametrize(
    ("suffix", "quality"), [("png", 0), ("jpg", 50), ("jpg", 95), ("webp", 75)]
)
@pytest.mark.parametrize(("mode", "colour"), [("L", "white"), ("RGB", "red")])
def test_soft_edges_and_jpeg_noise_are_not_regions(regions_of, suffix, quality, mode, colour):
    (found,) = regions_of(discs(mode, colour), suffix, quality=quality).values()
    truth = np.asarray(discs("L", "white"))
    assert found[truth == 255].all() and found[truth == 0].sum() <= 3


def test_two_soft_colours(regions_of):
    assert list(regions_of(discs("RGB", "red", "blue"))) == ["#0000ff", "#ff0000"]


@pytest.mark.parametrize(
    ("picture", "suffix", "cause"),
    [
        (discs("L", 255, 128), "jpg", "lossy"),
        (discs("RGB", "red", "lime"), "jpg", "lossy"),
        (ONE.astype(np.uint8), "jpg", "lossy"),
        (data.gravel()[:60, :80], "png", "photograph"),
        (data.astronaut()[100:160, 200:280], "png", "photograph"),
        (ONE * 0.7, "tif", "fractions"),
        (LABELS.T, "png", "is 60 × 80 pixels, but the image is 80 × 60"),
    ],
)
def test_masks_that_would_give_wrong_regions_are_refused(regions_of, picture, suffix, cause):
    with pytest.raises(ValueError, match=f"mask.{suffix} .*{cause}"):
        regions_of(picture, suffix)


@pytest.mark.parametrize("side", [1, 2, 5])
def test_thousands_of_labels_stay_small(tmp_path, side):
    labels = np.arange(1, 4801, dtype=np.uint16).reshape(SHAPE).repeat(side, 0).repeat(side, 1)
    tifffile.imwrite(tmp_path / "cells.tif", labels)
    regions = read_regions(tmp_path / "cells.tif", labels.shape)
    assert len(regions) == 4800 and regions["82"].box == (side, side, side, side)
    assert (regions["82"].cut(labels)[regions["82"].mask] == 82).all()


@pytest.mark.parametrize("drawn_upright", [True, False])
def test_a_mask_lines_up_with_a_turned_photograph(tmp_path, drawn_upright):
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(np.rot90(ONE) * np.uint8(255)).save(tmp_path / "photo.jpg", exif=exif)
    Image.fromarray(ONE if drawn_upright else np.rot90(ONE)).save(tmp_path / "mask.png")
    image = read_image(tmp_path / "photo.jpg")
    region = read_regions(tmp_path / "mask.png", image.grey.shape, image.orientation)["1"]
    np.testing.assert_array_equal(region.full(SHAPE), image.grey > 127)


def test_a_stack_of_masks_follows_the_page(tmp_path):
    tifffile.imwrite(tmp_path / "masks.tif", np.stack([LABELS * 0, LABELS]))
    assert list(read_regions(tmp_path / "masks.tif", SHAPE, page=1)) == ["1", "2", "3"]


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


@pytest.mark.parametrize(
    ("image", "mask"),
    [
        ("a1.jpg", "a1.png"),
        ("a1.JPG", "A1_Mask.tif"),
        ("a1.jpg", "mask-a1.png"),
        ("a1.jpg", "a1.jpg.png"),
        ("a1.ome.tif", "a1_cp_masks.png"),
        ("img_01.jpg", "mask_01.png"),
        ("oak/a1.jpg", "oak/a1.png"),
        ("oak/a1.jpg", "a1.png"),
    ],
)
def test_masks_are_matched_as_people_name_them(tmp_path, image, mask):
    make(tmp_path, f"in/{image}", f"m/{mask}", "m/a10.png", "m/ash/a1.png")
    assert (
        find_mask(tmp_path / "in" / image, tmp_path / "m", tmp_path / "in") == tmp_path / "m" / mask
    )


@pytest.mark.parametrize("mask", ["bad/0_mask.png", "0.png"])
def test_an_image_never_takes_the_mask_of_its_namesake(tmp_path, mask):
    make(tmp_path, "in/good/0.png", "in/bad/0.png", f"m/{mask}")
    with pytest.raises(ValueError, match="has no mask of its own"):
        find_mask(tmp_path / "in/good/0.png", tmp_path / "m", tmp_path / "in")


def test_two_masks_for_one_image(tmp_path):
    make(tmp_path, "a.jpg", "m/a.png", "m/a_mask.png")
    with pytest.raises(ValueError, match="several masks"):
        find_mask(tmp_path / "a.jpg", tmp_path / "m", tmp_path)
    assert find_mask(tmp_path / "a.jpg", tmp_path / "m/a.png") == tmp_path / "m/a.png"


@pytest.mark.parametrize(("masks", "mask"), [(".", "a_mask.png"), ("masks", "masks/a.png")])
def test_masks_among_the_images(tmp_path, masks, mask):
    make(tmp_path, "a.png", mask)
    finder = MaskFinder(tmp_path / masks, tmp_path)
    assert finder.find(tmp_path / "a.png") == tmp_path / mask
    assert finder.is_mask(tmp_path / mask) and not finder.is_mask(tmp_path / "a.png")

import struct
import subprocess
import sys
import tracemalloc
import zlib

import imagecodecs
import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps
from pydicom import Dataset, FileMetaDataset, uid
from pydicom.encaps import encapsulate

from texgui.io.formats import decoded
from texgui.io.images import read_image
from texgui.pixels import white_of

DEEP = np.random.default_rng(0).integers(0, 65536, (40, 56, 3), np.uint16)
DEEP_GREY = DEEP[..., 0].copy()
COLOUR = (DEEP >> 8).astype(np.uint8)
GREY = COLOUR[..., 0].copy()
STACK = np.stack([DEEP_GREY // (page + 1) for page in range(6)])


def pillow(kind, **options):
    return lambda path, pixels: Image.fromarray(pixels).save(path, kind, **options)


def codec(encode, **options):
    return lambda path, pixels: path.write_bytes(encode(pixels, **options))


def tiff(**options):
    return lambda path, pixels: tifffile.imwrite(path, pixels, **options)


def netpbm(path, pixels, white=65535):
    header = f"P{5 if pixels.ndim == 2 else 6}\n# note\n{pixels.shape[1]} {len(pixels)}\n{white}\n"
    path.write_bytes(header.encode() + pixels.astype(">u2").tobytes())


def sun(path, pixels):
    header = struct.pack(">8I", 0x59A66A95, *pixels.shape[::-1], 8, pixels.size, 1, 0, 0)
    path.write_bytes(header + pixels.tobytes())


def dicom(path, pixels, syntax=uid.ExplicitVRLittleEndian, encode=None, **tags):
    data = Dataset()
    data.file_meta = FileMetaDataset()
    data.SOPClassUID, data.SOPInstanceUID = uid.CTImageStorage, "1.2.3"
    data.set_pixel_data(pixels, "MONOCHROME2", tags.pop("bits", 16))
    data.file_meta.TransferSyntaxUID = syntax
    if encode:
        data.PixelData = encapsulate([encode(pixels)])
    data.update(tags)
    data.save_as(path, enforce_file_format=True)
    return data


EXACT = {
    "png": (pillow("PNG"), GREY),
    "png colour": (pillow("PNG"), COLOUR),
    "png deep colour": (codec(imagecodecs.png_encode), DEEP),
    "bmp": (pillow("BMP"), GREY),
    "bmp colour": (pillow("BMP"), COLOUR),
    "gif": (pillow("GIF"), GREY),
    "webp": (pillow("WEBP", lossless=True), COLOUR),
    "jpeg 2000": (codec(imagecodecs.jpeg2k_encode), DEEP),
    "pgm": (netpbm, DEEP_GREY),
    "ppm": (netpbm, DEEP),
    "sun": (sun, GREY),
    "tiff": (tiff(), DEEP_GREY),
    "tiff big-endian": (tiff(byteorder=">"), DEEP_GREY),
    "tiff lzw": (tiff(compression="lzw", predictor=True), DEEP),
    "tiff tiled": (tiff(tile=(16, 16), compression="zlib", bigtiff=True), DEEP_GREY),
    "tiff float": (tiff(), DEEP_GREY / np.float32(7) - 100),
    "dicom": (dicom, DEEP_GREY),
    "dicom deflated": (lambda *a: dicom(*a, uid.DeflatedExplicitVRLittleEndian), DEEP_GREY),
}
ALL = EXACT | {"jpeg": (pillow("JPEG"), COLOUR)}


@pytest.fixture
def path(tmp_path):
    """Misnamed for most formats."""
    return tmp_path / "picture.jpg"


@pytest.mark.parametrize("kind", EXACT)
def test_pixels_come_back_exactly_whatever_the_name(path, kind):
    write, pixels = EXACT[kind]
    write(path, pixels)
    image = read_image(str(path))
    np.testing.assert_array_equal(image.pixels, pixels, strict=True)
    assert image.pixels.flags.c_contiguous and image.pixels.flags.writeable
    assert (image.path, image.page, image.pages) == (path, 0, 1)
    assert image.grey is image.grey and image.grey.shape == pixels.shape[:2]
    with pytest.raises(ValueError, match="has 1 page, so there is no page 2"):
        read_image(path, 1)


@pytest.mark.parametrize("kind", ALL)
@pytest.mark.parametrize("kept", [0.01, 0.5, 0.9])
def test_a_cut_off_file_is_named_and_makes_no_noise(path, kind, kept, capfd):
    write, pixels = ALL[kind]
    write(path, pixels)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(ValueError, match=r"picture\.jpg (is cut off|is not an image|is a DICOM)"):
        read_image(path)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("kind", ALL)
def test_the_pixel_limit_holds_for_every_format(path, kind, monkeypatch):
    write, pixels = ALL[kind]
    write(path, pixels)
    monkeypatch.setattr(decoded, "MAX_PIXELS", 40 * 56 - 1)
    with pytest.raises(ValueError, match="is 56 × 40 pixels, over the limit"):
        read_image(path)


def claim_size(path, kind, side):
    write, pixels = ALL[kind]
    write(path, pixels)
    data = bytearray(path.read_bytes())
    if kind == "png":
        data[16:24] = struct.pack(">2I", side, side)
        data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    elif kind == "jpeg":
        struct.pack_into(">2H", data, data.index(b"\xff\xc0") + 5, side, side)
    elif kind == "pgm":
        data = data.replace(b"56 40", b"%d %d" % (side, side))
    path.write_bytes(data)
    if kind.startswith("tiff"):
        with tifffile.TiffFile(path, mode="r+") as file:
            for tag in ("ImageWidth", "ImageLength"):
                file.pages.first.tags[tag].overwrite(side)


@pytest.mark.parametrize("kind", ["png", "jpeg", "pgm", "tiff", "tiff lzw", "tiff tiled"])
@pytest.mark.parametrize(("side", "cause"), [(60_000, "over the limit"), (30_000, "cut off")])
def test_a_tiny_file_that_claims_a_huge_size_takes_no_memory(path, kind, side, cause):
    claim_size(path, kind, side)
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=cause):
            read_image(path)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


@given(kind=st.sampled_from(sorted(ALL)), at=st.integers(0, 400), value=st.integers(0, 255))
def test_a_damaged_byte_gives_an_image_or_a_message(tmp_path_factory, kind, at, value):
    path = tmp_path_factory.mktemp("damaged") / "picture"
    write, pixels = ALL[kind]
    write(path, pixels)
    data = bytearray(path.read_bytes())
    data[at] = value
    path.write_bytes(data)
    try:
        assert read_image(path).grey.ndim == 2
    except ValueError as error:
        assert str(error).startswith(str(path))


def test_files_that_are_no_images(path):
    with pytest.raises(FileNotFoundError, match=r"picture\.jpg cannot be opened: no such file"):
        read_image(path)
    path.touch()
    with pytest.raises(ValueError, match="is empty"):
        read_image(path)
    path.write_text("BMW parts, by weight and number")
    with pytest.raises(ValueError, match="is not an image"):
        read_image(path)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("turn", range(10))
def test_exif_turns_are_applied(path, kind, turn):
    exif = Image.Exif()
    exif[274] = turn
    Image.fromarray(COLOUR).save(path, kind, exif=exif)
    with Image.open(path) as stored:
        np.testing.assert_array_equal(read_image(path).pixels, ImageOps.exif_transpose(stored))


def test_a_jpeg_with_a_video_appended(path):
    Image.fromarray(COLOUR).save(path)
    plain = read_image(path).pixels
    path.write_bytes(path.read_bytes() + b"ftypmp42" * 50)
    np.testing.assert_array_equal(read_image(path).pixels, plain)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
@pytest.mark.parametrize("mode", ["CMYK", "YCbCr"])
def test_other_colour_spaces_become_rgb(path, kind, mode):
    Image.new("RGB", (16, 16), (200, 100, 50)).convert(mode).save(path, kind)
    np.testing.assert_allclose(read_image(path).pixels[8, 8], (200, 100, 50), atol=3)


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "BMP", "GIF"])
def test_palettes_are_expanded(path, kind):
    picture = Image.fromarray(COLOUR).quantize(20)
    picture.save(path, kind)
    np.testing.assert_array_equal(read_image(path).pixels, picture.convert("RGB"))


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("pixels", [GREY, COLOUR])
def test_alpha_is_dropped(path, kind, pixels):
    Image.fromarray(np.dstack([pixels, GREY[::-1]])).save(path, kind)
    image = read_image(path)
    np.testing.assert_array_equal(image.pixels, pixels)
    assert image.pages == 1


@pytest.mark.parametrize(
    "write",
    [
        lambda path, pixels: netpbm(path, pixels, 4095),
        lambda path, pixels: dicom(path, pixels, bits=12),
        codec(imagecodecs.jpeg2k_encode, bitspersample=12),
    ],
)
def test_twelve_bits_know_their_white(path, write):
    write(path, DEEP_GREY >> 4)
    image = read_image(path)
    np.testing.assert_array_equal(image.grey, DEEP_GREY >> 4)
    assert (white_of(image.grey), image.depth) == (4095, "12-bit grey")


def test_tiff_storage_does_not_show(path):
    tifffile.imwrite(path, 65535 - DEEP_GREY, photometric="miniswhite")
    np.testing.assert_array_equal(read_image(path).pixels, DEEP_GREY)
    tifffile.imwrite(path, np.moveaxis(DEEP, 2, 0), photometric="rgb", planarconfig="separate")
    np.testing.assert_array_equal(read_image(path).pixels, DEEP)
    tifffile.imwrite(path, np.rot90(GREY), extratags=[(274, "H", 1, 6)])
    np.testing.assert_array_equal(read_image(path).pixels, GREY)


def with_thumbnails(path, stack):
    with tifffile.TiffWriter(path) as file:
        for plane in stack:
            file.write(plane[::8, ::8], subfiletype=1, metadata=None)
            file.write(plane, metadata=None)


def ome_pyramid(path, stack):
    with tifffile.TiffWriter(path, ome=True) as file:
        file.write(stack, subifds=1, metadata={"axes": "CYX"})
        file.write(stack[:, ::2, ::2], subfiletype=1)
        file.write(GREY[::4, ::4], metadata={"Name": "thumbnail"})


STACKS = {
    "plain": tiff(metadata=None, compression="lzw"),
    "fiji hyperstack": lambda path, stack: tiff(imagej=True)(path, stack.reshape(3, 2, 40, 56)),
    "fiji with one directory": tiff(imagej=True, truncate=True, byteorder=">"),
    "bands": tiff(photometric="minisblack", planarconfig="separate"),
    "interleaved": lambda path, stack: tiff(photometric="minisblack", planarconfig="contig")(
        path, np.moveaxis(stack, 0, 2)
    ),
    "volume": tiff(volumetric=True, tile=(2, 16, 16)),
    "thumbnails": with_thumbnails,
    "ome pyramid": ome_pyramid,
    "dicom": dicom,
}


@pytest.mark.parametrize("kind", STACKS)
def test_each_full_size_plane_is_a_page(path, kind):
    STACKS[kind](path, STACK)
    for page, plane in enumerate(STACK):
        image = read_image(path, page)
        np.testing.assert_array_equal(image.pixels, plane, strict=True)
        assert (image.page, image.pages) == (page, 6)
    for page in (-1, 6):
        with pytest.raises(ValueError, match="has 6 pages"):
            read_image(path, page)


@pytest.mark.parametrize("kind", STACKS)
def test_the_page_limit(path, kind, monkeypatch):
    STACKS[kind](path, STACK)
    monkeypatch.setattr(decoded, "MAX_PAGES", 5)
    with pytest.raises(ValueError, match="limit of 5 pages"):
        read_image(path)


def test_a_slide_is_its_largest_level(path):
    with tifffile.TiffWriter(path) as file:
        slide = {"description": "Aperio Image Library\n", "metadata": None}
        file.write(COLOUR, tile=(16, 16), **slide)
        file.write(COLOUR[::4, ::4], **slide)
        file.write(COLOUR[::2, ::2], tile=(16, 16), **slide)
    image = read_image(path)
    assert (image.pages, image.pixels.shape) == (1, COLOUR.shape)


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "TIFF"])
def test_frames_are_pages(path, kind):
    first, *rest = (Image.fromarray(GREY // divisor) for divisor in (1, 2, 3))
    first.save(path, kind, save_all=True, append_images=rest, lossless=True)
    image = read_image(path, 2)
    np.testing.assert_array_equal(image.grey, GREY // 3)
    assert image.pages == 3


def test_a_large_tiff_is_not_copied(path):
    pixels = np.ones((3000, 3000), np.uint16)
    tifffile.imwrite(path, pixels, byteorder=">")
    tracemalloc.start()
    grey = read_image(path).grey
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert grey.all() and peak < 1.2 * pixels.nbytes


def test_dicom_is_in_the_units_of_its_modality(path):
    stored = DEEP_GREY >> 4
    dicom(path, stored, bits=12, RescaleSlope=0.5, RescaleIntercept=-1024)
    np.testing.assert_array_equal(read_image(path).pixels, stored * 0.5 - 1024)
    dicom(path, stored, PhotometricInterpretation="MONOCHROME1")
    np.testing.assert_array_equal(read_image(path).pixels, stored.max() - stored + stored.min())
    scaling, group = Dataset(), Dataset()
    scaling.RescaleSlope, scaling.RescaleIntercept = 2, 5
    group.PixelValueTransformationSequence = [scaling]
    dicom(path, STACK, SharedFunctionalGroupsSequence=[group])
    image = read_image(path, 3)
    np.testing.assert_array_equal(image.pixels, STACK[3] * 2.0 + 5)
    assert image.depth == "16-bit grey"


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize(
    ("syntax", "encode"),
    [
        (
            uid.JPEGLosslessSV1,
            lambda a: imagecodecs.jpeg8_encode(a, lossless=True, bitspersample=16),
        ),
        (uid.JPEGLSLossless, imagecodecs.jpegls_encode),
    ],
)
def test_dicom_as_hospital_archives_compress_it(path, syntax, encode, signed):
    pixels = DEEP_GREY.view(np.int16) if signed else DEEP_GREY
    dicom(path, pixels, syntax, lambda stored: encode(stored.view(np.uint16)))
    np.testing.assert_array_equal(read_image(path).pixels, pixels, strict=True)


def test_old_dicom_without_a_preamble(path):
    data = dicom(path, DEEP_GREY, uid.ImplicitVRLittleEndian)
    del data.file_meta
    data.preamble = None
    data.save_as(path, implicit_vr=True)
    np.testing.assert_array_equal(read_image(path).pixels, DEEP_GREY)


def test_libraries_load_only_when_a_file_needs_them():
    modules = "images, folders, items, labels, masks, tables, maps, copies"
    heavy = "{'numba', 'scipy', 'PIL', 'tifffile', 'pydicom', 'texgui.descriptors'}"
    code = f"import sys; from texgui.io import {modules}; print(*{heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""

import os
import sys
from pathlib import Path
from threading import Event

import pytest

from texgui.io.folders import find_images
from texgui.workers import Cancelled, cancellable

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs links and raw file names")


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(b"abc")


def found(root, *paths):
    return [Path(file.path).relative_to(root).as_posix() for file in find_images(*paths).files]


def test_images_are_found_in_natural_order_and_junk_is_not(tmp_path):
    images = ["b2.JPG", "B10.Tiff", "c.png", "a/x.bmp", "a/deep/y.ras", "d.png/z.pgm"]
    junk = ["Thumbs.db", ".DS_Store", "._c.png", "notes.txt", "README", "__MACOSX/c.png"]
    make(tmp_path, *junk, *reversed(images), ".git/a.png")
    assert found(tmp_path, tmp_path) == images
    first = find_images(tmp_path).files[0]
    assert first.stamp.split()[:2] == ["3", str((tmp_path / "b2.JPG").stat().st_mtime_ns)]


def test_dicom_needs_no_suffix(tmp_path):
    for name in ("IM0001", "1.2.840.17", "DICOMDIR"):
        (tmp_path / name).write_bytes(bytes(128) + b"DICM")
    assert found(tmp_path, tmp_path) == ["1.2.840.17", "IM0001"]


def test_named_files_are_always_taken_and_only_once(tmp_path, monkeypatch):
    make(tmp_path, "a.png", ".odd.dat")
    monkeypatch.chdir(tmp_path)
    assert found(tmp_path, ".odd.dat", "a.png", ".", tmp_path) == [".odd.dat", "a.png"]


def test_what_cannot_be_read_is_a_problem(tmp_path, monkeypatch):
    make(tmp_path, "locked/a.png", "open/b.png")
    scandir = os.scandir

    def guarded(folder):
        if folder.endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", guarded)
    listing = find_images(tmp_path / "gone", tmp_path)
    assert [problem.path.name for problem in listing.problems] == ["gone", "locked"]
    assert "permission denied" in listing.problems[1].reason
    assert len(listing.files) == 1


@on_linux
def test_links_are_followed_once(tmp_path):
    make(tmp_path, "set/real/a.png", "other/b.png", "neighbour/c.png", "set/caf\udce9.png")
    root = tmp_path / "set"
    links = {"alias": "real", "real/loop": "..", "up": "..", "far": "../other", "self": "self"}
    for name, target in {**links, "broken.png": "nowhere"}.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.png")
    assert found(root, root) == ["caf\udce9.png", "real/a.png", "far/b.png"]
    assert [problem.path.name for problem in find_images(root).problems] == ["broken.png"]


def test_listing_can_be_cancelled(tmp_path):
    make(tmp_path, "a.png")
    stop = Event()
    stop.set()
    with cancellable(stop), pytest.raises(Cancelled):
        find_images(tmp_path)

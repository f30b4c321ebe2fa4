import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import numpy as np
import pytest
import tifffile

from texgui import Library
from texgui.locations import cache_folder
from texgui.search import cache, extraction, spaces, store
from texgui.search.cache import cache_size, clear_cache, index_file
from texgui.search.ranker import Ranker
from texgui.workers import Cancelled, cancellable


def index_of(library):
    return index_file(library.folder, library.descriptor, library.tile)


def assert_as_if_new(library):
    hits, vectors = library.search(library.items[0], 999), library.vectors()
    clear_cache()
    fresh = Library.open(library.folder, library.descriptor, library.tile)
    assert hits == fresh.search(fresh.items[0], 999)
    np.testing.assert_array_equal(vectors, fresh.vectors())


def test_only_new_and_changed_files_are_read(folder, save, texture, reads):
    library = Library.open(folder, "co-dglcm")
    reads.clear()
    Library.open(folder, "co-dglcm")
    assert not reads
    new = [save(folder / name, texture("fine", len(name))) for name in ("new.bmp", "fine/0.bmp")]
    (folder / "coarse" / "1.bmp").unlink()
    (folder / "streaks").rename(folder / "moved")
    (folder / "fine" / "1.bmp").touch()
    library.update()
    assert sorted(reads) == sorted(new)
    assert len(library) == 15
    assert_as_if_new(library)


def test_files_of_one_size_and_time_that_swap_names(folder, reads):
    one, other, spare = folder / "fine/0.bmp", folder / "coarse/0.bmp", folder / "spare"
    for path in (one, other):
        os.utime(path, (1e9, 1e9))
    library = Library.open(folder, "cdcp", 24)
    for source, target in ((one, spare), (other, one), (spare, other)):
        source.rename(target)
    reads.clear()
    library.update()
    assert not reads
    assert_as_if_new(library)


def test_other_parameters_never_share_entries(folder, reads):
    for asked in ({}, {"outer_radius": 3}, {"tile": 48}):
        reads.clear()
        Library.open(folder, "cdcp", **asked)
        assert len(reads) == 15


def test_problems_and_notes_are_remembered(folder, save, reads):
    (folder / "cut.bmp").write_bytes((folder / "fine/0.bmp").read_bytes()[:1500])
    tifffile.imwrite(folder / "nan.tif", np.full((20, 20), np.nan, np.float32))
    save(folder / "flat.png", np.zeros((20, 20), np.uint8))
    first = Library.open(folder, "cdcp")
    reads.clear()
    again = Library.open(folder, "cdcp")
    assert not reads
    assert (again.problems, again.notes) == (first.problems, first.notes)
    assert [problem.path.name for problem in again.problems] == ["cut.bmp", "nan.tif"]
    assert "flat.png: The image is constant" in again.notes[0]


def test_a_refused_file_is_tried_again(folder, monkeypatch):
    locked, read_image = folder / "fine/0.bmp", extraction.read_image

    def refuse(path, page):
        if path == locked:
            raise PermissionError(13, "Permission denied")
        return read_image(path, page)

    with monkeypatch.context() as patch:
        patch.setattr(extraction, "read_image", refuse)
        for _ in range(2):
            library = Library.open(folder, "cdcp")
            assert [problem.path for problem in library.problems] == [locked]
    library.update()
    assert (len(library), library.problems) == (15, [])


def test_cancelling_keeps_the_finished_batches(folder, reads, monkeypatch):
    monkeypatch.setattr("texgui.search.batches.CORES", 1)
    stop = Event()
    with cancellable(stop), pytest.raises(Cancelled):
        Library.open(folder, "cdcp", progress=lambda done, _: done and stop.set())
    assert len(Library.open(folder, "cdcp")) == len(reads) == 15


DIES_WHILE_WRITING = """
import os, sys, texgui
from texgui.search import batches, store
batches.CORES, put = 1, store.Store._put
store.Store._put = lambda self, name, record: (
    os._exit(9) if name.endswith("4.bmp") else put(self, name, record)
)
texgui.Library.open(sys.argv[1], "cdcp")
"""


def test_a_kill_loses_only_the_batch_in_hand(folder, reads):
    assert subprocess.run([sys.executable, "-c", DIES_WHILE_WRITING, folder]).returncode == 9
    library = Library.open(folder, "cdcp")
    assert len(reads) <= 13
    assert not library.notes
    assert_as_if_new(library)


def test_processes_and_threads_share_an_index(folder):
    script = "import sys; from texgui import Library; print(flush=True); "
    script += "print(len(Library.open(*sys.argv[1:])))"
    with subprocess.Popen([sys.executable, "-c", script, folder, "cdcp"], stdout=-1) as other:
        other.stdout.readline()
        with ThreadPoolExecutor(4) as threads:
            libraries = list(threads.map(lambda _: Library.open(folder, "cdcp"), range(4)))
        assert other.stdout.read().strip() == b"15"
    assert [(len(library), library.notes) for library in libraries] == [(15, [])] * 4
    with closing(sqlite3.connect(index_of(libraries[0]))) as database:
        assert database.execute("SELECT count(*) FROM entries").fetchone() == (15,)


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[:20_000]])
def test_a_damaged_index_is_rebuilt_with_a_note(folder, damage):
    path = index_of(Library.open(folder, "cdcp"))
    path.write_bytes(damage(path.read_bytes()))
    library = Library.open(folder, "cdcp")
    assert "damaged" in library.notes[0]
    assert not Library.open(folder, "cdcp").notes
    assert_as_if_new(library)


@pytest.mark.parametrize("changed", [False, True])
def test_no_flipped_bit_changes_a_result(folder, changed):
    library = Library.open(folder, "lbp")
    path, query = index_of(library), library.items[0]
    sound, hits = path.read_bytes(), library.search(query)
    if changed:
        query.path.touch()
    random = np.random.default_rng(0)
    for place in random.choice(np.flatnonzero(np.frombuffer(sound, np.uint8)), 150):
        data = bytearray(sound)
        data[place] ^= 1 << random.integers(8)
        path.write_bytes(data)
        assert Library.open(folder, "lbp").search(query) == hits


def test_a_cache_that_cannot_be_written_does_not_stop_the_search(folder):
    (cache_folder() / "indexes").touch()
    library = Library.open(folder, "cdcp")
    assert "could not be kept" in library.notes[0]
    assert len(library.search(library.items[0])) == len(library.vectors()) == 15


def test_a_full_disk_does_not_either(folder, monkeypatch):
    schema, connect = store._SCHEMA, sqlite3.connect

    def small_disk(path, **options):
        monkeypatch.setattr(store, "_SCHEMA", schema + "PRAGMA max_page_count = 4;" * bool(path))
        return connect(path, **options)

    monkeypatch.setattr(sqlite3, "connect", small_disk)
    library = Library.open(folder, "cdcp")
    assert "disk is full" in library.notes[0]
    assert len(library) == 15


def test_clearing_the_cache_during_an_update(folder, monkeypatch):
    monkeypatch.setattr("texgui.search.batches.CORES", 1)
    steps = []

    def progress(done, total):
        steps.append(done)
        if len(steps) == 2:
            clear_cache()

    library = Library.open(folder, "cdcp", progress=progress)
    assert (len(library), library.notes) == (15, [])
    vectors = library.vectors()
    assert cache_size() > vectors.nbytes
    clear_cache()
    assert cache_size() == 0
    np.testing.assert_array_equal(library.vectors(), vectors)


def test_the_longest_unused_index_is_dropped(folder, monkeypatch):
    paths = [index_of(Library.open(folder, "cdcp", outer_radius=r)) for r in (2, 3)]
    for age, path in enumerate(paths):
        os.utime(path, (1e9 + age, 1e9 + age))
    monkeypatch.setattr(cache, "SIZE_LIMIT", cache_size() * 1.2)
    paths += [index_of(Library.open(folder, "cdcp", outer_radius=r)) for r in (2, 4)][1:]
    assert [path.exists() for path in paths] == [True, False, True]


class Projected(spaces.Space):
    """A space of the costly kind: fitted to a sample, shorter than the vectors, and re-ranking."""

    sample_size, shortlist = 8, 4

    @classmethod
    def fit(cls, descriptor, vectors):
        assert len(vectors) <= cls.sample_size
        return cls(descriptor, {"axes": np.linalg.svd(vectors)[2][:5].T, "gain": np.array(2)})

    def transform(self, vectors):
        return np.square(vectors[:, :, None] * self.state["axes"]).sum(axis=1)

    def regrouped(self, points):
        return self.state["gain"] * np.concatenate([points[:1], points[:0:-1]])


def test_a_sampled_space_is_streamed_saved_and_free_of_history(folder, tmp_path, monkeypatch):
    monkeypatch.setitem(spaces.SPACES, "histogram", Projected)
    monkeypatch.setattr(store, "_IDS_AT_ONCE", 4)
    monkeypatch.setattr(store, "_PART_BYTES", 100)
    shutil.move(folder / "coarse", tmp_path / "aside")
    Library.open(folder, "cdcp")
    shutil.move(tmp_path / "aside", folder / "coarse")
    Library.open(folder, "cdcp")
    with monkeypatch.context() as patch:
        patch.setattr(Projected, "fit", None)
        library = Library.open(folder, "cdcp")
    ranker = Ranker.fit(library.descriptor, library.vectors())
    plain = ranker.distances(library.vectors()[:1])[0].argsort()
    hits = library.search(library.items[0], 6)
    assert [hit.item for hit in hits] == [library.items[plain[n]] for n in (0, 3, 2, 1, 4, 5)]
    assert_as_if_new(library)


def test_a_file_with_a_huge_no_data_value_is_skipped_with_the_reason(folder, save, texture):
    pixels = texture("fine").astype(np.float32)
    pixels[5, 5] = np.finfo(np.float32).min
    save(folder / "survey.tif", pixels)
    library = Library.open(folder, "dwt")
    with pytest.raises(ValueError, match="no data"):
        library.search(folder / "survey.tif")
    (problem,) = library.problems
    assert problem.path.name == "survey.tif" and "no data" in problem.reason


def test_files_that_vanish_or_change_during_indexing(folder):
    gone, changed, copied = (folder / "streaks" / f"{number}.bmp" for number in range(3))

    def meddle(done, total):
        if gone.exists():
            gone.unlink()
            changed.write_bytes(copied.read_bytes())

    library = Library.open(folder, "lbp", progress=meddle)
    assert len(library) == 14 and [problem.path for problem in library.problems] == [gone]
    library.update()
    assert not library.problems
    assert [(hit.path, hit.distance) for hit in library.search(copied, 2)] == [
        (copied, 0),
        (changed, 0),
    ]

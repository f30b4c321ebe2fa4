import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from texgui import Library
from texgui.io.items import Item


def kinds(hits):
    return {hit.path.parent.name for hit in hits}


@pytest.mark.parametrize("descriptor", ["cdcp", "co-dglcm"])
def test_a_query_finds_itself_and_then_its_class(folder, descriptor):
    hits = Library.open(folder, descriptor).search(folder / "streaks" / "3.bmp", 5)
    assert (hits[0].path, hits[0].box, hits[0].distance) == (folder / "streaks/3.bmp", None, 0)
    assert kinds(hits) == {"streaks"}


def test_every_spelling_of_an_entry_is_that_entry(folder, tmp_path, monkeypatch):
    query = folder / "fine" / "2.bmp"
    for copy in "abc":
        (folder / f"{copy}.bmp").write_bytes(query.read_bytes())
    (tmp_path / "link").symlink_to(folder)
    monkeypatch.chdir(tmp_path)
    library = Library.open("images", "cdcp")
    hits = library.search(query)
    assert {hit.path.name for hit in hits[1:4]} == {"a.bmp", "b.bmp", "c.bmp"}
    names = ["images/fine/2.bmp", "fine/2.bmp", "link/fine/2.bmp", "images/coarse/../fine/2.bmp"]
    for spelling in [hits[0], hits[0].item, *names]:
        assert library.search(spelling) == hits
        assert library.search("a.bmp", irrelevant=spelling)[-1].path == query
    assert Library.open("link", "cdcp").search(query)[0].path == tmp_path / "link/fine/2.bmp"


def test_queries_from_outside(folder, tmp_path, save, texture):
    library, pixels = Library.open(folder, "cdcp"), texture("coarse", 99)
    hits = library.search(pixels, 5)
    assert kinds(hits) == {"coarse"}
    assert library.search(save(tmp_path / "q.png", pixels), 5) == hits
    both = save(tmp_path / "q.png", np.hstack([texture("fine"), pixels]))
    assert library.search(f"{both}@48,0,48,48", 5) == hits
    assert library.search(both, 5, mask=np.tile(np.arange(96) >= 48, (48, 1))) == hits
    assert library.search(both, 5) != hits
    steered = library.search(pixels, 8, [save(tmp_path / "m.png", texture("streaks", 98))])
    assert "streaks" in kinds(steered)


def test_a_small_region_searches_with_the_scales_that_fit(folder, texture):
    library = Library.open(folder, "mrelbp")
    region = texture("coarse", 99)[:14, :14]
    assert np.isnan(library.descriptor.describe(region).vector).any()
    assert kinds(library.search(region, 3)) == {"coarse"}


def test_tiles(folder):
    library, file = Library.open(folder, "cdcp", 20), folder / "fine" / "1.bmp"
    assert len(library) == len(library.vectors()) == 60
    assert library.items[-1] == Item(folder / "streaks/4.bmp", (20, 20, 20, 20))
    assert library.items[1:3] == [library.items[1], library.items[2]]
    assert Item(file, (20, 0, 20, 20)) in library.items
    assert library.items.index(library.items[37]) == 37
    assert Item(file) not in library.items
    hits = library.search(f"{file}@20,0,20,20", 60, [f"{file}@0,0,20,20"])
    assert [hit.box for hit in hits[:2]] == [(20, 0, 20, 20), (0, 0, 20, 20)]
    assert library.search(file)[0].distance > 0
    hits = library.search(folder / "fine/0.bmp", 60, [f"{file}@0,0,20,20"], [file])
    assert [hit.path for hit in (hits[0], *hits[-3:])] == [file] * 4


def test_a_query_that_changed_is_read_again_and_a_deleted_one_still_works(folder, save, texture):
    library, query = Library.open(folder, "cdcp"), folder / "fine" / "0.bmp"
    save(query, texture("coarse", 99, (50, 50)))
    assert kinds(library.search(query, 5)) == {"coarse"}
    query.unlink()
    assert library.search(query)[0].path == query


def test_explanation(folder):
    library = Library.open(folder, "cdcp")
    query, hit = library.search(folder / "fine" / "0.bmp", 2)
    why = library.explain(query, hit)
    terms = (why.query - why.hit) ** 2 / np.maximum(why.query + why.hit, 1e-30)
    assert terms.sum() == pytest.approx(hit.distance, rel=1e-4)
    parts = {
        name: part.sum() / terms.sum() for name, part in library.descriptor.split(terms).items()
    }
    assert why.shares == pytest.approx(parts, rel=1e-4)
    assert not any(library.explain(query, query).shares.values())


def test_searching_from_another_thread_while_indexing(folder, texture, monkeypatch):
    monkeypatch.setattr("texgui.search.batches.CORES", 1)
    library, seen = Library(folder, "co-dglcm"), []
    with ThreadPoolExecutor(1) as other:

        def progress(done, total):
            seen.append((library.items, other.submit(library.search, texture("fine")).result()))

        library.update(progress)
    assert [len(hits) for _, hits in seen[:2]] == [0, 2]
    assert all(len(items) == len(hits) for items, hits in seen)
    assert len(library) == 15


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names_survive_the_cache(tmp_path, save, texture):
    names = ["é 木,<b>.png", "=1@1,2,3,4.png", os.fsdecode(b"\xe9\xff.png")]
    folder = tmp_path / os.fsdecode(b"\xfe")
    paths = [save(folder / name, texture("fine", n)) for n, name in enumerate(names)]
    (folder / os.fsdecode(b"\xe8.png")).touch()
    for _ in range(2):
        library = Library.open(folder, "cdcp")
        assert [library.search(str(path))[0].path for path in paths] == paths
        assert "\\xe8.png is empty" in str(library.problems[0])


def test_presets_and_parameters(folder):
    library = Library.open(folder, preset="cdcp-rotation", outer_radius=5)
    assert (library.descriptor.crosses, library.descriptor.outer_radius) == ("pooled", 5)
    assert "pipeline" not in Library.open(folder, "lbp", preset="co-dglcm-paper").options


def test_messages(folder, tmp_path, texture):
    library = Library.open(folder, "cdcp")
    with pytest.raises(OSError, match=r"nowhere\.png"):
        library.search("nowhere.png")
    with pytest.raises(ValueError, match="not inside the image"):
        library.search(f"{folder}/fine/0.bmp@40,40,20,20")
    with pytest.raises(ValueError, match=r"0\.bmp@0,0,2,2 cannot be searched for"):
        library.search(f"{folder}/fine/0.bmp@0,0,2,2")
    with pytest.raises(ValueError, match="region is empty"):
        library.search(texture("fine"), mask=np.zeros((48, 48)))
    with pytest.raises(ValueError, match="must be a hit"):
        library.search(3)
    for top in (0, 2.5, None, "3"):
        with pytest.raises(ValueError, match="top must be a whole number"):
            library.search(texture("fine"), top)
    assert library.search(texture("fine"), 3, None, None) == library.search(texture("fine"), 3)
    for no_folder in (tmp_path / "nowhere", folder / "fine" / "0.bmp"):
        with pytest.raises(OSError, match="as a folder"):
            Library(no_folder).update()
    (tmp_path / "empty").mkdir()
    with pytest.raises(ValueError, match="holds no image"):
        Library.open(tmp_path / "empty").search(texture("fine"))

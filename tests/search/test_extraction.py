import socket
from threading import Event

import numpy as np
import pytest
import tifffile

from texgui import Library
from texgui.descriptors import create
from texgui.io.masks import MaskFinder
from texgui.search import batches
from texgui.search.extraction import extract, extract_file
from texgui.workers import Cancelled, cancellable

CDCP = create("cdcp")


def test_a_file_is_read_once_for_all_its_tiles(tmp_path, save, texture, reads):
    pixels = texture("fine", shape=(70, 100))
    rows = extract([save(tmp_path / "a.png", pixels)], CDCP, 32).rows
    assert len(reads) == 1
    assert [row.item.box[:2] for row in rows] == [(x, y) for y in (0, 32) for x in (0, 32, 64)]
    np.testing.assert_array_equal(rows[5].vector, CDCP.describe(pixels[32:64, 64:96]).vector)


def test_notes(tmp_path, save, texture):
    half_flat = np.hstack([texture("fine"), np.zeros((48, 48), np.uint8)])
    tifffile.imwrite(tmp_path / "stack.tif", [texture("fine")] * 5)
    paths = [save(tmp_path / "flat.png", half_flat), tmp_path / "stack.tif"]
    paths.append(save(tmp_path / "small.png", texture("fine", shape=(20, 30))))
    features = extract(paths, CDCP, 48)
    wanted = ["1 of 2 tiles: The image is constant", "Page 1 of 5", "smaller than a tile"]
    for path, note, words in zip(paths, features.notes, wanted, strict=True):
        assert note.startswith(str(path))
        assert words in note
    assert features.rows[-1].item.box == (0, 0, 30, 20)


def test_bad_files_are_problems_and_the_rest_goes_on(tmp_path, save, texture):
    (tmp_path / "empty.png").touch()
    save(tmp_path / "thin.png", texture("fine")[:1])
    save(tmp_path / "good.png", texture("fine"))
    paths = [tmp_path / f"{name}.png" for name in ("empty", "gone", "thin", "good")]
    features = extract(paths, CDCP)
    assert [problem.path for problem in features.problems] == paths[:3]
    assert "at least" in features.problems[2].reason
    assert features.vectors().shape == (1, 400)
    assert [extract_file(path, CDCP).transient for path in paths] == [False, True, False, False]


def test_regions_of_masks(tmp_path, save, texture):
    pixels, mask = texture("coarse"), np.zeros((48, 48), np.uint8)
    mask[:20][np.tri(20, 48, 15, bool)] = 1
    mask[25:, 10:] = 2
    paths = [save(tmp_path / name, pixels) for name in ("a.png", "b.png")]
    paths.append(save(tmp_path / "a_mask.png", mask))
    masks = MaskFinder(tmp_path, tmp_path)
    features = extract(paths, CDCP, masks=masks)
    assert [row.region for row in features.rows] == ["1", "2"]
    np.testing.assert_array_equal(features.rows[0].vector, CDCP.describe(pixels, mask == 1).vector)
    assert [problem.path.name for problem in features.problems] == ["b.png"]
    with pytest.raises(ValueError, match="not both"):
        extract(paths, CDCP, 16, masks=masks)


@pytest.mark.parametrize("tile", [0, -4, 3, 16.5, "16"])
def test_an_impossible_tile_is_refused_before_any_work(tile):
    with pytest.raises(ValueError, match="tile size"):
        extract([], CDCP, tile)


def test_progress_and_cancel(folder):
    paths, steps, stop = sorted(folder.glob("*/*")) * 200, [], Event()
    extract(paths[:30], CDCP, progress=lambda *step: steps.append(step))
    assert steps == sorted(steps)
    assert (steps[0], steps[-1]) == ((0, 30), (30, 30))
    with cancellable(stop), pytest.raises(Cancelled):
        extract(paths, CDCP, progress=lambda done, _: done and stop.set())


def test_batches_keep_their_order_and_hold_few_large_files():
    found = list(batches.on_cores(str, range(5_000), lambda job: 2**26 if job < 5 else 1))
    assert found[:5] == [[str(job)] for job in range(5)]
    assert [result for batch in found for result in batch] == list(map(str, range(5_000)))


def local_cluster(folder, **options):
    return pytest.importorskip("distributed").LocalCluster(
        host="127.0.0.1",
        n_workers=1,
        threads_per_worker=2,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address=None,
        local_directory=folder / "dask",
        **options,
    )


@pytest.mark.parametrize("lost", ["workers", "scheduler"])
def test_a_cluster_that_goes_away_ends_the_work(tmp_path, monkeypatch, lost):
    monkeypatch.setattr(batches, "_RESTART_SECONDS", 0.3)
    with local_cluster(tmp_path, processes=False, protocol="tcp") as cluster:
        results = batches.on_cluster(cluster.scheduler_address, str, range(100))
        assert next(results) == ["0", "1", "2"]
        if lost == "workers":
            cluster.sync(cluster.workers[0].close)
        else:
            cluster.close()
        with pytest.raises(OSError, match=r"Start (them|it) again"):
            list(results)


def test_a_cluster_gives_the_results_of_a_local_run(folder, tmp_path, reads):
    (folder / "empty.png").touch()
    with local_cluster(tmp_path) as cluster:
        library = Library.open(folder, "cdcp", 24, scheduler=cluster.scheduler_address)
    assert not reads
    local = extract([*sorted(folder.glob("*/*")), folder / "empty.png"], CDCP, 24)
    assert list(library.items) == [row.item for row in local.rows]
    assert library.problems == local.problems
    np.testing.assert_array_equal(library.vectors(), local.vectors().astype(np.float32))


def test_a_scheduler_that_does_not_answer(folder, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(batches, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(OSError, match="No Dask scheduler answers"):
            Library.open(folder, scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")

"""The embedding and the diffusion, through the ranker and the library."""

from functools import cache

import numpy as np
import pytest
from scipy import ndimage

import texgui
from texgui.descriptors.fused import Fused
from texgui.search import diffusion
from texgui.search.elm import Elm
from texgui.search.feedback import FEEDBACK
from texgui.search.ranker import Ranker
from texgui.search.spaces import fit_elm_space

FUSED = Fused()


def picture(kind, seed=0, side=64):
    """One of many kinds of texture, at a random turn, zoom and brightness."""
    own, view = np.random.default_rng(kind), np.random.default_rng([kind, seed])
    noise = view.normal(size=(2 * side, 2 * side))
    grain = own.uniform(0.8, 2.5) * view.uniform(0.9, 1.1) * np.array([1, own.uniform(1, 2.5)])
    field = ndimage.gaussian_filter(noise, grain)
    field = np.tanh(own.uniform(0.3, 3) * (field / field.std() - own.uniform(-1, 1)))
    field += own.uniform(-1, 1) * abs(field)
    field = ndimage.rotate(field, view.uniform(0, 180), reshape=False, order=1)
    field = field[side // 2 :, side // 2 :][:side, :side]
    return (view.uniform(110, 140) + 25 * field / field.std()).clip(0, 255).astype(np.uint8)


@cache
def vector(kind, seed=0, side=64):
    return FUSED.describe(picture(kind, seed, side)).vector


def library_of(kinds, each, first_seed=0):
    labels = np.repeat(list(kinds), each)
    return np.array([vector(k, first_seed + s) for k in kinds for s in range(each)]), labels


def raw_order(queries, vectors):
    return np.array([np.linalg.norm(vectors - query, axis=1).argsort() for query in queries])


def precisions(ranker, labels, top, queries, rounds=0):
    """Before feedback and after each round, in per cent."""
    found = np.zeros(rounds + 1)
    for query in queries:
        marked = np.empty(0, int)
        for turn in range(rounds + 1):
            good = labels[marked] == labels[query]
            rows = ranker.rank(query, top, marked[good], marked[~good]).rows
            found[turn] += np.mean(labels[rows] == labels[query])
            marked = np.union1d(marked, rows)
    return 100 * found / len(queries)


def test_diffusion_equals_plain_matrix_steps():
    points = np.random.default_rng(0).normal(size=(40, 6)).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    likeness = points @ points.T - 9 * np.eye(40)
    ranks = (-likeness).argsort(axis=1).argsort(axis=1) + 1
    links = likeness.clip(0) ** 3 / ranks * (ranks <= 12)
    links += links.T
    roots = np.sqrt(links.sum(axis=1) + 0.1 * links.sum(axis=1).mean())
    step = 0.95 * links / np.outer(roots, roots)
    moved = sum(np.linalg.matrix_power(step, power) for power in range(13)) @ points
    expected = np.hstack([moved / np.linalg.norm(moved, axis=1, keepdims=True), points / 4])
    assert np.allclose(diffusion.diffused(points), expected, atol=1e-5)
    with_copies = [*range(40), *[3] * 20]
    assert np.allclose(diffusion.diffused(points[with_copies]), expected[with_copies], atol=1e-5)


@pytest.mark.parametrize(("kinds", "each"), [(2, 2), (6, 5), (10, 3), (15, 2), (3, 10)])
def test_the_fitted_steps_do_no_harm_in_small_folders(kinds, each):
    fitted, raw = [], []
    for first in (0, 15, 30):
        vectors, labels = library_of(range(first, first + kinds), each)
        fitted.append(precisions(Ranker.fit(FUSED, vectors), labels, each, range(len(labels)))[0])
        raw.append(100 * np.mean(labels[raw_order(vectors, vectors)[:, :each]] == labels[:, None]))
    assert np.mean(fitted) >= np.mean(raw) - 1


def test_the_fitted_steps_help_in_a_larger_one():
    vectors, labels = library_of(range(25), 10)
    raw = 100 * np.mean(labels[raw_order(vectors, vectors)[:, :10]] == labels[:, None])
    before, _, after = precisions(Ranker.fit(FUSED, vectors), labels, 10, range(0, 250, 2), 2)
    assert raw < before < after


def test_of_three_images_the_like_two_find_each_other():
    for kind in range(0, 20, 2):
        ranker = Ranker.fit(FUSED, np.array([vector(kind), vector(kind + 1), vector(kind, 1)]))
        assert ranker.rank(0, 3).rows.tolist() == [0, 2, 1]
        assert ranker.rank(vector(kind + 1, 1), 3).rows[0] == 1


@pytest.mark.parametrize("count", [3, 10, 30])
def test_outside_queries_find_their_kind_where_every_image_differs(count):
    fitted, raw = [], []
    for first in range(0, 30, count):
        vectors, labels = library_of(range(first, first + count), 1)
        queries, wanted = library_of(labels, 4, first_seed=1)
        ranker = Ranker.fit(FUSED, vectors)
        fitted += ([labels[ranker.rank(query, 1).rows[0]] for query in queries] == wanted,)
        raw += (labels[raw_order(queries, vectors)[:, 0]] == wanted,)
    assert np.mean(fitted) >= np.mean(raw) - 0.01


@pytest.mark.parametrize("copies", [1, 5])
def test_one_image_or_its_copies_are_no_duplicates_of_another(copies):
    ranker = Ranker.fit(FUSED, np.array([vector(0)] * copies))
    assert not ranker.rank(vector(0), 9).distances.any()
    assert (ranker.rank(vector(1), 9).distances > 0.01).all()


def test_duplicates_rank_first_and_change_nothing_else():
    vectors, _ = library_of(range(6), 5)
    plain = Ranker.fit(FUSED, vectors).rank(7, 30).rows
    origins = np.array([*range(30), 7, 7, *[8] * 20])
    found = Ranker.fit(FUSED, vectors[origins]).rank(7, 52)
    assert found.rows[0] == 7 and set(found.rows[1:3]) == {30, 31}
    assert not found.distances[:3].any() and found.distances[3] > 0
    assert list(dict.fromkeys(origins[found.rows])) == plain.tolist()


def test_the_order_of_the_rows_does_not_matter():
    vectors, _ = library_of(range(10), 3)
    shuffle = np.random.default_rng(0).permutation(30)
    expected = Ranker.fit(FUSED, vectors).rank(vector(4, 9), 30)
    found = Ranker.fit(FUSED, vectors[shuffle]).rank(vector(4, 9), 30)
    assert shuffle[found.rows].tolist() == expected.rows.tolist()
    assert np.allclose(found.distances, expected.distances, atol=1e-4)


def test_a_missing_size_of_detail_is_made_up_for_by_the_others():
    vectors, labels = library_of(range(10), 3)
    queries, wanted = library_of(range(10), 2, first_seed=3)
    ranker = Ranker.fit(FUSED, vectors)
    whole = labels[ranker.distances(queries).argmin(axis=1)] == wanted
    queries[:, [name.startswith("coarse") for name in FUSED.columns()]] = np.nan
    assert (
        np.mean(labels[ranker.distances(queries).argmin(axis=1)] == wanted) >= whole.mean() - 0.05
    )


@pytest.mark.parametrize("small", [2, 10, 12])
def test_entries_without_coarse_detail_are_searched(small):
    vectors = np.array([vector(n % 2, n, 24 if n < small else 64) for n in range(12)])
    ranker = Ranker.fit(FUSED, vectors)
    assert np.isfinite(ranker.points).all()
    assert [ranker.rank(row, 2).rows[1] % 2 for row in range(12)] == [0, 1] * 6


def test_what_has_no_texture_at_all_is_refused_as_query_and_kept_as_entry():
    line = np.zeros((64, 64), bool)
    line[30] = True
    thin = FUSED.describe(picture(0), line).vector
    ranker = Ranker.fit(FUSED, np.vstack([library_of(range(2), 3)[0], thin]))
    with pytest.raises(ValueError, match="too small or too thin"):
        ranker.rank(thin)
    for marks in ((), ([1], [6]), ([6], [3])):
        found = ranker.rank(0, 7, *marks)
        assert len(set(found.rows)) == 7 and np.isfinite(found.distances).all()
    assert ranker.rank(0, 7).rows[-1] == 6


@pytest.mark.parametrize("kind", FEEDBACK)
@pytest.mark.parametrize(("liked", "rejected"), [(1, 0), (0, 1), (0, 5), (3, 26)])
def test_any_marks_lead_or_trail(kind, liked, rejected):
    vectors, _ = library_of(range(6), 5)
    ranker = Ranker.fit(FUSED, vectors)
    order = ranker.rank(0, 30).rows.tolist()
    relevant, irrelevant = order[30 - liked :], order[1 : 1 + rejected]
    found = ranker.rank(0, 30, relevant, irrelevant, feedback=kind)
    assert set(found.rows[: 1 + liked]) == {0, *relevant}
    assert set(found.rows[30 - rejected :]) == set(irrelevant)
    assert (np.diff(found.distances) >= 0).all()


def test_blank_images_keep_to_themselves():
    blanks = [FUSED.describe(np.full((64, 64), grey, np.uint8)).vector for grey in (0, 90, 255)]
    vectors, _ = library_of(range(2), 3)
    ranker = Ranker.fit(FUSED, np.vstack([vectors, *blanks]))
    assert [set(ranker.rank(row, 3).rows // 3) for row in range(9)] == [{n // 3} for n in range(9)]
    assert np.isfinite(Ranker.fit(FUSED, np.array(blanks)).rank(vectors[0]).distances).all()


@pytest.mark.parametrize("matters", [False, True])
def test_a_turned_copy_leads_unless_orientation_matters(matters, texture):
    descriptor = Fused(orientation=matters)
    images = [texture(kind, seed) for kind in ("streaks", "coarse") for seed in range(5)]
    images += [np.rot90(image) for image in images]
    ranker = Ranker.fit(descriptor, np.array([descriptor.describe(i).vector for i in images]))
    rows = ranker.rank(0, 5).rows
    assert set(rows) == set(range(5)) if matters else rows[1] == 10


def test_a_folder_of_mixed_sizes_and_depths(tmp_path, save):
    for kind in range(4):
        save(tmp_path / f"{kind}-small.png", picture(kind, 0, 48))
        save(tmp_path / f"{kind}-deep.png", picture(kind, 1, 100) * np.uint16(257))
        save(tmp_path / f"{kind}-dim.png", picture(kind, 2, 80) * np.uint16(16))
        save(tmp_path / f"{kind}-float.tif", picture(kind, 3, 200)[:70] / np.float32(255))
        save(tmp_path / f"{kind}-rgb.png", np.dstack([picture(kind, 4, 400)] * 3))
    library = texgui.Library.open(tmp_path, "fused")
    for item in library.items:
        assert {hit.path.name[0] for hit in library.search(item, 5)} == {item.path.name[0]}
    first = library.search(picture(1, 1, 100), 1)[0]
    assert (first.path.name, first.distance) == ("1-deep.png", 0)


def test_an_explanation_names_what_differs(tmp_path, save):
    tints = [(1, 0.7, 0.4), (0.4, 0.7, 1)]
    for kind, seed in np.ndindex(4, 8):
        tinted = picture(kind, seed)[..., None] * tints[seed % 2]
        save(tmp_path / f"{kind}-{seed}.png", tinted.astype(np.uint8))
    library = texgui.Library.open(tmp_path, "fused")

    def colour_share(other):
        shares = library.explain("0-0.png", other).shares
        assert sum(shares.values()) == pytest.approx(1)
        return shares["colour"] + shares["colour_texture"]

    assert colour_share("0-1.png") > 0.5
    assert colour_share("1-0.png") < 0.1
    assert {hit.path.stem for hit in library.search("0-0.png", 4)} == {"0-0", "0-2", "0-4", "0-6"}


@pytest.mark.parametrize(
    ("name", "tile", "label", "top", "least"),
    [
        ("brodatz-rotated", 128, lambda path: path.name.split(".")[0], 25, 99.7),
        ("vistex31", 128, lambda path: path.name, 16, 97.0),
        ("kth-tips", None, lambda path: path.parent.name, 25, 96.8),
    ],
    ids=["brodatz", "vistex", "kth"],
)
def test_precision_on_real_sets(real_set, name, tile, label, top, least):
    library = texgui.Library.open(real_set(name), "fused", tile)
    labels = np.array([label(item.path) for item in library.items])
    ranker = Ranker.fit(library.descriptor, library.vectors())
    before, _, after = precisions(ranker, labels, top, range(0, len(labels), 5), rounds=2)
    assert before >= least and after >= 99.5
    shown = [library.items[row] for row in ranker.rank(7, top).rows]
    assert {hit.item for hit in library.search(library.items[7], top)} == set(shown)


@pytest.mark.parametrize("name", ["Outex_TC_00010", "Outex_TC_00012"])
def test_accuracy_under_the_own_split_of_outex(real_set, name):
    descriptor = Fused(colour=False)
    library = texgui.Library.open(real_set(name) / "images", descriptor)
    vectors = dict(zip((i.path.name for i in library.items), library.vectors(), strict=True))

    def part(listing):
        files, labels = np.loadtxt(real_set(name) / "000" / listing, str, skiprows=1).T
        return np.array([vectors[file] for file in files]), labels

    (train, known), (test, wanted) = part("train.txt"), part("test.txt")
    space = fit_elm_space(descriptor, train)
    classifier = Elm().fit(space.for_elm(space.transform(train)), known)
    assert np.mean(classifier.predict(space.for_elm(space.transform(test))) == wanted) >= 0.999


def test_a_grey_query_finds_its_texture_among_colour_images():
    def tinted(kind, seed):
        tint = np.random.default_rng(kind).uniform(0.6, 1.4, 3) if kind else np.array([1.02, 1, 1])
        return picture(kind, seed)[..., None] / 255 * tint / (tint @ [0.299, 0.587, 0.114])

    labels = np.repeat(range(10), 6)
    vectors = [FUSED.describe(tinted(kind, seed % 6)).vector for seed, kind in enumerate(labels)]
    ranker = Ranker.fit(FUSED, np.array(vectors))
    found = [labels[ranker.rank(vector(kind, 99), 1).rows[0]] for kind in range(10)]
    assert np.mean(np.array(found) == range(10)) >= 0.8

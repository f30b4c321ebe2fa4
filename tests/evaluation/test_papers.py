"""The papers' figures, on the public sets where those are at hand."""

import pytest

import texgui

TC10, TC12 = "Outex_TC_00010", "Outex_TC_00012"
TILES = {"descriptor": "co-dglcm", "tile": 128, "labels": "prefix"}


@pytest.mark.parametrize(("name", "paper"), [(TC10, 99.76), (TC12, 99.62)])
def test_cdcp_in_ten_folds(real_set, name, paper):
    result = texgui.evaluate_classification(real_set(name), "cdcp")
    assert result.accuracy == pytest.approx(paper, abs=0.3)


def test_cdcp_needs_turned_images_in_training(real_set):
    by_angle, split = (
        texgui.evaluate_classification(real_set(TC10), "cdcp", protocol=protocol)
        for protocol in ("leave-angle-out", "split")
    )
    assert list(by_angle.per_angle) == [0, 5, 10, 15, 30, 45, 60, 75, 90]
    assert split.accuracy < 90 < 99.4 <= by_angle.accuracy


@pytest.mark.parametrize(("name", "least"), [(TC10, 99.7), (TC12, 99.3)])
def test_mrelbp_under_outex_split(real_set, name, least):
    result = texgui.evaluate_classification(real_set(name), "mrelbp", protocol="split")
    assert result.accuracy >= least


def test_co_dglcm_on_rotated_brodatz(real_set):
    folder = real_set("brodatz-rotated")
    result = texgui.evaluate_retrieval(folder, **TILES)
    assert len(result.examples) == 1456
    assert result.precision[0] >= 85
    assert result.precision[2] >= 96.35
    assert texgui.evaluate_retrieval(folder, **TILES, wavelet="db4", rounds=0).precision[0] >= 88.93
    assert texgui.evaluate_classification(folder, **TILES, classifier="elm").accuracy >= 98.07

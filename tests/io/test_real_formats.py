import csv

import numpy as np

from texgui.io.folders import find_images
from texgui.io.images import read_image


def test_every_ordinary_file_has_its_expected_shape_and_greys(real_set, capfd):
    folder = real_set("formats")
    with (folder / "EXPECTED.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    wrong = {}
    for row in rows:
        grey = np.asarray(read_image(folder / row["file"]).grey, float)
        height, width = grey.shape
        quarter = grey[: (height + 1) // 2, : (width + 1) // 2]
        found = [height, width, grey.min(), grey.max(), grey.mean(), quarter.mean()]
        columns = ("height", "width", "min", "max", "mean", "top_left_quarter_mean")
        expected = [float(row[column]) for column in columns]
        slack = 1 if row["lossy"] == "1" else 1e-4
        if found[:2] != expected[:2] or not np.allclose(found, expected, rtol=1e-5, atol=slack):
            wrong[row["file"]] = found, expected
    assert not wrong
    assert len(find_images(folder).files) == len(rows) == 257
    assert capfd.readouterr().err == ""

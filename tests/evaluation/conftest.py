from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

from texgui.descriptors import create
from texgui.evaluation.examples import Described, Examples
from texgui.io.items import Item
from texgui.io.labels import Dataset, Labelled


@pytest.fixture
def textures(tmp_path):
    """Three grades of noise, each as six 64² images at three stated angles."""
    random = np.random.default_rng(0)
    for name, sigma in (("coarse", 2.5), ("fine", 0.3), ("medium", 1.0)):
        (tmp_path / "set" / name).mkdir(parents=True)
        for number in range(6):
            noise = gaussian_filter(random.normal(size=(64, 64)), sigma)
            image = Image.fromarray((128 + 30 * noise / noise.std()).clip(0, 255).astype("u1"))
            image.save(tmp_path / "set" / name / f"{name}{number}_{number % 3 * 30}deg.png")
    return tmp_path / "set"


@pytest.fixture
def made_up():
    """A described set from labels alone: each class is a cloud of vectors about its centre."""

    def make(labels, descriptor="dwt", *, noise=1.0, tiles=1, angles=None, splits=None):
        descriptor, random, count = create(descriptor), np.random.default_rng(1), len(labels)
        extras = zip(labels, angles or [None] * count, splits or [None] * count, strict=True)
        files = [Labelled(Path(f"{n}.png"), f"c{c}", *rest) for n, (c, *rest) in enumerate(extras)]
        owners = [file for file in files for _ in range(tiles)]
        items = [Item(file.path, (8 * n, 0, 8, 8)) for n, file in enumerate(owners)]
        dataset = Dataset(Path("set"), files, "a test")
        examples = Examples(dataset, 8 if tiles > 1 else None, items, owners)
        centres = random.random((max(labels) + 1, len(descriptor.columns())))[examples.labels]
        vectors = centres + noise * random.random(centres.shape)
        return Described(examples, descriptor, vectors.astype(np.float32))

    return make

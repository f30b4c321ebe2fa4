import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

from texgui.search import extraction

GRAINS = {"fine": (0.4, 0.4), "coarse": (2.5, 2.5), "streaks": (0.4, 4)}


def _texture(kind, seed=0, shape=(48, 48)):
    noise = gaussian_filter(np.random.default_rng(seed).normal(size=shape), GRAINS[kind])
    return np.clip(128 + 30 * noise / noise.std(), 0, 255).astype(np.uint8)


@pytest.fixture
def texture():
    return _texture


@pytest.fixture
def save():
    def save(path, pixels):
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(path)
        return path

    return save


@pytest.fixture
def folder(tmp_path, save):
    """Three classes of five images, in sub-folders. All files have the same size."""
    for number, kind in enumerate(GRAINS):
        for index in range(5):
            save(tmp_path / "images" / kind / f"{index}.bmp", _texture(kind, 10 * number + index))
    return tmp_path / "images"


@pytest.fixture
def reads(monkeypatch):
    """The paths that extraction has read."""
    paths, read_image = [], extraction.read_image
    monkeypatch.setattr(
        extraction, "read_image", lambda p, page: paths.append(p) or read_image(p, page)
    )
    return paths


@pytest.fixture
def clusters():
    """Feature vectors whose classes differ in 4 columns and are blurred by 32 others."""

    def clusters(classes=6, each=30, seed=0):
        random = np.random.default_rng(seed)
        labels = np.repeat(np.arange(classes), each)
        vectors = random.normal(size=(len(labels), 36))
        vectors[:, :4] += 2.5 * random.normal(size=(classes, 4))[labels]
        return vectors, labels

    return clusters

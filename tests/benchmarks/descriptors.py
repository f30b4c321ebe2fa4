"""The Python API: each descriptor beside what people would use instead."""

from functools import partial

import numpy as np
import pywt
from scipy import ndimage
from skimage.feature import graycomatrix, graycoprops
from skimage.filters import gabor

import texgui
from tests.benchmarks.measuring import Row, best, grey, lbp_time, once, three_lbps


def scikit_glcm(image):
    low, span = image.mean() - 3 * (deviation := image.std()), 6 * deviation
    table = ((np.arange(256) - low) * 16 / span).clip(0, 15).astype(np.uint8)
    matrices = graycomatrix(table[image], [1], np.radians([0, 45, 90, 135]), 16, True, True)
    return [graycoprops(matrices, p) for p in ("contrast", "correlation", "homogeneity", "energy")]


def pywavelets(image):
    approximation, *details = pywt.wavedec2(image.astype(np.float32), "haar", level=3)
    return [(abs(part).mean(), part.std()) for part in (approximation, *sum(details, ()))]


def medians(image):
    return [ndimage.median_filter(image, size) for size in (3, 5, 7, 9)]


def scikit_gabor(image):
    for scale, angle in np.ndindex(4, 6):
        gabor(image / 255, 1 / (3 * 2 ** (scale / 2)), angle * np.pi / 6)


def itk_maps(image):
    import itk

    source = itk.image_from_array(image.astype(np.int16))
    method = itk.CoocurrenceTextureFeaturesImageFilter.New(source)
    method.SetNumberOfBinsPerAxis(16)
    method.SetHistogramMinimum(0)
    method.SetHistogramMaximum(255)
    method.SetNeighborhoodRadius([7, 7])
    method.Update()


def run(folder, large):
    def ours(name, image):
        return best(partial(texgui.describe, image, name))

    for size in ("128²", "1024²", "4096²"):
        image, small = grey(size), size == "128²"
        for name, goal in (("lbp", 50), ("cdcp", 15)):
            yield Row(
                f"`{name}`, {size}", ours(name, image), "L", lbp_time(size), 2 if small else goal
            )
        peers = [("glcm", "scikit-image", scikit_glcm, 2), ("dwt", "PyWavelets", pywavelets, 1)]
        for name, peer, work, goal in peers:
            yield Row(
                f"`{name}`, {size}", ours(name, image), peer, best(partial(work, image)), goal
            )

    image, tile = grey("1024²"), grey("128²")
    for kind in (np.uint16, np.float32, np.float64):
        for name in ("lbp", "cdcp"):
            work = f"`{name}`, 1024², {kind.__name__}"
            yield Row(work, ours(name, image.astype(kind)), "L", lbp_time("1024²"), 2)
    for name in ("dcp", "clbp", "ltp"):
        yield Row(f"`{name}`, 1024²", ours(name, image), "L", lbp_time("1024²"), 2)
    for name, peer, work in [
        ("mrelbp", "SciPy's medians alone", medians),
        ("gabor", "scikit-image", scikit_gabor),
        ("fused", "three LBPs", three_lbps),
    ]:
        yield Row(f"`{name}`, 128²", ours(name, tile), peer, best(partial(work, tile)), 2)
    yield Row(
        "`fused`, 1024²", ours("fused", image), "three LBPs", once(partial(three_lbps, image)), 2
    )

    part = image[:512, :512].copy()
    sliding = best(partial(texgui.maps, part, "glcm", window=15, levels=16))
    try:
        peer = "itk-texturefeatures", best(partial(itk_maps, part)), 20
    except ImportError:
        peer = ()
    yield Row("Sliding GLCM maps, 512²", sliding, *peer)

    for size in ("1024²", "24 MP"):
        image, region = grey(size), "ellipse:100,100,200,200"
        find = partial(texgui.find_texture, image, region)
        yield Row(f"`find_texture`, {size}", best(find), "L", lbp_time(size))

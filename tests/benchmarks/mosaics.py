"""Scores "find this texture" and "find defects" on real textures with known truth.

    python tests/benchmarks/mosaics.py FOLDER_OF_DATA_SETS [--tuning]

Every other texture of each set served to choose the method's constants (`--tuning`). The scores
without that option are those of the remaining textures.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import ndimage
from sklearn.metrics import roc_auc_score

import texgui
from texgui.analysis.find import THRESHOLD, TextureField
from texgui.pixels import to_grey

QUERY = 64
DEFECTS = ("patch", "blur", "stain", "turn", "scratch", "spot")


def textures(data, tuning):
    """By set, as floats from 0 to 255, 512 pixels square."""

    def read(paths):
        return [texgui.read_image(path).pixels.astype(np.float32) for path in sorted(paths)]

    # Outex's first 480 images are 24 photographs, each cut into 4 rows of 5.
    tiles = np.reshape(
        read(sorted(data.glob("Outex_TC_00010/images/*"))[:480]), (24, 4, 5, 128, 128)
    )
    sets = {
        "Brodatz": read(data.glob("brodatz-rotated/*.000.tiff")),
        "Outex": list(tiles[:, :, :4].swapaxes(2, 3).reshape(24, 512, 512)),
        "VisTex": read(data.glob("vistex31/*.ppm")),
    }
    return {name: images[not tuning :: 2] for name, images in sets.items()}


def levelled(image):
    """Grey, at one mean and deviation, so that only the pattern tells textures apart."""
    grey = to_grey(image)
    return (grey - grey.mean()) / grey.std() * 35 + 128


def mosaic(images, random):
    """Eight fields with wavy borders, with two to five textures, and each pixel's texture."""
    side, count = len(images[0]), random.integers(2, 6)
    rows, columns = np.indices((side, side))
    waves = (
        side / 40 * np.sin(np.stack([columns, rows]) * 14 / side + random.uniform(0, 7, (2, 1, 1)))
    )
    sites = random.uniform(0, side, (8, 2, 1, 1))
    truth = ((np.stack([rows, columns]) + waves - sites) ** 2).sum(axis=1).argmin(axis=0) % count
    chosen = np.stack([images[at] for at in random.choice(len(images), count, replace=False)])
    return chosen[truth, rows, columns], truth


def islands(images, random):
    """Four small discs of one texture in a sea of another, and each pixel's texture."""
    side = len(images[0])
    rows, columns = np.indices((side, side))
    sites = random.uniform(0.1 * side, 0.9 * side, (4, 2, 1, 1))
    truth = (np.hypot(rows - sites[:, 0], columns - sites[:, 1]).min(axis=0) < 28).astype(int)
    chosen = np.stack([images[at] for at in random.choice(len(images), 2, replace=False)])
    return chosen[truth, rows, columns], truth


def square_inside(mask, random, side=QUERY):
    """A region that lies wholly in a mask, if one fits."""
    fits = np.argwhere(ndimage.minimum_filter(mask, side + 1, mode="constant"))
    if not len(fits):
        return None
    y, x = fits[random.integers(len(fits))] - side // 2
    return texgui.Region.parse(f"{x},{y},{side},{side}").on(mask.shape)


def implanted(image, kind, other, random):
    """The image with one defect, and where that is."""
    side = len(image)
    down, across = np.indices((side, side)) - random.uniform(0.2 * side, 0.8 * side, (2, 1, 1))
    angle = random.uniform(0, np.pi)
    along = across * np.cos(angle) + down * np.sin(angle)
    aside = down * np.cos(angle) - across * np.sin(angle)
    radii = {"scratch": (60, 1.5), "spot": (5, 5)}.get(kind, random.uniform(18, 36, 2))
    truth = (along / radii[0]) ** 2 + (aside / radii[1]) ** 2 <= 1
    mean, deviation = image.mean(axis=(0, 1)), to_grey(image).std()
    extreme = mean + (3 * deviation + 20) * (1 if mean.mean() < 128 else -1)
    filling = {
        "patch": lambda: other - other.mean(axis=(0, 1)) + mean,
        "blur": lambda: ndimage.gaussian_filter(image, 2, axes=(0, 1)),
        "stain": lambda: image * 0.65,
        "turn": lambda: ndimage.rotate(image, 45, reshape=False, mode="mirror"),
    }.get(kind, lambda: extreme)()
    flawed = np.where(truth if image.ndim == 2 else truth[..., None], filling, image)
    return flawed.clip(0, 255).astype(np.float32), truth


def overlap(heat, truth):
    found = heat >= THRESHOLD
    return (found & truth).sum() / (found | truth).sum()


def auc(heat, truth):
    return roc_auc_score(truth[::3, ::3].ravel(), heat[::3, ::3].ravel())


def score_finding(images, count, seed=0):
    """Mean IoU and AUC over the textures of some mosaics. Then the IoU of all the other textures
    as defects, with the same region marked as good."""
    random, scores = np.random.default_rng(seed), []
    for _ in range(count):
        pixels, truth = mosaic(images, random)
        field = TextureField(pixels)
        for label in np.unique(truth):
            if region := square_inside(truth == label, random):
                heat = field.likeness(region).aligned(truth.shape)
                rest = overlap(field.oddness(region).aligned(truth.shape), truth != label)
                scores.append((overlap(heat, truth == label), auc(heat, truth == label), rest))
    return np.mean(scores, axis=0)


def score_islands(images, count, seed=0):
    """Mean IoU and AUC of the discs, from a small region in one of them."""
    random, scores = np.random.default_rng(seed), []
    for _ in range(count):
        pixels, truth = islands(images, random)
        region = square_inside(truth == 1, random, QUERY // 2)
        heat = TextureField(pixels).likeness(region).aligned(truth.shape)
        scores.append((overlap(heat, truth == 1), auc(heat, truth == 1)))
    return np.mean(scores, axis=0)


def score_defects(images, marked, seed=0):
    """By kind: the share of defects that the mask touches, IoU and AUC. Then the flagged share
    of each flawless image. `marked` takes a good region in place of the prevailing texture."""
    random, scores, alarms = np.random.default_rng(seed), defaultdict(list), []
    for at, image in enumerate(images):
        for kind in (None, *DEFECTS):
            pixels, truth = image, np.zeros(image.shape[:2], bool)
            if kind:
                pixels, truth = implanted(image, kind, images[at - 1], random)
            good = square_inside(~truth, random, len(image) // 4)
            heat = TextureField(pixels).oddness(good if marked else None).aligned(truth.shape)
            if kind:
                hit = heat[truth].max() >= THRESHOLD
                scores[kind].append((hit, overlap(heat, truth), auc(heat, truth)))
            else:
                alarms.append(np.mean(heat >= THRESHOLD))
    return {kind: np.mean(rows, axis=0) for kind, rows in scores.items()}, alarms


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    for name, images in textures(arguments.data, arguments.tuning).items():
        print(f"{name}, {len(images)} textures")
        for title, pool in (("as they are", images), ("levelled", list(map(levelled, images)))):
            found, area, rest = score_finding(pool, 20)
            print(f"  find, {title}: IoU {found:.2f}, AUC {area:.3f}; rest as defects {rest:.2f}")
        print("  find, small discs: IoU {:.2f}, AUC {:.3f}".format(*score_islands(images, 20)))
        for title, marked in (("prevailing texture", False), ("good region", True)):
            scores, alarms = score_defects(images, marked)
            print(
                f"  defects from the {title}; flagged on flawless images: "
                f"median {np.median(alarms):.2%}, mean {np.mean(alarms):.2%}"
            )
            for kind, row in scores.items():
                print("    {:8} found {:4.0%}, IoU {:.2f}, AUC {:.3f}".format(kind, *row))


if __name__ == "__main__":
    main()

"""The methods written plainly in float64, one pixel at a time, sharing nothing with texgui."""

import math

import numpy as np
from scipy import ndimage

TIE = 1e-9


def texture(seed=0, shape=(40, 47)):
    noise = np.random.default_rng(seed).normal(size=shape)
    smooth = ndimage.gaussian_filter(noise, (1.2, 0.7))
    return np.clip(np.round(120 + 40 * smooth / smooth.std()), 0, 255).astype(np.uint8)


def normalised(image):
    values = image.astype(float)
    inside = values[np.isfinite(values)]
    return (values - inside.mean()) / inside.std() * 20 + 128


def at(image, row, column):
    """Bilinear. NaN if it needs a pixel that is NaN or beyond the edge."""
    row, column = round(row, 9), round(column, 9)
    total = 0.0
    for r in {math.floor(row), math.ceil(row)}:
        for c in {math.floor(column), math.ceil(column)}:
            if not (0 <= r < image.shape[0] and 0 <= c < image.shape[1]):
                return math.nan
            total += image[r, c] * (1 - abs(row - r)) * (1 - abs(column - c))
    return total


def ring(image, radius, samples=8):
    """Shape (rows, columns, samples)."""
    turns = [2 * math.pi * n / samples for n in range(samples)]
    return np.array(
        [
            [at(image, r - radius * math.sin(t), c + radius * math.cos(t)) for t in turns]
            for r, c in np.ndindex(image.shape)
        ]
    ).reshape(*image.shape, samples)


def windows(image, size):
    padded = np.pad(image, size // 2, "symmetric")
    return np.lib.stride_tricks.sliding_window_view(padded, (size, size))


def blurred(image, sigma):
    margin = math.ceil(3 * sigma)
    return ndimage.gaussian_filter(image, sigma, radius=margin, mode="constant", cval=np.nan)


def category(bits, mapping):
    """Bits come least significant first. Returns the category and how many there are."""
    bits, count = [int(bit) for bit in bits], len(bits)
    uniform = sum(bits[n] != bits[n - 1] for n in range(count)) <= 2
    if mapping == "riu2":
        return sum(bits) if uniform else count + 1, count + 2
    if mapping == "u2":
        runs = [
            [int((n - start) % count < ones) for n in range(count)]
            for ones in range(1, count)
            for start in range(count)
        ]
        known = [[0] * count, *runs, [1] * count]
        return known.index(bits) if uniform else len(known), len(known) + 1
    if mapping == "count":
        return sum(bits), count + 1
    if mapping == "paired":
        return 5 * sum(bits[1::2]) + sum(bits[0::2]), 25
    return sum(bit << n for n, bit in enumerate(bits)), 2**count


def joint(*coded):
    """The histogram of (bits of each pixel, mapping) pairs."""
    sizes = [category(bits[0], mapping)[1] for bits, mapping in coded]
    counts = np.zeros(sizes)
    for pixel in range(len(coded[0][0])):
        counts[tuple(category(bits[pixel], mapping)[0] for bits, mapping in coded)] += 1
    return counts.ravel() / counts.sum()


def counted(*samples):
    """The rows of each array for the pixels at which none of them is NaN."""
    stacks = [part.reshape(*part.shape[:2], -1) for part in samples]
    keep = ~np.isnan(np.concatenate(stacks, axis=2)).any(axis=2)
    return [part[keep] for part in stacks]


def dual_cross(image, inner=1, outer=2, mapping="riu2", smoothing=0, complete=True):
    image = normalised(image)
    image = blurred(image, smoothing) if smoothing else image
    centre, a, b = counted(image, ring(image, inner), ring(image, outer))
    mapping = "paired" if mapping == "count" else mapping
    parts = []
    for cross in (0, 1):
        steps = np.stack([b - a, a - centre], axis=2)[:, cross::2].reshape(-1, 8)
        coded = [(steps >= -TIE, mapping)]
        if complete:
            coded += [(abs(steps) >= abs(steps).mean(), mapping), (centre >= 128, "none")]
        parts.append(joint(*coded))
    return np.concatenate(parts)


def one_ring(image, method, samples=8, radius=1, mapping="riu2", threshold=5):
    image = normalised(image)
    centre, around = counted(image, ring(image, radius, samples))
    steps = around - centre
    if method == "ltp":
        sides = (steps >= threshold, steps <= -threshold)
        return np.concatenate([joint((side, mapping)) for side in sides])
    coded = [(steps >= -TIE, mapping)]
    if method == "clbp":
        coded += [(abs(steps) >= abs(steps).mean(), mapping), (centre >= 128, "none")]
    return joint(*coded)


def mrelbp(image):
    """Medians mirror the image at the edges of the box around its pixels."""
    image = normalised(image[ndimage.find_objects(np.isfinite(image).astype(int))[0]])
    middle = np.median(windows(image, 3), axis=(2, 3))
    inner, parts = middle, []
    for radius in (2, 4, 6, 8):
        outer = ring(np.median(windows(image, radius + 1), axis=(2, 3)), radius)
        centre, inside, around = counted(middle, inner, outer)
        neighbours = around - around.mean(axis=1, keepdims=True) >= -TIE
        radial = around - inside >= -TIE
        parts.append(
            joint((neighbours, "riu2"), (radial, "riu2"), (centre >= centre.mean(), "none"))
        )
        inner = outer
    return np.concatenate(parts)


def quantised(image, levels):
    """Over the mean ± 3 deviations; −1 where the image is NaN."""
    share = (normalised(image) - 68) / 120
    return np.nan_to_num(np.clip(np.floor(share * levels + 1e-4), 0, levels - 1), nan=-1).astype(
        int
    )


def cooccurrence(levels, count, steps):
    matrix = np.zeros((count, count))
    for down, across in steps:
        for r, c in np.ndindex(levels.shape):
            if 0 <= r + down < levels.shape[0] and 0 <= c + across < levels.shape[1]:
                i, j = levels[r, c], levels[r + down, c + across]
                if i >= 0 and j >= 0:
                    matrix[i, j] += 1
                    matrix[j, i] += 1
    return matrix / (matrix.sum() or np.nan)


def steps_at(distance):
    return [(0, distance), (-distance, distance), (-distance, 0), (-distance, -distance)]


def entropy(shares):
    return -sum(p * math.log2(p) for p in np.ravel(shares) if p != 0)


def properties(matrix):
    """Contrast, correlation, homogeneity, energy and entropy."""
    i, j = np.indices(matrix.shape)
    mean = (i * matrix).sum()
    variance = ((i - mean) ** 2 * matrix).sum()
    covariance = ((i - mean) * (j - mean) * matrix).sum()
    return [
        ((i - j) ** 2 * matrix).sum(),
        1 if variance < 1e-12 else covariance / variance,
        (matrix / (1 + abs(i - j))).sum(),
        math.sqrt((matrix**2).sum()),
        entropy(matrix),
    ]


def haar(image, levels=3):
    """Details from fine to coarse, then the approximation. Sides must divide by 2^levels."""
    subbands = []
    for _ in range(levels):
        a, b, c, d = image[::2, ::2], image[::2, 1::2], image[1::2, ::2], image[1::2, 1::2]
        subbands += [(a + b - c - d) / 2, (a - b + c - d) / 2, (a - b - c + d) / 2]
        image = (a + b + c + d) / 2
    return [*subbands, image]

"""The energy of a bank of Gabor filters."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.descriptors.kernels.filters import UNFILTERED, Gaussian, correlate, gaussian_weights
from texgui.descriptors.kernels.rings import Ring
from texgui.descriptors.kernels.sweep import Band, Run, Sweep
from texgui.descriptors.parameters import parameter
from texgui.descriptors.patch import Patch
from texgui.descriptors.results import Block, Chart, Inspection, Map
from texgui.jit import kernel, summing_kernel
from texgui.pixels import Array

_OCTAVE_BANDWIDTH = 0.5622
"""The envelope's deviation, in wavelengths, that passes one octave."""


@dataclass(frozen=True, kw_only=True)
class Gabor(Descriptor):
    """The mean and deviation of each filter's magnitude, on the image less its mean.

    Envelopes are round, and wavelengths half an octave apart. A filter's angle is the direction
    in which its wave travels, counter-clockwise from the right.
    """

    name = "gabor"
    title = "Gabor"
    summary = "Gabor filters: how strongly the image holds waves of each length and direction."
    kind = "features"

    wavelength: float = parameter(
        3.0, "Wavelength", "The shortest wave.", low=2, high=16, step=0.5, unit="px"
    )
    scales: int = parameter(
        4, "Scales", "How many wavelengths, each 1.41 times the last.", low=1, high=6
    )
    orientations: int = parameter(
        6, "Orientations", "How many directions, spread over 180°.", low=1, high=12
    )

    def blocks(self) -> list[Block]:
        labels = tuple(f"{a:.3g}_{of}" for a in self._angles() for of in ("mean", "deviation"))
        return [Block(f"wave{wavelength:.3g}", labels) for wavelength in self._wavelengths()]

    def least_size(self) -> int:
        return 2 * _envelope(self.wavelength).margin + 1

    def vector(self, patch: Patch) -> Array:
        return self._statistics(patch, None).ravel()

    def inspect(self, patch: Patch) -> Inspection:
        strongest = np.full((self.scales, *patch.shape), np.nan, np.float32)
        statistics = self._statistics(patch, strongest)
        maps = {
            block.name: Map(f"Strongest wave of {wavelength:.3g} px", values, "amount")
            for block, wavelength, values in zip(
                self.blocks(), self._wavelengths(), strongest, strict=True
            )
        }
        labels = tuple(
            f"{w:.3g} px at {a:.3g}°" for w in self._wavelengths() for a in self._angles()
        )
        chart = Chart("Mean magnitude", statistics[..., 0], labels, ("wavelength", "orientation"))
        return Inspection(maps, [chart])

    def _wavelengths(self) -> list[float]:
        return [self.wavelength * 2 ** (scale / 2) for scale in range(self.scales)]

    def _angles(self) -> list[float]:
        return [180 * index / self.orientations for index in range(self.orientations)]

    def _statistics(self, patch: Patch, strongest: Array | None) -> Array:
        gain, _, white = self.grey_scale(patch)
        unit = gain * patch.deviation / white

        def measure(band: Band) -> Array:
            sums = np.zeros((self.scales, self.orientations, 3))
            for scale, wavelength in enumerate(self._wavelengths()):
                run = Run(band, [Ring(filter=_envelope(wavelength))])
                for orientation, magnitudes in self._magnitudes(run, wavelength):
                    sums[scale, orientation] = _moments(magnitudes, run.counted)
                    if strongest is not None:
                        so_far = strongest[scale].ravel()[run.place]
                        np.fmax(so_far, magnitudes * np.float32(unit), so_far, where=run.counted)
            return sums

        sums = np.sum(Sweep(patch, _envelope(self._wavelengths()[-1]).margin).over(measure), axis=0)
        count = np.where(sums[..., 0] > 0, sums[..., 0], np.nan)
        mean = sums[..., 1] / count
        deviation = np.sqrt(np.maximum(sums[..., 2] / count - mean**2, 0))
        return np.stack([mean * unit, deviation * unit], axis=-1)

    def _magnitudes(self, run: Run, wavelength: float) -> Iterator[tuple[int, Array]]:
        """The filters are separable, and mirrored angles share their four products."""
        plane, width = run.band.plane(UNFILTERED), run.band.width
        for index, angle in enumerate(np.radians(self._angles()[: self.orientations // 2 + 1])):
            across = _waves(wavelength, np.cos(angle))
            down = _waves(wavelength, np.sin(angle))
            rows = [correlate(plane, weights, 1) for weights in across]
            cc, cs, sc, ss = (run.of(correlate(r, w, width)) for r in rows for w in down)
            yield index, _magnitude(cc, cs, sc, ss, 1)
            if 0 < index < self.orientations - index:
                yield self.orientations - index, _magnitude(cc, cs, sc, ss, -1)


def _envelope(wavelength: float) -> Gaussian:
    return Gaussian(_OCTAVE_BANDWIDTH * wavelength)


def _waves(wavelength: float, share: float) -> tuple[Array, Array]:
    weights = gaussian_weights(_envelope(wavelength).sigma)
    phase = 2 * np.pi * share / wavelength * (np.arange(len(weights)) - len(weights) // 2)
    return (weights * np.cos(phase)).astype(np.float32), (weights * np.sin(phase)).astype(
        np.float32
    )


@kernel
def _magnitude(cc: Array, cs: Array, sc: Array, ss: Array, mirror: int) -> Array:
    result, sign = np.empty_like(cc), np.float32(mirror)
    for index in range(len(result)):
        real, imaginary = cc[index] + sign * ss[index], sc[index] - sign * cs[index]
        result[index] = np.sqrt(real * real + imaginary * imaginary)
    return result


@summing_kernel
def _moments(values: Array, counted: Array) -> tuple[float, float, float]:
    count = total = squares = 0.0
    for index in range(len(values)):
        value = np.float64(values[index]) * counted[index]
        count += counted[index]
        total += value
        squares += value * value
    return count, total, squares

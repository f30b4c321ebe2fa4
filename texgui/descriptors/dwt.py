"""Statistics of the subbands of a discrete wavelet transform, by PyWavelets."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pywt

from texgui.descriptors.base import Descriptor, normalise_by_default
from texgui.descriptors.kernels.bands import bands
from texgui.descriptors.parameters import parameter
from texgui.descriptors.patch import Patch
from texgui.descriptors.results import Block, Chart, Inspection, Map
from texgui.jit import summing_kernel
from texgui.pixels import Array
from texgui.workers import parallel_map

DETAILS = ("horizontal", "vertical", "diagonal")
_WAVELETS = ("haar", *(name for name in pywt.wavelist(kind="discrete") if name != "haar"))


@dataclass(frozen=True, kw_only=True)
class Dwt(Descriptor):
    """The mean absolute value and the deviation of each subband, with white as 1.

    Level 1 is the finest, and `horizontal` answers to horizontal edges. A coefficient that
    touches a pixel outside the region is NaN and does not count.
    """

    name = "dwt"
    title = "Wavelet"
    summary = "Wavelet subbands: how strong the detail is at each scale and direction."
    kind = "features"

    normalise: bool = normalise_by_default(False)
    wavelet: str = parameter(
        "haar", "Wavelet", "The filter pair. Longer ones are smoother.", choices=_WAVELETS
    )
    levels: int = parameter(3, "Levels", "How often the image is halved.", low=1, high=10)
    boundary: str = parameter(
        "symmetric",
        "Boundary",
        "How the image is continued past its edges.",
        choices=("symmetric", "reflect", "periodic", "periodization", "constant", "smooth", "zero"),
    )

    def blocks(self) -> list[Block]:
        return [Block(name, ("mean_abs", "deviation")) for name in self.subband_names()]

    def subband_names(self) -> list[str]:
        levels = range(1, self.levels + 1)
        return [f"{detail}{level}" for level in levels for detail in DETAILS] + ["approximation"]

    def least_size(self) -> int:
        return self._side_for(self.levels)

    def vector(self, patch: Patch) -> Array:
        return np.ravel([statistics(subband)[:2] for subband in self.subbands(patch)])

    def subbands(self, patch: Patch) -> Iterator[Array]:
        """In the order of `subband_names`."""
        gain, mean, white = self.grey_scale(patch)
        approximation = patch.rescaled(gain / white, mean / white)
        if patch.inside is not None:
            approximation[~patch.inside] = np.nan
        for level in range(1, self.levels + 1):
            if min(patch.shape) < self._side_for(level):
                approximation = np.full((2, 2), np.nan, np.float32)
            low, high = self._halved(approximation, axis=1)
            del approximation  # a large image has room for no more than two levels' worth
            approximation, horizontal = self._halved(low, axis=0)
            del low
            yield from (horizontal, *self._halved(high, axis=0))
        yield approximation

    def inspect(self, patch: Patch) -> Inspection:
        maps = {}
        for index, subband in enumerate(self.subbands(patch)):
            level, detail = min(index // 3 + 1, self.levels), index % 3
            if index < 3 * self.levels:
                title, high = f"{DETAILS[detail].title()} {level}", (detail != 1, detail != 0)
            else:
                title, high = "Approximation", (False, False)
            origin = self._origin(level, high[0]), self._origin(level, high[1])
            kind: Any = "signed" if any(high) else "grey"
            maps[self.subband_names()[index]] = Map(
                title, subband, kind, origin=origin, cell=2**level
            )
        details = list(maps.values())[:-1]
        energies = np.array([statistics(detail.values)[2] for detail in details])
        labels = tuple(detail.title for detail in details)
        return Inspection(maps, [Chart("Subband energy (mean square)", energies, labels)])

    def _side_for(self, level: int) -> int:
        return int((pywt.Wavelet(self.wavelet).dec_len - 1) * 2**level)

    def _halved(self, values: Array, axis: int) -> tuple[Array, Array]:
        """One step along an axis. Strips of the other axis run on all cores, and in the cache."""
        strips = bands(values.shape[1 - axis], values.shape[axis], pixels=2**16, least_rows=32)
        if len(strips) == 1:
            low, high = pywt.dwt(values, self.wavelet, self.boundary, axis)
            return low, high
        shape = list(values.shape)
        shape[axis] = pywt.dwt_coeff_len(shape[axis], pywt.Wavelet(self.wavelet), self.boundary)
        low, high = np.empty(shape, np.float32), np.empty(shape, np.float32)

        def work(strip: slice) -> None:
            part = (slice(None), strip) if axis == 0 else (strip, slice(None))
            source = np.ascontiguousarray(values[part])
            low[part], high[part] = pywt.dwt(source, self.wavelet, self.boundary, axis)

        parallel_map(work, strips)
        return low, high

    def _origin(self, level: int, high: bool) -> int:
        """The pixel where the first cell starts, given how far each filter's weight lags."""
        filters = pywt.Wavelet(self.wavelet)
        lead = filters.dec_len / 2 if self.boundary == "periodization" else 1

        def shift(taps: list[float]) -> float:
            return float(lead - 0.5 - np.average(range(len(taps)), weights=np.square(taps)))

        last = shift(filters.dec_hi if high else filters.dec_lo)
        return round(
            float((2 ** (level - 1) - 1) * shift(filters.dec_lo) + 2 ** (level - 1) * last)
        )


@summing_kernel
def statistics(subband: Array) -> tuple[float, float, float]:
    """Mean absolute value, deviation and mean square of the values that are not NaN."""
    values = subband.ravel()
    count = total = sizes = spread = 0.0
    for index in range(len(values)):
        known = values[index] == values[index]
        value = np.float64(values[index]) if known else 0.0
        count += known
        total += value
        sizes += abs(value)
    mean = total / count
    for index in range(len(values)):
        spread += (values[index] - mean) ** 2 if values[index] == values[index] else 0.0
    return sizes / count, np.sqrt(spread / count), spread / count + mean * mean

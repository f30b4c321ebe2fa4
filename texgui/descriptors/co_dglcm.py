"""Co-DGLCM (Bhardwaj, Pandove and Dahiya 2019): co-occurrence and wavelet features joined."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from texgui.descriptors.dwt import Dwt
from texgui.descriptors.glcm import Cooccurrence
from texgui.descriptors.kernels.cooccurrence import PAPER, paper_properties
from texgui.descriptors.parameters import parameter, same_as
from texgui.descriptors.patch import Patch
from texgui.descriptors.results import Block, Chart, Inspection
from texgui.pixels import Array

_PAPER_SIDE = 128


@dataclass(frozen=True, kw_only=True)
class CoDglcm(Cooccurrence):
    name = "co-dglcm"
    title = "Co-DGLCM"
    summary = "Co-occurrence properties at four angles, joined with wavelet subband statistics."

    wavelet: str = same_as(Dwt, "wavelet")
    wavelet_levels: int = same_as(Dwt, "levels", label="Wavelet levels")
    boundary: str = same_as(Dwt, "boundary")
    layout: str = parameter(
        "compact",
        "Layout",
        "Two values for each subband (36 in all), or for each of its columns as in the paper "
        "(688 in all, for 128 × 128 images only).",
        choices=("compact", "paper"),
    )

    @cached_property
    def _dwt(self) -> Dwt:
        alike = {name: getattr(self, name) for name in Dwt.parameters()}
        alike["levels"] = self.wavelet_levels
        return Dwt(**alike)

    def blocks(self) -> list[Block]:
        if self.layout == "compact":
            return self.angle_blocks(PAPER) + self._dwt.blocks()
        details = self._details(Patch.of(np.zeros((_PAPER_SIDE, _PAPER_SIDE), np.uint8)))
        return self.angle_blocks(PAPER) + [
            Block(
                name,
                tuple(f"{of}{x}" for of in ("mean", "deviation") for x in range(part.shape[1])),
            )
            for name, part in details.items()
        ]

    def least_size(self) -> int:
        return max(self.distance + 1, self._dwt.least_size())

    def check_size(self, patch: Patch) -> None:
        if self.layout == "paper" and (patch.is_region or patch.has_holes):
            raise ValueError(
                "The paper's layout has values for every column of the image, so it cannot leave "
                "out masked or NaN pixels. Use layout=compact."
            )
        if self.layout == "paper" and patch.shape != (_PAPER_SIDE, _PAPER_SIDE):
            raise ValueError(
                f"The paper's layout is tied to 128 × 128 pixels, and this image has "
                f"{patch.shape[1]} × {patch.shape[0]}. Use tiles of 128, or layout=compact."
            )
        super().check_size(patch)

    def vector(self, patch: Patch) -> Array:
        parts = [paper_properties(self.matrices(patch)).ravel()]
        if self.layout == "compact":
            return np.concatenate([*parts, self._dwt.vector(patch)])
        for detail in self._details(patch).values():
            parts += [detail.mean(axis=0, dtype=float), detail.std(axis=0, dtype=float)]
        return np.concatenate(parts)

    def inspect(self, patch: Patch) -> Inspection:
        vector, columns, cut = self.vector(patch), tuple(self.columns()), 4 * len(self.angles)
        charts = [
            Chart("Co-occurrence properties", vector[:cut], columns[:cut]),
            Chart("Subband statistics", vector[cut:], columns[cut:]),
        ]
        return Inspection(self._dwt.inspect(patch).maps, charts)

    def _details(self, patch: Patch) -> dict[str, Array]:
        return dict(zip(self._dwt.subband_names()[:-1], self._dwt.subbands(patch), strict=False))

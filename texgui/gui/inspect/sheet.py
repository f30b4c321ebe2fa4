"""A descriptor's maps of one cut of a picture, made ready to draw. All of it runs on workers."""

from dataclasses import dataclass

import numpy as np

from texgui.descriptors import Descriptor, Patch
from texgui.descriptors.results import Chart, Inspection, Map
from texgui.gui.layers import Layer
from texgui.gui.picture import Cut, Picture

_FEW_VALUES = 10


@dataclass(frozen=True, eq=False)
class Sheet:
    patch: Patch
    cut: Cut
    inspection: Inspection
    layers: list[Layer]

    @classmethod
    def of(cls, descriptor: Descriptor, patch: Patch, cut: Cut) -> "Sheet":
        descriptor.check_size(patch)
        inspection = descriptor.inspect(patch)
        return cls(
            patch, cut, inspection, [placed(m, patch, cut) for m in inspection.maps.values()]
        )

    @classmethod
    def of_picture(cls, descriptor: Descriptor, picture: Picture, cut: Cut) -> "Sheet":
        return cls.of(descriptor, picture.patch(cut, descriptor.channel), cut)

    @property
    def badge(self) -> str:
        return badge(self.cut)

    @property
    def charts(self) -> list[Chart]:
        """Where there are many, those of a few values each share one."""
        charts = self.inspection.charts
        small = [c for c in charts if c.locate is None and c.values.size < _FEW_VALUES]
        if len(small) < 3:
            return charts
        values = np.concatenate([chart.values.ravel() for chart in small])
        labels = tuple(f"{chart.title}, {label}" for chart in small for label in chart.labels)
        large = [chart for chart in charts if not any(chart is one for one in small)]
        return [*large, Chart("Other measures", values, labels)]


def badge(cut: Cut) -> str:
    return "Preview" if cut.is_preview else ""


def headed(title: str, cut: Cut) -> str:
    """A panel's heading, which says whose values it shows."""
    region = f" · {cut.region.name}" if cut.region else ""
    return title + (" (preview)" if cut.is_preview else "") + region


def placed(found: Map, patch: Patch, cut: Cut, span: tuple[float, float] | None = None) -> Layer:
    return Layer.of_map(found, patch.corner[::-1], cut.step, span)


def normalised(descriptor: Descriptor, patch: Patch, cut: Cut) -> Layer:
    """On a fixed scale, so that the mean and the deviation can be seen to act."""
    span = (0.0, 255.0) if descriptor.normalise else None
    return placed(descriptor.normalised(patch), patch, cut, span)

"""The co-occurrence matrices, with their properties."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from texgui.descriptors.glcm import Glcm
from texgui.gui.inspect.sheet import headed
from texgui.gui.inspect.side_panel import SidePanel
from texgui.gui.layers import ramp
from texgui.gui.picture import Cut, Picture
from texgui.gui.session import Session
from texgui.gui.widgets.camera import Camera
from texgui.gui.widgets.controls import named, row
from texgui.gui.widgets.map_view import Legend, number
from texgui.gui.widgets.matrix import Matrix
from texgui.gui.widgets.text_table import TextTable
from texgui.pixels import Array


@dataclass(frozen=True, eq=False)
class Matrices:
    glcm: Glcm
    cut: Cut
    shares: Array
    properties: Array

    @classmethod
    def of(cls, glcm: Glcm, picture: Picture, cut: Cut) -> "Matrices":
        patch = picture.patch(cut, glcm.channel)
        glcm.check_size(patch)
        shares = glcm.matrices(patch)
        return cls(glcm, cut, shares, glcm.properties_of(shares))


class CooccurrencePanel(SidePanel):
    descriptor = "glcm"
    title = "Co-occurrence"

    def __init__(self, session: Session, camera: Camera) -> None:
        help = "How often level i (down) meets level j (across). Double click for maps."
        self.matrices = [named(Matrix(), "Co-occurrence matrix", help) for _ in range(4)]
        self.table, self._legend = TextTable(first=1.7), Legend()
        self._heading = self.title
        pictures = row(*self.matrices, spacing=4)
        super().__init__(session, camera, (pictures, 1), self._legend, self.table)
        self.setMinimumWidth(230)
        for matrix in self.matrices:
            matrix.pointed.connect(partial(self._read_out, matrix))

    def refresh(self) -> None:
        chosen = self.session.project.descriptors["glcm"]
        assert isinstance(chosen, Glcm)
        glcm = replace(chosen, window=Glcm.window, properties="basic")
        self.compute(partial(Matrices.of, glcm), glcm)

    def draw(self, result: Matrices | None) -> None:
        angles = [f"{angle}°" for angle in result.glcm.angles] if result else []
        for index, matrix in enumerate(self.matrices):
            matrix.setVisible(index < len(angles))
        if result is None:
            self.table.draw(())
            return
        most = float(np.nan_to_num(result.shares).max())
        for matrix, shares, angle in zip(self.matrices, result.shares, angles, strict=False):
            matrix.draw(shares, angle, most)
        self._legend.set(ramp("amount"), ("0", f"{number(100 * most)} %"))
        by_name = zip(result.glcm.property_names(), result.properties.T, strict=True)
        rows = [(name.title(), *map(number, values)) for name, values in by_name]
        self.table.draw([("", *angles), *rows])
        self._heading = headed(self.title, result.cut)
        self.heading.setText(self._heading)

    def _read_out(self, matrix: Matrix, i: int, j: int) -> None:
        share = number(100 * matrix.values[i, j])
        self.heading.setText(self._heading if i < 0 else f"Levels {i} and {j}: {share} %")

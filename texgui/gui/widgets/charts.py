"""A descriptor's charts: bars, and beside a joint histogram its sign-by-magnitude pictures."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from texgui.descriptors.results import Chart
from texgui.gui.figures import offer_as_figure
from texgui.gui.theme import small_font
from texgui.gui.widgets.controls import Elided, column, named, row, scrolled
from texgui.gui.widgets.map_view import number
from texgui.gui.widgets.matrix import Matrix
from texgui.gui.widgets.plot import Bars

_MOST_IN_A_COLUMN = 4


class ChartRow(QWidget):
    pointed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.chart = Chart("", np.zeros(0), ())
        self.title, self.bars, self.pictures = Elided(role="quiet"), Bars(), [Matrix(), Matrix()]
        self.title.setFont(small_font(self))
        self.bars.pointed.connect(self._point_at)
        for centre, picture in enumerate(self.pictures):
            picture.pointed.connect(partial(self._point_at_cell, centre))
        left = column(self.title, (self.bars, 1), spacing=0)
        self.setLayout(row((left, 7), *((picture, 2) for picture in self.pictures), spacing=4))

    def draw(self, chart: Chart, other: Chart | None, series: int) -> None:
        self.chart = chart
        self.title.setText(chart.title)
        hint = f" Point at a bar {'to light up its pixels' if chart.locate else 'for its name'}."
        named(self.bars, chart.title, f"{chart.title}.{hint}")
        self.bars.showAxis("bottom", chart.locate is not None)  # only bins have numbers
        self.bars.draw(chart.values, other.values if other else None, series)
        joint = chart.values.ndim == 3 and chart.values.shape[2] == 2 and other is None
        for centre, picture in enumerate(self.pictures):
            picture.setVisible(joint)
            if joint:
                down, across, depth = chart.axes
                picture.draw(chart.values[..., centre], f"{depth} {centre}", chart.values.max())
                legend = f"The same bins: {down} downwards, {across} across. Brighter is more."
                named(picture, f"{chart.title}, {depth} {centre}", legend)

    def _point_at_cell(self, centre: int, down: int, across: int) -> None:
        shape = self.chart.values.shape
        self._point_at(-1 if down < 0 else int(np.ravel_multi_index((down, across, centre), shape)))

    def _point_at(self, index: int) -> None:
        text = self.chart.title
        if index >= 0:
            value = float(self.chart.values.flat[index])
            amount = f"{number(100 * value)} %" if self.chart.locate else number(value)
            text = f"{self.chart.labels[index].replace('_', ' ')}: {amount}"
        self.title.setText(text)
        self.pointed.emit(index)


class Charts(QFrame):
    pointed = Signal(object, int)
    """A chart, and the flat index of its bin under the pointer or −1."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("card", True)
        self.heading = Elided(role="heading")
        self._made: list[ChartRow] = []
        self.rows: list[ChartRow] = []
        self._grid, self._shape = QGridLayout(), (0, 0)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(2)
        self.setLayout(column(self.heading, (scrolled(self._grid), 1), margin=8, spacing=2))
        self.setMinimumWidth(260)
        self.setAccessibleName("Histograms")
        offer_as_figure(self)

    def draw(self, heading: str, charts: Sequence[Chart], others: Sequence[Chart] = ()) -> None:
        """`others` are laid over the charts, one each."""
        self.heading.setText(heading)
        narrow = len(charts) > _MOST_IN_A_COLUMN and all(c.values.ndim < 3 for c in charts)
        self._hold(len(charts), columns=2 if narrow else 1)
        for index, chart in enumerate(charts):
            self.rows[index].draw(chart, others[index] if others else None, 0 if others else index)

    def mark(self, bins: Sequence[tuple[int, int]]) -> None:
        for index, made in enumerate(self.rows):
            made.bars.mark([flat for chart, flat in bins if chart == index])

    def _hold(self, count: int, columns: int) -> None:
        if (count, columns) == self._shape:
            return
        self._shape = count, columns
        while len(self._made) < count:
            made = ChartRow()
            made.pointed.connect(lambda index, made=made: self.pointed.emit(made.chart, index))
            self._made.append(made)
        self.rows = self._made[:count]
        for index, made in enumerate(self._made):
            self._grid.addWidget(made, *divmod(index, columns))
            self._grid.setRowStretch(index, index * columns < count)
            self._grid.setColumnStretch(index, index < columns)
            made.setVisible(index < count)

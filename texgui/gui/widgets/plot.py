"""A pyqtgraph plot in the window's colours, and the bar chart made from it."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPolygonF,
)

from texgui.gui.theme import SERIES, Role, colour, small_font
from texgui.pixels import Array

_ARROW = QPolygonF([QPointF(0, -1), QPointF(-3.5, -7), QPointF(3.5, -7)])


class Plot(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setFrameShape(self.Shape.NoFrame)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setMouseEnabled(x=False, y=False)
        self.hideButtons()
        for side in ("left", "bottom"):
            self.getAxis(side).setTickFont(small_font(self, 0.8))
        self._recolour()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.PaletteChange):
            self._recolour()

    def sizeHint(self) -> QSize:
        return QSize(200, 80)

    def _recolour(self) -> None:
        if vars(self).get("plotItem"):
            self.setBackground(colour(Role.Base))
            for side in ("left", "bottom"):
                self.getAxis(side).setPen(colour(Role.Mid))
                self.getAxis(side).setTextPen(colour(Role.PlaceholderText))


def _round_down(value: float) -> float:
    """To one digit."""
    if value <= 0:
        return 0
    unit = 10.0 ** math.floor(math.log10(value))
    return math.floor(value / unit) * unit


class Bars(Plot):
    """One vector as bars, with an optional second as a line over it."""

    pointed = Signal(int)
    """The bar under the pointer, or −1."""

    def __init__(self) -> None:
        super().__init__()
        self.values = np.zeros(0)
        self._marked: Sequence[int] = ()
        self._current = -1
        self._bars = pg.BarGraphItem(x=[], height=[], width=1, pen=pg.mkPen(None))
        self._line = QPainterPath()
        self.addItem(self._bars)
        self.getAxis("left").setWidth(38)
        self.getAxis("left").setStyle(hideOverlappingLabels=False)
        self.getPlotItem().setContentsMargins(0, 3, 0, 3)
        self.setMinimumSize(120, 38)

    def draw(self, values: Array, other: Array | None = None, series: int = 0) -> None:
        self.values = np.nan_to_num(values.ravel())
        count = len(self.values)
        brush, width = SERIES[series % len(SERIES)], 0.8 if count < 100 else 1
        # A hairline keeps a bar that is narrower than a dot from vanishing.
        pen = pg.mkPen(brush if count > self.width() / 2 else None)
        self._bars.setOpts(
            x=np.arange(count), height=self.values, width=width, brush=brush, pen=pen
        )
        line = np.zeros(0) if other is None else np.nan_to_num(other.ravel())
        edges = np.arange(len(line) + 1).repeat(2)[1:-1] - 0.5
        self._line = pg.arrayToQPath(edges, line.repeat(2))
        self.viewport().update()
        shown = np.append(self.values, line)
        low, high = shown.min(initial=0), shown.max(initial=0)
        self.setRange(xRange=(-1, count), yRange=(low, high * 1.08 or 1), padding=0)
        ends = (_round_down(high), -_round_down(-low))
        levels = [0, *(end for end in ends if abs(end) > (high - low) / 4)]
        self.getAxis("left").setTicks([[(level, f"{level:g}") for level in levels]])
        bins = range(0, count, max(1, int(_round_down(count / 4))))
        self.getAxis("bottom").setTicks([[(index, str(index)) for index in bins]])

    def mark(self, bars: Sequence[int]) -> None:
        if bars != self._marked:
            self._marked = bars
            self.viewport().update()

    def position_of(self, bar: int) -> QPointF:
        in_scene = self.getViewBox().mapViewToScene(QPointF(bar, self.values[bar]))
        return QPointF(self.mapFromScene(in_scene))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            # Not a plot item, whose pen would be a hairline on a sharp screen and in a figure.
            if not self._line.isEmpty():
                to_screen = self._bars.deviceTransform(self.viewportTransform())
                painter.setPen(QColor(SERIES[1]))
                painter.drawPath(to_screen.map(self._line))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(Role.Text))
            for bar in (*self._marked, self._current):
                if 0 <= bar < len(self.values):
                    painter.drawPolygon(_ARROW.translated(self.position_of(bar)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
        self._point_at(round(place.x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step:
            self._point_at(max(-1, min(self._current + step, len(self.values) - 1)))
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(-1)

    def focusOutEvent(self, event: QEvent) -> None:
        self._point_at(-1)

    def _point_at(self, bar: int) -> None:
        bar = bar if 0 <= bar < len(self.values) else -1
        if bar != self._current:
            self._current = bar
            self.viewport().update()
            self.pointed.emit(bar)

"""A pyqtgraph plot in the window's colours, and the bar chart made from it."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF

from texgui.gui.theme import SERIES, Role, colour, small_font
from texgui.pixels import Array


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
        self._line = pg.PlotCurveItem(pen=pg.mkPen(SERIES[1], width=1))
        self.addItem(self._bars)
        self.addItem(self._line)
        self.getAxis("left").setWidth(38)
        self.getAxis("left").setStyle(maxTickLevel=1, maxTextLevel=0)
        self.getAxis("bottom").setStyle(maxTickLevel=0)
        self.setMinimumSize(120, 54)

    def draw(self, values: Array, other: Array | None = None, series: int = 0) -> None:
        self.values = np.nan_to_num(values.ravel())
        count = len(self.values)
        brush, width = SERIES[series % len(SERIES)], 0.8 if count < 100 else 1
        # A hairline keeps a bar that is narrower than a dot from vanishing.
        pen = pg.mkPen(brush if count > self.width() / 2 else None)
        self._bars.setOpts(
            x=np.arange(count), height=self.values, width=width, brush=brush, pen=pen
        )
        shown = self.values
        self._line.setVisible(other is not None)
        if other is not None:
            self._line.setData(
                np.arange(count + 1) - 0.5, np.nan_to_num(other.ravel()), stepMode="center"
            )
            shown = np.append(shown, self._line.yData)
        low, high = shown.min(initial=0), shown.max(initial=0)
        self.setRange(xRange=(-1, count), yRange=(low, high * 1.08 or 1), padding=0)

    def mark(self, bars: Sequence[int]) -> None:
        if bars != self._marked:
            self._marked = bars
            self.viewport().update()

    def position_of(self, bar: int) -> QPointF:
        in_scene = self.getViewBox().mapViewToScene(QPointF(bar, self.values[bar]))
        return QPointF(self.mapFromScene(in_scene))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        marked = [bar for bar in (*self._marked, self._current) if 0 <= bar < len(self.values)]
        if marked:
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour(Role.Text))
                for bar in marked:
                    arrow = QPolygonF([QPointF(0, -1), QPointF(-3.5, -7), QPointF(3.5, -7)])
                    painter.drawPolygon(arrow.translated(self.position_of(bar)))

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

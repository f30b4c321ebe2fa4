"""Scores as lines and as bars, each on a card that can be saved as a figure."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from texgui.gui.figures import offer_as_figure
from texgui.gui.theme import SERIES, Role, colour, small_font
from texgui.gui.widgets.controls import Elided, Part, card, label, named, row
from texgui.gui.widgets.plot import Plot
from texgui.pixels import Array

Align, Key = Qt.AlignmentFlag, Qt.Key


def series_colour(index: int) -> str:
    return SERIES[index % len(SERIES)]


def hint(text: str = "") -> Elided:
    widget = Elided(text, "quiet")
    widget.setFont(small_font(widget))
    widget.setAlignment(Align.AlignRight | Align.AlignVCenter)
    return widget


def figure(title: str, *parts: Part, aside: QWidget | None = None) -> QFrame:
    frame = card(row(label(title, "heading"), aside and (aside, 1)), *parts)
    frame.setAccessibleName(title)
    offer_as_figure(frame)
    return frame


class Line(NamedTuple):
    x: Array
    y: Array
    series: int = 0
    dashed: bool = False


class Lines(Plot):
    """Per cent against a number. Lines of few points show them as dots."""

    def __init__(self, name: str, help: str) -> None:
        super().__init__()
        named(self, name, help)
        self.lines: Sequence[Line] = ()
        self.showGrid(y=True, alpha=0.5)
        self.getAxis("left").setWidth(42)
        for side in ("left", "bottom"):
            self.getAxis(side).setStyle(maxTickLevel=0, hideOverlappingLabels=False)
        self.getAxis("left").setTickDensity(1.6)
        self.getPlotItem().setContentsMargins(0, 8, 10, 0)
        self.setMinimumSize(160, 90)

    def draw(self, lines: Sequence[Line], ticks: Mapping[float, str] | None = None) -> None:
        self.lines = lines
        self.getPlotItem().clear()
        for line in lines:
            tint, style = series_colour(line.series), Qt.PenStyle
            pen = pg.mkPen(tint, width=2, style=style.DashLine if line.dashed else style.SolidLine)
            x, y = line.x[np.isfinite(line.y)], line.y[np.isfinite(line.y)]
            self.addItem(pg.PlotCurveItem(x, y, pen=pen, antialias=True))
            if ticks:  # Cached dots are pixmaps, which an SVG would garble.
                dots = {"size": 8, "pen": None, "brush": tint, "useCache": False, "antialias": True}
                self.addItem(pg.ScatterPlotItem(x, y, **dots))
        self.getAxis("bottom").setTicks([list(ticks.items())] if ticks else None)
        x, y = (np.concatenate(parts) for parts in zip(*(line[:2] for line in lines), strict=True))
        y = y[np.isfinite(y)] if np.isfinite(y).any() else np.array([0, 100])
        span = max(np.ptp(y), 1)
        low = min(y.min(), 100 - span)
        self.setYRange(low, low + span, padding=0.07)
        self.setXRange(x.min(), x.max(), padding=0.06 if ticks else 0)


class Curve(Lines):
    """One line whose points can be chosen."""

    chosen = Signal(int)

    def __init__(self, name: str, help: str) -> None:
        super().__init__(name, help)
        self.current: int | None = None
        self.texts: Sequence[str] = ()
        """Written over the first so many points."""
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def mark(self, index: int | None) -> None:
        self.current = index
        self.viewport().update()

    def position_of(self, index: int) -> QPointF:
        """A point without a score lies at the bottom."""
        x, y = self.lines[0].x[index], self.lines[0].y[index]
        place = QPointF(x, y if np.isfinite(y) else self.getViewBox().viewRange()[1][0])
        return QPointF(self.mapFromScene(self.getViewBox().mapViewToScene(place)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pg.mkPen(colour(Role.Text), width=1.5))
            painter.setFont(small_font(self))
            for index, text in enumerate(self.texts):
                above = QRectF(-40, -28, 80, 20).translated(self.position_of(index))
                painter.drawText(above, Align.AlignCenter, text)
            if self.current is not None:
                painter.drawEllipse(self.position_of(self.current), 7, 7)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.lines and event.button() == Qt.MouseButton.LeftButton:
            places = (self.position_of(index).x() for index in range(len(self.lines[0].x)))
            self.chosen.emit(int(np.argmin([abs(x - event.position().x()) for x in places])))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Key.Key_Left: -1, Key.Key_Right: 1}.get(Key(event.key()))
        if step and self.lines:
            self.mark(0 if self.current is None else (self.current + step) % len(self.lines[0].x))
        elif self.current is not None and event.key() in (
            Key.Key_Return,
            Key.Key_Enter,
            Key.Key_Space,
        ):
            self.chosen.emit(self.current)
        else:
            event.ignore()


class ScoreBars(QWidget):
    """A line for each name, with its bar from 0 to 100 %."""

    def __init__(self, name: str, help: str) -> None:
        super().__init__()
        named(self, name, help)
        self.scores: Mapping[str, float] = {}
        self._series = 0
        self.setFont(small_font(self, 0.85))

    def draw(self, scores: Mapping[str, float], series: int) -> None:
        self.scores, self._series = scores, series
        self.setAccessibleDescription(", ".join(f"{k} {v:.1f}" for k, v in scores.items()))
        self.setFixedHeight(len(scores) * self._line())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, line = self.fontMetrics(), self._line()
        longest = max(map(metrics.horizontalAdvance, self.scores), default=0)
        names, figures = (
            min(longest + 2, self.width() * 2 // 5),
            metrics.horizontalAdvance(" 100.0 "),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, (name, score) in enumerate(self.scores.items()):
                box = QRectF(0, index * line, self.width() - 2, line)
                painter.setPen(colour(Role.Text))
                short = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, names)
                painter.drawText(box, Align.AlignVCenter, short)
                painter.drawText(box, Align.AlignVCenter | Align.AlignRight, f"{score:.1f}")
                painter.setPen(Qt.PenStyle.NoPen)
                bar = QRectF(names + 6, box.center().y() - 3, box.width() - names - figures - 6, 6)
                for tint, share in (
                    (colour(Role.Midlight), 1.0),
                    (QColor(series_colour(self._series)), score / 100),
                ):
                    painter.setBrush(tint)
                    painter.drawRoundedRect(bar.adjusted(0, 0, bar.width() * (share - 1), 0), 3, 3)

    def _line(self) -> int:
        return self.fontMetrics().height() + 3


def worst_first(scores: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(scores.items(), key=lambda entry: entry[1]))

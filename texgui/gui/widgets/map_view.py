"""A map with its title and legend, and a grid of them."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from texgui.gui.figures import offer_as_figure
from texgui.gui.layers import Layer, to_qimage
from texgui.gui.theme import Role, colour, small_font
from texgui.gui.widgets.camera import Camera
from texgui.gui.widgets.canvas import Canvas, Overlay, Stack
from texgui.gui.widgets.controls import Elided, column, label, named, row
from texgui.pixels import Array

Align = Qt.AlignmentFlag
_MOST_SWATCHES = 12
_WIDE_ENOUGH = 170
_HELP = "Wheel: zoom. Drag: pan. Click or arrow keys: move the probe. Double click: enlarge."


def number(value: float) -> str:
    """Three digits or so, without an exponent for everyday values."""
    if math.isnan(value):
        return "–"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}".replace("e-0", "e-")


def pixel_text(value: Array | None, *, exact: bool = False) -> str:
    parts = () if value is None else value.ravel().astype(float)
    return "  ".join(f"{part:,.7g}" if exact else number(part) for part in parts)


class Legend(QWidget):
    """Numbered swatches for a few codes; otherwise a colour bar between its two end values."""

    def __init__(self) -> None:
        super().__init__()
        self._colours: Array | None = None
        self._ends: tuple[str, str] | None = None
        self.setFont(small_font(self, 0.82))
        self.setFixedHeight(self.fontMetrics().height())

    def explain(self, layer: Layer) -> None:
        low, high = layer.span or (0, len(layer.colours) - 1)
        few = layer.span is None and len(layer.colours) <= _MOST_SWATCHES
        is_colour = layer.levels[0].ndim == 3
        self.set(None if is_colour else layer.colours, None if few else (number(low), number(high)))

    def set(self, colours: Array | None, ends: tuple[str, str] | None) -> None:
        self._colours, self._ends = colours, ends
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._colours is None:
            return
        bar = QRectF(self.rect())
        with QPainter(self) as painter:
            if self._ends:
                painter.setPen(colour(Role.PlaceholderText))
                painter.drawText(bar, Align.AlignLeft, self._ends[0])
                painter.drawText(bar, Align.AlignRight, self._ends[1])
                left, right = (self.fontMetrics().horizontalAdvance(end) + 5 for end in self._ends)
                inset = (bar.height() - 6) / 2
                painter.drawImage(
                    bar.adjusted(left, inset, -right, -inset), to_qimage(self._colours[None])
                )
                return
            width = min(bar.width() / len(self._colours), 24)
            start = (bar.width() - width * len(self._colours)) / 2
            for code, argb in enumerate(self._colours.tolist()):
                swatch, fill = QRectF(start + code * width, 0, width, bar.height()), QColor(argb)
                painter.fillRect(swatch, fill)
                painter.setPen("black" if fill.greenF() > 0.6 else "white")
                painter.drawText(swatch, Align.AlignCenter, str(code))


class MapView(QFrame):
    def __init__(self, camera: Camera, overlays: Sequence[Overlay] = ()) -> None:
        super().__init__()
        self.setProperty("card", True)
        self.canvas = Canvas(camera, overlays)
        self.title, self.value, self.legend = Elided(role="heading"), label(role="quiet"), Legend()
        self.layer: Layer | None = None
        for text in (self.title, self.value):
            text.setFont(small_font(self, 0.92))
        header = row((self.title, 1), self.value)
        self.setLayout(column(header, (self.canvas, 1), self.legend, margin=5, spacing=3))
        camera.pointed.connect(self._read_out)
        offer_as_figure(self)

    def draw(self, layer: Layer, stack: Stack | None = None, badge: str = "") -> None:
        """`layer` gives the title, legend and value; `stack` is what is drawn, if there is more."""
        self.canvas.draw([(layer, 1)] if stack is None else stack, badge)
        if layer is not self.layer:
            self.layer = layer
            self.title.setText(layer.title)
            self.legend.explain(layer)
            self.setAccessibleName(layer.title)
            named(self.title, layer.title, f"{layer.title}\n{_HELP}")
            self.canvas.setAccessibleName(layer.title)
            self._read_out()

    def clear(self) -> None:
        self.layer = None
        self.canvas.draw(())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A narrow card gives the height that its map cannot use to a second line of title."""
        is_narrow = self.width() < min(_WIDE_ENOUGH, self.height() - 36)
        self.title.setFixedHeight((1 + is_narrow) * self.title.fontMetrics().lineSpacing() + 1)

    def _read_out(self) -> None:
        hovered = self.canvas.camera.hovered
        self.value.setText(
            pixel_text(self.layer.value_at(*hovered)) if self.layer and hovered else ""
        )


class MapGrid(QWidget):
    """Lays maps out as large as they can be. A double click shows one alone."""

    enlarged = Signal(bool)

    def __init__(self, camera: Camera, overlays: Sequence[Overlay] = (), rows: int = 0) -> None:
        super().__init__()
        self._camera, self._overlays, self._rows = camera, overlays, rows
        self._made: list[MapView] = []
        self._count = 0
        self._alone: MapView | None = None
        self._arranged: tuple[object, ...] = ()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(6)
        self._grid.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        self.setMinimumSize(200, 120)

    @property
    def views(self) -> list[MapView]:
        return self._made[: self._count]

    @property
    def is_enlarged(self) -> bool:
        return self._alone is not None

    def hold(self, count: int) -> list[MapView]:
        while len(self._made) < count:
            view = MapView(self._camera, self._overlays)
            view.canvas.enlarged.connect(
                lambda view=view: self.show_alone(None if self._alone else view)
            )
            self._made.append(view)
        for spare in self._made[count:]:
            spare.clear()
        self._count = count
        if self._alone and self._alone not in self.views:
            self.show_alone(None)
        self._arrange()
        return self.views

    def show_alone(self, view: MapView | None) -> None:
        self._alone = view
        self._arrange()
        self.enlarged.emit(view is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        shown = [self._alone] if self._alone else self.views
        shape = self._camera.bounds

        def scale(columns: int) -> float:
            height = self.height() / math.ceil(len(shown) / columns) - 50
            return min((self.width() / columns - 16) / shape.width(), height / shape.height())

        if self._rows:
            columns = max(1, math.ceil(len(shown) / self._rows))
        else:
            most = max(1, min(len(shown), self.width() // 110))
            columns = max(range(1, most + 1), key=scale) if shown else 1
        if (*shown, columns) == self._arranged:
            return
        self._arranged = (*shown, columns)
        for view in self._made:
            self._grid.removeWidget(view)
            if view not in shown:
                view.hide()
        for index in range(len(self._made)):
            self._grid.setColumnStretch(index, index < columns)
            self._grid.setRowStretch(index, index * columns < len(shown))
        for index, view in enumerate(shown):
            self._grid.addWidget(view, *divmod(index, columns))
            view.show()

"""The wavelet subbands, a row for each level, with their energies."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from texgui.descriptors.dwt import DETAILS
from texgui.gui.inspect.sheet import Sheet, headed
from texgui.gui.inspect.side_panel import SidePanel
from texgui.gui.layers import ramp
from texgui.gui.session import Session
from texgui.gui.theme import SERIES, Role, colour, small_font
from texgui.gui.widgets.camera import Camera
from texgui.gui.widgets.canvas import paint_stack
from texgui.gui.widgets.map_view import Legend, number

_GAP = 3


class Subbands(QWidget):
    """Every subband shows the camera's part of the image, so that all line up with it."""

    def __init__(self, camera: Camera) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self._camera = camera
        self.setFont(small_font(self, 0.76))
        self.setMinimumSize(170, 90)
        camera.moved.connect(self.update)

    def cell(self, index: int) -> QRectF:
        """Where a subband and its text go. The approximation ends the last row."""
        levels = len(self.sheet.layers) // 3 if self.sheet else 1
        level, place = (levels - 1, 3) if index == 3 * levels else divmod(index, 3)
        line = self.fontMetrics().height()
        width, height = (
            self.width() / 4,
            min((self.height() - line) / levels, self.width() / 4 + line),
        )
        return QRectF(place * width, line + level * height, width - _GAP, height - _GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.sheet:
            return
        energies, line = self.sheet.inspection.charts[0].values, self.fontMetrics().height()
        most = max(filter(lambda energy: energy > 0, energies), default=1)
        with QPainter(self) as painter:
            for index, layer in enumerate(self.sheet.layers):
                cell = self.cell(index)
                below = line if cell.height() > 2.5 * line else 3
                picture = cell.adjusted(0, 0, 0, -below)
                paint_stack(painter, [(layer, 1)], self._camera, picture)
                label = QRectF(picture.bottomLeft() + QPointF(0, 1), cell.bottomRight())
                text = "approx."
                if index < len(energies):
                    share = energies[index] / most if energies[index] > 0 else 0
                    fill = QColor(SERIES[0])
                    fill.setAlphaF(0.4)
                    painter.fillRect(label.adjusted(0, 0, (share - 1) * label.width(), 0), fill)
                    text = number(energies[index])
                painter.setPen(colour(Role.Text))
                if below == line:
                    painter.drawText(label, Qt.AlignmentFlag.AlignCenter, text)
            painter.setPen(colour(Role.PlaceholderText))
            for place, detail in enumerate(DETAILS):
                top = QRectF(self.cell(place).left() - 4, 0, self.cell(place).width() + 8, line)
                painter.drawText(top, Qt.AlignmentFlag.AlignCenter, detail)
            for index in range(0, len(energies) - 3, 3):
                beside = self.cell(index + 2).translated(self.width() / 4, -line / 2)
                painter.drawText(beside, Qt.AlignmentFlag.AlignCenter, f"level {index // 3 + 1}")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.sheet:
            chart = self.sheet.inspection.charts[0]
            for index, title in enumerate(chart.labels):
                if self.cell(index).contains(event.pos()):
                    energy = f"{title}: energy (mean square) {chart.values[index]:.4g}"
                    QToolTip.showText(event.globalPos(), f"{energy}\nDouble click to enlarge.")
                    return True
        return super().event(event)


class WaveletPanel(SidePanel):
    descriptor = "dwt"
    title = "Wavelet energy"

    def __init__(self, session: Session, camera: Camera) -> None:
        self.subbands, legend = Subbands(camera), Legend()
        legend.set(ramp("signed"), ("−", "+"))
        super().__init__(session, camera, (self.subbands, 1), legend)

    def refresh(self) -> None:
        dwt = self.session.project.descriptors["dwt"]
        self.compute(partial(Sheet.of_picture, dwt), dwt)

    def draw(self, sheet: Sheet | None) -> None:
        self.subbands.sheet = sheet
        self.subbands.update()
        if sheet:
            self.heading.setText(headed(self.title, sheet.cut))

"""The pixel probe: where one pixel samples, and how the samples become bits, codes and a bin."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen, QTransform
from PySide6.QtWidgets import QSizePolicy

from texgui.descriptors.results import Probe
from texgui.gui.inspect.maps import Maps
from texgui.gui.jobs import Runner
from texgui.gui.session import Session, View
from texgui.gui.theme import SERIES, small_font
from texgui.gui.widgets.camera import Camera
from texgui.gui.widgets.canvas import Canvas, Overlay
from texgui.gui.widgets.controls import card, column, label, named, row, scrolled
from texgui.gui.widgets.map_view import pixel_text
from texgui.gui.widgets.text_table import TextTable

_LOUPE = 92


class SamplePoints(Overlay):
    """Circles are one cross and squares the other. From far away, only the pixel is marked."""

    def __init__(self, camera: Camera) -> None:
        super().__init__(camera)
        self.centre: QPointF | None = None
        self.probe: Probe | None = None

    def paint(self, painter: QPainter, to_screen: QTransform) -> None:
        if self.centre is None or self.probe is None:
            return
        centre, scale = to_screen.map(self.centre), to_screen.m11()
        farthest = scale * max(max(abs(down), abs(across)) for down, across, _ in self.probe.points)
        painter.setPen(QPen(QColor("black"), 1))
        size = min(4.0, max(2.0, farthest / 7))
        for down, across, cross in self.probe.points if farthest > 6 else ():
            box = QRectF(-size, -size, 2 * size, 2 * size)
            painter.setBrush(QColor(SERIES[cross]))
            draw = painter.drawRect if cross else painter.drawEllipse
            draw(box.translated(centre + QPointF(across, down) * scale))
        painter.setBrush(QColor("white"))
        painter.drawEllipse(centre, 2.5, 2.5)


class ProbePanel(View):
    binned = Signal(list)

    def __init__(self, session: Session, camera: Camera, maps: Maps, points: SamplePoints) -> None:
        super().__init__(session)
        self._camera, self._maps, self.points = camera, maps, points
        self._close_up = Camera(self)
        self.loupe = named(Canvas(self._close_up, [points]), "Probe", "The pixel and its samples")
        self.loupe.setFixedSize(_LOUPE, _LOUPE)
        self.loupe.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.loupe.setEnabled(False)
        self.summary, self.table = label(wrap=True), TextTable()
        self.summary.setFont(small_font(self, 0.85))
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.place = label(role="quiet")
        self.place.setFont(self.summary.font())
        top = row(column(self.loupe, self.place, None, spacing=1), (self.summary, 1))
        self.setLayout(column(card(scrolled(column(top, self.table, None, spacing=2)), margin=6)))
        self.setMinimumHeight(120)
        self._runner = Runner(self, self._probed, self.summary.setText)
        camera.pointed.connect(self.follow)
        maps.shown.connect(self.follow)

    def refresh(self) -> None:
        sheet, project, (x, y) = self._maps.sheet, self.session.project, self._camera.point
        probe = sheet.inspection.probe if sheet and not sheet.cut.is_preview else None
        if sheet and probe and self._maps.feeds.isVisible():
            scale = project.descriptors[project.inspected].grey_scale(sheet.patch)
            ask = partial(probe, y - sheet.patch.corner[0], x - sheet.patch.corner[1], scale)
            self._runner.run(lambda: (x, y, ask()), (sheet, x, y, scale), live=True)
        else:
            self._runner.cancel()
            self._probed((x, y, None))
            if sheet is None:
                self.summary.setText("Point at a map to see how a pixel gets its code.")
            elif sheet.cut.is_preview:
                self.summary.setText("The probe follows when the preview is complete.")
            else:
                self.summary.setText("Point at a map to read all of them at that pixel.")
                values = ((layer.title, pixel_text(layer.value_at(x, y))) for layer in sheet.layers)
                self.table.draw([("Map", "Value"), *values])

    def hideEvent(self, event: object) -> None:
        self._runner.cancel()
        self._probed((0, 0, None))

    def _probed(self, result: tuple[int, int, Probe | None]) -> None:
        x, y, probe = result
        self.points.centre, self.points.probe = QPointF(x + 0.5, y + 0.5), probe
        self.points.changed.emit()
        self.place.setText(f"x {x}   y {y}")
        reach = max(abs(down) for down, _, _ in probe.points) + 1 if probe else 3
        self._close_up.bounds = self._camera.bounds
        self._close_up.rect = QRectF(x + 0.5 - reach, y + 0.5 - reach, 2 * reach, 2 * reach)
        picture = self.session.picture
        self.loupe.draw([(picture.layer, 1)] if picture else ())
        self.loupe.update()
        uncounted = "This pixel does not count: it needs samples from outside the image or region."
        self.summary.setText("\n".join(probe.summary) if probe else uncounted)
        crosses = SERIES[: 1 + max(cross for *_, cross in probe.points)] if probe else ()
        self.table.draw([probe.header, *probe.rows] if probe else (), crosses)
        self.binned.emit(probe.bins if probe else [])

"""Draws the regions on the canvases, and lets the mouse make, move and reshape them."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from texgui.gui.session import Session
from texgui.gui.theme import LIT
from texgui.gui.widgets.camera import Camera
from texgui.gui.widgets.canvas import Overlay
from texgui.regions import Region

_OTHERS = "#7fd4ff"


def handles(region: Region) -> list[QPointF]:
    """A polygon's corners, or those of the box in clockwise order."""
    if region.kind == "polygon":
        return list(map(QPointF, region.numbers[::2], region.numbers[1::2]))
    box = QRectF(*region.numbers)
    return [box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()]


def outline(region: Region) -> QPainterPath:
    path = QPainterPath()
    if region.kind == "ellipse":
        path.addEllipse(QRectF(*region.numbers))
    else:
        path.addPolygon(QPolygonF(handles(region)))
        path.closeSubpath()
    return path


def holds(region: Region, place: QPointF) -> bool:
    x, y, width, height = region.box
    if not (x <= place.x() < x + width and y <= place.y() < y + height):
        return False
    return bool(region.moved(-int(place.x()), -int(place.y())).on((1, 1)).mask[0, 0])


def unused_name(regions: tuple[Region, ...], stem: str = "Region") -> str:
    taken = {region.name for region in regions}
    return next(name for number in count(1) if (name := f"{stem} {number}") not in taken)


class RegionEditor(Overlay):
    def __init__(self, session: Session, camera: Camera) -> None:
        super().__init__(camera)
        self._session, self._camera = session, camera
        self.tool = ""
        """The kind of region that the next drag draws, if any."""
        self._corners: list[QPointF] = []
        self._on_drag: Callable[[QPointF], None] | None = None
        self._seen: tuple[object, ...] = ()
        session.changed.connect(self._follow)
        camera.pointed.connect(lambda: self.changed.emit() if self._corners else None)

    def use(self, tool: str) -> None:
        self.tool, self._corners = tool, []
        self.changed.emit()

    def paint(self, painter: QPainter, to_screen: QTransform) -> None:
        selected = self._session.region
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for region in self._session.regions:
            if region.kind != "mask" or region is selected:
                _stroke(
                    painter, to_screen.map(outline(region)), LIT if region is selected else _OTHERS
                )
        corners = self._corners or (
            handles(selected) if selected and selected.kind != "mask" else []
        )
        if self._corners:
            path = QPainterPath()
            path.addPolygon(QPolygonF([*corners, QPointF(*self._camera.point)]))
            _stroke(painter, to_screen.map(path), LIT)
        painter.setPen(QPen(QColor("black"), 1))
        painter.setBrush(QColor(LIT))
        for corner in corners:
            painter.drawRect(QRectF(-2.5, -2.5, 5, 5).translated(to_screen.map(corner)))

    def cursor(self, place: QPointF, reach: float) -> Qt.CursorShape | None:
        if self.tool or self._handle_at(place, reach) is not None:
            return Qt.CursorShape.CrossCursor
        return Qt.CursorShape.SizeAllCursor if self._movable_at(place) else None

    def press(self, place: QPointF, reach: float) -> bool:
        selected, start = self._session.region, self._snapped(place)
        self._on_drag = None
        if self.tool == "polygon":
            if len(self._corners) > 2 and (place - self._corners[0]).manhattanLength() < reach:
                self.finish()
            elif start not in self._corners:
                self._corners.append(start)
                self.changed.emit()
            return True
        if self.tool:
            new = Region(unused_name(self._session.regions), self.tool, (0, 0, 1, 1))
            self._on_drag = lambda end: self._stretch("Draw", new, start, end)
        elif selected and (index := self._handle_at(place, reach)) is not None:
            self._on_drag = lambda end: self._move_corner(selected, index, end)
        elif region := self._movable_at(place):
            self._session.select(region)
            self._on_drag = lambda end: self._move(region, end - place)
        return self._on_drag is not None

    def drag(self, place: QPointF) -> None:
        if self._on_drag:
            self._on_drag(place)

    def release(self) -> None:
        self._session.release()
        if self.tool != "polygon":
            self.use("")

    def click(self, place: QPointF) -> None:
        self._session.select(self._region_at(place))

    def finish(self) -> bool:
        if len(self._corners) > 2:
            numbers = tuple(at for corner in self._corners for at in (corner.x(), corner.y()))
            self._put("Draw", Region(unused_name(self._session.regions), "polygon", numbers))
            self._session.release()
            self.use("")
            return True
        return bool(self.tool)

    def _follow(self) -> None:
        state = (self._session.picture and self._session.picture.item, self._session.regions)
        if self._seen[:1] != state[:1]:
            self._corners, self._on_drag = [], None
        if (*state, self._session.region) != self._seen:
            self._seen = (*state, self._session.region)
            self.changed.emit()

    def _region_at(self, place: QPointF) -> Region | None:
        """The smallest, so that one inside another can be reached."""
        under = (region for region in self._session.regions if holds(region, place))
        return min(under, key=lambda region: region.box[2] * region.box[3], default=None)

    def _movable_at(self, place: QPointF) -> Region | None:
        region = self._region_at(place)
        return region if region and region.kind != "mask" else None

    def _handle_at(self, place: QPointF, reach: float) -> int | None:
        region = self._session.region
        corners = handles(region) if region and region.kind != "mask" else []
        near = (n for n, corner in enumerate(corners) if (corner - place).manhattanLength() < reach)
        return next(near, None)

    def _snapped(self, place: QPointF) -> QPointF:
        bounds = self._camera.bounds
        x, y = min(max(place.x(), 0), bounds.width()), min(max(place.y(), 0), bounds.height())
        return QPointF(round(x), round(y))

    def _stretch(self, verb: str, region: Region, anchor: QPointF, end: QPointF) -> None:
        box = QRectF(anchor, self._snapped(end)).normalized()
        if not box.isEmpty():
            self._put(verb, replace(region, numbers=(box.x(), box.y(), box.width(), box.height())))

    def _move_corner(self, region: Region, index: int, end: QPointF) -> None:
        if region.kind == "polygon":
            numbers, corner = list(region.numbers), self._snapped(end)
            numbers[2 * index : 2 * index + 2] = corner.x(), corner.y()
            self._put("Reshape", replace(region, numbers=tuple(numbers)))
        else:
            self._stretch("Resize", region, handles(region)[index - 2], end)

    def _move(self, region: Region, shift: QPointF) -> None:
        (x, y, width, height), bounds = region.box, self._camera.bounds
        across = min(max(round(shift.x()), -x), bounds.width() - width - x)
        down = min(max(round(shift.y()), -y), bounds.height() - height - y)
        self._put("Move", region.moved(across, down))

    def _put(self, verb: str, region: Region) -> None:
        by_name = {old.name: old for old in self._session.regions} | {region.name: region}
        self._session.edit_regions(f"{verb} region", tuple(by_name.values()), region, "region")


def _stroke(painter: QPainter, path: QPainterPath, colour: str) -> None:
    """With a dark edge, so that it shows on any texture."""
    painter.strokePath(path, QPen(QColor(0, 0, 0, 200), 4))
    painter.strokePath(path, QPen(QColor(colour), 2))

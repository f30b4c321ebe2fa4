"""Any view as a picture: a PNG at three times the screen's size, an SVG, or on the clipboard."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from texgui.gui.dialogs import ask_target
from texgui.gui.jobs import Runner
from texgui.gui.session import Session
from texgui.gui.sources import source_files
from texgui.gui.theme import Role, colour
from texgui.gui.widgets.controls import action
from texgui.io.names import display_name
from texgui.io.writing import atomic

_SCALE = 3


def offer_as_figure(view: QWidget) -> None:
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    view.addAction(action(view, "Save as figure…", "Save this view", lambda: save_figure(view)))
    view.addAction(action(view, "Copy picture", "Copy this view", lambda: copy_figure(view)))


def save_figure(view: QWidget) -> None:
    kinds = {".png": "PNG picture", ".svg": "SVG drawing"}
    path = ask_target(view, "Save as figure", view.accessibleName() or "figure", kinds)
    if path and _is_final(view):
        write_figure(view, path)


def copy_figure(view: QWidget) -> None:
    if _is_final(view):
        QApplication.clipboard().setImage(_raster(view))


def write_figure(view: QWidget, path: Path) -> None:
    figure = _vector(view) if path.suffix.lower() == ".svg" else _raster(view)
    project = _session(view).project

    def write(_: Runner) -> str:
        with atomic(path, source_files(project)) as temporary:
            temporary.write_bytes(figure if isinstance(figure, bytes) else _png(figure))
        return f"Saved {display_name(path)}."

    _session(view).in_background("Saving the figure", write)


def _root(view: QWidget) -> QWidget:
    parent = view.parentWidget()  # not window(): a floating dock is one of its own
    return _root(parent) if parent else view


def _session(view: QWidget) -> Session:
    session = _root(view).findChild(Session)
    assert session is not None
    return session


def _is_final(view: QWidget) -> bool:
    """A preview must not pass for a result."""
    if any(runner.busy and runner.previewing for runner in _root(view).findChildren(Runner)):
        _session(view).complained.emit("This is still a preview. Try again when it is complete.")
        return False
    return True


def _raster(view: QWidget) -> QImage:
    image = QImage(view.size() * _SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SCALE)
    image.fill(colour(Role.Base))
    view.render(image)
    image.setDevicePixelRatio(1)
    return image


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _vector(view: QWidget) -> bytes:
    buffer, drawing = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # it can clip
    drawing.setOutputDevice(buffer)
    drawing.setSize(view.size())
    drawing.setViewBox(view.rect())
    drawing.setResolution(view.logicalDpiX())
    drawing.setTitle(view.accessibleName())
    drawing.setDescription("")
    with QPainter(drawing) as painter:
        view.render(painter, QPoint())
    return bytes(buffer.data().data())

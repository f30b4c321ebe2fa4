"""Small pictures of library entries, read in the background when they come into sight."""

import math
from collections import OrderedDict
from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from texgui.gui.jobs import Runner
from texgui.gui.layers import Layer, to_qimage
from texgui.io.images import read_image
from texgui.io.items import Item
from texgui.pixels import Array
from texgui.workers import checkpoint

_SIDE = 256
_MOST_BYTES = 96 * 2**20
_MOST_WAITING = 400


class Thumbnails(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._kept: OrderedDict[Item, QImage] = OrderedDict()
        self._bytes = 0
        self._stale: set[Item] = set()
        self._wanted: dict[Item, None] = {}
        self._runner = Runner(self, self._take, lambda _: None)
        # One request for all that a repaint misses, which replaces what has scrolled away.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._ask)
        self._runner.busy_changed.connect(self._ask)

    def get(self, item: Item) -> QImage | None:
        """None while it is on its way; a null image if the file cannot be read."""
        if item not in self._kept or item in self._stale:
            self._wanted.pop(item, None)
            self._wanted[item] = None
            if len(self._wanted) > _MOST_WAITING:
                del self._wanted[next(iter(self._wanted))]
            self._soon.start()
        if item in self._kept:
            self._kept.move_to_end(item)
        return self._kept.get(item)

    def renew(self) -> None:
        """Files may have changed. The old pictures stay until the new ones are there."""
        self._stale = set(self._kept)
        self.arrived.emit()

    def _ask(self) -> None:
        if self._wanted and not self._runner.busy:
            newest = list(self._wanted)[-48:]
            self._runner.run(partial(_read, newest))

    def _take(self, made: list[tuple[Item, QImage]]) -> None:
        for item, image in made:
            self._wanted.pop(item, None)
            self._stale.discard(item)
            self._bytes += _cost(image) - (_cost(self._kept[item]) if item in self._kept else 0)
            self._kept[item] = image
        while self._bytes > _MOST_BYTES:
            self._bytes -= _cost(self._kept.popitem(last=False)[1])
        self.arrived.emit()


def _cost(image: QImage) -> int:
    return image.sizeInBytes() + 1000


def _read(items: list[Item]) -> Iterator[list[tuple[Item, QImage]]]:
    """The tiles of one file share its reading."""
    files = {(item.path, item.page): None for item in items}
    for path, page in files:
        checkpoint()
        own = [item for item in items if (item.path, item.page) == (path, page)]
        try:
            pixels = read_image(path, page).pixels
            yield [(item, thumbnail(item.cut(pixels))) for item in own]
        except (OSError, ValueError, MemoryError):
            yield [(item, QImage()) for item in own]


def thumbnail(pixels: Array) -> QImage:
    step = math.ceil(max(pixels.shape[:2]) / (4 * _SIDE))
    layer = Layer.of_pixels(pixels[::step, ::step])
    level = next(
        v for v in reversed(layer.levels) if max(v.shape[:2]) >= _SIDE or v is layer.levels[0]
    )
    image = to_qimage(layer.coloured(np.asarray(level)))
    if max(image.width(), image.height()) <= _SIDE:
        return image
    mode = Qt.TransformationMode.SmoothTransformation
    return image.scaled(_SIDE, _SIDE, Qt.AspectRatioMode.KeepAspectRatio, mode)

"""Keeps a large image live: a quick preview of what is in view first, and the whole after it."""

import math
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from PySide6.QtCore import QObject, QRect

from texgui.gui.jobs import Runner
from texgui.gui.picture import Cut, Picture
from texgui.gui.widgets.camera import Camera
from texgui.io.items import Box
from texgui.regions import Region
from texgui.workers import pause

_PATIENCE = 0.06
"""Seconds. Work that is expected to take longer gets a preview."""
_BREATH = 0.08
"""Seconds between a preview and the whole, so that the one is painted and a drag can go on."""
_PREVIEW_SECONDS = 0.012
_PREVIEW_PIXELS = (2**16, 2**19)
_ALWAYS_PREVIEWED = 2**21
_FIRST_GUESS = 2e-8
"""Seconds a pixel."""


class StagedRunner(Runner):
    def __init__(
        self,
        parent: QObject,
        camera: Camera,
        on_result: Callable[[Any], None],
        on_error: Callable[[str], None],
    ) -> None:
        super().__init__(parent, self._take, on_error)
        self._camera, self._on_stage = camera, on_result
        self._picture: Picture | None = None
        self._paces: dict[Hashable, list[float]] = {}

    def show(
        self,
        picture: Picture,
        region: Region | None,
        compute: Callable[[Cut], Any],
        key: Hashable,
        method: Hashable = "",
        origin: tuple[int, int] = (0, 0),
    ) -> None:
        """`key` holds all else that the result depends on. Each `method` has its own pace.

        `origin` is the picture's pixel at the camera's (0, 0).
        """
        live, self._picture = picture is self._picture, picture
        paces = self._paces.setdefault(method, [_FIRST_GUESS])
        whole = region.box if region else (0, 0, *picture.size)
        in_view = self._in_view(QRect(*whole) & QRect(0, 0, *picture.size), origin)

        def stages() -> Iterator[tuple[Cut, Any]]:
            # The best of the last few, since compiling or a busy moment says little.
            pace = min(paces)
            cuts = [Cut(region)]
            budget = min(max(_PREVIEW_SECONDS / pace, _PREVIEW_PIXELS[0]), _PREVIEW_PIXELS[1])
            if whole[2] * whole[3] > min(max(_PATIENCE / pace, 4 * budget), _ALWAYS_PREVIEWED):
                step = max(1, math.ceil(math.sqrt(in_view[2] * in_view[3] / budget)))
                cuts.insert(0, Cut(region, in_view, step))
            for cut in cuts:
                began = time.perf_counter()
                result = compute(cut)
                area = math.prod((cut.box or whole)[2:]) / cut.step**2
                if area >= _PREVIEW_PIXELS[0] / 4:
                    paces[:] = [*paces[-2:], (time.perf_counter() - began) / area]
                yield cut, result
                if cut.is_preview:
                    pause(_BREATH)

        self.run(stages, (picture, region, key), live=live)

    def forget(self) -> None:
        self._picture = None
        self.cancel()

    def _in_view(self, whole: QRect, origin: tuple[int, int]) -> Box:
        """With room around it, as a canvas is seldom the camera's shape."""
        rect = self._camera.rect
        wide = rect.adjusted(*(share * rect.width() for share in (-0.2, -0.2, 0.2, 0.2)))
        seen = (wide.toAlignedRect().translated(*origin) & whole) or whole
        return seen.x(), seen.y(), seen.width(), seen.height()

    def _take(self, staged: tuple[Cut, Any]) -> None:
        self.previewing = staged[0].is_preview
        self._on_stage(staged[1])

"""Why a result matched: where it lies, both vectors overlaid, and each block's share."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtWidgets import QFrame

from texgui.gui.figures import offer_as_figure
from texgui.gui.jobs import Runner
from texgui.gui.picture import short_name
from texgui.gui.search.asking import as_query
from texgui.gui.search.preview import Preview
from texgui.gui.theme import small_font
from texgui.gui.widgets.controls import Choice, Elided, column, named, row, scrolled
from texgui.gui.widgets.plot import Bars
from texgui.gui.widgets.text_table import TextTable
from texgui.io.items import Item
from texgui.pixels import Array
from texgui.project import Subject
from texgui.search.library import Library


@dataclass(frozen=True, eq=False)
class _Reasons:
    query: dict[str, Array]
    hit: dict[str, Array]
    shares: dict[str, float]


class Why(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("card", True)
        self.setAccessibleName("Why it matched")
        self.heading, self.place = Elided(role="heading"), Preview(in_place=True)
        named(self.place, "Place", "The result, in the image that it is from")
        self.place.setFixedWidth(124)
        self.bars = named(
            Bars(), "Histograms", "The query's values as bars, the result's as a line"
        )
        self.block = Choice("Block", "The part of the vectors to draw", self._choose)
        key = Elided("bars: query, line: result", "quiet")
        key.setFont(small_font(self))
        self.shares = TextTable(first=3)
        self.shares.setMinimumWidth(170)
        self._reasons: _Reasons | None = None
        self._chosen: str | None = None
        middle = column(row(self.block, (key, 1)), (self.bars, 1), spacing=2)
        parts = row(self.place, (middle, 5), (scrolled(column(self.shares, None)), 3), spacing=10)
        self.setLayout(column(self.heading, (parts, 1), margin=8, spacing=4))
        self.setMinimumHeight(150)
        self._runner = Runner(self, self._take, self._failed)
        offer_as_figure(self)

    def explain(self, library: Library, query: Subject, hit: Item, distance: str | None) -> None:
        self.heading.setText(f"Why {short_name(hit)} matched")
        self.place.draw(Subject(hit))
        key = (library, library.items, query, hit, distance)
        self._runner.run(partial(_reasons, library, query, hit, distance), key)

    def _take(self, reasons: _Reasons) -> None:
        self._reasons = reasons
        ranked = sorted(reasons.shares.items(), key=lambda entry: -entry[1])
        rows = ((name.replace("_", " "), f"{100 * share:.0f} %") for name, share in ranked)
        self.shares.draw([("Share of the distance", ""), *rows])
        largest = ranked[0][0] if ranked else ""
        self._draw(self._chosen if self._chosen in reasons.query else largest)

    def _failed(self, message: str) -> None:
        self._take(_Reasons({"": np.zeros(0)}, {"": np.zeros(0)}, {}))
        self.heading.setText(message)

    def _choose(self, block: str) -> None:
        self._chosen = block
        self._draw(block)

    def _draw(self, block: str) -> None:
        if reasons := self._reasons:
            names = ((name.replace("_", " ") or "All blocks", name) for name in reasons.query)
            self.block.offer(names, block)
            self.bars.draw(reasons.query[block], reasons.hit[block])


def _reasons(library: Library, query: Subject, hit: Item, distance: str | None) -> _Reasons:
    example, mask = as_query(query)
    found = library.explain(example, hit, distance=distance, mask=mask)
    blocks = ({"": v} | library.descriptor.split(v) for v in (found.query, found.hit))
    return _Reasons(next(blocks), next(blocks), found.shares)

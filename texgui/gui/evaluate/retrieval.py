"""Precision and recall against the number retrieved, by round and by class."""

import html
from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QLabel, QWidget

from texgui.evaluation.retrieval import Precision
from texgui.gui.evaluate.plots import (
    Line,
    Lines,
    ScoreBars,
    figure,
    hint,
    series_colour,
    worst_first,
)
from texgui.gui.evaluate.scoreboard import Scoreboard
from texgui.gui.theme import small_font
from texgui.gui.widgets.controls import column, row, scrolled


class RetrievalPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.results: Sequence[Precision] = ()
        self.board = Scoreboard()
        self.precision = Lines("Precision", "The share of the results that is of the query's class")
        self.recall = Lines("Recall", "The share of the query's class that is among the results")
        self.rounds = Lines(
            "Precision by round",
            "After each round, all results shown are marked. The dashed line leaves out the query "
            "and all that is marked, so it shows what feedback finds anew.",
        )
        self.by_class = ScoreBars("Precision by class", "Before feedback, the worst class first")
        self._keys = [hint(), hint(), hint("dashed: not yet marked")]
        self._legends = [QLabel(wordWrap=True) for _ in self._keys]
        titles = (
            "Precision by number retrieved",
            "Recall by number retrieved",
            "Precision by round",
        )
        plots = (self.precision, self.recall, self.rounds)
        cards = []
        for title, plot, key, legend in zip(titles, plots, self._keys, self._legends, strict=True):
            legend.setFont(small_font(self, 0.82))
            cards.append(figure(title, (plot, 1), legend, aside=key))
        cards.append(figure("Precision by class", (scrolled(column(self.by_class, None)), 1)))
        halves = (column((cards[at], 1), (cards[at + 2], 1)) for at in (0, 1))
        self.setLayout(column(self.board, (row(*((half, 1) for half in halves)), 1)))
        self.board.selected.connect(self._show_details)

    def draw(self, results: Sequence[Precision]) -> None:
        self.results, rounds = results, results[0].settings.rounds
        columns: dict[str, Sequence[float | None]] = {
            "Features": [result.precision_features for result in results],
            "Precision": [result.precision[0] for result in results],
            "With marks": [result.precision[-1] if rounds else None for result in results],
            "Unmarked": [result.precision_unmarked[-1] for result in results],
            "mAP": [result.mean_average_precision for result in results],
        }
        self.board.draw(results, columns)
        for plot, name in ((self.precision, "precision_curves"), (self.recall, "recall_curves")):
            plot.draw(
                [
                    Line(np.arange(1, curves.shape[1] + 1), curves[turn], series, turn > 0)
                    for series, curves in enumerate(getattr(result, name) for result in results)
                    for turn in {0, rounds}
                ]
            )
        turns = np.arange(rounds + 1)
        lines = [
            Line(turns, np.array(scores), series, scores is result.precision_unmarked)
            for series, result in enumerate(results)
            for scores in (result.precision, result.precision_unmarked)
        ]
        self.rounds.draw(lines, {turn: str(turn or "none") for turn in turns.tolist()})
        for key in self._keys[:2]:
            key.setText("dashed: with marks" if rounds else "")
        entries = (
            f'<span style="color: {series_colour(series)}">●</span>&nbsp;'
            + html.escape(result.method).replace(" ", "&nbsp;")
            for series, result in enumerate(results)
        )
        text = " &nbsp; ".join(entries)
        for legend in self._legends:
            legend.setText(text)
            legend.setVisible(len(results) > 1)
        self._show_details()

    def _show_details(self) -> None:
        result = self.results[self.board.current]
        self.board.head(result, result.precision[0], f"Precision at {result.settings.top}")
        self.by_class.draw(worst_first(result.per_class), self.board.current)

"""Accuracy: the confusion matrix, its images, and the scores by class and by angle."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from texgui.evaluation.classification import Accuracy
from texgui.gui.evaluate.heat_table import Cell, HeatTable, Side
from texgui.gui.evaluate.plots import ScoreBars, figure, hint, worst_first
from texgui.gui.evaluate.scoreboard import Columns, Scoreboard
from texgui.gui.session import Session
from texgui.gui.theme import IRRELEVANT, SERIES
from texgui.gui.thumbnails import Thumbnails
from texgui.gui.widgets.controls import (
    Elided,
    action,
    action_button,
    card,
    column,
    label,
    named,
    row,
    scrolled,
    split,
)
from texgui.gui.widgets.item_grid import ItemGrid


class ConfusedGrid(ItemGrid):
    """Under each picture, its class and the one that it was taken for."""

    classes: Sequence[Sequence[str]] = ()

    def paint_cell(self, painter: QPainter, row: int, cell: QRectF) -> None:
        super().paint_cell(painter, row, cell)
        true, taken = self.classes[row]
        self.paint_line(painter, cell, 0, true)
        self.paint_line(painter, cell, 1, f"→ {taken}")


class ClassificationPage(QWidget):
    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._session = session
        self.results: Sequence[Accuracy] = ()
        self.board = Scoreboard()
        self.matrix = named(HeatTable(), "Confusion matrix", "Click a cell to see its images")
        self.by_class = ScoreBars("Accuracy by class", "In per cent, the worst class first")
        self.by_angle = ScoreBars("Accuracy by angle", "In per cent, by the test image's angle")
        self.images = ConfusedGrid(thumbnails, "Confused images", "Double-click to inspect", 84, 3)
        self.inspect = action(self, "&Inspect this image", "Open it in Inspect", self._inspect, "I")
        self.all_wrong = action(
            self, "All &mistakes", "Show every image that was given a wrong class", self._show_cell
        )
        self.inspect.setEnabled(False)
        self.all_wrong.setEnabled(False)
        self._lay_out()
        self.board.selected.connect(self._show_details)
        self.matrix.chosen.connect(self._show_cell)
        self.images.opened.connect(session.inspect)
        self.images.selectionModel().selectionChanged.connect(self._follow_selection)

    def draw(self, results: Sequence[Accuracy]) -> None:
        shown = self.results[self.board.current] if self.results else None
        self.results = results
        columns: Columns = {
            "Accuracy": [result.accuracy for result in results],
            "Spread": [result.spread for result in results],
            "Grouped by image": [result.accuracy_grouped for result in results],
        }
        self.board.draw(results, columns)
        if results[self.board.current] is not shown:
            self._show_details()

    def _lay_out(self) -> None:
        self.heading, self._none = Elided(role="heading"), label(role="quiet", wrap=True)
        self._none.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.images.setProperty("card", False)
        self.images.setFrameShape(self.images.Shape.NoFrame)
        self.images.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.images.addAction(self.inspect)
        self.back = action_button(self.all_wrong, style="link")
        images = card(row((self.heading, 1), self.back), (self.images, 1), (self._none, 1))
        matrix = figure(
            "Confusion matrix", (self.matrix, 1), aside=hint("Click a cell for its images")
        )
        classes = figure("By class", (scrolled(column(self.by_class, None)), 1))
        self._angles = figure("By angle", (scrolled(column(self.by_angle, None)), 1))
        bars = QWidget()
        bars.setLayout(row((classes, 4), (self._angles, 3)))
        right = split(Qt.Orientation.Vertical, (bars, 44), (images, 56))
        self.setLayout(
            column(self.board, (split(Qt.Orientation.Horizontal, (matrix, 57), (right, 43)), 1))
        )

    def _show_details(self) -> None:
        series = self.board.current
        result = self.results[series]
        self.board.head(result, result.accuracy, result.protocol)
        self.by_class.draw(worst_first(result.per_class), series)
        self.by_angle.draw({f"{a:g}°": score for a, score in result.per_angle.items()}, series)
        self._angles.setVisible(bool(result.per_angle))
        counts, classes = result.confusion, result.examples.classes
        totals, cells = counts.sum(axis=1), {}
        for true, guessed in np.argwhere(counts).tolist():
            share = counts[true, guessed] / totals[true]
            fill = QColor(SERIES[0] if true == guessed else IRRELEVANT)
            # One mistake among hundreds must still catch the eye.
            fill.setAlphaF(0.1 + 0.5 * share if true == guessed else 0.3 + 0.7 * share**0.5)
            cells[true, guessed] = Cell(str(counts[true, guessed]), fill)

        def explain(true: int, guessed: int) -> str:
            share = f"{counts[true, guessed]:,} of {totals[true]:,}"
            return f"{share} {classes[true]} taken for {classes[guessed]}"

        self.matrix.draw(Side("True class", classes), Side("Taken for", classes), cells, explain)
        self._show_cell()

    def _show_cell(self, *cell: int) -> None:
        """Without a cell, all mistakes."""
        result = self.results[self.board.current]
        examples, rows = result.examples, result.confused(*cell)
        self.matrix.mark((cell[0], cell[1]) if cell else None)
        which = " taken for ".join(examples.classes[number] for number in cell)
        self.heading.setText(f"{which or 'Mistakes'}: {len(rows):,}")
        pairs = zip(examples.labels[rows], result.predicted[rows], strict=True)
        self.images.classes = [[examples.classes[n] for n in pair] for pair in pairs]
        self.images.hold([examples.items[row] for row in rows])
        self.images.point_at(None)
        self.images.scrollToTop()
        self.images.setVisible(bool(rows))
        self._none.setText(
            "None. Click a coloured cell." if cell else "Every image got its own class."
        )
        self._none.setVisible(not rows)
        self.all_wrong.setEnabled(bool(cell))
        self.back.setVisible(bool(cell))
        self._follow_selection()

    def _follow_selection(self) -> None:
        self.inspect.setEnabled(self.images.current is not None)

    def _inspect(self) -> None:
        if item := self.images.current:
            self._session.inspect(item)

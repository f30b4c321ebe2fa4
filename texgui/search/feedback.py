"""How marks change a ranking. Each kind gives new distances, none below 0, for all entries."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from texgui.pixels import Array
from texgui.search.table import Table, ahead, filled, nearest

SHORTLIST = 2_000
"""How many entries are compared with every mark, so that a round costs little more than a scan."""

_NEIGHBOURS = 25  # the ELM's kernel is as wide as the distance to the last of these
_C = 30.0


@dataclass(frozen=True)
class Evidence:
    """Points without gaps, in the table's columns."""

    table: Table
    wanted: Array
    """The query, then the relevant marks."""
    unwanted: Array
    distances: Array
    """From the query to every entry."""

    def shortlist(self) -> Array:
        """The entries nearest to the query or to the centre of all that is wanted."""
        if len(self.distances) <= SHORTLIST:
            return np.arange(len(self.distances))
        reach = self.distances
        if len(self.wanted) > 1:
            centre = self.wanted.mean(axis=0, keepdims=True)
            reach = np.minimum(reach, self.table.distances(centre)[0])
        return nearest(reach, SHORTLIST)


def _elm(evidence: Evidence) -> Array:
    """A kernel ELM that is to give 1 for the wanted and 0 for the unwanted.

    The kernel is 1 / (1 + d/width), with d the distance's sum. Its long tail keeps far entries in
    order, and with no mark it ranks as the distance does. A width that reached past the unwanted
    would let one mark push away the query's whole neighbourhood.
    """
    table, rows, wanted = evidence.table, evidence.shortlist(), len(evidence.wanted)
    marks = np.concatenate([evidence.wanted, evidence.unwanted])
    between, reach = Table(table.distance, marks).sums(marks), table.sums(marks, rows)
    neighbours = np.sort(reach[0][reach[0] > 0])[:_NEIGHBOURS]
    width = float(neighbours[-1]) if len(neighbours) else 1.0
    if len(evidence.unwanted):
        width = min(width, float(np.median(between[0, wanted:]))) or width

    def kernel(sums: Array) -> Array:
        return width / (width + sums.astype(np.float64))

    system = kernel(between).T + np.eye(len(marks)) / _C
    outputs = np.linalg.solve(system, np.arange(len(marks)) < wanted) @ kernel(reach)
    return ahead(rows, max(1, outputs.max()) - outputs, evidence.distances)


def _expansion(evidence: Evidence) -> Array:
    """The relevant marks become queries too: an entry is as near as the nearest of them."""
    rows = evidence.shortlist()
    reach = evidence.table.distances(evidence.wanted, rows).min(axis=0)
    return ahead(rows, reach, evidence.distances)


def _reweighting(evidence: Evidence) -> Array:
    """A column counts for more the better the wanted agree in it, and the less the others do."""
    query = evidence.wanted[:1]
    around = filled(evidence.table.points[nearest(evidence.distances, 100)], query)
    usual = np.square(around - query).mean(axis=0) + np.finfo(np.float32).tiny

    def scatter(marks: Array) -> Array:
        """About the query. A few usual entries join in, so that one mark decides little."""
        return np.asarray((np.square(marks - query).sum(axis=0) + 4 * usual) / (len(marks) + 4))

    weights = scatter(evidence.unwanted) / scatter(evidence.wanted[1:])
    return np.asarray(evidence.table.distances(query, weights=weights / weights.mean())[0])


def _movement(evidence: Evidence) -> Array:
    """Rocchio's rule: move to the centre of the wanted, and a little away from the unwanted."""
    query = evidence.wanted.mean(axis=0)
    if len(evidence.unwanted):
        share = len(evidence.unwanted) / (len(evidence.unwanted) + len(evidence.wanted))
        query = query + 0.5 * share * (query - evidence.unwanted.mean(axis=0))
        if evidence.wanted.min() >= 0:  # a histogram stays one
            query = np.maximum(query, 0)
    return np.asarray(evidence.table.distances(query[None])[0])


@dataclass(frozen=True)
class Feedback:
    name: str
    title: str
    distances: Callable[[Evidence], Array]


FEEDBACK = {
    kind.name: kind
    for kind in (
        Feedback("elm", "ELM trained on the marks", _elm),
        Feedback("expansion", "Query expansion", _expansion),
        Feedback("reweighting", "Query re-weighting", _reweighting),
        Feedback("movement", "Query movement", _movement),
    )
}


def choose_feedback(name: str) -> Feedback:
    if name not in FEEDBACK:
        raise ValueError(f"There is no feedback {name!r}. Choose one of {', '.join(FEEDBACK)}.")
    return FEEDBACK[name]

"""The Co-DGLCM paper's pipeline: an ELM names the query's class, and that class is ranked first."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from texgui.pixels import Array
from texgui.search.distances import Distance
from texgui.search.elm import Classifier, Elm
from texgui.search.ranker import Example, Ranker, Ranking, rows_among

PIPELINES = {
    "paper": "Co-DGLCM paper: ELM class first",
    "paper-trained-on-all": "Co-DGLCM paper, with the query among the training images",
}
GOOD_ENOUGH = 0.95
"""The precision of the marks under which they retrain the ELM."""

_FOLDS = 10
_NO_LABEL, _REJECTED = -1, -2


def check_pipeline(name: str) -> None:
    if name not in PIPELINES:
        raise ValueError(f"There is no pipeline {name!r}. Choose {' or '.join(PIPELINES)}.")


class Pipeline:
    """Over a ranker's rows, with one label a row (None where it is not known).

    A query's own label is never read: the ELM that answers it was trained without the tenth of
    the library that holds it. Only `paper-trained-on-all` trains on every row, as the paper did.
    """

    def __init__(
        self,
        ranker: Ranker,
        labels: Sequence[Hashable | None] | Array,
        name: str = "paper",
        elm: Elm | None = None,
    ) -> None:
        check_pipeline(name)
        if len(labels) != len(ranker):
            raise ValueError(f"There are {len(labels)} labels for {len(ranker)} entries.")
        self.ranker, self.name, self.elm = ranker, name, elm or Elm()
        numbers = {label: n for n, label in enumerate(dict.fromkeys(labels)) if label is not None}
        if len(numbers) < 2:
            raise ValueError("The paper's pipeline needs a library with at least two classes.")
        self._labels = np.array([numbers.get(label, _NO_LABEL) for label in labels])
        self._inputs = ranker.space.for_elm(ranker.points)
        self._folds = np.random.default_rng(self.elm.seed).permutation(len(ranker)) % _FOLDS
        self._trained: dict[int, tuple[Classifier, Array]] = {}

    def rank(
        self,
        query: Example,
        top: int = 25,
        relevant: Iterable[Example] = (),
        irrelevant: Iterable[Example] = (),
        *,
        distance: str | Distance | None = None,
        feedback: str = "elm",
        source: int | None = None,
    ) -> Ranking:
        """As `Ranker.rank`, with the rows that the ELM puts in the query's class first.

        Feedback other than the retrained ELM also changes the order inside the class.
        `source` is the row from whose image a query vector was cut: its label is not read either.
        """
        relevant, irrelevant = list(relevant), list(irrelevant)
        own = rows_among([query])
        hidden = own[0] if len(own) else source
        fold = int(self._folds[hidden]) if hidden is not None and self.name == "paper" else -1
        known = np.where(self._folds == fold, _NO_LABEL, self._labels)
        if fold not in self._trained:
            self._trained[fold] = self._train(known)
        classifier, classes = self._trained[fold]
        point = self.ranker.space.for_elm(self.ranker.point(query)[None])
        by_output = classifier.classes[np.argsort(-classifier.outputs(point)[0], kind="stable")]
        wanted = by_output[0]

        good = 1 + len(relevant) - np.isin(own, rows_among(relevant)).sum()  # with the query
        if good < GOOD_ENOUGH * (good + len(irrelevant)):
            liked, rejected = (np.setdiff1d(rows_among(m), own) for m in (relevant, irrelevant))
            wanted = self._class_by_marks(by_output, liked, rejected)
            known[rejected] = np.where(self._labels[rejected] == wanted, _REJECTED, known[rejected])
            known[liked] = known[own] = wanted
            _, classes = self._train(known)
        inside, members = None if feedback == "elm" else feedback, classes == wanted
        return self.ranker.rank(
            query, top, relevant, irrelevant, distance=distance, feedback=inside, first=members
        )

    def _train(self, labels: Array) -> tuple[Classifier, Array]:
        """An ELM, and the class in which it puts each row."""
        rows = np.flatnonzero(labels != _NO_LABEL)
        if not len(rows):
            raise ValueError("Too few images have a label for the paper's pipeline.")
        classifier = self.elm.fit(self._inputs[rows], labels[rows])
        return classifier, classifier.predict(self._inputs)

    def _class_by_marks(self, by_output: Array, liked: Array, rejected: Array) -> int:
        """The class that the marks favour. Between equals, the ELM's outputs decide."""
        votes = Counter(self._labels[liked].tolist())
        if not votes:
            votes.subtract(self._labels[rejected].tolist())
        return int(max(by_output.tolist(), key=lambda label: votes[label]))

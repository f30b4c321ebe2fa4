"""Labels vectors from training vectors. All that is fitted sees the training part alone."""

from typing import NamedTuple

import numpy as np

from texgui.descriptors.base import Descriptor
from texgui.evaluation.settings import Classification
from texgui.pixels import Array
from texgui.search.ranker import Ranker
from texgui.search.spaces import fit_elm_space, single
from texgui.workers import checkpoint

_DISTANCES_AT_ONCE = 2**23


class Guesses(NamedTuple):
    labels: Array
    scores: Array
    """The distance to the nearest neighbour, or the ELM's output for the label."""
    nearest: Array | None
    """The training row that decided, where a single one did."""


def guess(
    descriptor: Descriptor, train: Array, labels: Array, test: Array, settings: Classification
) -> Guesses:
    if settings.has_elm:
        space = fit_elm_space(descriptor, train)
        known, new = (space.for_elm(space.transform(single(part))) for part in (train, test))
        classifier = settings.elm().fit(known, labels)
        outputs = classifier.outputs(new)
        return Guesses(classifier.classes[outputs.argmax(axis=1)], outputs.max(axis=1), None)
    ranker = Ranker.fit(descriptor, train)
    # Ties go by a shuffle, since the order of the files follows their classes.
    turns = np.random.default_rng(settings.seed).permutation(len(train))
    nearest, least = np.empty(len(test), np.intp), np.empty(len(test))
    step = _DISTANCES_AT_ONCE // len(train) + 1
    for start in range(0, len(test), step):
        checkpoint()
        part = slice(start, start + step)
        distances = ranker.distances(test[part], settings.distance).take(turns, axis=1)
        nearest[part], least[part] = turns[distances.argmin(axis=1)], distances.min(axis=1)
    return Guesses(labels[nearest], least, nearest)

"""Which rows a classifier is trained on, and which it is tested on."""

from typing import NamedTuple

import numpy as np

from texgui.evaluation.examples import Examples
from texgui.io.names import display_name
from texgui.pixels import Array

PROTOCOLS = {
    "kfold": "Stratified k-fold",
    "split": "The set's own split",
    "leave-angle-out": "Leave one angle out",
}


class Fold(NamedTuple):
    train: Array
    test: Array


def stratified(examples: Examples, count: int, grouped: bool, seed: int) -> list[Fold]:
    """Each class is dealt out at random: by rows, or by whole files if `grouped`.

    The folds are those of scikit-learn's `StratifiedKFold(count, shuffle=True, random_state=seed)`.
    """
    grouped = grouped and bool(examples.tile)
    units = examples.sources if grouped else np.arange(len(examples))
    _, firsts, unit_of = np.unique(units, return_index=True, return_inverse=True)
    labels = examples.labels[firsts]
    sizes = np.bincount(labels)
    name, least = examples.classes[sizes.argmin()], int(sizes.min())
    if grouped and least < 2:
        raise ValueError(
            f"All tiles of the class {name} come from one image, so folds that are grouped by "
            "image cannot test it. Add images of it, or do not group."
        )
    if not grouped and least < count:
        fewer = f", or use {least} folds (--folds {least})" if least > 1 else ", or leave it out"
        raise ValueError(
            f"The class {name} has only {least} {examples.unit}{'s' * (least > 1)}, too few for "
            f"{count} folds. Add images of it{fewer}."
        )
    folds, random, dealt = np.empty(len(labels), int), np.random.RandomState(seed), 0
    for label in dict.fromkeys(labels.tolist()):
        turns = np.arange(dealt, dealt := dealt + sizes[label])
        folds[labels == label] = random.permutation(np.sort(turns % count))
    return _each_left_out(folds[unit_of])


def given_split(examples: Examples) -> list[Fold]:
    parts = np.array([file.split or "" for file in examples.files])
    fold = Fold(np.flatnonzero(parts == "train"), np.flatnonzero(parts == "test"))
    if not (len(fold.train) and len(fold.test)):
        raise ValueError(
            f"{display_name(examples.dataset.folder)} has no split of its own. Put the images in "
            "train and test folders, give the CSV file a split column, or use k-fold."
        )
    _check_trained(examples, fold, "has test images but no training image")
    return [fold]


def by_angle(examples: Examples) -> list[Fold]:
    unknown = [file.path for file in examples.files if file.angle is None]
    if 0 < len(unknown) < len(examples.files):
        raise ValueError(
            f"{display_name(unknown[0])} has no angle, though other images have. Give it one, "
            "or use k-fold."
        )
    if examples.angles is None or np.ptp(examples.angles) == 0:
        raise ValueError(
            f"The images of {display_name(examples.dataset.folder)} are not known to have "
            "different angles. Name them like oak_30deg.png, give the CSV file an angle column, "
            "or use k-fold."
        )
    folds = _each_left_out(examples.angles)
    for fold in folds:
        _check_trained(examples, fold, "has images at one angle only")
    return folds


def keeps_files_whole(examples: Examples, folds: list[Fold]) -> bool:
    """Whether no file has tiles on both sides of a fold."""
    sources = examples.sources
    return not any(np.isin(sources[fold.test], sources[fold.train]).any() for fold in folds)


def _each_left_out(parts: Array) -> list[Fold]:
    return [Fold(np.flatnonzero(parts != p), np.flatnonzero(parts == p)) for p in np.unique(parts)]


def _check_trained(examples: Examples, fold: Fold, cause: str) -> None:
    for label in np.setdiff1d(examples.labels[fold.test], examples.labels[fold.train]):
        raise ValueError(
            f"The class {examples.classes[label]} {cause}, so this protocol cannot test it. "
            "Add images of it, or use k-fold."
        )

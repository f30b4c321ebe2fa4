"""Which mask belongs to which image, by name."""

import os
import re
from collections import Counter, defaultdict
from functools import cached_property
from pathlib import Path

from texgui.io.folders import find_images
from texgui.io.formats import SUFFIXES
from texgui.io.names import PathLike, display_name, folded

_MASK = r"(?:(?:cp_)?masks?|labels?|seg|segmentations?|gt|rois?|annotations?|ground_truth)"
_IMAGE = r"(?:images?|imgs?)"
_MARK = re.compile(rf"^{_MASK}(?:[-_. ]+|(?=\d))|(?:[-_. ]+|(?<=\d)){_MASK}$")
_PLAIN = re.compile(rf"^{_IMAGE}(?:[-_. ]+|(?=\d))|[-_. ]+{_IMAGE}$")
_KIND_OF_FOLDER = re.compile(f"{_MASK}|{_IMAGE}")


class MaskFinder:
    """Lists a folder of masks once, for a batch. One file is the mask of every image.

    `root` is the folder that the images were found in: its sub-folders are matched too.
    """

    def __init__(self, masks: PathLike, root: PathLike | None = None) -> None:
        self._masks = _absolute(masks)
        self._root = None if root is None else _absolute(root)
        self._by_stem: dict[str, list[Path]] = defaultdict(list)
        listing = find_images(masks)
        if not listing.files:
            empty = f"There are no masks in {display_name(masks)}."
            raise ValueError(listing.problems[0].reason if listing.problems else empty)
        for path in (Path(found.path) for found in listing.files):
            for stem in {_stem(path), _stem(Path(_MARK.sub("", _stem(path)) + ".png"))}:
                self._by_stem[stem].append(path)

    def find(self, image: PathLike) -> Path:
        """Raises ValueError if the image has no mask, or more than one."""
        if not self._masks.is_dir():
            return self._masks
        path = _absolute(image)
        stem = _stem(path)
        found = self._matches(path, stem) or self._matches(path, _PLAIN.sub("", stem))
        if len(found) > 1:  # a.jpg.png is for a.jpg, and not for a.tif.
            found = [mask for mask in found if folded(path.name) in folded(mask.stem)] or found
        if len(found) == 1:
            return found[0]
        if found:
            listed = " and ".join(map(display_name, found[:3]))
            raise ValueError(f"{display_name(path)} has several masks: {listed}. Keep one.")
        raise ValueError(
            f"{display_name(path)} has no mask of its own in {display_name(self._masks)}. Name "
            f"it {display_name(path.stem)}.png or {display_name(path.stem)}_mask.png, in the "
            "same sub-folder as the image."
        )

    def is_mask(self, path: PathLike) -> bool:
        """Whether a file that was found among the images is one of the masks instead."""
        path = _absolute(path)
        if not path.is_relative_to(self._masks):
            return False
        if not self._masks.is_dir() or not (self._root or path.parent).is_relative_to(self._masks):
            return True
        folders = path.parent.relative_to(self._masks).parts
        in_own_folder = any(re.fullmatch(_MASK, folded(name)) for name in folders)
        return in_own_folder or bool(_MARK.search(_stem(path)))

    def _matches(self, image: Path, stem: str) -> list[Path]:
        named = [mask for mask in self._by_stem.get(stem, ()) if mask != image]
        place = _place(image, self._root)
        beside = [
            mask
            for mask in named
            if mask.parent == image.parent or _place(mask, self._masks) == place
        ]
        if beside or self._image_stems[_stem(image)] > 1:
            return beside
        # Masks in one flat folder, or one level deeper than the images' root.
        near = ((), (*place, folded(image.parent.name))[-1:])
        return [mask for mask in named if _place(mask, self._masks) in near]

    @cached_property
    def _image_stems(self) -> Counter[str]:
        files = find_images(self._root).files if self._root else []
        return Counter(_stem(Path(file.path)) for file in files if not self.is_mask(file.path))


def find_mask(image: PathLike, masks: PathLike, root: PathLike | None = None) -> Path:
    """The mask of one image. For many, keep a `MaskFinder`."""
    return MaskFinder(masks, root).find(image)


def _absolute(path: PathLike) -> Path:
    return Path(os.path.normpath(Path(path).absolute()))


def _stem(path: Path) -> str:
    """The name without its image suffixes: `a.ome.tif` and `a.jpg.png` give `a`."""
    stem = folded(path.name)
    while (parts := stem.rpartition("."))[0] and f".{parts[2]}" in SUFFIXES | {".ome"}:
        stem = parts[0]
    return stem


def _place(path: Path, root: Path | None) -> tuple[str, ...]:
    """The sub-folders that a file is in, less those that only say "images" or "masks"."""
    inside = path.parent.relative_to(root).parts if root and root in path.parents else ()
    return tuple(name for name in map(folded, inside) if not _KIND_OF_FOLDER.fullmatch(name))

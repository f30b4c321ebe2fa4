"""Maps strings of bits to categories, and counts joint histograms of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.extending import intrinsic

from texgui.descriptors.kernels.filters import CHUNK
from texgui.jit import inline, kernel
from texgui.pixels import Array

_MAPPINGS = ("none", "riu2", "u2", "count", "paired count")
_NONE, _RIU2, _U2, _COUNT, _PAIRED_COUNT = range(len(_MAPPINGS))


@dataclass(frozen=True)
class Code:
    """A circular string of bits at each pixel, and how it becomes a category.

    - riu2: the number of ones if the string changes at most twice, else bits + 1.
    - u2: each such uniform string is a category, by its ones and where they start; the rest last.
    - count: the number of ones.
    - paired count: 5 × the ones at odd places + the ones at even places, for the dual cross.
    """

    name: str
    title: str
    axis: str
    bits: int = 1
    mapping: str = "none"

    @property
    def categories(self) -> int:
        bits = self.bits
        sizes = (1 << bits, bits + 2, bits * (bits - 1) + 3, bits + 1, (bits // 2 + 1) ** 2)
        return sizes[_MAPPINGS.index(self.mapping)]

    @property
    def recipe(self) -> tuple[int, int, int]:
        return _MAPPINGS.index(self.mapping), self.bits, self.categories

    def mapped(self, strings: Array) -> Array:
        result = np.zeros(len(strings), np.uint32)
        _append(strings, *self.recipe, result)
        return result


@intrinsic
def _ones(_: Any, value: Any) -> Any:
    """The processor's own count of set bits, which numba does not offer."""
    return value(value), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


@inline
def _count_ones(value: Any) -> Any:
    return _ones(np.uint32(value))  # type: ignore[call-arg]


@inline
def _turned(string: Any, bits: int) -> Any:
    whole = np.uint32((1 << bits) - 1)
    return np.uint32((string << np.uint32(1) | string >> np.uint32(bits - 1)) & whole)


@kernel
def _append(strings: Array, mapping: int, bits: int, categories: int, bins: Array) -> None:
    """Add each string's category to its bin as one more, least significant, digit."""
    base, width = np.uint32(categories), np.uint32(bits)
    other = np.uint32(categories - 1)
    if mapping == _NONE:
        for index in range(len(bins)):
            bins[index] = bins[index] * base + strings[index]
    elif mapping == _RIU2:
        for index in range(len(bins)):
            string = strings[index]
            uniform = _count_ones(string ^ _turned(string, bits)) <= np.uint32(2)
            bins[index] = bins[index] * base + (_count_ones(string) if uniform else other)
    elif mapping == _U2:
        for index in range(len(bins)):
            string = strings[index]
            ones, starts = _count_ones(string), np.uint32(string & ~_turned(string, bits))
            start = _count_ones(starts - np.uint32(1)) if starts else np.uint32(0)
            category = np.uint32((ones - 1) * width + start + 1) if ones else ones
            bins[index] = bins[index] * base + (category if _count_ones(starts) <= 1 else other)
    elif mapping == _COUNT:
        for index in range(len(bins)):
            bins[index] = bins[index] * base + _count_ones(strings[index])
    else:
        for index in range(len(bins)):
            odd, even = _count_ones(strings[index] & 0xAA), _count_ones(strings[index] & 0x55)
            bins[index] = bins[index] * base + odd * np.uint32(5) + even


@inline
def add_up(bins: Array, tallies: Array) -> None:
    """Count into four rows in turn: neighbours often share a bin, and would wait on each other."""
    first, second, third, fourth = tallies[0], tallies[1], tallies[2], tallies[3]
    quarter = len(bins) // 4
    one, two, three, four = bins, bins[quarter:], bins[2 * quarter :], bins[3 * quarter :]
    for index in range(quarter):
        first[one[index]] += 1
        second[two[index]] += 1
        third[three[index]] += 1
        fourth[four[index]] += 1
    for index in range(4 * quarter, len(bins)):
        first[bins[index]] += 1


@kernel
def joint_counts(strings: Array, recipes: Array, counted: Array) -> Array:
    """The flat joint histogram. A recipe is a row of `strings` followed by `Code.recipe`."""
    size = 1
    for recipe in recipes:
        size *= recipe[3]
    tallies = np.zeros((4, size + 1), np.uint32)
    buffer, spare = np.empty(CHUNK, np.uint32), np.uint32(size)
    for done in range(0, len(counted), CHUNK):
        counts = counted[done : done + CHUNK]
        bins = buffer[: len(counts)]
        bins[:] = 0
        for recipe in recipes:
            _append(strings[recipe[0]][done:], recipe[1], recipe[2], recipe[3], bins)
        for index in range(len(bins)):
            bins[index] = max(bins[index], np.uint32(spare * np.uint32(not counts[index])))
        add_up(bins, tallies)
    totals = np.zeros(size)
    for row in range(4):
        for index in range(size):
            totals[index] += tallies[row, index]
    return totals

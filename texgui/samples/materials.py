"""The surfaces of the sample library, each 512 pixels square, with values from 0 to 255.

Some are meant to be confused: ash and oak in colour too, and walnut with both in grey.
"""

from collections.abc import Callable
from functools import partial
from importlib.resources import as_file, files

import numpy as np
from numpy.random import Generator

from texgui.io.images import read_image
from texgui.pixels import Array
from texgui.samples.fields import SIDE, X, Y, cells, lit, noise, paint, ramp


def _photograph(name: str, random: Generator) -> Array:
    """One of those inside scikit-image's wheel, which are free of copyright restrictions."""
    with as_file(files("skimage") / "data" / f"{name}.png") as path:
        return read_image(path).pixels


def _wood(colours: str, ring: float, random: Generator) -> Array:
    age = (X + 16 * noise(random, 60, 260) + 2.5 * noise(random, 9, 300)) / ring
    season = age % 1
    late = season**2.5 * ramp(season, 1, 0.85)
    fibres = noise(random, 1, 16)
    pores = ramp(noise(random, 1, 6) + 1.2 * late, 1.6, 2.8)
    tone = 0.68 - 0.5 * late + 0.06 * fibres + 0.08 * noise(random, 22, 300) - 0.3 * pores
    return paint(tone, colours)


def _cloth(random: Generator, pitch: int, repeat: int) -> tuple[Array, Array]:
    """Where the warp is on top, and the shading of the threads. Plain weave repeats after 2."""
    x, y = (X + 0.9 * noise(random, 14, 40)) / pitch, (Y + 0.9 * noise(random, 40, 14)) / pitch
    warp = (np.floor(x) + np.floor(y)) % repeat > 0
    across, down = np.abs(np.sin(np.pi * x)), np.abs(np.sin(np.pi * y))
    warps = across**0.7 * (0.7 + 0.3 * down) * (1 + 0.13 * noise(random, pitch / 1.5, 70))
    wefts = down**0.7 * (0.7 + 0.3 * across) * (1 + 0.13 * noise(random, 70, pitch / 1.5))
    return warp, np.where(warp, warps, wefts) + 0.07 * noise(random, 1)


def _linen(random: Generator) -> Array:
    return paint(_cloth(random, 7, 2)[1] * 0.9, "6b5c47 b3a284 dccfb4 f6efdf")


def _denim(random: Generator) -> Array:
    warp, threads = _cloth(random, 4, 4)
    worn = 0.05 * noise(random, 3, 60)
    return paint(
        threads * np.where(warp, np.float32(0.4), 0.95) + worn, "14233f 31558a 7f9fc6 dde6f0"
    )


def _marble(random: Generator) -> Array:
    cloud = noise(random, 50, rough=True)
    veins = np.exp(-9 * np.abs(np.sin((X + 0.6 * Y) / 38 + 0.8 * cloud)))
    threads = np.exp(-10 * np.abs(noise(random, 40, 70, rough=True)))
    strength = ramp(noise(random, 50), -2.2, 1.2)
    tone = 0.6 * veins * strength + 0.26 * threads + 0.08 * noise(random, 16, rough=True) + 0.14
    return paint(tone, "07302b 1d6355 6aa894 c8e2d4 f4f8f2")


def _granite(random: Generator) -> Array:
    crystals = cells(random, 8, bend=1.6).each(random) + 0.16 * noise(random, 9)
    colours = "1c1a1c 2e2a2c 8b8384 c9998a d9a996 b9806f e3cfc4 f0e9e2"
    return paint(crystals, colours, 1 + 0.07 * noise(random, 1.2))


def _grains(random: Generator) -> Array:
    """A tint-etched alloy under the microscope: each crystal has its colour and its lamellae."""
    crystals = cells(random, 32, 1.1, bend=1.1)
    turn = crystals.each(random) * np.pi
    along = (X * np.cos(turn) + Y * np.sin(turn)) * (0.45 + 0.7 * crystals.each(random))
    lamellae = np.sin(along + 0.6 * noise(random, 9)) * ramp(crystals.each(random), 0.25, 0.9)
    shade = (0.25 + 0.75 * ramp(crystals.wall, 0, 3)) * (
        1 + 0.17 * lamellae + 0.03 * noise(random, 1)
    )
    tint = crystals.each(random) + 0.02 * noise(random, 12)
    return paint(tint, "27497a 3f7fa6 8fbcc4 e6d9b0 dda650 b8623a 7a3f58", shade)


def _honeycomb(random: Generator) -> Array:
    comb = cells(random, 32, 0.07, bend=0.35)
    wax = ramp(comb.wall, 7.5, 2.5)
    honey = 0.12 + 0.3 * comb.each(random) + (comb.centre / 30) ** 2
    tone = honey + (0.86 - honey) * wax - 0.1 * lit(comb.centre) * (1 - wax) + 0.3 * lit(wax)
    return paint(tone + 0.025 * noise(random, 1.5), "3d1c04 96520a dd9618 f5c84e fdeeb0")


def _steel(random: Generator) -> Array:
    tone = 0.56 + 0.09 * noise(random, 60, 0.8) + 0.04 * noise(random, 4, 0.8)
    tone += 0.07 * noise(random, 90, 200)
    along = np.arange(-60, 60, 0.7)
    for x, y, turn, bow, depth in random.random((110, 5)):
        way = np.exp(1j * np.pi * (turn + (bow - 0.5) * along / 900))
        points = (x + 1j * y) * SIDE + along * way * (0.3 + depth * 0.7)
        rows, columns = points.imag.astype(int) % SIDE, points.real.astype(int) % SIDE
        cut = 0.3 * depth * np.cos(along / 40)
        tone[rows, columns] += cut
        tone[rows - 1, columns - 1] -= 0.7 * cut
    return paint(tone, "30363d 8d969f f1f4f7")


def _cells(random: Generator) -> Array:
    """Epithelium, stained with haematoxylin and eosin."""
    sheet = cells(random, 32, 0.85, bend=1.8)
    nucleus = ramp(sheet.centre - 3.5 * sheet.each(random), 6.5, 4)
    speckle = noise(random, 1.6)
    plasma = 0.26 + 0.12 * sheet.each(random) + 0.04 * speckle + 0.04 * noise(random, 6)
    membrane = 0.2 * ramp(sheet.wall, 3.5, 0) - 0.14 * ramp(sheet.centre, 14, 8)
    tone = plasma + membrane + nucleus * (0.62 + 0.08 * speckle)
    return paint(tone, "fbeef4 eeb0d0 cf74b0 84449c 3b2370")


def _leather(random: Generator) -> Array:
    pebbles = cells(random, 16, bend=1.5)
    height = np.tanh(pebbles.wall / 4) + 0.05 * noise(random, 1.6) + 0.12 * noise(random, 7)
    tone = 0.24 + 0.22 * height + 0.42 * lit(height) + 0.025 * noise(random, 50)
    return paint(tone, "24090a 6f1f1c a8483a e0a088")


def _cork(random: Generator) -> Array:
    chips = cells(random, 16, 1.1, bend=2.6)
    gaps = ramp(chips.wall, 2.5, 0) * ramp(noise(random, 5), -0.4, 1.4)
    pits = ramp(noise(random, 2.5), 1.7, 2.6)
    tone = (
        0.48 + 0.32 * chips.each(random) + 0.07 * noise(random, 1.2) - 0.5 * np.maximum(gaps, pits)
    )
    return paint(tone, "35200f 8a5a2e c4935a e8c898")


def _sand(random: Generator) -> Array:
    phase = (Y + 8 * noise(random, 48, 34) + 1.2 * noise(random, 12)) / 4.4
    ripples = np.sin(phase + 0.7 * np.sin(phase))
    return paint(0.6 + 0.2 * ripples + 0.07 * noise(random, 0.8), "6e5030 c39f68 f7e6bd")


MATERIALS: dict[str, Callable[[Generator], Array]] = {
    "ash": partial(_wood, "63401f ac7c46 d8b078 eed6aa", 16),
    "brick": partial(_photograph, "brick"),
    "cells": _cells,
    "cork": _cork,
    "denim": _denim,
    "grains": _grains,
    "granite": _granite,
    "grass": partial(_photograph, "grass"),
    "gravel": partial(_photograph, "gravel"),
    "honeycomb": _honeycomb,
    "leather": _leather,
    "linen": _linen,
    "marble": _marble,
    "oak": partial(_wood, "5e3a1b a8763f d6aa6e ecd0a0", 19),
    "sand": _sand,
    "steel": _steel,
    "tissue": partial(_photograph, "ihc"),
    "walnut": partial(_wood, "24130b 57331d 8a5c38 b4865a", 15),
}

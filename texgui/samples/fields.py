"""What synthetic materials are made of: noise, cells, light and colour on a square."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from texgui.pixels import Array

SIDE = 512
X = np.arange(SIDE, dtype=np.float32)[None, :]
Y = X.T


def noise(
    random: Generator, across: float, down: float | None = None, rough: bool = False
) -> Array:
    """Mean 0 and deviation 1, with blobs about that many pixels wide. Rough adds finer ones."""
    frequency = (np.fft.rfftfreq(SIDE).astype(np.float32) * 3 * across) ** 2 + (
        np.fft.fftfreq(SIDE).astype(np.float32)[:, None] * 3 * (down or across)
    ) ** 2
    weights = 1 / (1 + 4 * frequency) if rough else np.exp(-np.minimum(frequency, 30))
    weights[0, 0] = 0
    spectrum = random.random((SIDE, SIDE + 2), np.float32) - 0.5
    field = np.fft.irfft2(spectrum.view(np.complex64) * weights)
    scaled: Array = field / field.std()
    return scaled


class Cells(NamedTuple):
    number: Array
    centre: Array
    """The distance to the cell's seed."""
    wall: Array
    """Roughly the distance to the nearest other cell."""

    def each(self, random: Generator) -> Array:
        """A random value from 0 to 1 for each cell."""
        values: Array = random.random(self.number.max() + 1, np.float32)[self.number]
        return values


def cells(random: Generator, size: int, disorder: float = 0.9, bend: float = 0) -> Cells:
    """The areas nearest to seeds that are shaken out of a hexagonal grid. `size` divides 512."""
    count = SIDE // size
    rows, columns = np.indices((count + 2, count + 2), np.float32)
    shake = (random.random((2, *rows.shape), np.float32) - 0.5) * disorder
    seed_x, seed_y = (
        (columns - 0.75 + rows % 2 / 2 + shake[0]) * size,
        (rows - 0.5 + shake[1]) * size,
    )
    numbers = np.arange(rows.size, dtype=np.int32).reshape(rows.shape)
    # As blocks of pixels, each of which is compared with the seeds of the nine blocks around it.
    x, y = (
        (axis + (bend * noise(random, size / 3) if bend else 0 * axis.T)).reshape(
            count, size, count, size
        )
        for axis in (X, Y)
    )
    nearest, second = np.full((2, *x.shape), np.inf, np.float32)
    number = np.zeros(x.shape, np.int32)
    for down, across in np.ndindex(3, 3):
        near = np.s_[down : down + count, None, across : across + count, None]
        distance = (x - seed_x[near]) ** 2 + (y - seed_y[near]) ** 2
        np.copyto(number, numbers[near], where=distance < nearest)
        second = np.minimum(second, np.maximum(nearest, distance))
        nearest = np.minimum(nearest, distance)
    centre = np.sqrt(nearest)
    return Cells(*(part.reshape(SIDE, SIDE) for part in (number, centre, np.sqrt(second) - centre)))


def ramp(values: Array, start: float, end: float) -> Array:
    """0 at `start`, rising smoothly to 1 at `end`."""
    along = ((values - start) / (end - start)).clip(0, 1)
    smooth: Array = along * along * (3 - 2 * along)
    return smooth


def lit(height: Array) -> Array:
    """The slope towards a lamp at the top left."""
    down, across = np.gradient(height)
    slope: Array = down + across
    return slope


def paint(values: Array, colours: str, shade: Array | None = None) -> Array:
    """Values from 0 to 1 as a run through hexadecimal colours, times a shading."""
    stops = np.array([list(bytes.fromhex(colour)) for colour in colours.split()])
    places = np.linspace(0, len(stops) - 1, 256)
    table = np.stack([np.interp(places, range(len(stops)), part) for part in stops.T], 1)
    painted: Array = table.astype(np.float32).take(
        (values.clip(0, 1) * 255).astype(np.uint8), axis=0
    )
    return painted if shade is None else painted * shade[..., None]

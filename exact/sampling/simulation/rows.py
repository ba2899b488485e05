"""Random rows: fair coins for the features, then a class drawn with the truth's θ."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.models import Model
from exact.runtime.arrays import Integers
from exact.values.symbolic import numeric

Classes: TypeAlias = NDArray[np.bool_]

WORD_BITS = 32
_FINEST = 1 << 62


def renumbered(keys: Integers) -> tuple[Integers, Integers]:
    """The distinct `keys` (none negative) in ascending order, and each key's place among them."""
    top = int(keys.max())
    if top > 4 * keys.size:
        distinct, places = np.unique(keys, return_inverse=True)
        return distinct, places.reshape(keys.shape)
    present = np.zeros(top + 1, np.bool_)
    present[keys] = True
    return np.flatnonzero(present), (np.cumsum(present) - 1)[keys]


@dataclass(frozen=True)
class Features:
    """Some binary features of every row, as arrays of shape (datasets, rows).

    Up to 32 features, `cells` spells them, the first being the most significant bit. Past that it
    only tells equal rows from unequal ones, which with `odd` is all a symmetric model needs.
    """

    count: int
    cells: Integers
    odd: NDArray[np.integer[Any]]

    @staticmethod
    def none(datasets: int, rows: int) -> "Features":
        shape = (datasets, rows)
        return Features(0, np.zeros(shape, np.int64), np.zeros(shape, np.uint8))

    @staticmethod
    def every_cell(count: int) -> "Features":
        cells = np.arange(1 << count)
        return Features(count, cells, np.bitwise_count(cells) & 1)

    def extended(self, count: int, random: np.random.Generator) -> "Features":
        """These features, followed by fresh coins to make `count` in all."""
        known, cells, odd = self.count, self.cells, self.odd
        while known < count:
            bits = min(count - known, WORD_BITS)
            coins = random.integers(0, 1 << bits, cells.shape)
            if known + bits > WORD_BITS:
                cells = renumbered(cells)[1]
            known += bits
            cells, odd = cells << bits | coins, odd ^ (np.bitwise_count(coins) & 1)
        return Features(known, renumbered(cells)[1] if count > WORD_BITS else cells, odd)


class Thetas:
    """A model's distinct θ values, and which of them each row meets."""

    def __init__(self, model: Model) -> None:
        self.groups = tuple((numeric(theta), count) for theta, count in model.groups)
        places = {theta: place for place, (theta, _) in enumerate(self.groups)}
        self._by_parity = model.pr is not None
        cells = range(2 if self._by_parity else model.cells)
        self._group = np.array([places[numeric(model.theta(cell))] for cell in cells], np.int64)
        # A lottery of whole tickets draws a class with exactly θ, or to within 2^-62.
        self._tickets = min(math.lcm(*(theta.denominator for theta in places)), _FINEST)
        self._winning = np.array([round(theta * self._tickets) for theta in places], np.int64)

    def group(self, features: Features) -> Integers:
        """Each row's place in `groups`."""
        return self._group.take(features.odd if self._by_parity else features.cells)

    def classes(self, features: Features, random: np.random.Generator) -> Classes:
        tickets = random.integers(0, self._tickets, features.cells.shape)
        return tickets < self._winning[self.group(features)]

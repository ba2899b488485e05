"""How one more feature can split a table of counts, and how it then scores at each step.

A table lists (class 0, class 1) counts for each state of the path's features, the first feature
being the most significant bit. A split says how many rows of each entry the new feature puts in
its state 1.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from exact.engine.patterns.listing import cell_multisets
from exact.measures import Measure
from exact.runtime.arrays import Array
from exact.runtime.budget import checkpoint
from exact.runtime.progress import track
from exact.scoring.doubles import ranks
from exact.scoring.merits import family_merit


class ScoreOrder:
    """Every table of n rows and up to `depth` parents, ranked exactly: higher is better."""

    def __init__(self, measure: Measure, n: int, depth: int) -> None:
        self._n, merits = n, {}
        for parents in range(depth + 1):
            for occupied in track(cell_multisets(n, 1 << parents), "scoring tables"):
                checkpoint()
                cells = [(size - ones, ones) for size, ones in occupied]
                cells += [(0, 0)] * ((1 << parents) - len(cells))
                codes = tuple(sorted(zeros * (n + 1) + ones for zeros, ones in cells))
                merits[codes] = family_merit(measure, cells, parents, 1 << parents)
        self._ranks = dict(zip(merits, ranks(list(merits.values())), strict=True))

    def of(self, tables: Array) -> Array:
        """The rank of each of tables[:, cell, class]."""
        codes = np.sort(tables[..., 0] * (self._n + 1) + tables[..., 1], axis=1)
        return np.array([self._ranks[tuple(row)] for row in codes.tolist()])


def all_splits(table: Sequence[int]) -> tuple[Array, Array]:
    """splits[:, entry], the last entry varying fastest, and the columns that give each."""
    splits = np.indices([count + 1 for count in table]).reshape(len(table), -1).T
    ways = np.ones(1, object)
    for count in table:
        binomials = np.array([math.comb(count, ones) for ones in range(count + 1)], object)
        ways = np.multiply.outer(ways, binomials).ravel()
    return splits, ways


def joint_splits(
    table: Sequence[int], weights: Sequence[tuple[int, ...]], features: int
) -> tuple[Array, Array]:
    """The places in `all_splits` that several features take together, and the weight of that.

    A row of an entry has weights[entry][state], where `state` spells the features' bits.
    """
    places, together = np.zeros((1, features), np.int64), np.ones(1, object)
    for count, by_state in zip(table, weights, strict=True):
        law = _ones_by_feature(count, by_state, features)
        ones = np.array(list(law), np.int64).reshape(len(law), features)
        places = (places[:, None] * (count + 1) + ones).reshape(len(places) * len(law), features)
        together = np.multiply.outer(together, np.array(list(law.values()), object)).ravel()
    return places, together


@cache
def _ones_by_feature(
    rows: int, by_state: tuple[int, ...], features: int
) -> dict[tuple[int, ...], int]:
    if rows == 0:
        return {(0,) * features: 1}
    law: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for ones, weight in _ones_by_feature(rows - 1, by_state, features).items():
        checkpoint()
        for state, more in enumerate(by_state):
            if more:
                bits = (state >> at & 1 for at in reversed(range(features)))
                law[tuple(map(sum, zip(ones, bits, strict=True)))] += weight * more
    return dict(law)

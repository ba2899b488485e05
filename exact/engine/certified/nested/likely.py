"""Which counts are likely enough to be listed, and how many they are.

These floats choose what to skip and forecast the work. No bound rests on them.
"""

import math
import sys
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce

import numpy as np

from exact.runtime.arrays import Floats, Integers

_STEP = 0.25
_LEVELS = 400


def count_depths(mean: Fraction, n: int, depth: float) -> tuple[Integers, Floats]:
    """A Poisson variable's counts up to `n` whose chance is within e^−depth of the largest.

    With each comes its own depth: −ln of its chance over the largest.
    """
    rate = max(float(mean), 1e-300)
    reach = math.sqrt(2 * depth * rate) + depth + 2
    counts = np.arange(max(0, int(rate - reach)), min(n, int(rate + reach)) + 1)
    logs = np.concatenate([[0], np.cumsum(math.log(rate) - np.log(counts[1:]))])
    depths = logs.max() - logs
    return counts[depths <= depth], depths[depths <= depth]


def likely_totals(share: Fraction, n: int, skipped: float) -> tuple[Integers, Floats]:
    """The numbers of rows in a `share` of the cells, but for tails of mass `skipped`.

    With each comes the depth of the number of rows that it leaves to the other cells.
    """
    ours, our_depths = count_depths(share * n, n, _LEVELS * _STEP)
    theirs, their_depths = count_depths((1 - share) * n, n, _LEVELS * _STEP)
    totals, i, j = np.intersect1d(ours, n - theirs, return_indices=True)
    masses = np.exp(-our_depths[i] - their_depths[j])
    tails = np.minimum(np.cumsum(masses), np.cumsum(masses[::-1])[::-1])
    kept = tails > skipped / 2 * masses.sum()
    return totals[kept], their_depths[j][kept]


def depth_for(means: Iterable[Fraction], skipped: float) -> float:
    """The depth past which independent counts with these means have a mass of about `skipped`."""
    masses = _by_depth(means, sys.maxsize, _LEVELS * _STEP, weighted=True)
    beyond = np.cumsum(masses[::-1])[::-1] / masses.sum()
    return _STEP * (1 + int(np.count_nonzero(beyond > skipped)))


def count_within(means: Iterable[Fraction], n: int, depth: float) -> float:
    """About how many joint values of these counts lie within `depth`."""
    return float(_by_depth(means, n, depth, weighted=False)[: int(depth / _STEP) + 1].sum())


def pairs_within(first: Floats, second: Floats, depth: float) -> tuple[Integers, Integers]:
    """All (i, j) with first[i] + second[j] ≤ `depth`."""
    order = np.argsort(second, kind="stable")
    partners = np.searchsorted(second[order], depth - first, side="right")
    i = np.repeat(np.arange(len(first)), partners)
    return i, order[np.arange(len(i)) - np.repeat(np.cumsum(partners) - partners, partners)]


def _by_depth(means: Iterable[Fraction], n: int, depth: float, weighted: bool) -> Floats:
    def levels(mean: Fraction) -> Floats:
        _, depths = count_depths(mean, n, depth)
        weights = np.exp(-depths) if weighted else np.ones(len(depths))
        return np.bincount(np.rint(depths / _STEP).astype(int), weights).astype(float)

    return reduce(lambda a, b: np.convolve(a, b)[:_LEVELS], map(levels, means), np.ones(1))

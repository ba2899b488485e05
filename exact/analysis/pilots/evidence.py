"""What a pilot says of one edge's strength, by its conditional mutual information.

Tables have three axes: the cell of the child's other parents, the parent, and the child. The
answers here are sampled, and so they are worked out in floats.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from exact.runtime import budget, rates
from exact.runtime.sizes import crossing

Counts: TypeAlias = NDArray[np.int64]
Chances: TypeAlias = NDArray[np.float64]
_Draw: TypeAlias = Callable[[np.random.Generator, int], Counts]

_TAIL = 0.05  # On each side of a 90% range.
_SHUFFLES = 2000
_DRAWS = 400
_ENTRIES_AT_ONCE = 1 << 20
_STEPS = 200  # From independence to the pilot.
_MOST_STEPS = 10**12
_ROUNDING = 1e-12


class Population(NamedTuple):
    """A joint law of `chances`. Each row of the population tells as much as `worth` rows of it."""

    chances: Chances
    worth: float = 1.0


def information(tables: NDArray[Any]) -> Chances:
    """Each table's total, times the mutual information of parent and child given the cell."""

    def summed(*axes: int) -> Chances:
        margin = tables.sum(axis=axes, keepdims=True)
        return np.asarray(xlogy(margin, margin).sum(axis=(-3, -2, -1)))

    return summed() - summed(-1) - summed(-2) + summed(-2, -1)


def independence_fits(counts: Counts, seed: int) -> bool:
    """Whether over 5% of the child's shuffles within each cell are as informative as the pilot."""
    seen = counts[counts.any(axis=(1, 2))]
    shuffled = _informations(partial(_shuffled, seen), _SHUFFLES, seen.size, seed)
    reached = int((shuffled >= information(seen) - _ROUNDING * seen.sum()).sum())
    return (reached + 1) / (_SHUFFLES + 1) > _TAIL


def plausible_ends(counts: Counts, seed: int) -> tuple[Population | None, Population | None]:
    """The strongest and the weakest population on the pilot's line that could well have given it.

    The weakest is None if independence fits. So is the strongest if the pilot is exactly
    independent, and so has no line.
    """
    margins = counts.sum(axis=2, keepdims=True) * counts.sum(axis=1, keepdims=True)
    if np.array_equal(counts * counts.sum(axis=(1, 2), keepdims=True), margins):
        return None, None
    line, rows = _Line(counts), int(counts.sum())
    occupied = counts.any(axis=(1, 2))

    @cache
    def quantiles(step: int) -> list[float]:
        chances, worth = line.at(step)
        draw = partial(_drawn, chances[occupied], round(rows * worth))
        drawn = _informations(draw, _DRAWS, chances[occupied].size, seed)
        return list(np.quantile(drawn, [_TAIL, 0.5, 1 - _TAIL]))

    # A pilot that is by luck less informative than noise must not rule out every weak edge.
    observed = max(float(information(counts)), quantiles(0)[1]) + _ROUNDING * rows

    def first_above(quantile: int) -> int:
        found = crossing(lambda step: quantiles(step)[quantile] > observed, 1, _MOST_STEPS, _STEPS)
        return found or _MOST_STEPS

    weakest = 0 if independence_fits(counts, seed) else first_above(2) - 1
    return line.at(first_above(0)), line.at(weakest) if weakest else None


class _Line:
    """The laws from independence through the pilot, all with the pilot's two margins in each cell.

    The line ends where a chance falls to 0. Further steps make each row worth more instead.
    """

    def __init__(self, counts: Counts) -> None:
        pilot = counts / counts.sum()
        cells = pilot.sum(axis=(1, 2), keepdims=True)
        margins = pilot.sum(axis=2, keepdims=True) * pilot.sum(axis=1, keepdims=True)
        self._start = margins / np.where(cells > 0, cells, 1)
        self._slope = pilot - self._start
        falling = self._slope < 0
        self._end = float((self._start[falling] / -self._slope[falling]).min(initial=_MOST_STEPS))

    def at(self, step: int) -> Population:
        share = step / _STEPS
        chances = np.maximum(self._start + min(share, self._end) * self._slope, 0)
        return Population(chances / chances.sum(), max(1.0, share / self._end) ** 2)


def _informations(draw: _Draw, draws: int, entries: int, seed: int) -> Chances:
    budget.require(rates.work(information_entry=draws * entries), "weighing the pilot's evidence")
    random, at_once, found = np.random.default_rng(seed), max(1, _ENTRIES_AT_ONCE // entries), []
    for done in range(0, draws, at_once):
        budget.checkpoint()
        found.append(information(draw(random, min(at_once, draws - done))))
    return np.concatenate(found)


def _drawn(chances: Chances, rows: int, random: np.random.Generator, draws: int) -> Counts:
    return random.multinomial(rows, chances.ravel(), draws).reshape(draws, *chances.shape)


def _shuffled(counts: Counts, random: np.random.Generator, draws: int) -> Counts:
    """Each state of the parent takes its rows in turn from those that are left in the cell."""
    tables = np.zeros((draws, *counts.shape), np.int64)
    left = np.tile(counts.sum(axis=1), (draws, 1, 1))
    for parent in range(counts.shape[1]):
        budget.checkpoint()
        wanted = np.tile(counts[:, parent].sum(axis=1), (draws, 1))
        later = left.sum(axis=2)
        for child in range(counts.shape[2]):
            later -= left[:, :, child]
            taken = random.hypergeometric(left[:, :, child], later, wanted)
            tables[:, :, parent, child] = taken
            left[:, :, child] -= taken
            wanted -= taken
    return tables

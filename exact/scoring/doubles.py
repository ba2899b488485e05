"""Merits as doubles, with the bound of Lemma 1 in docs/method.md on their sums."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cmp_to_key
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from exact.measures import LIKELIHOOD
from exact.measures.terms import TERM_BITS
from exact.runtime.arrays import Floats, Integers
from exact.runtime.budget import checkpoint
from exact.runtime.progress import track
from exact.scoring.cells import CellMerits, CountMerit
from exact.scoring.merits import Merit, compare, merit_ball
from exact.values import precisions, working_precision

# A rounded merit is within RELATIVE of itself plus ABSOLUTE, unless it has reached HUGE.
RELATIVE = 2.0**-52
ABSOLUTE = 2.0**-1000
HUGE = 1e200
_ACCURATE_BITS = 60


def rounded(merit: Merit) -> float:
    """The double for a merit. One of size HUGE or more becomes ±HUGE.

    >>> rounded(Fraction(1, 3)), rounded(Fraction(-(10**400)))
    (0.3333333333333333, -1e+200)
    """
    if isinstance(merit, float):
        return merit
    if isinstance(merit, Fraction):
        return float(merit) if abs(merit) < HUGE else HUGE if merit > 0 else -HUGE
    ladder = precisions(TERM_BITS)
    while True:  # The merit is not 0, so some precision gives its leading bits.
        with working_precision(next(ladder)):
            found = _nearest(merit_ball(merit))
        if found is not None:
            return found


def rounded_count(term: CountMerit, count: int) -> float:
    """`rounded(term.exact(count))`, without the cost of the exact value."""
    found = _nearest(term.ball(count))
    return rounded(term.exact(count)) if found is None else found


def rounded_cell(cells: CellMerits, counts: tuple[int, ...]) -> float:
    """`rounded(cells.of_cell(counts))`, likewise."""
    if cells.separable:
        of_count, of_total = cells.separable
        with working_precision(TERM_BITS):
            found = _nearest(sum(map(of_count.ball, counts), -of_total.ball(sum(counts))))
        if found is not None:
            return found
    return rounded(cells.of_cell(counts))


def _nearest(known: arb) -> float | None:
    if not known.is_zero() and known.rel_accuracy_bits() < _ACCURATE_BITS:
        return None
    return max(-HUGE, min(float(known), HUGE))


def sum_error(terms: Any, size: Any) -> Any:
    """Lemma 1: the error of a sum of T = `terms` rounded merits, whose sizes add up to S = `size`.

    It holds for any order of the additions, if S is below HUGE. Arrays give arrays.
    """
    return (terms + 2) * (RELATIVE * size + ABSOLUTE)


def merit_ends(merits: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Lemma 1 for sums of these `weights`, (T + 2)·S. Doubling covers the ends' own rounding."""
    errors = np.where(weights < HUGE, 2 * RELATIVE * weights + ABSOLUTE * 2.0**64, np.inf)
    errors[np.isinf(merits)] = 0
    return merits - errors, merits + errors


class RoundedMerits(NamedTuple):
    """Each of `values` is within `error` of the truth. An error of 0 says that all are exact."""

    values: Floats
    error: float


def rounded_merits(merits: Sequence[Merit]) -> RoundedMerits:
    """The error is infinite if a merit is, or is too large for a double."""
    values = np.array(list(map(rounded, merits)))
    if all(
        isinstance(m, Fraction) and m == v for m, v in zip(merits, values.tolist(), strict=True)
    ):
        return RoundedMerits(values, 0.0)
    return _added([values])


def rounded_binary_cells(
    cells: CellMerits, theta: Fraction, zeros: Integers, ones: Integers
) -> RoundedMerits:
    """The merits of cells with these two class counts, in which the model believes `theta`."""
    believed = (1 - theta, theta) if cells.measure.uses_theta else ()

    def looked_up(value: Callable[[int], float], counts: Integers) -> Floats:
        least = int(counts.min())
        return np.array(list(map(value, range(least, int(counts.max()) + 1))))[counts - least]

    if cells.separable:
        of_count, of_total = cells.separable
        parts = [looked_up(lambda c: rounded_count(of_count, c), each) for each in (zeros, ones)]
        return _added([*parts, -looked_up(lambda c: rounded_count(of_total, c), zeros + ones)])
    if cells.measure == LIKELIHOOD:
        of_zeros = looked_up(lambda count: rounded(cells.of_cell((count, 0), believed)), zeros)
        of_ones = looked_up(lambda count: rounded(cells.of_cell((0, count), believed)), ones)
        return _added([of_zeros, of_ones])
    pairs = track(list(zip(zeros.tolist(), ones.tolist(), strict=True)), "cell scores")
    return rounded_merits([cells.of_cell(counts, believed) for counts in pairs])


def _added(parts: Sequence[Floats]) -> RoundedMerits:
    size = sum(float(np.abs(part).max()) for part in parts)
    error = sum_error(len(parts), size) if size < HUGE else math.inf
    return RoundedMerits(np.sum(parts, axis=0), error)


def ranks(merits: Sequence[Merit]) -> list[int]:
    """For each merit, how many distinct ones are worse. Doubles only spare clear comparisons.

    >>> ranks([Fraction(2), -math.inf, Fraction(2), Fraction(1, 10**400)])
    [2, 0, 2, 1]
    """
    values = list(map(rounded, merits))

    def order(first: int, second: int) -> int:
        gap, size = values[first] - values[second], abs(values[first]) + abs(values[second])
        if size < HUGE and abs(gap) > sum_error(2, size):
            return 1 if gap > 0 else -1
        checkpoint()
        return compare([merits[first]], [merits[second]])

    ascending = sorted(range(len(merits)), key=values.__getitem__)
    ascending.sort(key=cmp_to_key(order))
    steps = accumulate((order(higher, lower) for lower, higher in pairwise(ascending)), initial=0)
    rank_of = dict(zip(ascending, steps, strict=False))
    return [rank_of[at] for at in range(len(merits))]

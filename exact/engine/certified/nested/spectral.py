"""A difference with two classes by its characteristic function, where the tables are too many to list."""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from fractions import Fraction

from exact.engine.certified.fourier.chances import cumulative_chances
from exact.engine.certified.fourier.partitions import Cells, Partition
from exact.engine.certified.nested.binning import Masses
from exact.engine.certified.nested.differences import Difference
from exact.engine.certified.nested.states import Means
from exact.runtime.budget import current_limits, limits
from exact.scoring.merits import direction

# Less than any unit of a score, so that its bounds are those for a difference below 0.
_JUST_BELOW_ZERO = -Fraction(1, 1 << 2000)


def from_spectrum(
    states: Sequence[Means], difference: Difference, n: int, tolerance: float, seconds: float
) -> Masses:
    """Raises BudgetError if that would take over `seconds`, or pass the budget."""
    empty = [[Fraction(0)] * 2] * difference.extras
    every = [*states, empty][: len(states) + (difference.states > len(states))]
    repeats = (*[1] * len(states), difference.states - len(states))[: len(every)]

    def cells(zeros: Fraction, ones: Fraction) -> Cells:
        return Cells((zeros + ones) / n, ones / (zeros + ones) if ones else Fraction(0))

    split = tuple(tuple(cells(*cell) for cell in state) for state in every)
    merged = tuple((cells(*map(_sum, zip(*state, strict=True))),) for state in every)
    larger = Partition(difference.larger.cells.context.k, split, repeats)
    smaller = Partition(difference.smaller.cells.context.k, merged, repeats)
    first, second = (larger, smaller)[:: direction(difference.larger.cells.measure)]
    # On a lattice the two chances differ, and their doubts add.
    each = 0.98 * tolerance if difference.is_separable else tolerance / 2
    with limits(seconds, current_limits().gigabytes) if seconds < math.inf else nullcontext():
        not_won, lost = cumulative_chances(
            difference.larger.cells.measure,
            first,
            n,
            [Fraction(0), _JUST_BELOW_ZERO],
            each,
            minus=second,
        )
    return Masses(1 - not_won.upper, max(Fraction(0), not_won.lower - lost.upper), lost.lower)


def _sum(means: Sequence[Fraction]) -> Fraction:
    return sum(means, Fraction(0))

"""A number of rows at which an edge's chance reaches a target, where one row fewer is not known to.

The chance need not rise with N, so this is a crossing and not always the first one.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from statistics import NormalDist

from exact.analysis.choice.chances import Accuracy, Chance
from exact.analysis.edges.chances import EdgeQuestion, ends
from exact.errors import InputError, argument
from exact.values import Estimate

_PILOT_RUNS = 2000
_PILOT_STEPS = 5
_FIRST_STEP = 0.04


def rows_needed(
    question: EdgeQuestion, target: Fraction, max_n: int, accuracy: Accuracy
) -> tuple[int | None, Chance]:
    """Such a number and its chance; or None and the chance at `max_n`."""

    @cache
    def chance(n: int) -> Chance:
        found = question.chance(n, accuracy)
        if isinstance(found, Estimate) and found.value == 1 and found.lower < target:
            runs = 10 ** len(str(int(8 / (1 - target))))
            raise InputError(
                f"{question.edge}: {accuracy.runs} runs cannot show so high a target; "
                f"try {argument('runs')} {runs}"
            )
        return found

    def reaches(n: int) -> bool:
        return n > 0 and ends(chance(n))[0] >= target

    low = high = _guess(lambda n: question.sampled(n, _PILOT_RUNS, 0).value >= target, max_n)
    step = _FIRST_STEP
    while reaches(low):
        high, low, step = low, min(low - 1, int(low / (1 + step))), 3 * step
    while not reaches(high):
        if high == max_n:
            return None, chance(high)
        low, high, step = high, min(max_n, math.ceil(high * (1 + step))), min(3 * step, 1)
    slow_steps = 0
    while high - low > 1:
        gap = high - low
        n = _crossing(chance, low, high, target) if low and slow_steps < 2 else (low + high) // 2
        low, high = (low, n) if reaches(n) else (n, high)
        slow_steps = (slow_steps + 1) % 3 if 2 * (high - low) > gap else 0
    return high, chance(high)


def _guess(seems_to_reach: Callable[[int], bool], max_n: int) -> int:
    """Where a small sample puts the crossing. It only says where to start."""
    high = 1
    while not seems_to_reach(high):
        if high == max_n:
            return high
        high = min(2 * high, max_n)
    low = high // 2
    for _ in range(_PILOT_STEPS):
        if high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if seems_to_reach(middle) else (middle, high)
    return high


def _crossing(chance: Callable[[int], Chance], low: int, high: int, target: Fraction) -> int:
    """The size to try next, strictly between one that fails and one that reaches the target."""
    below, (above, upper) = ends(chance(low))[0], ends(chance(high))
    if above - target < (upper - above) / 6:  # The intervals' noise hides the slope from here on.
        return high - 1
    first, wanted, last = (
        NormalDist().inv_cdf(min(max(float(each), 1e-15), 1 - 1e-15))
        for each in (below, target, above)
    )
    share = (wanted - first) / (last - first) if last > first else 0.5
    return min(max(math.ceil(low + share * (high - low)), low + 1), high - 1)

"""A number of rows at which an edge's chance reaches a target, and stays there.

The chance need not rise with N. So a size must reach the target where one row fewer is not known
to, and so must a ladder of larger sizes.
"""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

from exact.analysis.edges.chances import EdgeQuestion, Kept, ends
from exact.engine.law import SampledLaw
from exact.engine.planner import Accuracy, Allowance, Patience, Shortfall, required
from exact.errors import InputError, argument
from exact.results import Method
from exact.runtime.sizes import crossing, ladder, lasting_crossing

_PILOT = Accuracy(Method.SAMPLED, runs=2000)
_PILOT_STEPS = 5
_ROUGH_TOLERANCE = Fraction(1, 100)
_CHANCES_PER_TARGET = 8
_PATIENCE = Patience(exact=0.1, bounds=2.5)


class Size(NamedTuple):
    """`n` rows, or None if the target is not reached; the `law` there, or at the largest N."""

    n: int | None
    law: Kept
    ladder: tuple[int, ...] = ()


class TargetSearch:
    def __init__(
        self, question: EdgeQuestion, target: Fraction, accuracy: Accuracy, allowance: Allowance
    ) -> None:
        self._question = question
        self._target = target
        self._accuracy = accuracy
        self._allowance = allowance
        self._law = cache(self._find_law)

    def size(self, most: int) -> Size:
        """Raises BudgetError if a chance on the way is out of reach."""
        found, rungs = lasting_crossing(
            lambda least: self._crossing(least, most),
            self._holds,
            lambda n: ladder(n, most),
            1,
            most,
        )
        return Size(found, self._law(found or most), rungs)

    def _crossing(self, least: int, most: int) -> int | None:
        # A small sample only says where to start.
        near = crossing(self._seems_to_reach, least, most, most_steps=_PILOT_STEPS) or most
        return crossing(self._reaches, least, most, near, self._between)

    def _seems_to_reach(self, n: int) -> bool:
        return bool(required(self._ask(n, _PILOT)).chance(True) >= self._target)

    def _reaches(self, n: int) -> bool:
        return self._ends(n)[0] >= self._target

    def _holds(self, rung: int) -> bool | None:
        """Most rungs are far from the target, so rough bounds are tried first."""
        method = (
            Method.CERTIFIED if self._accuracy.method is Method.EXACT else self._accuracy.method
        )
        fine = replace(self._accuracy, method=method)
        rough = max(fine.tolerance, min(_ROUGH_TOLERANCE, (1 - self._target) / 4))
        for accuracy in (replace(fine, tolerance=rough, runs=min(fine.runs, _PILOT.runs)), fine):
            law = self._ask(rung, accuracy)
            if isinstance(law, Shortfall):
                return None
            lower, upper = ends(law.chance(True))
            if not lower < self._target <= upper:
                break
        return lower >= self._target

    def _between(self, low: int, high: int) -> int:
        """The size to try next, between one that fails and one that reaches the target."""
        below, (above, upper) = self._ends(low)[0], self._ends(high)
        if above - self._target < (upper - above) / 6:  # The intervals' noise now hides the slope.
            return high - 1
        first, wanted, last = (
            NormalDist().inv_cdf(min(max(float(each), 1e-15), 1 - 1e-15))
            for each in (below, self._target, above)
        )
        share = (wanted - first) / (last - first) if last > first else 0.5
        return math.ceil(low + share * (high - low))

    def _ends(self, n: int) -> tuple[Fraction, Fraction]:
        return ends(self._law(n).chance(True))

    def _find_law(self, n: int) -> Kept:
        is_fixed = bool(self._accuracy.method or self._accuracy.binding_tolerance)
        law = required(self._ask(n, self._accuracy, 1 if is_fixed else _CHANCES_PER_TARGET))
        is_always_kept = isinstance(law, SampledLaw) and law.hits[True] == law.runs
        if is_always_kept and ends(law.chance(True))[0] < self._target:
            runs = 10 ** len(str(int(8 / (1 - self._target))))
            raise InputError(
                f"these runs cannot show so high a target; try {argument('runs')} {runs}"
            )
        return law

    def _ask(
        self, n: int, accuracy: Accuracy, parts: int = _CHANCES_PER_TARGET
    ) -> Kept | Shortfall:
        part = self._allowance.part(self._allowance.limits.seconds / parts)
        return self._question.law(n, accuracy, part, _PATIENCE)

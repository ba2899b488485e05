"""A number of rows at which an event's chance reaches a target, and stays there.

The chance need not rise with N. So a size must reach the target where one row fewer is not known
to, and so must a ladder of larger sizes.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from statistics import NormalDist
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from exact.engine.law import Law, SampledLaw
from exact.engine.planner import Accuracy, Allowance, Patience, Shortfall, required
from exact.errors import InputError, argument, quoted
from exact.results import Method
from exact.runtime.sizes import crossing, ladder, lasting_crossing
from exact.values import Number, as_fraction, as_integer, bounds

Outcome = TypeVar("Outcome", bound=Hashable)
LawAt: TypeAlias = Callable[[int, Accuracy, Allowance, Patience], Law[Outcome] | Shortfall]

MOST_ROWS = 10**7
_ROUGH_STEPS = 5
_ROUGH_TOLERANCE = Fraction(1, 100)
_CHANCES_PER_TARGET = 8
_PATIENCE = Patience(exact=0.1, bounds=2.5)


def require_sizes_or_target(n: object, target: object, max_n: object) -> None:
    if (n is None) == (target is None):
        raise InputError(f"give either {argument('n')} or {argument('target')}")
    if target is None and max_n is not None:
        raise InputError(f"{argument('max_n')} goes with {argument('target')}")


class Goal(NamedTuple):
    """The chance that is wanted, and the most rows to try."""

    target: Fraction
    max_n: int

    @staticmethod
    def of(n: object, target: Number | None, max_n: Number | None, usual: int) -> "Goal | None":
        """From a user's arguments, or None if they give sizes `n` instead."""
        require_sizes_or_target(n, target, max_n)
        if target is None:
            return None
        wanted = as_fraction(target, argument("target"))
        if not 0 < wanted < 1:
            raise InputError(
                f"{argument('target')} must be above 0 and below 1, not {quoted(target)}"
            )
        most = usual if max_n is None else max_n
        return Goal(wanted, as_integer(most, argument("max_n"), 1, MOST_ROWS))


class Size(NamedTuple, Generic[Outcome]):
    """`n` rows, or None if the target is not reached; the `law` there, or at the largest N."""

    n: int | None
    law: Law[Outcome]
    ladder: tuple[int, ...] = ()


class TargetSearch(Generic[Outcome]):
    """Looks for a size at which `event` has the chance `target`. It starts with `rough_runs`."""

    def __init__(
        self,
        law_at: LawAt[Outcome],
        event: Callable[[Outcome], bool],
        target: Fraction,
        accuracy: Accuracy,
        allowance: Allowance,
        rough_runs: int = 2000,
    ) -> None:
        self._law_at = law_at
        self._event = event
        self._target = target
        self._accuracy = accuracy
        self._allowance = allowance
        self._rough = Accuracy(Method.SAMPLED, runs=rough_runs)
        self._law = cache(self._find_law)

    def size(self, most: int) -> Size[Outcome]:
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
        near = crossing(self._seems_to_reach, least, most, most_steps=_ROUGH_STEPS) or most
        return crossing(self._reaches, least, most, near, self._between)

    def _seems_to_reach(self, n: int) -> bool:
        law = self._ask(n, self._rough)
        if isinstance(law, Shortfall):  # On a row or two, more DAGs may tie than can be listed.
            return False
        return bool(law.probability(self._event) >= self._target)

    def _reaches(self, n: int) -> bool:
        return self._ends(n)[0] >= self._target

    def _holds(self, rung: int) -> bool | None:
        """Most rungs are far from the target, so rough bounds are tried first."""
        method = (
            Method.CERTIFIED if self._accuracy.method is Method.EXACT else self._accuracy.method
        )
        fine = replace(self._accuracy, method=method)
        rough = max(fine.tolerance, min(_ROUGH_TOLERANCE, (1 - self._target) / 4))
        for accuracy in (
            replace(fine, tolerance=rough, runs=min(fine.runs, self._rough.runs)),
            fine,
        ):
            law = self._ask(rung, accuracy)
            if isinstance(law, Shortfall):
                return None
            lower, upper = bounds(law.probability(self._event))
            if not lower < self._target <= upper:
                break
        return bool(lower >= self._target)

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
        return bounds(self._law(n).probability(self._event))

    def _find_law(self, n: int) -> Law[Outcome]:
        is_fixed = bool(self._accuracy.method or self._accuracy.binding_tolerance)
        law = required(self._ask(n, self._accuracy, 1 if is_fixed else _CHANCES_PER_TARGET))
        is_constant = isinstance(law, SampledLaw) and all(map(self._event, +law.hits))
        if is_constant and bounds(law.probability(self._event))[0] < self._target:
            runs = 10 ** len(str(int(8 / (1 - self._target))))
            raise InputError(
                f"these runs cannot show so high a target; try {argument('runs')} {runs}"
            )
        return law

    def _ask(
        self, n: int, accuracy: Accuracy, parts: int = _CHANCES_PER_TARGET
    ) -> Law[Outcome] | Shortfall:
        part = self._allowance.part(self._allowance.limits.seconds / parts)
        return self._law_at(n, accuracy, part, _PATIENCE)

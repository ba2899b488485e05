"""The search for an N at which a chance reaches a target, for `select` and `greedy`."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from exact.engine.models import Figure
from exact.engine.planner import Accuracy, Allowance, Patience, Shortfall, required
from exact.errors import InputError, argument
from exact.problems import MAX_ROWS
from exact.runtime.progress import track
from exact.runtime.sizes import crossing, ladder, lasting_crossing
from exact.values import Estimate, Number, as_integer, bounds

Answer = TypeVar("Answer")

USUAL_MOST_ROWS = 10_000
LEAST_TOP_OF_A_LADDER = 60
PATIENCE = Patience(exact=0.5, bounds=0.5)
_SECONDS_FOR_A_RUNG = 5
_SECONDS_FOR_A_SAMPLE = 10
_PILOT_RUNS = (500, 5000)


def as_most_rows(max_n: Number | None) -> int:
    return as_integer(USUAL_MOST_ROWS if max_n is None else max_n, "the largest N", 1, MAX_ROWS)


class Size(NamedTuple):
    """`n` is None if no N up to `most` reaches the target. A `caution` says why that is low."""

    n: int | None
    ladder: tuple[int, ...]
    most: int
    caution: str | None


def size_for(
    reaches: Callable[[int, Allowance], bool | Shortfall],
    least: int,
    most: int,
    scanned: int = 0,
    is_monotone: bool = False,
) -> Size:
    """Each N up to `scanned` is tried in turn, and the rest up to `most` are bisected.

    Unless the chance `is_monotone`, a ladder of larger sizes must reach the target too. An N that
    is out of reach is not known to. Raises BudgetError if every N is out of reach.
    """
    verdicts: dict[int, bool | Shortfall] = {}

    def is_enough(n: int) -> bool:
        if n not in verdicts:
            verdicts[n] = reaches(n, Allowance())
        return verdicts[n] is True

    def find(least: int) -> int | None:
        for n in track(range(least, scanned + 1), "values of N"):
            if is_enough(n):
                return n
            if isinstance(verdicts[n], Shortfall):
                return None
        least = max(least, scanned + 1)
        return crossing(is_enough, least, most) if least <= most else None

    def holds(rung: int) -> bool | None:
        verdict = verdicts.get(rung)
        if verdict is None:
            verdict = reaches(rung, Allowance().part(_SECONDS_FOR_A_RUNG))
        return None if isinstance(verdict, Shortfall) else verdict

    def rungs(n: int) -> list[int]:
        top = min(max(8 * n, LEAST_TOP_OF_A_LADDER), USUAL_MOST_ROWS)
        return [] if is_monotone else [rung for rung in ladder(n, top) if rung > n]

    n, held = lasting_crossing(find, holds, rungs, least, most)
    gaps = {at: each for at, each in verdicts.items() if isinstance(each, Shortfall)}
    if gaps and len(gaps) == len(verdicts):
        required(gaps[min(gaps)])
    if not gaps or (n is not None and n < min(gaps)):
        return Size(n, held, most, None)
    caution = f"N = {min(gaps):,} is not known to reach the target: {gaps[min(gaps)].reason}."
    decided = max(verdicts.keys() - gaps.keys())
    return Size(n, held, most if n else decided, caution)


class Verdicts(Generic[Answer]):
    """Whether a chance that may be sampled reaches a `target`: its interval must lie above it.

    `answers[n]` is what decided that size. Small samples settle the sizes that are far off.
    """

    def __init__(
        self,
        ask: Callable[[int, Accuracy, Allowance], Answer | Shortfall],
        chance: Callable[[Answer], Figure],
        target: Fraction,
        accuracy: Accuracy,
    ) -> None:
        self.answers: dict[int, Answer] = {}
        self._ask = ask
        self._chance = chance
        self._target = target
        self._accuracy = accuracy

    def reaches(self, n: int, allowance: Allowance) -> bool | Shortfall:
        asked = self._accuracy
        pilots = [replace(asked, runs=runs) for runs in _PILOT_RUNS if runs < asked.runs]
        is_fixed = asked.binding_runs or asked.binding_tolerance or asked.method
        for accuracy in [*pilots, asked]:
            part = allowance if is_fixed else allowance.part(_SECONDS_FOR_A_SAMPLE)
            found = self._ask(n, accuracy, part)
            if isinstance(found, Shortfall):
                return found
            self.answers[n], chance = found, self._chance(found)
            lower, upper = bounds(chance)
            if not isinstance(chance, Estimate) or not lower < self._target <= upper:
                return bool(lower >= self._target)
        if isinstance(chance, Estimate) and chance.value == 1:
            advice = f"raise {argument('runs')}, or lower {argument('target')}"
            raise InputError(f"these runs cannot show so high a target; {advice}")
        return False

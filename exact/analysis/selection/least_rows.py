"""The inverse question: how many rows make S(W) reach a target?"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from exact.analysis.selection.select import as_model_counts, method_of_chances
from exact.engine.exact.chances import Chance, chance, reaches
from exact.engine.needs import Ranks
from exact.engine.planner import solve
from exact.errors import BudgetError
from exact.measures import LIKELIHOOD, Measure
from exact.models import Model
from exact.problems import MAX_ROWS, ModelProblem
from exact.results import Result, row_repr
from exact.runtime.budget import job
from exact.runtime.progress import track
from exact.values import DEFAULT_DIGITS, MAX_PRINTED_DIGITS, Number, as_integer, as_probability

_MOST_ROWS_BISECTED, _MOST_ROWS_SCANNED = 10_000, 60


class LeastRow(NamedTuple):
    """`n`, and S(w) with that many rows, are None if no N in the range reaches the target."""

    w: int
    n: int | None
    s: Chance | None

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class LeastRows(Result):
    """Made by `least_rows`. If `monotone`, every larger N reaches the target as well."""

    title: str
    target: Fraction
    max_n: int
    monotone: bool
    rows: tuple[LeastRow, ...]

    @property
    def method(self) -> str:
        search = "bisection" if self.monotone else "exhaustive"
        return f"{search} over N ≤ {self.max_n}; {method_of_chances(row.s for row in self.rows)}"


@job()
def least_rows(
    measure: Measure | str,
    truth: Model,
    rival: Model | Sequence[Model],
    w: Number | Iterable[Number],
    target: Number,
    digits: Number = DEFAULT_DIGITS,
    *,
    max_n: Number | None = None,
    shares: str | Sequence[Number] | None = None,
    shared: Number = 0,
) -> LeastRows:
    """For each W, the least N up to `max_n` with S(W) ≥ target.

    Likelihood on symmetric models of one strength picks by the posterior. The best rule could
    ignore a row, so S never falls with N, and N ≤ 10,000 is bisected. In any other case S may
    fall, and each N ≤ 60 is tried in turn.

    >>> model = Model.symmetric(1, "7/10")
    >>> least_rows("likelihood", model, model, w=10**6, target="0.95").rows[0].n
    257
    """
    problem, ws = ModelProblem.among(measure, truth, rival, 1, shared, shares), as_model_counts(w)
    goal = as_probability(target, "the target")
    wanted = as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
    monotone = _picks_by_posterior(problem)
    usual = _MOST_ROWS_BISECTED if monotone else _MOST_ROWS_SCANNED
    most = as_integer(usual if max_n is None else max_n, "the largest N", 1, MAX_ROWS)
    first_enough = _bisected if monotone else _scanned
    found = {each: LeastRow(each, None, None) for each in ws}
    # A rival that can tie with the truth on one row can on all, so more rows bring no certainty.
    last = 1 if monotone and goal == 1 else most
    n: int | None = 1
    for each in sorted(found):  # S falls with W, so the search goes on from where it was.
        if n and (n := first_enough(partial(_is_enough, problem, each, goal), n, last)):
            found[each] = LeastRow(
                each, n, chance(solve(replace(problem, n=n), Ranks()), each, wanted)
            )
    setting = f"{problem.measure}; {problem.roles(second='rivals')}"
    return LeastRows(setting, goal, most, monotone, tuple(found[each] for each in ws))


def _picks_by_posterior(problem: ModelProblem) -> bool:
    """Whether the scores are the hit counts of Section 5 of Helman (2005), all with one pr."""
    prs = [model.pr for model in (problem.truth, *problem.rivals)]
    strengths = {max(pr, 1 - pr) if isinstance(pr, Fraction) else None for pr in prs}
    alike = len(strengths) == 1 and None not in strengths
    return problem.measure == LIKELIHOOD and alike and not problem.shared


def _is_enough(problem: ModelProblem, w: int, target: Fraction, n: int) -> bool:
    return reaches(solve(replace(problem, n=n), Ranks()), w, target)


def _bisected(is_enough: Callable[[int], bool], least: int, most: int) -> int | None:
    short, enough = least - 1, least
    while not is_enough(enough):
        if enough == most:
            return None
        short, enough = enough, min(2 * enough, most)
    return bisect_left(range(enough), True, short + 1, key=is_enough)


def _scanned(is_enough: Callable[[int], bool], least: int, most: int) -> int | None:
    for n in track(range(least, most + 1), "values of N"):
        try:
            if is_enough(n):
                return n
        except BudgetError as error:
            raise BudgetError(f"no N below {n} reaches the target, and then {error}") from None
    return None

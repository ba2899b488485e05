"""The inverse question: how many rows make S(W) reach a target?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from exact.engine.models import Figure, Selection, has_exact_ranks, reaches_target
from exact.engine.planner import Accuracy, Allowance, Shortfall, required
from exact.errors import BudgetError, InputError, argument
from exact.measures import LIKELIHOOD
from exact.problems import MAX_ROWS, ModelProblem
from exact.results import Method, Result, only, row_repr
from exact.runtime.progress import track
from exact.runtime.sizes import crossing, ladder, lasting_crossing
from exact.values import Number, as_integer, as_probability

_MOST_ROWS_BISECTED, _MOST_ROWS_SCANNED = 10_000, 60
_SECONDS_FOR_A_RUNG = 5


class LeastRow(NamedTuple):
    """`n`, and S(w) with that many rows, are None if no N in the range reaches the target.

    The target is also reached at each size in `ladder`.
    """

    measure: str
    w: int
    n: int | None = None
    s: Figure | None = None
    ladder: tuple[int, ...] = ()

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class LeastRows(Result):
    """Made by `select` with a target. If `monotone`, every larger N reaches the target as well.

    With one row, `n` and `s` are that row's.
    """

    title: str
    target: Fraction
    max_n: int
    monotone: bool
    rows: tuple[LeastRow, ...]
    method: str

    @property
    def n(self) -> int | None:
        return only(self.rows).n

    @property
    def s(self) -> Figure | None:
        return only(self.rows).s


def least_rows(
    problem: ModelProblem,
    ws: Sequence[int],
    target: Number,
    max_n: Number | None,
    digits: int,
    accuracy: Accuracy,
) -> LeastRows:
    """For each of `ws`, an N at which S(W) reaches `target`. The problem's own N is not used."""
    if accuracy.method is Method.SAMPLED:
        raise InputError(
            f"{argument('target')} is not sampled; use the exact or the certified method"
        )
    search = _Search(problem, as_probability(target, "the target"), max_n, accuracy)
    found = {w: LeastRow(problem.measure.name, w) for w in ws}
    how, least = Method.EXACT, 1
    for w in sorted(found):  # S falls with W, so the search goes on from where it was.
        n, rungs = search.size(w, least)
        if n is None:
            break
        (row,) = required(Selection(replace(problem, n=n), [w], digits).answer(accuracy))
        found[w], least = found[w]._replace(n=n, s=row.s, ladder=rungs), n
        how = how if row.method is Method.EXACT else row.method
    sizes = [row.n or search.most for row in found.values()]
    if search.monotone:
        way = "bisection"
    elif max(sizes) <= search.scanned:
        way = "exhaustive"
    else:
        way, how = "bisection for a crossing", Method.CERTIFIED
    most = search.usual if way == "exhaustive" and max_n is None else search.most
    title = f"{problem.measure}; {problem.roles(second='rivals')}"
    rows = tuple(found[w] for w in ws)
    return LeastRows(
        title, search.target, most, search.monotone, rows, f"{way} over N ≤ {most}; {how}"
    )


class _Search:
    """Each N up to `scanned` is tried in turn, and the rest up to `most` are bisected.

    Likelihood on symmetric models of one strength picks by the posterior. The best rule could
    ignore a row, so S then never falls with N. In any other case it may.
    """

    def __init__(
        self, problem: ModelProblem, target: Fraction, max_n: Number | None, accuracy: Accuracy
    ) -> None:
        self._problem = problem
        self._accuracy = accuracy
        self._verdict = cache(self._find_verdict)
        self.target = target
        self.monotone = _picks_by_posterior(problem)
        self.usual = _MOST_ROWS_BISECTED if self.monotone else _MOST_ROWS_SCANNED
        self.most = as_integer(self.usual if max_n is None else max_n, "the largest N", 1, MAX_ROWS)
        self.scanned = 0 if self.monotone or accuracy.method is Method.CERTIFIED else self.most
        if self.scanned and not accuracy.method:
            too_large = crossing(lambda n: not has_exact_ranks(replace(problem, n=n)), 1, self.most)
            self.scanned = too_large - 1 if too_large else self.most
        if self.scanned < self.most and max_n is None:
            self.most = _MOST_ROWS_BISECTED

    def size(self, w: int, least: int) -> tuple[int | None, tuple[int, ...]]:
        # A rival that can tie with the truth on one row can on all, so no N brings certainty.
        most = 1 if self.monotone and self.target == 1 else self.most
        find = partial(self._crossing, lambda n: required(self._verdict(w, n, None)), most)
        return lasting_crossing(find, partial(self._holds, w), self._rungs, least, most)

    def _crossing(self, is_enough: Callable[[int], bool], most: int, least: int) -> int | None:
        for n in track(range(least, self.scanned + 1), "values of N"):
            try:
                if is_enough(n):
                    return n
            except BudgetError as error:
                raise BudgetError(f"no N below {n} reaches the target, and then {error}") from None
        least = max(least, self.scanned + 1)
        return crossing(is_enough, least, most) if least <= most else None

    def _rungs(self, n: int) -> list[int]:
        top = min(max(8 * n, _MOST_ROWS_SCANNED), _MOST_ROWS_BISECTED)
        return [] if self.monotone else [rung for rung in ladder(n, top) if rung > n]

    def _holds(self, w: int, rung: int) -> bool | None:
        verdict = self._verdict(w, rung, _SECONDS_FOR_A_RUNG)
        return None if isinstance(verdict, Shortfall) else verdict

    def _find_verdict(self, w: int, n: int, seconds: float | None) -> bool | Shortfall:
        allowance = Allowance().part(seconds) if seconds else Allowance()
        return reaches_target(
            replace(self._problem, n=n), w, self.target, self._accuracy, allowance
        )


def _picks_by_posterior(problem: ModelProblem) -> bool:
    """Whether the scores are the hit counts of Section 5 of Helman (2005), all with one pr."""
    prs = [model.pr for model in (problem.truth, *problem.rivals)]
    strengths = {max(pr, 1 - pr) if isinstance(pr, Fraction) else None for pr in prs}
    alike = len(strengths) == 1 and None not in strengths
    return problem.measure == LIKELIHOOD and alike and not problem.shared

"""The inverse question: how many rows make S(W) reach a target?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from exact.analysis.selection.sizes import LEAST_TOP_OF_A_LADDER, PATIENCE, Size, Verdicts, size_for
from exact.engine.models import Figure, Selected, Selection, has_exact_ranks, reaches_target
from exact.engine.planner import Accuracy, Allowance, Patience, Shortfall, required
from exact.errors import InputError, argument
from exact.measures import LIKELIHOOD
from exact.problems import ModelProblem
from exact.results import Method, Result, only, row_repr, weakest
from exact.runtime.sizes import crossing

if TYPE_CHECKING:
    from exact.analysis.selection.subsets import Subsets

_SECONDS_FOR_A_SCANNED_SIZE = 0.3
_WAYS = ("exhaustive", "bisection", "bisection for a crossing")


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
    cautions: tuple[str, ...]

    @property
    def n(self) -> int | None:
        return only(self.rows).n

    @property
    def s(self) -> Figure | None:
        return only(self.rows).s


class Sought(NamedTuple):
    """One row, with the `way` in which its size was sought and the `method` of its chances."""

    row: LeastRow
    size: Size
    way: str
    method: Method


def least_rows(title: str, target: Fraction, found: Sequence[Sought]) -> LeastRows:
    """The result says what holds for all of its rows."""
    most, way = min(each.size.most for each in found), max((e.way for e in found), key=_WAYS.index)
    monotone = all(each.way == "bisection" for each in found)
    method = f"{way} over N ≤ {most}; {weakest(each.method for each in found)}"
    cautions = tuple(dict.fromkeys(filter(None, (each.size.caution for each in found))))
    rows = tuple(each.row for each in found)
    return LeastRows(title, target, most, monotone, rows, method, cautions)


def among_subsets(subsets: "Subsets", target: Fraction, most: int, accuracy: Accuracy) -> Sought:
    def chance(found: Selected) -> Figure:
        return found.s

    verdicts = Verdicts(partial(subsets.selected, patience=PATIENCE), chance, target, accuracy)
    size = size_for(verdicts.reaches, 1, most)
    s = verdicts.answers[size.n].s if size.n else None
    row = LeastRow(subsets.measure.name, subsets.w, size.n, s, size.ladder)
    return Sought(row, size, _WAYS[-1], weakest(each.method for each in verdicts.answers.values()))


def among_rivals(
    problem: ModelProblem,
    ws: Sequence[int],
    target: Fraction,
    most: int,
    digits: int,
    accuracy: Accuracy,
) -> list[Sought]:
    """For each of `ws`, an N at which S(W) reaches `target`. The problem's own N is not used.

    Likelihood on symmetric models of one strength picks by the posterior. The best rule could
    ignore a row, so S then never falls with N. In any other case it may.
    """
    if accuracy.method is Method.SAMPLED:
        raise InputError(
            f"{argument('target')} is sampled only with {argument('subsets')}; use the exact or "
            "the certified method"
        )
    is_monotone = _picks_by_posterior(problem)
    scanned = 0 if is_monotone else _scanned(problem, most, accuracy.method)

    def reaches(w: int, n: int, allowance: Allowance) -> bool | Shortfall:
        # A rival that can tie with the truth on one row can on all, so no N brings certainty.
        rows = 1 if is_monotone and target == 1 else n
        return reaches_target(replace(problem, n=rows), w, target, accuracy, allowance)

    found, size = {}, Size(1, (), most, None)
    for w in sorted(set(ws)):
        if size.n:  # S falls with W, so the search goes on from where it was.
            size = size_for(partial(reaches, w), size.n, most, scanned, is_monotone)
        row, method = LeastRow(problem.measure.name, w), Method.EXACT
        if size.n:
            selection = Selection(replace(problem, n=size.n), [w], digits)
            (there,) = required(selection.answer(accuracy, patience=Patience()))
            row, method = row._replace(n=size.n, s=there.s, ladder=size.ladder), there.method
        way = "bisection" if is_monotone else "exhaustive"
        if not is_monotone and (size.n or size.most) > scanned:
            way, method = _WAYS[-1], Method.CERTIFIED
        found[w] = Sought(row, size, way, method)
    return [found[w] for w in ws]


def _scanned(problem: ModelProblem, most: int, method: Method | None) -> int:
    """The sizes that are tried in turn: those whose exact sums are quick."""
    if method:
        return most if method is Method.EXACT else 0
    most = min(most, LEAST_TOP_OF_A_LADDER)

    def is_slow(n: int) -> bool:
        return not has_exact_ranks(replace(problem, n=n), _SECONDS_FOR_A_SCANNED_SIZE)

    return (crossing(is_slow, 1, most) or most + 1) - 1


def _picks_by_posterior(problem: ModelProblem) -> bool:
    """Whether the scores are the hit counts of Section 5 of Helman (2005), all with one pr."""
    prs = [model.pr for model in (problem.truth, *problem.rivals)]
    strengths = {max(pr, 1 - pr) if isinstance(pr, Fraction) else None for pr in prs}
    alike = len(strengths) == 1 and None not in strengths
    return problem.measure == LIKELIHOOD and alike and not problem.shared

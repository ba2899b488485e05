"""S(W), the chance that the truth is picked among W models, and PSelect(W) = S(W)·W/Q."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from exact.engine.helman.needs import Ranks, SelectionBounds
from exact.engine.helman.ranks.chances import ALWAYS_EXACT, Chance, chance
from exact.engine.helman.ranks.law import RankLaw
from exact.engine.helman.solving import solve
from exact.errors import BudgetError, ExactError, InputError, argument, quoted
from exact.measures import Measure
from exact.models import Model
from exact.problems import ModelProblem
from exact.results import Method, Result, as_method, readable, row_repr
from exact.runtime.budget import checkpoint, job
from exact.runtime.progress import track
from exact.values import (
    DEFAULT_DIGITS,
    MAX_PRINTED_DIGITS,
    Enclosure,
    Estimate,
    Number,
    as_integer,
    exact_text,
)
from exact.values.tolerances import as_tolerance

_MOST_DECADES = 1000
_MISS_SHARE, _MISS_DIGITS = Fraction(1, 20), 40


class _Chances(NamedTuple):
    w: int
    s: Chance | Estimate
    p_select: Chance | Estimate | None


class SelectionRow(_Chances):
    """Each chance is a Fraction, an Enclosure, below 10^−1000 a Tiny, or a sampled Estimate."""

    # These are no fields, since a row unpacks into three.
    miss: Fraction | Enclosure | None = None
    _method: Method | None = None

    @property
    def method(self) -> Method:
        return self._method or method_of_chances([self.s, self.p_select])

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class SelectionChances(Result):
    """Made by `select`: one row for each W, in the order given."""

    _problem: ModelProblem
    q: int | None
    rows: tuple[SelectionRow, ...]

    @property
    def n(self) -> int:
        return self._problem.n

    @property
    def setting(self) -> str:
        """The title without N and Q."""
        return f"{self._problem.measure}; {self._problem.roles(second='rivals')}"

    @property
    def title(self) -> str:
        space = "" if self.q is None else f"; Q = {readable(self.q)}"
        return self._problem.title(second="rivals") + space

    @property
    def method(self) -> Method:
        return max((row.method for row in self.rows), key=lambda method: method is not Method.EXACT)


@dataclass(frozen=True, repr=False)
class SelectionCurves(Result):
    """Made by `selection_curves`."""

    selections: tuple[SelectionChances, ...]

    def panels(self) -> dict[str, list[SelectionChances]]:
        """The selections that differ only in N, under what they have in common."""
        panels: dict[str, list[SelectionChances]] = {}
        for selection in self.selections:
            panels.setdefault(selection.setting, []).append(selection)
        return panels


@job()
def select(
    measure: Measure | str,
    truth: Model,
    rival: Model | Sequence[Model],
    n: Number,
    w: Number | Iterable[Number],
    q: Number | None = None,
    digits: Number = DEFAULT_DIGITS,
    *,
    shares: str | Sequence[Number] | None = None,
    shared: Number = 0,
    method: str | None = None,
    tolerance: Number = "1e-4",
    runs: Number = 100_000,
    seed: Number = 0,
    miss: bool = False,
) -> SelectionChances:
    """S(W): the chance that `truth` scores best by `measure` among W models, on `n` rows.

    `w` is one W or several. The other W − 1 models are like `rival`. With several kinds of rival,
    each is drawn from them in proportion to `shares`, evenly by default. A rival's first `shared`
    parents are the truth's, and all its others are its own. If the space has `q` models in all,
    PSelect(W) = S(W)·W/Q is given too.

    With `method` "exact", values are fractions up to W = 100, and have `digits` certified digits
    beyond. "certified" gives proved bounds no wider than `tolerance`, up to N = 10,000. The default
    is exact if that fits the budget, and else certified. "sampled" draws `runs` datasets with
    `seed`, and gives 99.9% intervals. With `miss`, each row also has 1 − S(W) as its `miss`, to 5%
    of itself down to 1e-30.

    Returns `rows` of `w`, `s` and `p_select`. Raises InputError for a bad argument, and BudgetError
    if the method or the tolerance is out of reach.

    >>> model = Model.symmetric(1, "7/10")
    >>> [row.s for row in select("likelihood", model, model, n=2, w=[2, 10**6], digits=4).rows]
    [Fraction(13, 20), Enclosure[1.959e-6, 1.96e-6]]
    """
    problem, ws = ModelProblem.among(measure, truth, rival, n, shared, shares), as_model_counts(w)
    space = as_space(q, max(ws))
    wanted = as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
    fixed, width = as_method(method), as_tolerance(tolerance)
    if fixed is Method.SAMPLED and miss:
        raise InputError(f"{argument('miss')} is for chances too small to be sampled")
    if fixed is Method.SAMPLED:
        rows = _scaled_rows(ws, _estimates(problem, ws, runs, seed), space, fixed)
    else:
        rows = strongest_rows(problem, ws, space, wanted, fixed, width, miss)
    return SelectionChances(problem, space, tuple(rows))


def strongest_rows(
    problem: ModelProblem,
    ws: list[int],
    space: int | None,
    digits: int,
    method: Method | None,
    tolerance: Fraction,
    miss: bool = False,
) -> list[SelectionRow]:
    """Exact if that fits the budget, and else certified, unless `method` says which."""
    refusal, digits = None, digits + _MISS_DIGITS if miss else digits
    if method is not Method.CERTIFIED:
        small = [each for each in ws if each <= ALWAYS_EXACT]
        try:
            ranks = solve(problem, Ranks(small, [4 * digits] * (len(ws) - len(small))))
        except BudgetError as error:
            if method:
                raise
            checkpoint()  # A forecast leaves time for the other engine; a spent budget does not.
            refusal = error
        else:
            rows = [_exact_row(ranks, each, space, digits) for each in track(ws, "values of W")]
            for row in rows if miss else ():
                row.miss = _complement(row.s)
            return rows
    try:
        bounds = solve(problem, SelectionBounds(ws, _MISS_SHARE if miss else tolerance, miss))
    except ExactError as error:
        if refusal is None:
            raise
        raise BudgetError(f"{error}; and summed exactly, {refusal}") from None
    if not miss:
        return _scaled_rows(ws, bounds, space, Method.CERTIFIED)
    chances = [Enclosure(1 - each.upper, 1 - each.lower, digits) for each in bounds]
    rows = _scaled_rows(ws, chances, space, Method.CERTIFIED)
    for row, missed in zip(rows, bounds, strict=True):
        row.miss = missed
    return rows


def _complement(s: Chance | Estimate, digits: int = 4) -> Fraction | Enclosure:
    if isinstance(s, Enclosure):
        return Enclosure(1 - s.upper, 1 - s.lower, digits)
    return (
        1 - s
        if isinstance(s, Fraction)
        else Enclosure(1 - Fraction(1, 10**999), Fraction(1), digits)
    )


def _exact_row(ranks: RankLaw, w: int, space: int | None, digits: int) -> SelectionRow:
    s = chance(ranks, w, digits)
    if space is None:
        return SelectionRow(w, s, None)
    part = Fraction(w, space)
    return SelectionRow(
        w, s, s * part if isinstance(s, Fraction) else chance(ranks, w, digits, part)
    )


def _scaled_rows(
    ws: list[int], chances: Sequence[Enclosure | Estimate], space: int | None, method: Method
) -> list[SelectionRow]:
    rows = []
    for w, s in zip(ws, chances, strict=True):
        ends = ("lower", "upper", "value") if isinstance(s, Estimate) else ("lower", "upper")
        scaled = {end: getattr(s, end) * Fraction(w, space or w) for end in ends}
        rows.append(SelectionRow(w, s, None if space is None else replace(s, **scaled)))
        rows[-1]._method = method
    return rows


def _estimates(problem: ModelProblem, ws: list[int], runs: Number, seed: Number) -> list[Estimate]:
    from exact.sampling.simulation.samples import sample_selection

    if problem.shared or len(problem.rivals) > 1:
        raise InputError("S(W) is sampled only for one kind of rival, without shared parents")
    asked = problem.measure, problem.truth, problem.rival, problem.n, ws
    return [
        row.s for row in sample_selection(*asked, runs=runs, seed=seed, confidence="0.999").rows
    ]


def selection_curves(selections: Iterable[SelectionChances]) -> SelectionCurves:
    """Several results of `select`, to `plot` with a panel per setting and a curve for each N.

    Raises InputError unless `selections` are such results, all with a Q or all without.

    >>> model = Model.symmetric(1, "7/10")
    >>> curves = selection_curves(select("er", model, model, n, [2, 5]) for n in (2, 3))
    >>> len(curves.panels())
    1
    """
    listed = tuple(selections)
    if not listed or not all(isinstance(each, SelectionChances) for each in listed):
        raise InputError("selection_curves takes one or more results of select")
    if len({each.q is None for each in listed}) > 1:
        raise InputError("give q to every selection, to draw PSelect, or to none, to draw S")
    return SelectionCurves(listed)


def method_of_chances(values: Iterable[object]) -> Method:
    exact = all(value is None or isinstance(value, Fraction) for value in values)
    return Method.EXACT if exact else Method.CERTIFIED_ENCLOSURE


def as_space(q: Number | None, w: int) -> int | None:
    """Read Q, the number of models in the space, of which w are evaluated."""
    space = None if q is None else as_integer(q, "Q", 1)
    if space is not None and space < w:
        raise InputError(f"Q must be at least W, but {readable(space)} < {readable(w)}")
    return space


def as_model_counts(w: Number | Iterable[Number]) -> list[int]:
    """Read one W or several. Text is a comma-separated list, in which A..B is a range.

    >>> as_model_counts("3,10..1e2")
    [3, 10, 20, 50, 100]
    """
    if isinstance(w, str):
        w = w.split(",")
    counts = []
    for item in w if isinstance(w, Iterable) else [w]:
        if isinstance(item, str) and ".." in item:
            counts += spread(*(as_integer(end, "W", 1) for end in item.split("..", 1)))
        else:
            counts.append(as_integer(item, "W", 1))
    if not counts:
        raise InputError("give at least one W")
    return counts


def spread(first: int, last: int) -> list[int]:
    """Both ends, and 1, 2 and 5 times each power of ten between them."""
    decades = range(len(exact_text(first)) - 1, len(exact_text(last)))
    if first > last or len(decades) > _MOST_DECADES + 1:
        typed = quoted(f"{readable(first)}..{readable(last)}")
        raise InputError(f"a range of W must ascend, by at most 10^{_MOST_DECADES}, unlike {typed}")
    marks = (lead * 10**decade for decade in decades for lead in (1, 2, 5))
    return sorted({first, last, *(mark for mark in marks if first < mark < last)})

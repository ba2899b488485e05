"""S(W), the chance that the truth is picked among W models, and PSelect(W) = S(W)·W/Q."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exact.engine.exact.chances import ALWAYS_EXACT, Chance, chance
from exact.engine.needs import Ranks
from exact.engine.planner import solve
from exact.errors import InputError, quoted
from exact.measures import Measure
from exact.models import Model
from exact.problems import ModelProblem
from exact.results import Method, Result, readable, row_repr
from exact.runtime.budget import job
from exact.runtime.progress import track
from exact.values import DEFAULT_DIGITS, MAX_PRINTED_DIGITS, Number, as_integer, exact_text

_MOST_DECADES = 1000


class SelectionRow(NamedTuple):
    """Each chance is a Fraction, an Enclosure, or below 10^−1000 a Tiny."""

    w: int
    s: Chance
    p_select: Chance | None

    @property
    def method(self) -> Method:
        return method_of_chances([self.s, self.p_select])

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class Selection(Result):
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
        return method_of_chances(value for row in self.rows for value in row[1:])


@dataclass(frozen=True, repr=False)
class SelectionCurves(Result):
    """Made by `selection_curves`."""

    selections: tuple[Selection, ...]

    def panels(self) -> dict[str, list[Selection]]:
        """The selections that differ only in N, under what they have in common."""
        panels: dict[str, list[Selection]] = {}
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
) -> Selection:
    """S(W) for each W in `w`, and PSelect(W) if the space has `q` models.

    Values are exact up to W = 100, and have `digits` certified digits beyond. With several
    rivals, each of the W − 1 is drawn from them in proportion to `shares`, evenly by default.
    The first `shared` parents of every rival are the truth's; all its others are its own.

    >>> model = Model.symmetric(1, "7/10")
    >>> [row.s for row in select("likelihood", model, model, n=2, w=[2, 10**6], digits=4).rows]
    [Fraction(13, 20), Enclosure[1.959e-6, 1.96e-6]]
    """
    problem, ws = ModelProblem.among(measure, truth, rival, n, shared, shares), as_model_counts(w)
    space = as_space(q, max(ws))
    wanted = as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
    small = [each for each in ws if each <= ALWAYS_EXACT]
    ranks = solve(problem, Ranks(small, [4 * wanted] * (len(ws) - len(small))))
    rows = []
    for each in track(ws, "values of W"):
        s, p_select = chance(ranks, each, wanted), None
        if space is not None:
            part = Fraction(each, space)
            p_select = s * part if isinstance(s, Fraction) else chance(ranks, each, wanted, part)
        rows.append(SelectionRow(each, s, p_select))
    return Selection(problem, space, tuple(rows))


def selection_curves(selections: Iterable[Selection]) -> SelectionCurves:
    """Results of `select`, to draw with a panel for each setting and a curve for each N."""
    listed = tuple(selections)
    if not listed or not all(isinstance(each, Selection) for each in listed):
        raise InputError("selection_curves takes one or more results of select")
    if len({each.q is None for each in listed}) > 1:
        raise InputError("give q to every selection, to draw PSelect, or to none, to draw S")
    return SelectionCurves(listed)


def method_of_chances(values: Iterable[Chance | None]) -> Method:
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

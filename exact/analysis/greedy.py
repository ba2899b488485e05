"""Greedy search for the parents among many features: where does it end?"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from exact.engine.models import Endings, Figure, greedy_routes
from exact.engine.planner import (
    Accuracy,
    Allowance,
    Patience,
    Shortfall,
    answer,
    answer_rows,
    gap_cautions,
)
from exact.errors import InputError
from exact.measures import Measure, named
from exact.measures.families import for_variables
from exact.models import Model
from exact.problems import GreedyProblem
from exact.results import Method, Result, only, readable, row_repr, weakest
from exact.runtime.budget import job
from exact.values import DEFAULT_DIGITS, MAX_PRINTED_DIGITS, Number, as_integer
from exact.values.axes import Axis, axis_values, require_few, whole_values

_MOST_ROWS, _MOST_FEATURES, _WIDEST_BEAM = 10**7, 10**100, 1000
_PATIENCE = Patience(exact=60, bounds=60)


class Ending(NamedTuple):
    """The search ends with so many of the truth's parents, and so many other features."""

    true_parents: int
    false_parents: int
    probability: Figure

    def __repr__(self) -> str:
        return row_repr(self)


class GreedyRow(NamedTuple):
    """One N, F and alpha. `p_true` is the chance of ending at exactly the true set.

    A sampled row rests on so many `runs`. A row that is out of reach, or unfinished, says so as its
    `method` and has no chances.
    """

    n: int
    features: int
    alpha: Fraction | None
    p_true: Figure | None
    outcomes: tuple[Ending, ...]
    method: Method
    runs: int | None = None

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class GreedySearch(Result):
    """Made by `greedy`. `p_true` and `outcomes` are those of the only one of `rows`."""

    title: str
    truth: Model
    rows: tuple[GreedyRow, ...]
    cautions: tuple[str, ...]

    @property
    def p_true(self) -> Figure | None:
        return only(self.rows).p_true

    @property
    def outcomes(self) -> tuple[Ending, ...]:
        return only(self.rows).outcomes

    @property
    def method(self) -> Method:
        """The weakest of the rows' methods."""
        return weakest(row.method for row in self.rows)


@job()
def greedy(
    measure: Measure | str,
    truth: Model,
    n: Axis,
    features: Axis,
    *,
    max_parents: Number | None = None,
    beam: Number = 1,
    alpha: Axis | None = None,
    method: str | None = None,
    tolerance: Number | None = None,
    runs: Number | None = None,
    seed: Number = 0,
    digits: Number = DEFAULT_DIGITS,
) -> GreedySearch:
    """Where a greedy search for the class's parents ends, and how often at the true set.

    The parents of `truth` are among `features` fair, independent columns, in a random order. On
    `n` rows the search starts with no parents, and adds the column that scores best by `measure`
    while that is strictly better, up to `max_parents`. A tie goes to the earlier column. A `beam`
    above 1 keeps that many sets at each step. `n`, `features` and the prior's `alpha` may be lists.

    `method` is "exact", "certified" or "sampled"; by default it is the strongest that is quick.
    Certified values have `digits` digits, and are no wider than 1e-4, or `tolerance`; with a
    `tolerance` nothing is sampled. Sampled ones come from `runs` searches, drawn with `seed`, and
    have 99.9% intervals. The default is 100,000 runs, or fewer if the budget needs that.

    Returns `rows`, each with `p_true`, `outcomes` and `method`. Raises InputError for a measure
    that needs θ or for too few features, and BudgetError if every row is out of reach.

    >>> greedy("k2", Model.symmetric(1, "4/5"), n=4, features=3, max_parents=2).p_true
    Fraction(385631, 960000)
    """
    if not isinstance(truth, Model) or truth.is_symbolic:
        raise InputError("the truth must be a Model with numbers for θ")
    accuracy, chosen = Accuracy.of(method, tolerance, runs, seed), named(measure)
    width = as_integer(beam, "the beam", 1, _WIDEST_BEAM)
    most = None if max_parents is None else as_integer(max_parents, "the most parents", 1)
    enough = int(1 / accuracy.tolerance).bit_length() // 3 + 1
    wanted = max(as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS), enough)
    sizes = whole_values(n, "N", 1, _MOST_ROWS)
    alphas = [None] if alpha is None else axis_values(alpha, "alpha")
    counts = whole_values(features, "the number of features", max(1, truth.k), _MOST_FEATURES)
    require_few(len(sizes) * len(alphas) * len(counts))
    problems = []
    for size, prior, columns in product(sizes, alphas, counts):
        scored = for_variables(chosen.using(alpha=prior), columns + 1)
        problems.append(
            GreedyProblem(truth, scored, size, columns, min(most or columns, columns), width)
        )

    def endings(problem: GreedyProblem, allowance: Allowance) -> Endings | Shortfall:
        routes = greedy_routes(problem, wanted, accuracy)
        return answer(routes, problem.n, accuracy, allowance, _PATIENCE)

    found = answer_rows(problems, endings, lambda p: f"N = {p.n}, F = {readable(p.features)}")
    kind = "Greedy search" if width == 1 else f"Beam search of width {width}"
    limit = "" if most is None else f"; at most {most} parent{'s' if most > 1 else ''}"
    title = f"{kind} by {chosen.name}; truth: {truth}{limit}"
    return GreedySearch(title, truth, tuple(map(_row, problems, found)), gap_cautions(found))


def _row(problem: GreedyProblem, found: Endings | Shortfall) -> GreedyRow:
    alpha = problem.measure.alpha if "alpha" in problem.measure.options else None
    if isinstance(found, Shortfall):
        return GreedyRow(problem.n, problem.features, alpha, None, (), found.method)
    endings = tuple(Ending(*outcome, chance) for outcome, chance in sorted(found.chances.items()))
    p_true = found.chances.get((problem.truth.k, 0), found.unseen)
    return GreedyRow(problem.n, problem.features, alpha, p_true, endings, found.method, found.runs)

"""Greedy search for the parents among many features: where does it end?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from exact.analysis.selection.sizes import (
    PATIENCE,
    Verdicts,
    as_most_rows,
    size_for,
)
from exact.analysis.strengths.interpolation import Interpolation, require_exact
from exact.analysis.target_search import require_sizes_or_target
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
from exact.values import DEFAULT_DIGITS, MAX_PRINTED_DIGITS, Number, as_integer, as_probability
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
    `method` and has no chances. Nor has one whose target is not reached, and its `n` is None.
    """

    n: int | None
    features: int
    alpha: Fraction | None
    p_true: Figure | None
    outcomes: tuple[Ending, ...]
    method: Method
    runs: int | None = None
    ladder: tuple[int, ...] = ()

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class GreedySearch(Result):
    """Made by `greedy`. `n`, `p_true` and `outcomes` are those of the only one of `rows`."""

    title: str
    truth: Model
    rows: tuple[GreedyRow, ...]
    cautions: tuple[str, ...]
    target: Fraction | None = None

    @property
    def n(self) -> int | None:
        return only(self.rows).n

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
    n: Axis | None = None,
    features: Axis = (),
    *,
    target: Number | None = None,
    max_n: Number | None = None,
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

    With `target` in place of `n`, each row has an N up to `max_n` (10,000) at which `p_true`
    reaches it, as it does at each size of the `ladder`. If sampled, its whole interval must.

    With a symbolic strength in `truth`, each chance is a polynomial.

    Returns `rows`, each with `p_true`, `outcomes` and `method`. Raises InputError for a measure
    that needs θ or for too few features, and BudgetError if every row is out of reach.

    >>> greedy("k2", Model.symmetric(1, "4/5"), n=4, features=3, max_parents=2).p_true
    Fraction(385631, 960000)
    """
    if not isinstance(truth, Model):
        raise InputError("the truth must be a Model, such as Model.symmetric(1, '4/5')")
    accuracy, chosen = Accuracy.of(method, tolerance, runs, seed), named(measure)
    width = as_integer(beam, "the beam", 1, _WIDEST_BEAM)
    most = None if max_parents is None else as_integer(max_parents, "the most parents", 1)
    enough = int(1 / accuracy.tolerance).bit_length() // 3 + 1
    wanted = max(as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS), enough)
    require_sizes_or_target(n, target, max_n)
    sizes = [1] if n is None else whole_values(n, "N", 1, _MOST_ROWS)
    alphas = [None] if alpha is None else axis_values(alpha, "alpha")
    counts = whole_values(features, "the number of features", max(1, truth.k), _MOST_FEATURES)
    require_few(len(sizes) * len(alphas) * len(counts))
    if truth.is_symbolic:
        require_exact(accuracy.method, target)
        priors = None if alpha is None else axis_values(alpha, "alpha")
        same: dict[str, Any] = {
            "max_parents": most,
            "beam": width,
            "alpha": priors,
            "method": "exact",
        }
        through = Interpolation.of([], [truth], max(sizes))
        answers = through.answers(lambda each: greedy(chosen, each[0], sizes, counts, **same))
        rows = zip(*(answer.rows for answer in answers), strict=True)
        general = tuple(_at_every_strength(through, alike) for alike in rows)
        return GreedySearch(through.renamed(answers[0].title), truth, general, ())
    problems = []
    for size, prior, columns in product(sizes, alphas, counts):
        scored = for_variables(chosen.using(alpha=prior), columns + 1)
        problems.append(
            GreedyProblem(truth, scored, size, columns, min(most or columns, columns), width)
        )

    def endings(problem: GreedyProblem, allowance: Allowance) -> Endings | Shortfall:
        routes = greedy_routes(problem, wanted, accuracy)
        return answer(routes, problem.n, accuracy, allowance, _PATIENCE)

    kind = "Greedy search" if width == 1 else f"Beam search of width {width}"
    limit = "" if most is None else f"; at most {most} parent{'s' if most > 1 else ''}"
    title = f"{kind} by {chosen.name}; truth: {truth}{limit}"
    if target is not None:
        goal, most_rows = as_probability(target, "the target"), min(as_most_rows(max_n), _MOST_ROWS)
        sought = [_sized_row(problem, goal, most_rows, wanted, accuracy) for problem in problems]
        cautions = tuple(caution for _, caution in sought if caution)
        return GreedySearch(title, truth, tuple(row for row, _ in sought), cautions, goal)
    found = answer_rows(problems, endings, lambda p: f"N = {p.n}, F = {readable(p.features)}")
    return GreedySearch(title, truth, tuple(map(_row, problems, found)), gap_cautions(found))


def _at_every_strength(through: Interpolation, rows: Sequence[GreedyRow]) -> GreedyRow:
    """One row, from its exact chances at each of the points."""
    laws = [{ending[:2]: ending.probability for ending in row.outcomes} for row in rows]

    def general(chances: Iterable[object]) -> Any:
        return through.expression(chance or Fraction(0) for chance in chances)

    endings = tuple(
        Ending(*ending, general(law.get(ending) for law in laws))
        for ending in sorted({ending for law in laws for ending in law})
    )
    p_true = general(row.p_true for row in rows)
    return rows[0]._replace(p_true=p_true, outcomes=endings, method=Method.SYMBOLIC)


def _sized_row(
    problem: GreedyProblem, target: Fraction, most: int, digits: int, accuracy: Accuracy
) -> tuple[GreedyRow, str | None]:
    """The row at a size that reaches the target, and any caution. The problem's N is not used."""

    def row_at(n: int, accuracy: Accuracy, allowance: Allowance) -> GreedyRow | Shortfall:
        sized = replace(problem, n=n)
        found = answer(greedy_routes(sized, digits, accuracy), n, accuracy, allowance, PATIENCE)
        return found if isinstance(found, Shortfall) else _row(sized, found)

    def p_true(row: GreedyRow) -> Figure:
        assert row.p_true is not None
        return row.p_true

    verdicts = Verdicts(row_at, p_true, target, accuracy)
    size = size_for(verdicts.reaches, 1, most)
    if size.n:
        return verdicts.answers[size.n]._replace(ladder=size.ladder), size.caution
    last = verdicts.answers[max(verdicts.answers)]
    words = f"With F = {readable(problem.features)}, no N up to {size.most:,} reaches the target."
    row = last._replace(n=None, p_true=None, outcomes=())
    return row, f"{words} {size.caution}" if size.caution else words


def _row(problem: GreedyProblem, found: Endings | Shortfall) -> GreedyRow:
    alpha = problem.measure.alpha if "alpha" in problem.measure.options else None
    if isinstance(found, Shortfall):
        return GreedyRow(problem.n, problem.features, alpha, None, (), found.method)
    endings = tuple(Ending(*outcome, chance) for outcome, chance in sorted(found.chances.items()))
    p_true = found.chances.get((problem.truth.k, 0), found.unseen)
    return GreedyRow(problem.n, problem.features, alpha, p_true, endings, found.method, found.runs)

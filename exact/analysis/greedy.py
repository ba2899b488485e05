"""Greedy search for the parents among many features: where does it end?"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import NamedTuple, TypeAlias

from exact.engine.greedy.law import search_cost
from exact.engine.helman.needs import Endings
from exact.engine.helman.ranks.chances import Chance
from exact.engine.helman.solving import solve
from exact.errors import InputError, argument
from exact.measures import Measure, named
from exact.measures.families import for_variables
from exact.models import Model
from exact.problems import GreedyProblem
from exact.results import Method, Result, as_method, row_repr
from exact.runtime.budget import current_limits, job, require_size
from exact.runtime.progress import track
from exact.values import (
    DEFAULT_DIGITS,
    MAX_PRINTED_DIGITS,
    Estimate,
    Number,
    as_integer,
)
from exact.values.axes import Axis, axis_values, whole_values
from exact.values.tolerances import as_tolerance

_MOST_ROWS, _MOST_FEATURES, _MOST_RUNS, _WIDEST_BEAM = 10**7, 10**100, 10**12, 1000
_QUICK_SECONDS = 60
_ALWAYS_EXACT, _MOST_QUICK_BITS = 100, 20_000  # Features, and their bits in all rows.
_CONFIDENCE = Fraction(999, 1000)

Figure: TypeAlias = Chance | Estimate


class Ending(NamedTuple):
    """The search ends with so many of the truth's parents, and so many other features."""

    true_parents: int
    false_parents: int
    probability: Figure

    def __repr__(self) -> str:
        return row_repr(self)


class GreedyRow(NamedTuple):
    """One N, F and alpha. `p_true` is the chance of ending at exactly the true set."""

    n: int
    features: int
    alpha: Fraction | None
    p_true: Figure
    outcomes: tuple[Ending, ...]
    method: Method

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class GreedySearch(Result):
    """Made by `greedy`. `p_true` and `outcomes` are those of the only one of `rows`."""

    title: str
    truth: Model
    runs: int
    rows: tuple[GreedyRow, ...]

    @property
    def p_true(self) -> Figure:
        return self._only.p_true

    @property
    def outcomes(self) -> tuple[Ending, ...]:
        return self._only.outcomes

    @property
    def method(self) -> Method:
        """The weakest of the rows' methods."""
        used = {row.method for row in self.rows}
        return next(m for m in (Method.SAMPLED, Method.CERTIFIED, Method.EXACT) if m in used)

    @property
    def _only(self) -> GreedyRow:
        if len(self.rows) > 1:
            raise InputError("this result has several settings; read each from its rows")
        return self.rows[0]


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
    tolerance: Number = "1e-4",
    runs: Number = 100_000,
    seed: Number = 0,
    digits: Number = DEFAULT_DIGITS,
) -> GreedySearch:
    """Where a greedy search for the class's parents ends, and how often at the true set.

    The parents of `truth` are among `features` fair, independent columns, in a random order. On
    `n` rows the search starts with no parents, and adds the column that scores best by `measure`
    while that is strictly better, up to `max_parents`. A tie goes to the earlier column. A `beam`
    above 1 keeps that many sets at each step. `n`, `features` and the prior's `alpha` may be lists.

    `method` is "exact", "certified" or "sampled"; by default it is the strongest that is quick.
    Certified values have `digits` digits, and are no wider than `tolerance`. Sampled ones come
    from `runs` searches, drawn with `seed`, and have 99.9% intervals.

    Returns `rows`, each with `p_true`, `outcomes` and `method`. Raises InputError for a measure
    that needs θ or for too few features, and BudgetError if the method is out of reach.

    >>> greedy("k2", Model.symmetric(1, "4/5"), n=4, features=3, max_parents=2).p_true
    Fraction(385631, 960000)
    """
    if not isinstance(truth, Model) or truth.is_symbolic:
        raise InputError("the truth must be a Model with numbers for θ")
    fixed = as_method(method)
    width, chosen = as_integer(beam, "the beam", 1, _WIDEST_BEAM), named(measure)
    if width > 1 and fixed in (Method.EXACT, Method.CERTIFIED):
        raise InputError(f"a {argument('beam')} above 1 can only be sampled")
    most = None if max_parents is None else as_integer(max_parents, "the most parents", 1)
    count, start = (
        as_integer(runs, "the number of runs", 1, _MOST_RUNS),
        as_integer(seed, "the seed"),
    )
    enough = int(1 / as_tolerance(tolerance)).bit_length() // 3 + 1
    wanted = max(as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS), enough)
    rows = []
    settings = product(
        whole_values(n, "N", 1, _MOST_ROWS),
        [None] if alpha is None else axis_values(alpha, "alpha"),
        whole_values(features, "the number of features", max(1, truth.k), _MOST_FEATURES),
    )
    for size, prior, columns in track(list(settings), "settings"):
        scored = for_variables(chosen.using(alpha=prior), columns + 1)
        problem = GreedyProblem(truth, scored, size, columns, min(most or columns, columns), width)
        used = fixed or _strongest_quick(problem)
        if used is Method.SAMPLED:
            chances, impossible = _sampled(problem, count, start)
        else:
            chances = solve(problem, Endings(None if used is Method.EXACT else wanted))
            impossible = Fraction(0)
        endings = tuple(Ending(*outcome, chance) for outcome, chance in sorted(chances.items()))
        shown = scored.alpha if "alpha" in scored.options else None
        p_true = chances.get((truth.k, 0), impossible)
        rows.append(GreedyRow(size, columns, shown, p_true, endings, used))
    kind = "Greedy search" if width == 1 else f"Beam search of width {width}"
    limit = "" if most is None else f"; at most {most} parent{'s' if most > 1 else ''}"
    return GreedySearch(
        f"{kind} by {chosen.name}; truth: {truth}{limit}", truth, count, tuple(rows)
    )


def _strongest_quick(problem: GreedyProblem) -> Method:
    if problem.beam > 1:
        return Method.SAMPLED
    limits = current_limits()
    quick = replace(limits, seconds=min(limits.seconds, _QUICK_SECONDS))
    is_short = problem.features <= _ALWAYS_EXACT or problem.n * problem.features <= _MOST_QUICK_BITS
    if is_short and quick.allow(search_cost(problem, problem.n, exactly=True)):
        return Method.EXACT
    cost = search_cost(problem, problem.n, exactly=False)
    # Among very many features, sampling is slower still.
    if quick.allow(cost) or (limits.allow(cost) and problem.features > 10**4):
        return Method.CERTIFIED
    return Method.SAMPLED


def _sampled(
    problem: GreedyProblem, runs: int, seed: int
) -> tuple[Mapping[tuple[int, int], Figure], Figure]:
    """The estimate of each outcome that was seen, and that of one that was not."""
    from exact.engine.greedy.sampling import sampled_endings, sampling_cost
    from exact.sampling.intervals import proportion

    what = f"sampling {runs:,} searches among {problem.features:.6g} features"
    advice = f"or lower {argument('runs')} or {argument('max_parents')}"
    require_size(partial(sampling_cost, problem, runs=runs), problem.n, what, advice)
    counts = sampled_endings(problem, runs, seed)
    estimates = {outcome: proportion(hits, runs, _CONFIDENCE) for outcome, hits in counts.items()}
    return estimates, proportion(0, runs, _CONFIDENCE)

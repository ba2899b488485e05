"""The chances of `penalties` at every strength at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple

from exact.analysis.coherence.margins import Margins, PenaltyRange
from exact.analysis.strengths.interpolation import has_fixed_order, symbol_of
from exact.engine.helman import Odds, Place, ScorePairs, score_pairs
from exact.errors import BudgetError, InputError
from exact.measures import LIKELIHOOD, Measure
from exact.problems import ModelProblem
from exact.results import Method, Result
from exact.runtime.budget import checkpoint
from exact.values.algebra.algebraic import Point
from exact.values.algebra.piecewise import Piecewise, sum_of_sizes, upper_envelope
from exact.values.algebra.polynomial_signs import Interval
from exact.values.algebra.polynomials import Polynomial, constant, to_expression
from exact.values.symbolic import Expression

_COIN = Fraction(1, 2)


class BestPenalties(NamedTuple):
    """On this open interval of `strengths`, these `penalties` pick the truth most often."""

    strengths: Interval
    penalties: tuple[PenaltyRange, ...]


@dataclass(frozen=True, repr=False)
class SymbolicPenalties(Result):
    """Made by `penalties` for a symbolic strength. A chance is None if it cannot be had."""

    title: str
    unit: str
    raw: Expression
    penalized: Piecewise
    best: tuple[BestPenalties, ...]
    best_rule: Piecewise
    _criteria: dict[str, Expression | None]
    ceiling: Piecewise | None

    method = Method.SYMBOLIC

    @property
    def criteria(self) -> Mapping[str, Expression | None]:
        return MappingProxyType(self._criteria)

    @property
    def crossings(self) -> list[Point]:
        """The strengths at which the best penalties change."""
        return [each.strengths.lower for each in self.best[1:]]


class _Leads(NamedTuple):
    """For each score pair, P(first true, pair) − P(second true, pair)."""

    measure: Measure
    pairs: ScorePairs
    by_place: list[tuple[Place, Polynomial]]

    @staticmethod
    def of(problem: ModelProblem, prior: Fraction) -> "_Leads":
        pairs = score_pairs(problem, Odds.ROOTS)
        leads = [(place, ours - theirs) for place, ours, theirs in pairs.polynomials(prior)]
        return _Leads(problem.measure, pairs, leads)

    def by_score(self, symbol: Any) -> Expression:
        better = self.measure.better
        gains = (self.pairs.preference(place, better) * lead / 2 for place, lead in self.by_place)
        return to_expression(sum(gains, constant(_COIN)), symbol)

    def by_best_rule(self, symbol: Any) -> Piecewise:
        return sum_of_sizes(symbol, constant(_COIN), (lead / 2 for _, lead in self.by_place))


def symbolic_penalties(
    title: str, problem: ModelProblem, prior: Fraction, others: Sequence[Measure]
) -> SymbolicPenalties:
    models = problem.truth, problem.rival
    symbol = symbol_of(models)
    if problem.measure.uses_theta:
        raise InputError(f"the margins of {problem.measure.name} move with a symbolic strength")
    leads = _Leads.of(problem, prior)
    margins = Margins.of(leads.pairs, problem.measure, leads.by_place)
    chances = [(constant(2 - 2 * prior) + gain) / 2 for gain in margins.doubled_gains()]
    envelope = list(upper_envelope(chances))

    def beside(measure: Measure) -> _Leads | None:
        if not has_fixed_order(measure, models) or (measure.uses_theta and problem.shared):
            return None
        try:
            return _Leads.of(replace(problem, measure=measure), prior)
        except BudgetError:
            checkpoint()  # A forecast may refuse this row alone; a spent budget stops the job.
            return None

    likelihood = beside(LIKELIHOOD)
    return SymbolicPenalties(
        title=title,
        unit=margins.unit,
        raw=leads.by_score(symbol),
        penalized=Piecewise.of(symbol, ((on.lower, chances[best[0]]) for on, best in envelope)),
        best=tuple(BestPenalties(on, margins.ranges(best)) for on, best in envelope),
        best_rule=leads.by_best_rule(symbol),
        _criteria={
            str(m): found.by_score(symbol) if (found := beside(m)) else None for m in others
        },
        ceiling=likelihood.by_best_rule(symbol) if likelihood else None,
    )

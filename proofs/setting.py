"""The paper's setting as the engine computes it: symmetric models, their ratios, their grids."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

import sympy
from flint import fmpq_poly

from exact import Model, compare, distribution
from exact.analysis.coherence.comparisons import ModelComparison, RatioRow
from exact.engine.helman import Odds, Scores, joint_law, score_pairs
from exact.measures import Measure
from exact.problems import ModelProblem
from exact.values import Number, Value
from exact.values.algebra.polynomial_signs import Interval
from exact.values.symbolic import Ratio, numeric
from proofs.checking.claims import Hypothesis
from proofs.checking.obligations import Expression

HALF, ONE = Fraction(1, 2), Fraction(1)
TENTHS = tuple(Fraction(tenths, 10) for tenths in range(6, 11))
# With both ends of the paper's range 1/2 ≤ pr ≤ 1, where hypotheses go missing.
WITH_ENDS = (HALF, Fraction(3, 5), Fraction(4, 5), ONE)
NOISY = Interval(HALF, ONE, includes_lower=False, includes_upper=False)
PR = sympy.Symbol("pr")
TWO_ROWS = Hypothesis("N ≥ 2", lambda n: n >= 2)
RATIO_COMMAND = "exact ratio -m {measure} -n {n} --models {k} {k2} --pr {pr} --scores {scores}"


class Chances(NamedTuple):
    """Of a score pair: T and T′, each score's under its own model, and J and J′, the pair's."""

    alone: tuple[Fraction, Fraction]
    together: tuple[Fraction, Fraction]

    @property
    def denominators(self) -> tuple[Fraction, Fraction]:
        """Of R and R′: a score's chance, given that the other model is true and scores its own."""
        return self.together[1] / self.alone[1], self.together[0] / self.alone[0]


def larger(k: int, most: int = 5) -> range:
    return range(k + 1, most + 1)


def finite(both: tuple[Ratio, Ratio]) -> tuple[Fraction, Fraction]:
    """Two ratios or chances of models without symbols, where neither divides by 0."""
    return numeric(both[0]), numeric(both[1])


def order(left: Any, right: Any) -> int | None:
    """Of ratios or scores: −1, 0 or 1, or None where a side is undefined. A float is infinity."""
    return None if left is None or right is None else (right < left) - (left < right)


@lru_cache(maxsize=256)
def pair(measure: Measure | str, n: int, k: int, k2: int, pr: Number) -> ModelComparison:
    """Symmetric models of one strength."""
    return compare(measure, Model.symmetric(k, pr), Model.symmetric(k2, pr), n)


@lru_cache(maxsize=256)
def rows_of(
    measure: Measure | str, n: int, k: int, k2: int, pr: Number
) -> dict[tuple[Value, Value], RatioRow]:
    """Every score pair that is possible under either truth."""
    return {row.scores: row for row in pair(measure, n, k, k2, pr).rows()}


def chance(
    measure: Measure | str, n: int, k: int, pr: Number, score: Number | Value, true: bool = True
) -> Fraction:
    """That a symmetric model has this score, when it is true or else when it is random."""
    truth = None if true else Model.of([HALF])
    return numeric(distribution(measure, Model.symmetric(k, pr), n, truth=truth).probability(score))


def chances(
    measure: Measure | str, n: int, k: int, k2: int, pr: Number, *scores: Number | Value
) -> Chances:
    alone = chance(measure, n, k, pr, scores[0]), chance(measure, n, k2, pr, scores[1])
    return Chances(alone, finite(pair(measure, n, k, k2, pr).row(*scores).probabilities))


@cache
def polynomials(measure: Measure | str, n: int, k: int) -> dict[Value, fmpq_poly]:
    """The chance of each score of a true symmetric model, as a polynomial in pr."""
    law = joint_law(
        ModelProblem.of(measure, Model.symmetric(k, PR), Model.of([HALF]), n), Scores.FEW
    )
    by_level = zip(law.truth_levels, law.truth_weights, strict=True)
    return {level: law.scaling.polynomial(weight, law.denominator) for level, weight in by_level}


@cache
def tie_advantages(measure: Measure | str, n: int, k: int, k2: int) -> dict[Value, fmpq_poly]:
    """J − J′ at each tied score, as a polynomial in pr: positive where the first is likelier."""
    problem = ModelProblem.of(measure, Model.symmetric(k, PR), Model.symmetric(k2, PR), n)
    pairs = score_pairs(problem, Odds.FEW)
    advantages = {}
    for row, columns in enumerate(pairs.ties):
        if columns:
            halves = pairs.polynomials(HALF, (row, columns[0]))
            leads = (2 * (own - other) for _, own, other in halves)
            advantages[pairs.first.scores[row]] = sum(leads, fmpq_poly([]))
    return advantages


def value_of(formula: Expression, point: Mapping[Expression, Fraction | int]) -> Fraction:
    """A proof's formula at a rational point, to hold against the engine."""
    value = formula.xreplace({symbol: sympy.Rational(number) for symbol, number in point.items()})
    return Fraction(int(value.p), int(value.q))

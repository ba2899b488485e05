"""Proved bounds on chances at large N, for two classes.

Families that share no parents must be independent given the class. Every function returns
enclosures, whose midpoints are estimates, and a shortfall if ties or the allowance leave them wider
than its `tolerance`. Ask `obstacle` first whether the method applies.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from exact.engine.certified.fourier.families import ScoredFamily, scored_families
from exact.engine.certified.fourier.laws import TotalLaw
from exact.engine.certified.fourier.many_rivals import MOST_MODELS, ManyRivals
from exact.engine.certified.fourier.pairwise import from_pairwise
from exact.engine.certified.fourier.partitions import Partition, partitions
from exact.engine.certified.fourier.refinement import Reached, refined
from exact.engine.certified.fourier.totals import Total
from exact.engine.planner import Allowance, required
from exact.errors import InputError
from exact.measures import Measure
from exact.problems import ModelProblem
from exact.scoring.merits import direction
from exact.values import Enclosure, LogSum, Value, ball, ball_ends, enclose, ln, working_precision

# About ten truncations each lose this share of the tolerance.
_LOSS_PER_TOLERANCE = 1 / 200
_LEAST_LOSS = 1e-16
MOST_CELLS = 1 << 30
MOST_ROWS = 100_000


def obstacle(measure: Measure, n: int, cells: int) -> str | None:
    """Why these bounds do not apply to `n` rows in so many `cells`, if they do not."""
    if not measure.is_local:
        return f"certified bounds need a sum or product of cell scores, unlike {measure}"
    if n > MOST_ROWS or cells > MOST_CELLS:
        return f"certified bounds take at most {MOST_ROWS:,} rows and 2^30 cells"
    return None


def selection_chances(
    problem: ModelProblem, ws: Sequence[int], tolerance: float, allowance: Allowance
) -> Reached:
    """S(W) for each W in `ws`. With shared parents, W > 2 is bounded only through S(2)."""
    contested = sorted({w for w in ws if w > 1})
    if not contested:
        return Reached([enclose(1, 1)] * len(ws))
    truth, rivals = partitions(problem.truth, problem.rivals, problem.shared)
    loss = truncation_loss(tolerance, 1 / min(contested[-1] - 1, MOST_MODELS))
    scored = scored_families(problem.measure, [truth, *rivals], problem.n, loss, allowance)
    if contested == [2] or problem.shared:
        found = from_pairwise(scored, problem.shares, contested, tolerance)
    else:
        many = ManyRivals(scored, problem.shares, contested)
        found = refined(many.bounds, many.cost, tolerance, allowance, many.last_degree)
    by_w = dict(zip(contested, found.enclosures, strict=True))
    return Reached([by_w.get(w, enclose(1, 1)) for w in ws], found.shortfall)


@dataclass(frozen=True)
class ScoreBounds:
    """The score of the first of `families` on `n` rows, less that of a second if there is one.

    A product measure is read through its natural logarithm.

    >>> from exact import Model, measures
    >>> truth, _ = partitions(Model.symmetric(2, "0.7"), [])
    >>> errors = ScoreBounds(measures.ER, 1000, [truth], 1e-6)
    >>> round(float(errors.cumulative(Fraction(300))), 5), errors.quantile(Fraction(19, 20))
    (0.51559, Enclosure[324, 324])
    """

    measure: Measure
    n: int
    families: Sequence[Partition]
    tolerance: float

    def cumulative(self, score: Value) -> Enclosure:
        """The chance of at most `score`, which for one family is a product itself."""
        if self.measure.is_product and len(self.families) == 1:
            if not isinstance(score, Fraction) or score <= 0:
                raise InputError(f"a score of {self.measure.name} must be a fraction above 0")
            score = ln(score)
        found = self.at_most([score], self.tolerance)
        return required(found.shortfall or found.enclosures[0])

    def at_most(
        self, scores: Sequence[Value], tolerance: float, allowance: Allowance | None = None
    ) -> Reached:
        law = self._law(truncation_loss(tolerance), allowance)
        floors = [_floors(score, law.total.scored.unit) for score in scores]
        return law.refined(lambda: [law.at_most(*each) for each in floors], tolerance)

    def quantile(self, level: Fraction) -> Enclosure:
        """The least score x whose chance of at most x reaches `level`."""
        rarest = float(min(level, 1 - level))
        if rarest < 1e-6:
            raise InputError("a certified quantile needs a level from 0.000001 to 0.999999")
        width = self.tolerance * self.n  # Scores grow with N.
        law = self._law(truncation_loss(min(width, 1), rarest / (10 + self.n**0.5)))
        found = law.refined(lambda: [law.quantile(level, width / 64)], width)
        return required(found.shortfall or found.enclosures[0])

    def _law(self, loss: float, allowance: Allowance | None = None) -> TotalLaw:
        scored = scored_families(self.measure, self.families, self.n, loss, allowance)
        sign = direction(self.measure)  # It turns merits back into scores.
        signed = map(ScoredFamily.mapped, scored.families, (sign, -sign))
        return TotalLaw(Total(scored, list(signed)))


def truncation_loss(tolerance: float, share: float = 1.0) -> float:
    """The mass that each truncation may lose."""
    return max(min(tolerance, 0.1) * share * _LOSS_PER_TOLERANCE, _LEAST_LOSS)


def _floors(score: Value, unit: Fraction) -> tuple[int, int]:
    """Bounds on the floor of `score` in units."""
    with working_precision(128):
        low, high = ball_ends(ball(score)) if isinstance(score, LogSum) else (score, score)
    return low // unit, high // unit

"""Proved bounds on chances at large N, for two classes.

Families that share no parents must be independent given the class. Every function returns
enclosures, whose midpoints are estimates, and a shortfall if ties or the allowance leave them wider
than its `tolerance`. Ask `obstacle` first whether the method applies.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from exact.engine.certified.fourier.families import ScoredFamily, scored_families
from exact.engine.certified.fourier.laws import TotalLaw
from exact.engine.certified.fourier.many_rivals import MOST_MODELS, ManyRivals
from exact.engine.certified.fourier.misses import misses
from exact.engine.certified.fourier.pairwise import from_pairwise
from exact.engine.certified.fourier.partitions import Partition
from exact.engine.certified.fourier.refinement import Bounds, Reached, refined
from exact.engine.certified.fourier.totals import Total
from exact.engine.planner import Allowance
from exact.errors import InputError
from exact.measures import Measure
from exact.scoring.merits import direction
from exact.values import LogSum, Value, ball, ball_ends, enclose, working_precision

# About ten truncations each lose this share of the tolerance.
_LOSS_PER_TOLERANCE = 1 / 200
_LEAST_LOSS = 1e-16
_MISS_TOLERANCE = 0.05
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
    measure: Measure,
    truth: Partition,
    rivals: Sequence[Partition],
    n: int,
    ws: Sequence[int],
    tolerance: float,
    shares: Sequence[Fraction] | None = None,
    allowance: Allowance | None = None,
) -> Reached:
    """S(W) for each W in `ws`: the chance that `measure` picks `truth` on `n` rows, ties shared.

    Each of the W − 1 others is one of `rivals`, drawn in proportion to `shares`, or evenly. With
    shared parents, S(W) for W > 2 is bounded only through S(2).

    >>> from exact import Model, measures
    >>> from exact.engine.certified.fourier.partitions import partitions
    >>> truth, rivals = partitions(Model.symmetric(3, "0.69"), [Model.symmetric(2, "0.69")])
    >>> (chance,) = selection_chances(measures.BIC, truth, rivals, 100, [2], 1e-2).enclosures
    >>> chance.lower < 0.5042 < chance.upper
    True
    """
    contested, shares = sorted({w for w in ws if w > 1}), _shares(rivals, shares)
    if not contested:
        return Reached([enclose(1, 1)] * len(ws))
    loss = _loss(tolerance, 1 / min(contested[-1] - 1, MOST_MODELS))
    scored = scored_families(measure, [truth, *rivals], n, loss, allowance)
    if contested == [2] or truth.repeats != (1,):
        found = from_pairwise(scored, shares, contested, tolerance)
    else:
        many = ManyRivals(scored, shares, contested)
        found = refined(many.bounds, many.cost, tolerance, scored.allowance, many.last_degree)
    by_w = dict(zip(contested, found.enclosures, strict=True))
    return Reached([by_w.get(w, enclose(1, 1)) for w in ws], found.shortfall)


def cumulative_chances(
    measure: Measure,
    family: Partition,
    n: int,
    scores: Sequence[Value],
    tolerance: float,
    minus: Partition | None = None,
    allowance: Allowance | None = None,
) -> Reached:
    """For each of `scores`, the chance that `measure` gives `family` at most that on `n` rows.

    With `minus`, that family's score is subtracted first. A product measure is read through its
    natural logarithm.

    >>> from exact import Model, measures
    >>> from exact.engine.certified.fourier.partitions import partitions
    >>> truth, _ = partitions(Model.symmetric(2, "0.7"), [])
    >>> (chance,), _ = cumulative_chances(measures.ER, truth, 1000, [Fraction(300)], 1e-6)
    >>> round(float(chance), 5)
    0.51559
    """
    law = _law(measure, family, minus, n, _loss(tolerance), allowance)
    floors = [_floors(score, law.total.scored.unit) for score in scores]

    def bounds(degree: int) -> list[Bounds]:
        law.extend(degree)
        return [law.at_most(*each) for each in floors]

    return refined(bounds, law.cost, tolerance, law.total.scored.allowance, law.last_degree)


def quantiles(
    measure: Measure,
    family: Partition,
    n: int,
    levels: Sequence[Fraction],
    tolerance: float,
    minus: Partition | None = None,
) -> Reached:
    """For each of `levels`, the least score x whose chance of at most x reaches it.

    `measure`, `family`, `n` and `minus` are as for `cumulative_chances`. The `tolerance` is a
    width in the score's own unit. Raises InputError unless each level is between 0 and 1.

    >>> from exact import Model, measures
    >>> from exact.engine.certified.fourier.partitions import partitions
    >>> truth, _ = partitions(Model.symmetric(2, "0.7"), [])
    >>> quantiles(measures.ER, truth, 1000, [Fraction(19, 20)], 0.01).enclosures
    [Enclosure[324, 324]]
    """
    rarest = min(min(level, 1 - level) for level in levels)
    if rarest < 1e-6:
        raise InputError("a certified quantile needs a level from 0.000001 to 0.999999")
    law = _law(measure, family, minus, n, _loss(min(tolerance, 1), float(rarest) / (10 + n**0.5)))

    def bounds(degree: int) -> list[Bounds]:
        law.extend(degree)
        return [law.quantile(level, tolerance / 64) for level in levels]

    return refined(bounds, law.cost, tolerance, law.total.scored.allowance, law.last_degree)


def miss_chances(
    measure: Measure,
    truth: Partition,
    rivals: Sequence[Partition],
    n: int,
    ws: Sequence[int],
    shares: Sequence[Fraction] | None = None,
    allowance: Allowance | None = None,
) -> Reached:
    """1 − S(W) for each W in `ws`, with a width of 5% of itself or an end below 1e-30.

    `measure`, `truth`, `rivals`, `n` and `shares` are as for `selection_chances`. The bounds
    close only where a miss is rare, and for W > 2 where it is far rarer for two rivals to beat the
    truth at once. The families must share no parents.

    >>> from exact import Model, measures
    >>> from exact.engine.certified.fourier.partitions import partitions
    >>> model = Model.symmetric(1, "0.9")
    >>> (chance,) = miss_chances(measures.ER, *partitions(model, [model]), 200, [2]).enclosures
    >>> f"{float(chance):.1e}"
    '6.6e-21'
    """
    allowance, shares = allowance or Allowance(), _shares(rivals, shares)
    scored_at = partial(scored_families, measure, [truth, *rivals], n, allowance=allowance)
    return misses(scored_at, shares, ws, _MISS_TOLERANCE, _loss(_MISS_TOLERANCE), allowance)


def _shares(rivals: Sequence[Partition], sizes: Sequence[Fraction] | None) -> list[Fraction]:
    sizes = sizes or [Fraction(1)] * len(rivals)
    return [Fraction(size) / sum(sizes) for size in sizes]


def _loss(tolerance: float, share: float = 1.0) -> float:
    return max(min(tolerance, 0.1) * share * _LOSS_PER_TOLERANCE, _LEAST_LOSS)


def _law(
    measure: Measure,
    family: Partition,
    minus: Partition | None,
    n: int,
    loss: float,
    allowance: Allowance | None = None,
) -> TotalLaw:
    scored = scored_families(
        measure, [family] if minus is None else [family, minus], n, loss, allowance
    )
    signs = direction(measure), -direction(measure)  # They turn merits back into scores.
    return TotalLaw(Total(scored, list(map(ScoredFamily.mapped, scored.families, signs))))


def _floors(score: Value, unit: Fraction) -> tuple[int, int]:
    """Bounds on the floor of `score` in units."""
    with working_precision(128):
        low, high = ball_ends(ball(score)) if isinstance(score, LogSum) else (score, score)
    return low // unit, high // unit

"""1 − S(W) in proportion to itself, however small."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial

from exact.engine.certified.fourier.chances import truncation_loss
from exact.engine.certified.fourier.families import scored_families
from exact.engine.certified.fourier.many_rivals import MOST_MODELS
from exact.engine.certified.fourier.partitions import partitions
from exact.engine.certified.fourier.refinement import Bounds, refined
from exact.engine.certified.fourier.tails import CEILING_MARGIN, Tail
from exact.engine.planner import Allowance
from exact.problems import ModelProblem
from exact.runtime.budget import Cost
from exact.values import Enclosure

MISS_TOLERANCE = Fraction(1, 20)
LEAST_MISS = Fraction(1, 10**30)
_LEAST_LOSS = 1e-45
_LOSS_PER_CEILING = 40 / CEILING_MARGIN


def tilted_misses(problem: ModelProblem, ws: Sequence[int], allowance: Allowance) -> list[Bounds]:
    """Bounds on 1 − S(W) for each of `ws`, among rivals that share no parents.

    They close only where a miss is rare, and for W > 2 where it is far rarer for two rivals to beat
    the truth at once.
    """
    truth, rivals = partitions(problem.truth, problem.rivals)
    shares, tolerance = problem.shares, float(MISS_TOLERANCE)

    def tails(loss: float) -> list[Tail]:
        scored = scored_families(problem.measure, [truth, *rivals], problem.n, loss, allowance)
        ours, *theirs = scored.families
        return [Tail(scored, ours, rival.mapped(-1)) for rival in theirs]

    def mixed(values: Iterable[Fraction]) -> Fraction:
        return sum((s * each for s, each in zip(shares, values, strict=True)), Fraction(0))

    least = LEAST_MISS / min(max(ws), MOST_MODELS)
    rough = tails(1e-10)
    size = float(min(mixed(tail.ceiling for tail in rough) + least, Fraction(1)))
    loss = truncation_loss(tolerance)
    fine = tails(max(size * rough[0].chance * loss * _LOSS_PER_CEILING, _LEAST_LOSS))
    for tail in fine:
        tail.wind(tolerance)

    def bounds(degree: int) -> list[Bounds]:
        lower, upper = map(mixed, zip(*(tail.bounds(degree) for tail in fine), strict=True))
        return [(lower, upper)]

    def cost(degree: int) -> Cost:
        return sum((tail.cost(degree) for tail in fine), Cost())

    twice = mixed(tail.twice() for tail in fine) if max(ws) > 2 else Fraction(1)
    last, aim = max(tail.last_degree for tail in fine), tolerance * (0.8 if max(ws) > 2 else 1)
    width = partial(relative_width, least=least)
    (once,), _ = refined(bounds, cost, aim, allowance, last, width)
    return [_bonferroni(once, twice, w) for w in ws]


def relative_width(ends: Bounds, least: Fraction = LEAST_MISS) -> Fraction:
    """The width of bounds on a chance, over the chance. Below `least`, any bounds will do."""
    lower, upper = ends
    return (upper - lower) / max(lower, upper / 8) if upper >= least else Fraction(0)


def _bonferroni(once: Enclosure, twice: Fraction, w: int) -> Bounds:
    """That any of W − 1 rivals wins. Fewer rivals give a lower bound too, at times a better."""
    rivals = min(w - 1, int(once.lower / twice) + 1)
    lower = rivals * once.lower - math.comb(rivals, 2) * twice
    return lower, min((w - 1) * once.upper, Fraction(1))

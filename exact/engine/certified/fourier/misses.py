"""1 − S(W) in proportion to itself, however small."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from exact.engine.certified.fourier.families import ScoredFamilies
from exact.engine.certified.fourier.many_rivals import MOST_MODELS
from exact.engine.certified.fourier.refinement import Bounds, Reached, refined
from exact.engine.certified.fourier.tails import CEILING_MARGIN, Tail
from exact.engine.planner import Allowance, Shortfall
from exact.runtime.budget import Cost
from exact.values import Enclosure, enclose

_LEAST_MISS = Fraction(1, 10**30)
_LEAST_LOSS = 1e-45
_LOSS_PER_CEILING = 40 / CEILING_MARGIN


def misses(
    scored_at: Callable[[float], ScoredFamilies],
    shares: Sequence[Fraction],
    ws: Sequence[int],
    tolerance: float,
    loss: float,
    allowance: Allowance,
) -> Reached:
    """For the first family of those that `scored_at` builds for a given absolute loss.

    `tolerance` and `loss` are relative.
    """

    def tails(loss: float) -> list[Tail]:
        scored = scored_at(loss)
        ours, *theirs = scored.families
        return [Tail(scored, ours, rival.mapped(-1)) for rival in theirs]

    def mixed(values: Iterable[Fraction]) -> Fraction:
        return sum((s * each for s, each in zip(shares, values, strict=True)), Fraction(0))

    least = _LEAST_MISS / min(max(ws), MOST_MODELS)
    rough = tails(1e-10)
    size = float(min(mixed(tail.ceiling for tail in rough) + least, Fraction(1)))
    fine = tails(max(size * rough[0].chance * loss * _LOSS_PER_CEILING, _LEAST_LOSS))
    for tail in fine:
        tail.wind(min(tolerance, 0.5))

    def bounds(degree: int) -> list[Bounds]:
        lower, upper = map(mixed, zip(*(tail.bounds(degree) for tail in fine), strict=True))
        return [(lower, upper)]

    def cost(degree: int) -> Cost:
        return sum((tail.cost(degree) for tail in fine), Cost())

    twice = mixed(tail.twice() for tail in fine) if max(ws) > 2 else Fraction(1)
    last, aim = max(tail.last_degree for tail in fine), tolerance * (0.8 if max(ws) > 2 else 1)
    (once,), shortfall = refined(
        bounds, cost, aim, allowance, last, lambda ends: _relative_width(*ends, least)
    )
    found = _bonferroni(once, twice, ws)
    for w, each in zip(ws, found, strict=True):
        if _relative_width(each.lower, each.upper, _LEAST_MISS) > tolerance:
            # No tolerance of the user's applies here, so the refinement's advice would mislead.
            cause = "ties or the budget" if shortfall else "two rivals winning at once"
            reason = f"1 − S({w}) is only known to be in {each}, for {cause} keep the bounds apart"
            return Reached(found, Shortfall(reason))
    return Reached(found)


def _relative_width(lower: Fraction, upper: Fraction, least: Fraction) -> Fraction:
    return (upper - lower) / max(lower, upper / 8) if upper >= least else Fraction(0)


def _bonferroni(once: Enclosure, twice: Fraction, ws: Sequence[int]) -> list[Enclosure]:
    """That any of W − 1 rivals wins. Fewer rivals give a lower bound too, at times a better."""
    counts = [min(w - 1, int(once.lower / twice) + 1) for w in ws]
    return [
        enclose(
            count * once.lower - math.comb(count, 2) * twice, min((w - 1) * once.upper, Fraction(1))
        )
        for w, count in zip(ws, counts, strict=True)
    ]

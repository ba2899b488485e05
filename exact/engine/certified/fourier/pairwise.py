"""S(2) from the law of the difference of two scores, and what that alone says of S(W)."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from exact.engine.certified.fourier.families import ScoredFamilies
from exact.engine.certified.fourier.laws import TotalLaw
from exact.engine.certified.fourier.many_rivals import MOST_MODELS
from exact.engine.certified.fourier.refinement import Bounds, Reached, refined
from exact.engine.certified.fourier.totals import Total
from exact.engine.certified.rounding import UNDERFLOW, gamma, power
from exact.engine.planner import Shortfall
from exact.errors import argument
from exact.runtime.budget import Cost
from exact.values import enclose


def from_pairwise(
    scored: ScoredFamilies, shares: Sequence[Fraction], ws: Sequence[int], tolerance: float
) -> Reached:
    """S(W) for the first family of `scored`."""
    truth, *rivals = scored.families
    laws = [TotalLaw(Total(scored, [truth, rival.mapped(-1)])) for rival in rivals]
    # Rivals of one kind with no parents of their own all get the same score.
    alike = len(rivals) == 1 and all(sum(t.copies for t in s) == 1 for s in rivals[0].states)

    def mixed(difference: int) -> Bounds:
        pairs = list(
            zip(shares, (law.at_most(difference, difference) for law in laws), strict=True)
        )
        lower, upper = (sum((s * ends[end] for s, ends in pairs), Fraction(0)) for end in (0, 1))
        return 1 - upper, 1 - lower

    def bounds(degree: int, ws: Sequence[int]) -> list[Bounds]:
        for law in laws:
            law.extend(degree)
        # A difference below 0 is below −1 or within the rounding, which `at_most` allows for.
        wins, holds = mixed(0), mixed(-1)
        found = []
        for w in ws:
            tie = Fraction(1, w) if w == 2 or alike else Fraction(1, 2)
            lower, upper = (win + tie * (hold - win) for win, hold in zip(wins, holds, strict=True))
            found.append((lower if w == 2 or alike else _power_below(wins[0], w - 1), upper))
        return found

    def cost(degree: int) -> Cost:
        return sum((law.cost(degree) for law in laws), Cost())

    last, degrees = max(law.last_degree for law in laws), [0]
    if alike or ws == [2]:
        return refined(lambda degree: bounds(degree, ws), cost, tolerance, scored.allowance, last)

    def pairwise(degree: int) -> list[Bounds]:
        degrees.append(degree)
        return bounds(degree, [2])

    refined(pairwise, cost, tolerance, scored.allowance, last)
    reached = [enclose(*each) for each in bounds(degrees[-1], ws)]
    width = float(max(each.upper - each.lower for each in reached))
    reason = (
        f"with shared parents S(W) is bounded through S(2) alone, here to a width of "
        f"{width:.2g}; ask for W = 2, or raise {argument('tolerance')}"
    )
    return Reached(reached, Shortfall(reason, width) if width > tolerance else None)


def _power_below(chance: Fraction, exponent: int) -> Fraction:
    """Rivals are independent given the truth's data, so Jensen's inequality gives this bound."""
    if exponent > MOST_MODELS:
        return Fraction(0)
    raised = power(np.array([float(chance)]), exponent)[0] - UNDERFLOW
    return max(Fraction(raised) * (1 - Fraction(gamma(2 * exponent + 1))), Fraction(0))

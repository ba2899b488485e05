"""Where the scores and the posterior disagree, and what that costs.

A score pair's lead is P(first true, pair) − P(second true, pair), negated if higher scores are
better. Coherence asks that along a row it be negative before the tie, 0 at it, and positive after.
"""

from dataclasses import dataclass
from fractions import Fraction

from exact.engine.helman.joint.laws import FactoredLaw
from exact.engine.helman.joint.score_pairs import ScorePairs
from exact.measures import LOWER
from exact.measures.definition import Better
from exact.values import quotient

_MOST_EXPANDED_PAIRS = 100_000


@dataclass(frozen=True)
class Violations:
    """The first violating (row, column), if there is one, and the regret."""

    first: tuple[int, int] | None
    regret: Fraction


def find_violations(pairs: ScorePairs, better: Better, prior: Fraction) -> Violations:
    """The best rule gains a violating lead's size over the scores' rule, or half of it at a tie."""
    ours, theirs, denominator = pairs.posterior_scales(prior)
    is_large = len(pairs.first.scores) * len(pairs.second.scores) > _MOST_EXPANDED_PAIRS
    direction = 1 if better is LOWER else -1
    if is_large and isinstance(pairs.forward, FactoredLaw):
        from exact.engine.helman.joint.sign_filter import scan_factors

        first, doubled_loss = scan_factors(pairs, ours, theirs, direction)
    else:
        first, doubled_loss = scan_expanded(pairs, ours, theirs, direction)
    return Violations(first, quotient(doubled_loss, 2 * denominator))


def scan_expanded(
    pairs: ScorePairs, ours: int, theirs: int, direction: int
) -> tuple[tuple[int, int] | None, int]:
    """The first violating (row, column), and twice the sum of the violating leads' sizes."""
    first, doubled_loss = None, 0
    for (row, column), own, other in pairs.cells():
        lead, tie = direction * int(own * ours - other * theirs), pairs.ties[row]
        error = (lead > 0) - (lead < 0) - (column >= tie.stop) + (column < tie.start)
        doubled_loss += error * lead
        if error and first is None:
            first = row, column
    return first, doubled_loss

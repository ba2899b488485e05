"""Where the scores and the posterior disagree, and what that costs."""

from dataclasses import dataclass
from fractions import Fraction

from flint import fmpz

from exact.analysis.lookups import row_blocks
from exact.analysis.score_pairs import ScorePairs
from exact.measures import LOWER
from exact.measures.definition import Better
from exact.values import quotient


@dataclass(frozen=True)
class Violations:
    """The first violating (row, column), if there is one, and the regret."""

    first: tuple[int, int] | None
    regret: Fraction


def find_violations(pairs: ScorePairs, better: Better, prior: Fraction) -> Violations:
    """Compare P(first true, pair) with P(second true, pair) at every score pair.

    The best rule gains their difference over the score's rule where that picks the less
    probable model, and half of it where the scores tie.
    """
    ours, theirs, denominator = pairs.posterior_scales(prior)
    if better is not LOWER:
        ours, theirs = -ours, -theirs
    columns = range(len(pairs.second.scores))
    first, doubled_loss = None, fmpz(0)
    for rows in row_blocks(pairs.first.scores, columns):
        forward, backward = pairs.block(rows, columns)
        # Coherence asks that a lead be negative before the row's tie, 0 at it, and positive after.
        leads = (forward * ours - backward * theirs).tolist()
        for row, lead, own, other in zip(
            rows, leads, forward.tolist(), backward.tolist(), strict=True
        ):
            tie = pairs.ties[row]
            wrong = [c for c in range(tie.start) if lead[c] >= 0 and (own[c] or other[c])]
            wrong += [c for c in tie if lead[c]]
            wrong += [c for c in columns[tie.stop :] if lead[c] <= 0 and (own[c] or other[c])]
            if wrong and first is None:
                first = row, wrong[0]
            doubled_loss += sum(abs(lead[c]) * (1 if c in tie else 2) for c in wrong)
    return Violations(first, quotient(doubled_loss, 2 * denominator))

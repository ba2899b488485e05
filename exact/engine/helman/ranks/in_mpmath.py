"""S(W) at large W in mpmath. Arb certifies the digits, and the two must agree."""

from fractions import Fraction
from functools import cache
from typing import Any

from mpmath import MPContext

from exact.engine.helman.ranks.law import RankLaw
from exact.errors import ExactError
from exact.results import readable
from exact.runtime.budget import checkpoint
from exact.values import Enclosure, Tiny

_GUARD_BITS = 64


def confirm(ranks: RankLaw, w: int, factor: Fraction, certified: Enclosure | Tiny) -> None:
    """Compute factor·S(w), and fail unless it lies in `certified`."""
    bounds = certified.mantissa if isinstance(certified, Tiny) else certified
    exponent = certified.exponent if isinstance(certified, Tiny) else 0
    mp = MPContext()  # Our own, so that no precision is shared with the user or another thread.
    mp.prec = 4 * bounds.digits + _GUARD_BITS + exponent.bit_length()
    value = chance_in(mp, ranks, w) * factor.numerator / factor.denominator / mp.mpf(10) ** exponent
    rounding = mp.ldexp(value, -4 * bounds.digits - 8)
    lower, upper = (mp.mpf(end.numerator) / end.denominator for end in (bounds.lower, bounds.upper))
    if not lower - rounding <= value <= upper + rounding:
        raise ExactError(
            f"mpmath and Arb disagree on S(W) at W = {readable(w)}, so neither value is given; "
            "please report this as a bug"
        )


def chance_in(mp: Any, ranks: RankLaw, w: int) -> Any:
    """S(w) for w ≥ 2 at the precision of the context `mp`, as a sum of positive terms."""
    whole, models, total = int(ranks.rival_denominator), mp.mpf(w), mp.zero
    best = int(max(tie + worse for tie, worse in ranks.weights))
    # A term whose power is e^−reach times the largest power is below the last bit of the sum.
    reach = mp.prec + ranks.exact_bits(1) + w.bit_length()

    def log_ratio(part: int, of: int) -> Any:
        return -mp.log1p(mp.mpf(of - part) / part)

    @cache
    def unbeaten(part: int) -> Any:
        return mp.exp((models - 1) * log_ratio(part, whole))

    for rank, weight in ranks.weights.items():
        checkpoint()
        tie, worse = map(int, rank)
        if (w - 1) * (best - tie - worse) > best * reach:
            continue
        term = unbeaten(tie + worse) * int(weight)
        if tie:
            surely_tied = w * tie > (tie + worse) * mp.prec
            any_tie = (
                1 if surely_tied or not worse else -mp.expm1(models * log_ratio(worse, tie + worse))
            )
            term = term * any_tie * (tie + worse) / (models * tie)
        total += term
    return total / int(ranks.truth_denominator)

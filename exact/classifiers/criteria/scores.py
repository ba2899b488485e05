"""Exact scores that are worked out only when their certified enclosures cannot order them."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import arb, fmpq

from exact.values import Factored, Value, ball, exact_sum, factored_product, ln, power, quotient


class LazyScore(NamedTuple):
    """A ball that certainly holds the score, and the way to its exact value."""

    enclosure: arb
    exact: Callable[[], Value]


@lru_cache(maxsize=1 << 12)
def known(value: Value | int) -> LazyScore:
    return LazyScore(ball(value), lambda: exact_sum([value]))


def total(scores: Iterable[LazyScore]) -> LazyScore:
    parts = list(scores)
    if len(parts) == 1:
        return parts[0]
    enclosure = sum([part.enclosure for part in parts], arb(0))
    return LazyScore(enclosure, lambda: exact_sum(part.exact() for part in parts))


def rational_sum(terms: Sequence[fmpq]) -> LazyScore:
    return LazyScore(sum(map(arb, terms), arb(0)), lambda: _fraction(_balanced_sum(terms)))


def log_loss(chances: Sequence[fmpq], times: Sequence[int]) -> LazyScore:
    """−Σ times · ln(chance)."""
    product = arb(1)
    for chance, repeats in zip(chances, times, strict=True):
        product *= arb(chance) ** repeats

    def exact() -> Value:
        return -ln(factored_product(map(power, map(_fraction, chances), times)))

    return LazyScore(-product.log(), exact)


def negative_log(product: Factored) -> LazyScore:
    value = -ln(product)
    return LazyScore(ball(value), lambda: value)


def least(scores: Sequence[LazyScore], within: float = 0.0) -> tuple[int, ...]:
    """The positions of the least score. `within` widens a tie, for numerical scores only."""
    ceiling = min(score.enclosure.upper() for score in scores) + within
    rivals = [at for at, score in enumerate(scores) if not score.enclosure > ceiling]
    if len(rivals) == 1 or within:
        return tuple(rivals)
    values = [scores[at].exact() for at in rivals]
    lowest = min(values)
    return tuple(at for at, value in zip(rivals, values, strict=True) if value == lowest)


def _fraction(value: fmpq) -> Fraction:
    return quotient(value.p, value.q)


def _balanced_sum(terms: Sequence[fmpq]) -> fmpq:
    if len(terms) == 1:
        return terms[0]
    half = len(terms) // 2
    return _balanced_sum(terms[:half]) + _balanced_sum(terms[half:])

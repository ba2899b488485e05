"""Integers split into coprime parts, without ever factoring a large one."""

import math
from collections.abc import Iterable
from functools import lru_cache

from flint import fmpz

FACTORED_BELOW = 2**40
SMALL_PRIME_BOUND = 1000
_SMALL_PRIMORIAL = math.prod(p for p in range(2, SMALL_PRIME_BOUND) if fmpz(p).is_prime())


@lru_cache(maxsize=1 << 17)  # The families of a large table share their rising factorials.
def easy_factors(integer: int) -> tuple[tuple[int, int], ...]:
    """(factor, exponent) pairs. Every factor is prime, except perhaps one large one."""
    factors = []
    if integer >= FACTORED_BELOW:
        for prime, _ in fmpz(math.gcd(integer, _SMALL_PRIMORIAL)).factor():
            exponent, integer = remove_factor(integer, int(prime))
            factors.append((int(prime), exponent))
    if integer >= FACTORED_BELOW:
        return (*factors, (integer, 1))
    return (*factors, *((int(prime), int(exponent)) for prime, exponent in fmpz(integer).factor()))


def remove_factor(integer: int, factor: int) -> tuple[int, int]:
    """(e, rest) with integer = factor^e · rest and e as large as possible."""
    if integer % factor:
        return 0, integer
    squares, rest = remove_factor(integer // factor, factor * factor)
    return (2 * squares + 1, rest) if rest % factor else (2 * squares + 2, rest // factor)


def coprime_base(integers: Iterable[int]) -> list[int]:
    """Pairwise coprime integers whose powers multiply to each of `integers`, found by gcds.

    >>> coprime_base([12, 18, 35])
    [2, 3, 35]
    """
    base: list[int] = []
    pending = list(set(integers))
    while pending:
        candidate = pending.pop()
        if candidate == 1:
            continue
        for index, member in enumerate(base):
            common = math.gcd(candidate, member)
            if common > 1:
                del base[index]
                pending += [common, *(remove_factor(n, common)[1] for n in (candidate, member))]
                break
        else:
            base.append(candidate)
    return sorted(base)


def exponents_over(integer: int, base: Iterable[int]) -> dict[int, int]:
    """The nonzero exponents of `integer` over a coprime base that generates it."""
    exponents = ((member, remove_factor(integer, member)[0]) for member in base)
    return {member: exponent for member, exponent in exponents if exponent}

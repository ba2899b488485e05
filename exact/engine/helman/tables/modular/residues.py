"""Arithmetic modulo a prime on arrays.

Residues are whole numbers held in doubles, between −p/2 and p/2. The primes are small enough that
every sum of products stays below 2^53, so no operation ever rounds.
"""

import math
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from flint import fmpz, fmpz_mat
from numpy.typing import NDArray

Residues: TypeAlias = NDArray[np.float64]


def primes_past(bound: int, terms: int) -> list[int]:
    """Primes with a product above `bound`, for which `terms` products add up to under 2^52."""
    primes, product, candidate = [], 1, math.isqrt(2**54 // terms) - 2
    while product <= bound:
        if fmpz(candidate).is_prime():
            primes.append(candidate)
            product *= candidate
        candidate -= 1
    return primes


def reduced(values: Residues, prime: int) -> Residues:
    multiple = values * (1 / prime)
    np.rint(multiple, out=multiple)
    multiple *= prime
    return np.subtract(values, multiple, out=multiple)


def residues(integers: Iterable[int], prime: int) -> Residues:
    return reduced(np.array([integer % prime for integer in integers], dtype=np.float64), prime)


def inverses(values: Residues, prime: int) -> Residues:
    return residues((pow(int(value), -1, prime) for value in values.tolist()), prime)


def powers(bases: Residues, count: int, prime: int) -> Residues:
    """table[i, e] = bases[i]^e for e below `count`."""
    table, known = np.ones((max(count, 2), len(bases))), 1
    table[1] = bases
    while known + 1 < count:  # The powers up to `known`, times the last, give as many again.
        more = min(known, count - 1 - known)
        table[known + 1 : known + 1 + more] = reduced(table[1 : 1 + more] * table[known], prime)
        known += more
    return np.ascontiguousarray(table[:count].T)


def rebuilt(by_prime: Residues, primes: list[int]) -> list[fmpz]:
    """The integers below the primes' product that have the residues by_prime[prime, entry].

    This is the Chinese remainder theorem in Lagrange's form, for all entries in one matrix product.
    """
    modulus = fmpz(math.prod(primes))
    basis = [(modulus // p) * pow(int(modulus // p % p), -1, p) for p in primes]
    sums = fmpz_mat([basis]) * fmpz_mat(by_prime.astype(np.int64).tolist())
    return [total % modulus for total in sums.entries()]

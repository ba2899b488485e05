"""Steps that several proofs share, and the symbols that they are written in.

A range is built into a symbol: N ≥ h is written N = h + m, and 1/2 < pr < 1 as `NOISY_PR`.
h and m are any whole numbers from 0, and s and t any positive reals.
"""

from collections.abc import Iterator

import sympy
from sympy import binomial, oo

from proofs.checking.obligations import Argued, Expression, Identity, Limit, Obligation, Positive

h, m = sympy.symbols("h m", integer=True, nonnegative=True)
N = sympy.Symbol("N", integer=True, positive=True)
s, t, p, Q2 = sympy.symbols("s t p q′", positive=True)
x = sympy.Symbol("x")
HALF = sympy.Rational(1, 2)
NOISY_PR = (1 + 2 * s) / (2 + 2 * s)

# A union bound on the chance that two of N rows share one of q′ cells.
COLLISION = N * (N - 1) / (2 * Q2)


def uncancelled(top: Expression, bottom: Expression) -> Expression:
    """A quotient as it is written, so that the cancelling is a step which can be seen."""
    return sympy.Mul(top, sympy.Pow(bottom, -1, evaluate=False), evaluate=False)


def level(rows: Expression, hits: Expression, pr: Expression) -> Expression:
    """The likelihood of `rows` rows with so many hits."""
    return pr**hits * (1 - pr) ** (rows - hits)


def binomial_chance(rows: Expression, hits: Expression, pr: Expression) -> Expression:
    return binomial(rows, hits) * level(rows, hits, pr)


def binomial_law() -> Iterator[Obligation]:
    """Independent rows, each a hit with chance p, have B(N, h, p) hits. By induction on N."""
    chance = binomial_chance
    yield Argued("The rows are independent, so induction on N gives the law of their hits.")
    yield Identity("no rows have no hits", chance(0, 0, p), 1)
    yield Identity("one more row, still no hit", chance(m + 1, 0, p), (1 - p) * chance(m, 0, p))
    yield Identity("one more row, all hits", chance(m + 1, m + 1, p), p * chance(m, m, p))
    rows = h + m + 1
    yield Identity(
        "one more row, any other count (divided by its likelihood)",
        binomial(rows + 1, h + 1),
        (p * chance(rows, h, p) + (1 - p) * chance(rows, h + 1, p)) / level(rows + 1, h + 1, p),
    )


def levels_ascend() -> Iterator[Obligation]:
    """For 1/2 < pr < 1 the likelihood tells the number of hits, and rises with it."""
    step = level(h + m + 1, h + 1, p) / level(h + m + 1, h, p)
    yield Identity("one more hit multiplies the likelihood by the odds", step, p / (1 - p))
    yield Positive("those odds exceed 1", NOISY_PR / (1 - NOISY_PR) - 1)


def levels_without_noise() -> Iterator[Obligation]:
    """At pr = 1 the likelihood tells only whether all rows hit, so Theorem 3.4 does not apply."""
    yield Identity("at pr = 1, N hits score 1", level(N, N, 1), 1)
    yield Identity("and fewer score 0", level(h + m + 1, h, 1), 0)
    yield Identity("the truth never has fewer", binomial_chance(h + m + 1, h, 1), 0)
    yield Argued(
        "So at pr = 1 the truth scores 1. Whatever the labels, each row falls in a rival's cell of "
        "its own class with chance 1/2, independently of the other rows and rivals. A rival thus "
        "ties with chance 2^−N, and otherwise does worse."
    )


def complex_models_are_pure() -> Iterator[Obligation]:
    """With N fixed, a model of many cells has only pure cells, whatever the labels."""
    yield Argued(
        "Rows in different cells of M′ leave every cell pure. Each pair of rows shares a cell "
        "with chance 1/q′, also given a true M's cells and labels, so M′ is pure with chance at "
        "least 1 − δ, where δ = C(N, 2)/q′."
    )
    yield Identity("δ counts the pairs of rows", binomial(m + 2, 2) / Q2, COLLISION.subs(N, m + 2))
    yield Limit("δ vanishes as q′ grows", COLLISION, Q2, oo, 0)


def larger_power(base: Expression, smaller: Expression) -> Iterator[Obligation]:
    """base^N > smaller^N for every N ≥ 1, by induction."""
    yield Argued("Two powers keep the order of their bases, by induction on the exponent.")
    yield Positive("the smaller base is not negative", smaller, or_zero=True)
    yield Positive("the larger base exceeds it", base - smaller)
    low = sympy.Symbol("low", nonnegative=True)
    yield Positive("and so does each next power", base * (low + t) - smaller * low)

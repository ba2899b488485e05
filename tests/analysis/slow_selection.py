"""S(W) by listing datasets, and by the paper's formula in mpmath. No engine is used."""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product

import mpmath

from exact import measures
from tests import brute_force, cases


def goodness(name, rows, thetas):
    """A score for which higher is better."""
    value = brute_force.score(name, rows, thetas)
    if isinstance(value, tuple):
        logarithm = measures.log2 if name.startswith("mdl") else measures.ln
        value = value[0] + logarithm(value[1]) / 2
    return -value if name in ("er", "xer", "mdl", "mdl-lb") else value


def ranks(name, truth, rivals, n, shares, shared=0):
    """{(chance that a rival ties, that it does worse): probability}, given the truth's rows."""
    thetas, found = cases.thetas(truth), defaultdict(Fraction)
    one_row = list(product(range(len(thetas)), (0, 1)))
    for rows, orders in Counter(tuple(sorted(r)) for r in product(one_row, repeat=n)).items():
        chance = math.prod((thetas[c] if y else 1 - thetas[c]) / len(thetas) for c, y in rows)
        ours, tie, worse = goodness(name, rows, thetas), Fraction(0), Fraction(0)
        for rival, share in zip(rivals, shares, strict=True):
            own = rival.cells >> shared
            for cells in product(range(own), repeat=n):
                seen = [
                    (cell // (len(thetas) >> shared) * own + extra, label)
                    for (cell, label), extra in zip(rows, cells, strict=True)
                ]
                theirs = goodness(name, seen, cases.thetas(rival))
                tie += Fraction(share, sum(shares) * own**n) * (theirs == ours)
                worse += Fraction(share, sum(shares) * own**n) * (theirs < ours)
        found[tie, worse] += chance * orders
    return found


def picked(found, w):
    """Sums over the number of rivals that tie."""
    return sum(
        chance * math.comb(w - 1, r) * tie**r * worse ** (w - 1 - r) / (r + 1)
        for (tie, worse), chance in found.items()
        for r in range(w)
    )


def by_hits(n, pr, w, digits):
    """Theorem 5.2 as printed, at a precision that outlasts its cancellation."""
    context = mpmath.mp.clone()
    context.dps = digits + n + 2 * len(str(w)) + 20
    pr, below, total = context.mpf(pr.numerator) / pr.denominator, context.mpf(0), 0
    for hits in range(n + 1):
        tie = context.mpf(math.comb(n, hits)) / 2**n
        powers = [context.exp(w * context.log(b)) if b else 0 for b in (below + tie, below)]
        total += 2**n * pr**hits * (1 - pr) ** (n - hits) * (powers[0] - powers[1])
        below += tie
    return Fraction(context.nstr(total / w, digits + 15))

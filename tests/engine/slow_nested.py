"""The chance that more parents win, from every table of counts and the textbook formulas."""

import itertools
import math
from fractions import Fraction
from functools import cache

import numpy as np


def compositions(n, parts):
    for bars in itertools.combinations(range(n + parts - 1), parts - 1):
        yield tuple(b - a - 1 for a, b in itertools.pairwise((-1, *bars, n + parts - 1)))


@cache
def cell_factor(name, counts, q, alpha):
    """A rational that is higher for a better cell, and multiplies over cells."""
    total = sum(counts)
    if name == "er":
        return Fraction(1, 2 ** (total - max(counts)))
    if name in ("ll", "bic"):
        return math.prod(Fraction(count, total) ** count for count in counts if count)
    prior = Fraction(1) if name == "k2" else Fraction(alpha) / (q * len(counts))
    above = math.prod(prior + step for count in counts for step in range(count))
    return Fraction(above) / math.prod(prior * len(counts) + step for step in range(total))


def won_and_tied(weights, name, n, alpha=1):
    states, extras, classes = np.shape(weights)
    flat = [int(weight) for weight in np.ravel(np.array(weights, object))]
    possible = [at for at, weight in enumerate(flat) if weight]
    penalty = n ** (states * (extras - 1) * (classes - 1)) if name == "bic" else 1
    won = tied = 0
    for counts in compositions(n, len(possible)):
        table = np.zeros(len(flat), int)
        table[possible] = counts
        table = table.reshape(states, extras, classes)
        ratio = Fraction(1)
        for cells, merged in zip(table.tolist(), table.sum(axis=1).tolist(), strict=True):
            for cell in cells:
                ratio *= cell_factor(name, tuple(cell), states * extras, alpha)
            ratio /= cell_factor(name, tuple(merged), states, alpha)
        ways = math.factorial(n) // math.prod(map(math.factorial, counts))
        mass = ways * math.prod(flat[at] ** c for at, c in zip(possible, counts, strict=True))
        won += mass * (ratio**2 > penalty)
        tied += mass * (ratio**2 == penalty)
    return Fraction(won, sum(flat) ** n), Fraction(tied, sum(flat) ** n)

"""An adapter whose K2 score counts only the classes that occur: a fault, for `exact check`."""

from collections import Counter
from math import lgamma

SCORES = ["k2"]


def local_score(score, cardinalities, rows, parents, alpha):
    r = len({row[-1] for row in rows})  # It should be cardinalities[-1].
    pairs = [(tuple(row[p] for p in parents), row[-1]) for row in rows]
    value = sum(lgamma(n + 1) for n in Counter(pairs).values())
    return value + sum(lgamma(r) - lgamma(n + r) for n in Counter(c for c, _ in pairs).values())

"""The rules, written plainly on the brute force's scores. Nothing here comes from the package."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations

import mpmath

from tests import brute_force

TIE = mpmath.mpf(10) ** -40


def scorer(name, rows, sizes):
    """From (child, parents) pairs to their merit on `rows`, to 60 digits."""

    @cache
    def family(child, parents):
        cells = tuple(sorted((tuple(row[p] for p in parents), row[child]) for row in rows))
        q = math.prod(sizes[parent] for parent in parents)
        a, x = brute_force.merit(name, cells, len(parents), q, sizes[child])
        added = mpmath.mpf(a.numerator) / a.denominator if isinstance(a, Fraction) else a
        return added + mpmath.log(mpmath.mpf(x.numerator) / x.denominator) / 2

    def merit(families):
        with mpmath.workdps(60):
            return sum(family(child, tuple(sorted(parents))) for child, parents in families)

    return merit


def at_least(merit, other):
    with mpmath.workdps(60):
        return merit >= other - TIE


def is_acyclic(edges, size):
    return any(all(order[a] < order[b] for a, b in edges) for order in permutations(range(size)))


def climb(merit, size, first_tie=False, allowed=lambda edges: True, edges=frozenset()):
    """{the edges that a hill climb ends with: their chance}, when ties go by lot."""

    def value(graph):
        return merit([(c, [p for p, child in graph if child == c]) for c in range(size)])

    @cache
    def ends(edges):
        pairs = sorted(permutations(range(size), 2))
        moves = [edges | {pair} for pair in pairs if pair not in edges]
        moves += [edges - {pair} for pair in pairs if pair in edges]
        moves += [edges - {pair} | {pair[::-1]} for pair in pairs if pair in edges]
        moves = [move for move in moves if is_acyclic(move, size) and allowed(move)]
        best = max(map(value, moves), default=None)
        if best is None or at_least(value(edges), best):
            return {edges: Fraction(1)}
        tied = [move for move in moves if at_least(value(move), best)][: 1 if first_tie else None]
        found = Counter()
        for move in tied:
            for end, chance in ends(move).items():
                found[end] += chance / len(tied)
        return dict(found)

    return ends(edges)


@cache
def dags(size):
    """Every DAG on `size` nodes as a set of edges: each is a part of some complete one."""
    found = set()
    for order in permutations(range(size)):
        pairs = list(combinations(order, 2))
        found.update(frozenset(e) for k in range(len(pairs) + 1) for e in combinations(pairs, k))
    return [
        (edges, [(c, [p for p, child in edges if child == c]) for c in range(size)])
        for edges in found
    ]


def best(merit, size, allowed=lambda edges: True):
    """The edges of every best DAG, from the merits of all of them."""
    merits = {edges: merit(families) for edges, families in dags(size) if allowed(edges)}
    top = max(merits.values())
    return {edges for edges, each in merits.items() if at_least(each, top)}

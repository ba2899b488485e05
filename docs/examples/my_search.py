"""An adapter for `exact check`. Its hill climber has a fault: it never reverses an edge."""

from collections import Counter
from itertools import permutations
from math import log, prod

CHECKS = ["climb/bic"]


def bic(cardinalities, rows, edges):
    total = 0.0
    for child, states in enumerate(cardinalities):
        parents = [parent for parent, head in edges if head == child]
        cells = Counter(tuple(row[at] for at in parents) for row in rows)
        counts = Counter((tuple(row[at] for at in parents), row[child]) for row in rows)
        total += sum(count * log(count / cells[cell]) for (cell, _), count in counts.items())
        total -= log(len(rows)) / 2 * (states - 1) * prod(cardinalities[at] for at in parents)
    return total


def leads_to(edges, start, goal):
    return start == goal or any(leads_to(edges, b, goal) for a, b in edges if a == start)


def climb(score, cardinalities, rows, alpha):
    """Returns (parent, child) pairs of columns. A row lists each column's state, from 0."""
    edges = set()
    while True:
        pairs = permutations(range(len(cardinalities)), 2)
        moves = [edges | {(a, b)} for a, b in pairs if not leads_to(edges, b, a)]
        moves += [edges - {edge} for edge in edges]
        best = max(moves, key=lambda graph: bic(cardinalities, rows, graph))
        if bic(cardinalities, rows, best) < bic(cardinalities, rows, edges) + 1e-9:
            return sorted(edges)
        edges = best

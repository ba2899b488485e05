"""An adapter for a library that is right, written from the definitions alone."""

import math
import random
from itertools import combinations, pairwise, permutations, product

from tests.oracle import reference

SCORES = ["ll", "bic", "k2", "bdeu"]
CHECKS = [
    *("cpdag", "equivalent", "distance", "d-separated"),
    *("best/bic", "best/bdeu", "tree", "climb/k2"),
    *("query", "fit/ml", "fit/k2", "fit/bdeu", "sample", "sample-given"),
]
local_score = reference.reported


def edges(parents):
    return {(parent, child) for child, own in enumerate(parents) for parent in own}


def ordered(order, pairs):
    return [[p for p in order[: order.index(c)] if {p, c} in pairs] for c in sorted(order)]


def colliders(parents):
    pairs = list(map(set, edges(parents)))
    return {
        (a, b, child)
        for child, own in enumerate(parents)
        for a, b in combinations(sorted(own), 2)
        if {a, b} not in pairs
    }


def equivalent(first, second):
    skeletons = [set(map(frozenset, edges(each))) for each in (first, second)]
    return skeletons[0] == skeletons[1] and colliders(first) == colliders(second)


def cpdag(parents):
    pairs = list(map(set, edges(parents)))
    dags = (ordered(order, pairs) for order in permutations(range(len(parents))))
    return set().union(*(edges(dag) for dag in dags if equivalent(dag, parents)))


def distance(first, second):
    return len(set(map(frozenset, cpdag(first) ^ cpdag(second))))


def descendants(parents, node):
    return {node}.union(*(descendants(parents, c) for p, c in edges(parents) if p == node))


def d_separated(parents, first, second, given, below=descendants):
    arrows = edges(parents)

    def is_open(path):
        if not all((a, b) in arrows or (b, a) in arrows for a, b in pairwise(path)):
            return False
        return all(
            bool(below(parents, b) & set(given)) if {(a, b), (c, b)} <= arrows else b not in given
            for a, b, c in zip(path, path[1:], path[2:], strict=False)
        )

    others = set(range(len(parents))) - {first, second}
    middles = (each for size in range(len(others) + 1) for each in permutations(others, size))
    return not any(is_open((first, *middle, second)) for middle in middles)


def scorer(score, cardinalities, rows, alpha, local=local_score):
    known = {}

    def family(child, parents):
        key = child, tuple(sorted(parents))
        if key not in known:
            order = [*(at for at in range(len(cardinalities)) if at != child), child]
            table = [[row[at] for at in order] for row in rows]
            sizes = [cardinalities[at] for at in order]
            known[key] = local(score, sizes, table, list(map(order.index, key[1])), alpha)
        return known[key]

    return family


def best(score, cardinalities, rows, alpha, most=9, local=local_score):
    family = scorer(score, cardinalities, rows, alpha, local)

    def along(order):
        for child in sorted(order):
            earlier = order[: order.index(child)]
            sets = (s for k in range(min(len(earlier), most) + 1) for s in combinations(earlier, k))
            yield max(sets, key=lambda parents: family(child, parents))

    dags = (list(along(order)) for order in permutations(range(len(cardinalities))))
    return edges(max(dags, key=lambda dag: sum(map(family, range(len(dag)), dag))))


def tree(cardinalities, rows, root):
    return best("ll", cardinalities, rows, None, most=1)


def climb(score, cardinalities, rows, alpha, steps=99, deletes=True, reverses=True):
    family, nodes = scorer(score, cardinalities, rows, alpha), range(len(cardinalities))

    def total(arrows):
        if not any(all(o.index(a) < o.index(b) for a, b in arrows) for o in permutations(nodes)):
            return -math.inf
        return sum(family(child, [p for p, c in arrows if c == child]) for child in nodes)

    found = set()
    for _ in range(steps):
        moves = [found ^ {edge} for edge in permutations(nodes, 2) if deletes or edge not in found]
        moves += [found ^ {edge, edge[::-1]} for edge in found if reverses]
        if total(step := max(moves, key=total)) <= total(found) + 1e-9:
            break
        found = step
    return found


def joint(network, given):
    """Each possible row of labels, with its chance."""
    states, law = network["states"], {}
    for row in product(*(range(len(own)) for own in states)):
        labels, chance = tuple(map(list.__getitem__, states, row)), 1
        for child, own in enumerate(network["parents"]):
            cell = list(product(*(range(len(states[p])) for p in own))).index(
                tuple(row[p] for p in own)
            )
            chance *= network["tables"][child][cell][row[child]]
        if all(labels[at] == state for at, state in given):
            law[labels] = chance
    return law


def query(network, variable, given):
    law = joint(network, given)
    sums = [
        sum(p for row, p in law.items() if row[variable] == s) for s in network["states"][variable]
    ]
    return [each / sum(sums) for each in sums]


def fit(estimator, cardinalities, rows, parents, alpha):
    cells, r = list(product(*(range(cardinalities[p]) for p in parents))), cardinalities[-1]
    added = {"ml": 0, "k2": 1, "bdeu": (alpha or 1) / len(cells) / r}[estimator]
    table = []
    for cell in cells:
        labels = [row[-1] for row in rows if tuple(row[p] for p in parents) == cell]
        if not labels and not added:
            labels = [row[-1] for row in rows]
        table.append([(labels.count(s) + added) / (len(labels) + r * added) for s in range(r)])
    return table


def sample_given(network, n, seed, given):
    law = joint(network, given)
    return random.Random(seed).choices(list(law), list(law.values()), k=n)


def sample(network, n, seed):
    return sample_given(network, n, seed, [])

"""CPDAGs against the definition: the edges on which all equivalent DAGs agree."""

from collections import defaultdict
from itertools import combinations, pairwise, permutations
from math import factorial

import pytest

from exact.errors import InputError
from exact.graphs import (
    Cpdag,
    all_dags,
    class_size,
    cpdag,
    d_separated,
    dags_of,
    equivalent,
    extension,
    shd,
)
from exact.graphs.enumeration import subsets


def skeleton_and_colliders(dag):
    links = frozenset(map(frozenset, dag.edges))
    pairs = [(child, frozenset(pair)) for child in dag for pair in combinations(dag[child], 2)]
    return links, frozenset(each for each in pairs if each[1] not in links)


@pytest.mark.parametrize(
    ("names", "count"), [("ABCD", 185), pytest.param("ABCDE", 8782, marks=pytest.mark.slow)]
)
def test_every_class_on_few_nodes(names, count):
    classes = defaultdict(list)
    for dag in all_dags(names):
        classes[skeleton_and_colliders(dag)].append(dag)
    assert len(classes) == count
    for members in classes.values():
        shared = set.intersection(*(set(dag.edges) for dag in members))
        others = {tuple(sorted(edge)) for edge in set(members[0].edges) - shared}
        assert cpdag(members[0]) == cpdag(members[-1]) == (shared, others)
        graph = Cpdag(frozenset(shared), frozenset(others))
        assert class_size(graph) == len(members)
        assert sorted(map(str, dags_of(graph, names))) == sorted(map(str, members))
        assert extension(graph, names) in members


def test_large_classes_are_counted_without_listing():
    names = [f"x{at:02}" for at in range(30)]
    complete = cpdag({name: names[:at] for at, name in enumerate(names)})
    assert class_size(complete) == factorial(30)
    assert cpdag(next(dags_of(complete))) == complete
    band = cpdag({name: names[max(at - 3, 0) : at] for at, name in enumerate(names[:9])})
    assert class_size(band) == len(set(dags_of(band)))


def test_a_square_of_undirected_edges_has_no_dag():
    square = Cpdag(frozenset(), frozenset([("A", "B"), ("B", "C"), ("C", "D"), ("A", "D")]))
    with pytest.raises(InputError, match="no DAG fits"):
        extension(square)


def test_distances_count_the_pairs_that_differ():
    for first, second in combinations(all_dags("ABC"), 2):
        ours, theirs = cpdag(first).links, cpdag(second).links
        distance = sum(ours.get(pair) != theirs.get(pair) for pair in combinations("ABC", 2))
        assert shd(first, second) == shd(cpdag(second), first) == distance
        assert equivalent(first, second) == (distance == 0)


def is_open(dag, path, given):
    if not all(a in dag[b] or b in dag[a] for a, b in pairwise(path)):
        return False
    return all(
        dag.descendants(node) & set(given)
        if {before, after} <= set(dag[node])
        else node not in given
        for before, node, after in zip(path, path[1:], path[2:], strict=False)
    )


def test_d_separation_blocks_every_path():
    paths = [("A", *middle, "B") for size in range(3) for middle in permutations("CD", size)]
    for dag in all_dags("ABCD"):
        for given in subsets("CD"):
            blocked = not any(is_open(dag, path, given) for path in paths)
            assert d_separated(dag, "A", "B", given) == blocked


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cpdag("[A][B|A]"), "maps each node"),
        (lambda: cpdag({"A": [], "Bee": "A"}), "maps each node"),
        (lambda: cpdag({"A": ["B"], "B": ["A"]}), "cycle"),
        (lambda: d_separated({"A": []}, "A", "Z"), "no node"),
        (lambda: d_separated({"A": [], "B": []}, "A", "B", "A"), "two of the three"),
    ],
)
def test_bad_graphs_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()

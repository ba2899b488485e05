"""CPDAGs against the definition: the edges on which all equivalent DAGs agree."""

from collections import defaultdict
from itertools import combinations

from exact.graphs.enumeration import all_dags
from exact.graphs.equivalence import cpdag


def skeleton_and_colliders(dag):
    links = frozenset(map(frozenset, dag.edges))
    pairs = [(child, frozenset(pair)) for child in dag for pair in combinations(dag[child], 2)]
    return links, frozenset(each for each in pairs if each[1] not in links)


def test_every_class_on_five_nodes():
    classes = defaultdict(list)
    for dag in all_dags("ABCDE"):
        classes[skeleton_and_colliders(dag)].append(dag)
    assert len(classes) == 8782
    for members in classes.values():
        shared = set.intersection(*(set(dag.edges) for dag in members))
        others = {tuple(sorted(edge)) for edge in set(members[0].edges) - shared}
        assert cpdag(members[0]) == cpdag(members[-1]) == (shared, others)

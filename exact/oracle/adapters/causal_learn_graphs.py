"""causal-learn's answers about DAGs. A DAG is a list of each node's parents."""

from typing import Any

CHECKS = ["cpdag", "equivalent", "distance", "d-separated"]
MOST_CASES = {"graphs": 4000}


def _dag(parents: list[list[int]]) -> Any:
    from causallearn.graph.Dag import Dag
    from causallearn.graph.GraphNode import GraphNode

    nodes = [GraphNode(f"X{node}") for node in range(len(parents))]
    dag = Dag(nodes)
    for child, own in enumerate(parents):
        for parent in own:
            dag.add_directed_edge(nodes[parent], nodes[child])
    return dag


def cpdag(parents: list[list[int]]) -> list[tuple[int, int]]:
    from causallearn.utils.DAG2CPDAG import dag2cpdag

    marks, nodes = dag2cpdag(_dag(parents)).graph, range(len(parents))
    return [(tail, head) for tail in nodes for head in nodes if marks[tail, head] == -1]


def equivalent(first: list[list[int]], second: list[list[int]]) -> bool:
    from causallearn.utils.MECCheck import mec_check

    return bool(mec_check(_dag(first), _dag(second)))


def distance(first: list[list[int]], second: list[list[int]]) -> int:
    from causallearn.graph.SHD import SHD
    from causallearn.utils.DAG2CPDAG import dag2cpdag

    return int(SHD(dag2cpdag(_dag(first)), dag2cpdag(_dag(second))).get_shd())


def d_separated(parents: list[list[int]], first: int, second: int, given: list[int]) -> bool:
    dag = _dag(parents)
    nodes = dag.get_nodes()
    return bool(dag.is_dseparated_from(nodes[first], nodes[second], [nodes[at] for at in given]))

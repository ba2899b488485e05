"""pgmpy's answers about DAGs. A DAG is a list of each node's parents."""

from typing import Any

CHECKS = ["cpdag", "equivalent", "distance", "d-separated"]
MOST_CASES = {"graphs": 5000, "distance": 2000}


def _dag(parents: list[list[int]]) -> Any:
    from pgmpy.base import DAG

    dag = DAG()
    dag.add_nodes_from(f"X{node}" for node in range(len(parents)))
    dag.add_edges_from([(f"X{p}", f"X{child}") for child, own in enumerate(parents) for p in own])
    return dag


def cpdag(parents: list[list[int]]) -> list[tuple[int, int]]:
    return [(int(tail[1:]), int(head[1:])) for tail, head in _dag(parents).to_pdag().edges()]


def equivalent(first: list[list[int]], second: list[list[int]]) -> bool:
    return bool(_dag(first).is_iequivalent(_dag(second)))


def distance(first: list[list[int]], second: list[list[int]]) -> int:
    from pgmpy.metrics import SHD

    return int(SHD()(true_causal_graph=_dag(first), est_causal_graph=_dag(second)))


def d_separated(parents: list[list[int]], first: int, second: int, given: list[int]) -> bool:
    observed = [f"X{node}" for node in given]
    return not _dag(parents).is_dconnected(f"X{first}", f"X{second}", observed=observed)

"""pyAgrum's answers about DAGs. A DAG is a list of each node's parents."""

from typing import Any

CHECKS = ["cpdag", "distance", "d-separated"]


def _network(parents: list[list[int]]) -> Any:
    import pyagrum as gum

    network = gum.BayesNet()
    for node in range(len(parents)):
        network.add(f"X{node}", 2)
    for child, own in enumerate(parents):
        for parent in own:
            network.addArc(parent, child)
    return network


def cpdag(parents: list[list[int]]) -> list[tuple[int, int]]:
    import pyagrum as gum

    network = _network(parents)  # The graph must not outlive its network.
    graph = gum.EssentialGraph(network)
    return [*graph.arcs(), *graph.edges(), *((head, tail) for tail, head in graph.edges())]


def distance(first: list[list[int]], second: list[list[int]]) -> float:
    import pyagrum as gum

    metrics, networks = gum.StructuralMetrics(), (_network(first), _network(second))
    metrics.compare(*networks)
    return float(metrics.shd())


def d_separated(parents: list[list[int]], first: int, second: int, given: list[int]) -> bool:
    return bool(_network(parents).isIndependent([first], [second], given))

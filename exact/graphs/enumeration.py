"""All the DAGs on a few nodes."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from exact.errors import InputError
from exact.graphs.dag import Dag

MOST_NODES = 5


def subsets(names: Sequence[str]) -> list[tuple[str, ...]]:
    """Every subset, the smaller first."""
    return [subset for size in range(len(names) + 1) for subset in combinations(names, size)]


def all_dags(names: Sequence[str]) -> list[Dag]:
    """Every DAG on `names`, those with fewer edges first. Over five names is an InputError.

    >>> [len(all_dags("ABCD"[:size])) for size in range(1, 5)]
    [1, 3, 25, 543]
    """
    if len(names) > MOST_NODES:
        raise InputError(f"the DAGs are listed for at most {MOST_NODES} nodes; six have 3,781,503")
    if len(set(names)) < len(names):
        raise InputError("a node is named twice")
    dags = [Dag({name: found[name] for name in names}) for found in _layered(names, (), names)]
    return sorted(dags, key=lambda dag: sum(map(len, dag.values())))


def _layered(
    names: Sequence[str], last_layer: tuple[str, ...], left: Sequence[str]
) -> Iterator[dict[str, tuple[str, ...]]]:
    """Each DAG once, by its layers: every node but the roots has a parent in the layer before."""
    if not left:
        yield {}
        return
    placed = subsets([name for name in names if name not in left])
    allowed = [parents for parents in placed if not last_layer or set(parents) & set(last_layer)]
    for layer in subsets(left)[1:]:
        for later in _layered(names, layer, [name for name in left if name not in layer]):
            for parents in product(allowed, repeat=len(layer)):
                yield dict(zip(layer, parents, strict=True)) | later

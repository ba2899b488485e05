"""Children with their parents, checked, and the DAGs that readers make of them."""

from collections.abc import Iterable, Mapping, Sequence

from exact.errors import InputError, quoted
from exact.graphs.dag import Dag


class GivenDag(Dag):
    """A DAG that a user gave, with `notes` on how it was read."""

    notes: tuple[str, ...] = ()


class EdgeList(GivenDag):
    """A DAG that was given by its edges, so that any node without one may be missing from it."""


class NetworkDag(GivenDag):
    """The DAG of a network, with the `states` that the network declares for each node."""

    def __init__(self, dag: Dag, states: Mapping[str, tuple[str, ...]]) -> None:
        super().__init__(dag)
        self.states = states


def family(child: object, parents: Iterable[object]) -> Dag:
    """`child` with its `parents`, checked. A single parent may be given as its name."""
    if isinstance(parents, str) or not isinstance(parents, Iterable):
        parents = [parents]
    name, names = str(child), tuple(map(str, parents))
    if not all(map(str.strip, (name, *names))):
        raise InputError("a column's name is empty; is there a comma too many?")
    if name in names:
        raise InputError(f"{quoted(name)} cannot be its own parent: that is a cycle")
    if len(set(names)) < len(names):
        raise InputError(f"a parent of {quoted(name)} is listed twice")
    return Dag({name: names})


def collected(families: Iterable[tuple[object, Iterable[object]]]) -> Dag:
    """(child, parents) pairs as one mapping. A child that comes twice is an InputError."""
    found = Dag()
    for child, parents in families:
        if str(child) in found:
            raise InputError(f"the DAG lists the node {quoted(child)} twice")
        found.update(family(child, parents))
    return found


def padded(dags: Sequence[Dag]) -> list[Dag]:
    """`dags`, with each edge list given the nodes that only the others name."""
    nodes: dict[str, tuple[str, ...]] = {node: () for dag in dags for node in dag}
    return [EdgeList(nodes | dag) if isinstance(dag, EdgeList) else dag for dag in dags]

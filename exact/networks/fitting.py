"""Networks made from others, or from counts: by maximum likelihood, and with weaker edges."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from exact.data.variables import Variable
from exact.graphs.dag import Dag
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.networks.tables import Table, as_weights
from exact.networks.truths import Truth
from exact.runtime.arrays import Array
from exact.runtime.budget import checkpoint


def fitted(truth: Truth, dag: Dag) -> Network:
    """`dag` with its tables of maximum likelihood. Its variables keep the order of the truth's.

    A cell without rows gets the child's overall frequencies.

    >>> from exact.networks.truths import as_truth
    >>> table = as_truth({"A": "xxxy", "C": "uuvv"}, states={"A": ["x", "y", "z"]})
    >>> fitted(table, Dag(A=(), C=("A",))).tables[1]
    ((2, 1), (0, 1), (2, 2))
    """
    variables = {name: truth.variable(name) for name in dag}
    ordered = tuple(variables[name] for name in truth.names if name in variables)
    structure = Structure(ordered, ((),) * len(ordered)).with_parents(dag)
    return _network(structure, lambda family: truth.weights([structure.names[at] for at in family]))


def saturated(variables: Sequence[Variable], weights: Array) -> Network:
    """A network whose joint law is in proportion to whole `weights`, with an axis per variable."""
    size = len(variables)
    structure = Structure(tuple(variables), tuple(tuple(range(at)) for at in range(size)))
    return _network(structure, lambda family: weights.sum(axis=tuple(range(len(family), size))))


def weakened(network: Network, share: Fraction) -> Network:
    """Each row of each table, moved that `share` of the way to its child's marginal law."""
    tables = []
    for name, table in zip(network.structure.names, network.tables, strict=True):
        marginal = Truth(network).weights([name]).tolist()
        tables.append(tuple(_mixed(row, marginal, share) for row in table))
    return replace(network, tables=tuple(tables))


def _mixed(row: Sequence[int], other: Sequence[int], share: Fraction) -> tuple[int, ...]:
    checkpoint()
    kept, added = (1 - share) / sum(row), share / sum(other)
    return as_weights([kept * old + added * new for old, new in zip(row, other, strict=True)])


def _network(structure: Structure, weights: Callable[[Sequence[int]], Array]) -> Network:
    tables: list[Table] = []
    for child, parents in enumerate(structure.parents):
        checkpoint()
        counts = weights([*parents, child]).reshape(-1, structure.sizes[child])
        overall = tuple(counts.sum(axis=0).tolist())
        tables.append(tuple(tuple(row) if any(row) else overall for row in counts.tolist()))
    return Network(structure, tuple(tables))

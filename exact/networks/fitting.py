"""Networks made from others, or from counts: fitted to a table, and with weaker edges."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Unpack

import numpy as np

from exact.data.columns import Reading
from exact.data.datasets import open_columns
from exact.data.variables import Variable, listed
from exact.errors import InputError, argument, caution, quoted
from exact.formats.dags import as_dag
from exact.graphs.dag import Dag
from exact.measures import BDEU
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.networks.tables import Table, as_weights
from exact.networks.truths import Truth, frequencies
from exact.runtime.arrays import Array
from exact.runtime.budget import checkpoint, job
from exact.values import Number

ESTIMATORS = ("ml", "k2", "bdeu")


@job()
def fit(
    data: object,
    dag: object,
    estimator: str = "ml",
    *,
    alpha: Number | None = None,
    **reading: Unpack[Reading],
) -> Network:
    """The network with the graph `dag`, and with exact probabilities fitted to a table.

    Args:
        data: A table, in any form that `score` takes.
        dag: A DAG over some of its columns, in any form that `score` takes. If it is a network,
            the columns take its states.
        estimator: "ml" takes the frequencies, which have the greatest likelihood. "k2" first adds 1
            to every count, and "bdeu" spreads `alpha` evenly over each table's counts.
        alpha: The equivalent sample size of "bdeu", 1 by default.
        reading: As in `score`.

    Returns:
        A `Network`. Under "ml", a combination of the parents' states that has no rows gets the
        child's overall frequencies, and the network's `notes` say so.

    Raises:
        InputError: The table or the graph is malformed, or the estimator is unknown.

    >>> fit({"A": "xxxy", "B": "uuvv"}, "[A][B|A]", "k2").query("B", given={"A": "x"})
    {'u': Fraction(3, 5), 'v': Fraction(2, 5)}
    """
    name = str(estimator).strip().lower()
    if name not in ESTIMATORS:
        choices = ", ".join(ESTIMATORS)
        raise InputError(f"unknown estimator {quoted(estimator)}; choose from {choices}")
    if alpha is not None and name != "bdeu":
        raise InputError(f"{argument('alpha')} applies to bdeu, not to {name}")
    size = BDEU.using(alpha=alpha).alpha
    graph = as_dag(dag)
    columns = open_columns(data, graph.names, suggested=getattr(graph, "states", None), **reading)
    if not graph or not columns.table.size:
        raise InputError("fitting needs a graph with a node, and a table with a row")
    variables = tuple(column.variable for column in columns.read(graph.names))
    own = dict(zip(graph.names, range(len(variables)), strict=True))
    structure = Structure(variables, tuple(tuple(own[p] for p in graph.get(n, ())) for n in own))
    unseen = []

    def weights(family: Sequence[int]) -> Array:
        names = [graph.names[at] for at in family]
        counts = frequencies(columns, names, [structure.sizes[at] for at in family])
        if name == "ml" and not counts.reshape(-1, structure.sizes[family[-1]]).any(axis=1).all():
            unseen.append(names[-1])
        added = prior_count(name, size, counts.size)
        return np.asarray(counts * added.denominator + added.numerator)

    network = _network(structure, weights)
    notes = list(columns.notes)
    if unseen:
        notes.append(
            f"Some states of the parents of {listed(unseen)} have no rows. There, the child gets "
            "its overall frequencies."
        )
    caution(notes)
    return replace(network, notes=tuple(notes))


def prior_count(estimator: str, alpha: Fraction, entries: int) -> Fraction:
    """What the `estimator` adds to each count of a table with so many `entries`."""
    return {"ml": Fraction(0), "k2": Fraction(1), "bdeu": alpha / entries}[estimator]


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

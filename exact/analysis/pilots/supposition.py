"""The truth that a study is planned on: a network, or a graph fitted to a pilot."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact.analysis.edges.listing import Edge
from exact.analysis.pilots.evidence import Counts
from exact.data.columns import Columns, Reading
from exact.data.observations import Observations
from exact.errors import InputError, argument, quoted
from exact.formats.dags import as_dag
from exact.formats.families import NetworkDag
from exact.graphs.dag import Dag
from exact.networks.fitting import fitted, weakened
from exact.networks.network import Network
from exact.networks.truths import Truth, as_truth
from exact.values import Number, as_fraction, rounded_text

# A larger table counts as the population: its noise would show only past any N that is tried.
_LARGEST_PILOT = 10**9 - 1


@dataclass(frozen=True)
class Supposition:
    """The `truth` that draws the rows, made from the one `given`, and the `graph` asked about.

    `pilot_rows` is None unless a table of counts was given. `origin` says what was done to it.
    """

    given: Truth
    truth: Truth
    graph: Dag
    weaken: Fraction
    pilot_rows: int | None
    origin: tuple[str, ...]

    @staticmethod
    def of(
        truth: object, dag: object, weaken: Number | None, reading: Reading, resample: bool = False
    ) -> "Supposition":
        share = _as_share(weaken)
        graph = None if dag is None else as_dag(dag)
        states = graph.states if isinstance(graph, NetworkDag) else None
        drawn = given = as_truth(truth, columns=graph or (), suggested=states, **reading)
        graph = given.dag if graph is None else graph
        if graph is None:
            raise InputError(f"a table has no edges of its own: give a graph as {argument('dag')}")
        for name in graph:
            given.variable(name)  # Refuses an unknown name.
        rows, origin = None, []
        if isinstance(given.source, Columns):
            rows = _pilot_rows(given.source, graph)
            drawn = given if resample else Truth(fitted(given, graph))
            how = "the frequencies of" if resample else "the graph fitted to"
            what = f"a pilot of {rows:,} rows, noise included" if rows else "the table"
            origin.append(f"The truth is {how} {what}.")
        elif resample:
            raise InputError(f"{argument('resample')} applies to a table, not to a network")
        if share:
            if not isinstance(drawn.source, Network):
                raise InputError(f"give {argument('resample')} or {argument('weaken')}, not both")
            drawn = Truth(weakened(drawn.source, share))
            origin.append(f"Its tables are weakened by {rounded_text(share, 15)}.")
        return Supposition(given, drawn, graph, share, rows, tuple(origin))

    def counts(self, edge: Edge) -> Counts:
        """The pilot's counts, by the cell of the edge's other parents, its parent and its child."""
        assert self.pilot_rows
        weights = self.given.weights([*edge.others, edge.parent, edge.child])
        counts = weights * (self.pilot_rows // weights.sum())
        return np.array(counts, np.int64).reshape(-1, *weights.shape[-2:])


def _as_share(weaken: Number | None) -> Fraction:
    share = Fraction(0) if weaken is None else as_fraction(weaken, argument("weaken"))
    if not 0 <= share <= 1:
        raise InputError(f"{argument('weaken')} must be from 0 to 1, not {quoted(weaken)}")
    return share


def _pilot_rows(table: Columns, graph: Dag) -> int | None:
    rows = Observations.of(table, list(graph)).size
    return rows if table.unit == 1 and rows <= _LARGEST_PILOT else None

"""A user's graph, judged against the DAG that a search found."""

from collections.abc import Callable

from exact.data.table import MissingColumnError
from exact.errors import InputError, argument, quoted
from exact.formats.dags import partly_directed
from exact.formats.mixed import MixedGraph
from exact.graphs import Cpdag, Dag, cpdag, shd
from exact.graphs.classes import extensions
from exact.oracle.learning.results import Standing, lead
from exact.oracle.learning.table import SearchedTable
from exact.oracle.scores import Score
from exact.rules.constraints import Constraints
from exact.rules.moves import best_move
from exact.rules.scorer import Scorer, Scoring
from exact.runtime.budget import checkpoint


class GivenGraph:
    """The `dags` within the `constraints` that a graph stands for. A DAG stands for itself.

    `column` gives the column for a node's name. A column that is no node has no edges.
    """

    def __init__(
        self, graph: MixedGraph, column: Callable[[str], str], constraints: Constraints
    ) -> None:
        self._constraints = constraints
        try:
            named = {node: column(node) for node in graph.directed.names}
        except MissingColumnError as error:
            node = f"the graph of {argument('against')} has the node {quoted(error.column)}"
            raise InputError(f"{node}, but {error}") from None
        if len(set(named.values())) < len(named):
            raise InputError("two nodes of the graph name the same column")
        self.left_out = [name for name in constraints.names if name not in named.values()]
        edges = (
            frozenset((named[a], named[b]) for a, b in kind) for kind in partly_directed(graph)
        )
        dags = list(extensions(Cpdag(*edges), constraints.names, argument("against")))
        self.dags = [dag for dag in dags if not constraints.breach(dag)]
        if not self.dags:
            breach = constraints.breach(dags[0])
            raise InputError(f"the graph of {argument('against')} breaks a constraint: {breach}")
        self.cpdag = cpdag(self.dags[0])

    def standing(self, table: SearchedTable, found: Score, proved: bool) -> Standing:
        """It is a local optimum if no move improves any of its best DAGs."""
        scorer = Scorer(Scoring(found.measure, table.variables), table.datasets)
        best = self._best_dags(scorer)
        moves = ((dag, best_move(scorer, dag, self._constraints)) for dag in best)
        dag, move = next(((dag, move) for dag, move in moves if move), (best[0], None))
        score = table.score(found.measure, dag)
        comparison = score.compare(found)
        gain = None
        if move:
            gain = lead(table.score(found.measure, move.made_on(dag)).compare(score))
        optimal: bool | None = comparison.verdict != "worse" and move is None
        if optimal and not proved:
            optimal = None
        gap = lead((found if comparison.verdict == "worse" else score).compare(score))
        distance = shd(self.cpdag, found.structure)
        return Standing(dag, score, optimal, comparison.verdict, gap, move, gain, distance)

    def _best_dags(self, scorer: Scorer) -> list[Dag]:
        best, families = self.dags[:1], scorer.scoring.families
        for dag in self.dags[1:]:
            checkpoint()
            order = scorer.compare(families(dag), families(best[0]))
            if order > 0:
                best = [dag]
            elif order == 0:
                best.append(dag)
        return best

"""Searches on small tables, judged against the score of every DAG."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import Any, Self, TypeAlias

from exact.errors import InputError
from exact.graphs import Cpdag, cpdag
from exact.graphs.classes import extensions
from exact.measures import named
from exact.oracle.cases import TOLERANCE, Case, size
from exact.oracle.checking.conventions import Difference
from exact.oracle.checking.offers import Offer
from exact.oracle.checking.protocol import Question
from exact.oracle.checking.shrinking import smaller_cases
from exact.oracle.checking.tables import tables
from exact.oracle.checking.tasks.climb_tables import CLIMB_TABLES
from exact.oracle.checking.tasks.graphs import (
    Parents,
    dags_on,
    edges_of,
    lettered,
    neighbours,
    numbered,
)
from exact.oracle.checking.tasks.requirements import (
    LETTERS,
    Complaint,
    Edges,
    OneOf,
    Requirement,
    as_edges,
    edge_words,
    malformed,
)
from exact.oracle.checking.tasks.small_networks import random_network
from exact.oracle.checking.tasks.task import Task, interleaved
from exact.scoring.fixed_point import UNIT, in_units
from exact.scoring.merits import direction

# A child and its parents, to a merit in whole units.
Merits: TypeAlias = Mapping[tuple[int, tuple[int, ...]], int]

# Climbers stop once the gain is tiny, as pgmpy's does at 0.0001.
_LEAST_GAIN = Fraction(1, 1000)
_SMALL_SHAPES = {(2, 2): 4, (3, 3): 3, (2, 2, 2): 4, (2, 3, 3): 3}
_SEEDED_ROWS = (8, 20, 60, 200)
_SEEDED_TABLES = {3: 60, 4: 60, 5: 30}
_ALPHAS = (Fraction(1), Fraction(10))
_EARLY_ENDS = (
    Difference("tabu list", "the climb bars recent moves, so it can end short of a local optimum"),
    Difference("class moves", "the climb moves among classes, so one edge may still improve it"),
)


@dataclass(frozen=True)
class SearchTask(Task):
    """The best DAG, the best tree or a local optimum on `table`, whose parents mean nothing."""

    table: Case
    alpha: Fraction | None = None

    @property
    def score(self) -> str:
        return self.offer.score or "ll"

    @property
    def conventions(self) -> Sequence[Difference]:
        return _EARLY_ENDS if self.offer.name == "climb" else ()

    def arguments(self) -> dict[str, Any]:
        table = {"cardinalities": self.table.cardinalities, "rows": self.table.rows}
        if self.offer.name == "tree":
            return {**table, "root": 0}
        return {"score": self.score, **table, "alpha": self.alpha and float(self.alpha)}

    def families(self) -> dict[tuple[int, tuple[int, ...]], Question]:
        """Each family as a question about its local score, which has the child last."""
        found = {}
        for child in range(self._nodes):
            order = [*(at for at in range(self._nodes) if at != child), child]
            sizes = tuple(self.table.cardinalities[at] for at in order)
            rows = tuple(tuple(row[at] for at in order) for row in self.table.rows)
            for k in range(2 if self.offer.name == "tree" else self._nodes):
                for parents in combinations(order[:-1], k):
                    case = Case(sizes, rows, tuple(map(order.index, parents)))
                    found[child, parents] = Question(self.score, case, self.alpha)
        return found

    def complaint(
        self, answer: Any, convention: Difference | None = None, merits: Merits | None = None
    ) -> Complaint | None:
        """With `merits`, the answer is held to those in place of the exact ones."""
        edges = as_edges(answer, self._nodes)
        if edges is None:
            return malformed(answer, "list of edges")
        landscape = _Landscape(self, merits or _exact_merits(self), convention)
        dags = [dag for dag in self._dags_of(edges) if dag in landscape]
        if not dags:
            kind = "tree" if self.offer.name == "tree" else "DAG"
            return Complaint("wrong", f"{edge_words(edges)}, which is no {kind}")
        dag = min(dags, key=landscape.gap)
        gap = landscape.gap(dag)
        if gap <= landscape.tolerance:
            return None
        short = "which falls short by"
        if landscape.is_local:
            short = f"which {_move_words(dag, landscape.best_neighbour(dag))} improves by"
        return Complaint("wrong", f"{edge_words(edges)}, {short} {gap / UNIT:.4g}")

    def requirement(self, answer: Any, convention: Difference | None) -> Requirement:
        landscape = _Landscape(self, _exact_merits(self), convention)
        right = [dag for dag in landscape.dags if landscape.gap(dag) <= landscape.tolerance]
        directed = (edges_of(Cpdag(frozenset(lettered(dag).edges), frozenset())) for dag in right)
        classes = (edges_of(cpdag(lettered(dag))) for dag in right)
        return OneOf(list(dict.fromkeys([*directed, *classes])), self._nodes)

    def smaller(self) -> Iterator[Self]:
        return (replace(self, table=table) for table in smaller_cases(self.table))

    @property
    def size(self) -> tuple[int, ...]:
        return size(self.table)

    @property
    def _nodes(self) -> int:
        return len(self.table.cardinalities)

    def _dags_of(self, edges: Edges) -> list[Parents]:
        named_edges = {(LETTERS[a], LETTERS[b]) for a, b in edges}
        undirected = frozenset((a, b) for a, b in named_edges if a < b and (b, a) in named_edges)
        directed = frozenset((a, b) for a, b in named_edges if (b, a) not in named_edges)
        try:
            found = extensions(Cpdag(directed, undirected), tuple(LETTERS[: self._nodes]))
            return list(map(numbered, found))
        except InputError:
            return []

    def __str__(self) -> str:
        alpha = f"; alpha {self.alpha}" if self.alpha else ""
        return f"{self.table.rows_text}{alpha}"


class _Landscape:
    """The merits of the DAGs that a task may answer with. Each is within one unit for each node."""

    def __init__(self, task: SearchTask, merits: Merits, convention: Difference | None) -> None:
        nodes, name = len(task.table.cardinalities), task.offer.name
        self._merits = merits
        self.dags = dags_on(nodes)
        if name == "tree":
            self.dags = [dag for dag in self.dags if dag in self]
        self.is_local = name == "climb" and not convention
        self.tolerance = (_LEAST_GAIN if name == "climb" else TOLERANCE) * UNIT + 2 * nodes
        rivals = [self.dags[0]]  # This one has no edges.
        if convention:  # A climb that may end early has still taken its first step.
            rivals += neighbours(self.dags[0])
        elif not self.is_local:
            rivals = self.dags
        self._least = max(map(self._total, rivals))

    def __contains__(self, dag: Parents) -> bool:
        return all(family in self._merits for family in enumerate(dag))

    def gap(self, dag: Parents) -> int:
        """By how much `dag` falls short of what is asked."""
        wanted = self._total(self.best_neighbour(dag)) if self.is_local else self._least
        return wanted - self._total(dag)

    def best_neighbour(self, dag: Parents) -> Parents:
        return max(neighbours(dag), key=self._total)

    def _total(self, dag: Parents) -> int:
        return sum(map(self._merits.__getitem__, enumerate(dag)))


def _move_words(dag: Parents, neighbour: Parents) -> str:
    before, after = set(lettered(dag).edges), set(lettered(neighbour).edges)
    if before <= after:
        return f"adding {'→'.join(*after - before)}"
    verb = "deleting" if after <= before else "reversing"
    return f"{verb} {'→'.join(*before - after)}"


@lru_cache(maxsize=4)
def _exact_merits(task: SearchTask) -> Merits:
    sign = direction(named(task.score))
    return {family: sign * in_units(q.expected)[0] for family, q in task.families().items()}


def search_tasks(offer: Offer, seed: int) -> Iterator[Task]:
    """Small tables up to symmetry, and tables from random networks. The widest come last."""
    lots = random.Random(seed)
    small = [
        Case(shape, rows, ())
        for shape, most in _SMALL_SHAPES.items()
        for rows in tables(shape, most)
        if len(rows) > 1
    ]
    lots.shuffle(small)

    def drawn(nodes: int) -> Case:
        network = random_network(lots.choice(dags_on(nodes)), lots)
        rows = network.draw(lots.choice(_SEEDED_ROWS), lots).rows
        return Case(network.structure.sizes, rows, ())

    *narrow, wide = (
        [drawn(nodes) for _ in range(count)] for nodes, count in _SEEDED_TABLES.items()
    )
    # Some exact searches try every graph, which is far too slow on five columns.
    cases = (
        interleaved(small, *narrow) + wide
        if offer.name == "best"
        else interleaved(small, *narrow, wide)
    )
    if offer.name == "climb":
        cases = [*CLIMB_TABLES, *cases]
    has_alpha = offer.score is not None and "alpha" in named(offer.score).options
    return (SearchTask(offer, case, lots.choice(_ALPHAS) if has_alpha else None) for case in cases)

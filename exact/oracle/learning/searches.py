"""The two searches on one table."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from exact.graphs import Cpdag, Dag, shd
from exact.measures import Measure
from exact.oracle.learning.table import SearchedTable
from exact.rules.climb import Climb
from exact.rules.constraints import Constraints
from exact.rules.optimum import Optimum
from exact.rules.scorer import BitFamily, Scorer, imset
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.workers import on_threads
from exact.scoring.subsets import ignores_constants

MOST_STRUCTURES = 100
_MOST_COLUMNS_WITH_CONSTANTS = 10


class Found(NamedTuple):
    """One DAG from each of some classes, and the counts of the optimal ones if they are known."""

    structures: tuple[Dag, ...]
    proved: bool
    dags: int | None = None
    classes: int | None = None


class Search(ABC):
    @abstractmethod
    def cost(self, measure: Measure) -> Cost: ...

    @abstractmethod
    def run(self, measure: Measure, near: Cpdag | None) -> Found:
        """Of several classes, the closest to `near` comes first, or else the sparsest."""


class Climbing(Search):
    def __init__(
        self, table: SearchedTable, constraints: Constraints, first_tie: bool, seed: int
    ) -> None:
        self._table = table
        self._constraints = constraints
        self._first_tie = first_tie
        self._seed = seed

    def cost(self, measure: Measure) -> Cost:
        datasets = self._table.datasets
        return self._rule(measure).cost(datasets.n, len(datasets.counts), 1, shared_rows=False)

    def run(self, measure: Measure, near: Cpdag | None) -> Found:
        lots = np.random.default_rng(self._seed)
        labels, branches, _ = self._rule(measure).decide(self._table.datasets, lots)
        return Found((branches[labels[0]].outcome,), proved=False)

    def _rule(self, measure: Measure) -> Climb:
        limits = self._constraints
        return Climb(
            measure,
            self._table.variables,
            limits.max_parents,
            self._first_tie,
            limits.required,
            limits.forbidden,
        )


class Exhaustive(Search):
    def __init__(self, table: SearchedTable, constraints: Constraints) -> None:
        self._table = table
        self._constraints = constraints

    def cost(self, measure: Measure) -> Cost:
        datasets = self._table.datasets
        return self._rule(measure, self._constraints).search_cost(datasets.n, len(datasets.counts))

    def run(self, measure: Measure, near: Cpdag | None) -> Found:
        constraints = self._without_idle_edges(measure)
        rule = self._rule(measure, constraints)
        optima = rule.optima(Scorer(rule.scoring, self._table.datasets), on_threads)
        classes: dict[object, Sequence[BitFamily]] = {imset(optima.first): optima.first}
        for dag in optima.packed:
            checkpoint()
            families = optima.families(dag)
            classes.setdefault(imset(families), families)

        def rank(families: Sequence[BitFamily]) -> tuple[int, int]:
            checkpoint()
            distance = 0 if near is None else shd(near, rule.scoring.dag(families))
            return distance, sum(parents.bit_count() for _, parents in families)

        shown = sorted(classes.values(), key=rank)[:MOST_STRUCTURES]
        structures = tuple(map(rule.scoring.dag, shown))
        if optima.is_complete and constraints == self._constraints:
            return Found(structures, True, len(optima.packed), len(classes))
        return Found(structures, True)

    def _without_idle_edges(self, measure: Measure) -> Constraints:
        """A constant column ties with any edges. In a wide table they are too many to count."""
        constraints, constants = self._constraints, set(self._table.constants())
        if len(constraints.names) <= _MOST_COLUMNS_WITH_CONSTANTS or not ignores_constants(measure):
            return constraints
        idle = {edge for edge in permutations(constraints.names, 2) if constants.intersection(edge)}
        return replace(constraints, forbidden=constraints.forbidden | idle - constraints.required)

    def _rule(self, measure: Measure, limits: Constraints) -> Optimum:
        variables = self._table.variables
        return Optimum(measure, variables, limits.max_parents, limits.required, limits.forbidden)

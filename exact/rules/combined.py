"""Rules that are made of others."""

import copy
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from exact.graphs.dag import Dag
from exact.measures import Measure
from exact.measures.families import is_built_in
from exact.rules.best import BestOf
from exact.rules.rule import Branch, Datasets, Decisions, Rule
from exact.runtime import rates
from exact.runtime.budget import Cost

Graph = TypeVar("Graph", bound=Hashable)
Summary = TypeVar("Summary", bound=Hashable)

_SUMMARIES_KEPT = 1 << 10


class _Combination(Generic[Graph]):
    def __init__(self, rules: Sequence[Rule[Graph]]) -> None:
        self._rules = rules
        self.variables = rules[0].variables
        self.children = set().union(*(rule.children for rule in rules))
        is_known = all(rule.measure and is_built_in(rule.measure) for rule in rules)
        self.measure = rules[0].measure if is_known else None

    def cost(self, n: int, rows: int, datasets: float, shared_rows: bool) -> Cost:
        size = len(self.variables)
        graphs = len(self._rules) * min(datasets, 2 ** min(size, 50))  # Small searches repeat.
        costs = (rule.cost(n, rows, datasets, shared_rows) for rule in self._rules)
        return sum(costs, rates.work(graph_node=graphs * size))

    def width(self, rows: NDArray[np.uint16]) -> int:
        return max(rule.width(rows) for rule in self._rules)


class Together(_Combination[Graph], Generic[Graph, Summary]):
    """Searches on the same datasets. The outcome has a `summary` of each one's graph.

    Each search gets the same lots, so it decides as it would alone. Several are only ever
    sampled: exact laws need no pairing.
    """

    def __init__(self, rules: Sequence[Rule[Graph]], summary: Callable[[Graph], Summary]) -> None:
        super().__init__(rules)
        self._summary = lru_cache(_SUMMARIES_KEPT)(summary)

    def decide(
        self, datasets: Datasets, lots: np.random.Generator | None
    ) -> Decisions[tuple[Summary, ...]]:
        assert lots or len(self._rules) == 1
        found = [rule.decide(datasets, copy.deepcopy(lots)) for rule in self._rules]
        if len(found) == 1:
            used, labels = np.unique(found[0].labels, return_inverse=True)
        else:
            used, labels = np.unique([each.labels for each in found], axis=1, return_inverse=True)
        branches = []
        for own in used.reshape(len(found), -1).T:
            taken = [each.branches[label] for each, label in zip(found, own, strict=True)]
            summaries = tuple(self._summary(branch.outcome) for branch in taken)
            branches.append(Branch(summaries, taken[0].odds))
        return Decisions(labels.ravel(), branches, found[0].datasets)


class Outscored(_Combination[Dag]):
    """Whether a `search` ends at a graph that `is_wrong`, and that scores worse than the `truth`.

    That mistake is the search's own, and not the measure's.
    """

    def __init__(
        self, search: Rule[Dag], measure: Measure, truth: Dag, is_wrong: Callable[[Dag], bool]
    ) -> None:
        super().__init__([search])
        self._measure = measure
        self._truth = truth
        self._is_wrong = is_wrong

    def decide(self, datasets: Datasets, lots: np.random.Generator | None) -> Decisions[bool]:
        labels, branches, owners = self._rules[0].decide(datasets, lots)
        verdicts = np.zeros(len(labels), np.int64)
        for label in np.unique(labels):
            if self._is_wrong(found := branches[label].outcome):
                own = np.flatnonzero(labels == label)
                pair = BestOf(self._measure, self.variables, [self._truth, found])
                won = pair.decide(_some(datasets, own if owners is None else owners[own]), lots)
                verdicts[own] = [won.branches[each].outcome == (0,) for each in won.labels]
        judged = [Branch(verdict, each.odds) for each in branches for verdict in (False, True)]
        return Decisions(2 * labels + verdicts, judged, owners)


def _some(datasets: Datasets, chosen: NDArray[np.int64]) -> Datasets:
    rows, counts, _, n = datasets
    rows = rows if len(rows) == 1 else rows[chosen]
    counts = counts if counts.shape[1] == 1 else counts.take(chosen, axis=1)
    return Datasets(rows, counts, len(chosen), n)

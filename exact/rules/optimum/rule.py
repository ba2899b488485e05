"""The rule that picks the best of all DAGs."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.data.variables import Variable
from exact.errors import BudgetError, InputError, argument
from exact.graphs.dag import Dag
from exact.graphs.enumeration import all_dags
from exact.graphs.equivalence import Pair
from exact.measures import Measure
from exact.rules.best import BestOf
from exact.rules.constraints import Constraints
from exact.rules.counting import scoring_cost
from exact.rules.optimum import recurrence
from exact.rules.optimum.parent_sets import Limits, ParentSets, Spread, parent_sets
from exact.rules.optimum.ties import MOST_DAGS, Optima, optima
from exact.rules.rule import Branch, Datasets, Decisions
from exact.rules.scorer import Scorer, Scoring, bits
from exact.runtime import rates
from exact.runtime.arrays import Floats
from exact.runtime.budget import Cost, checkpoint, require
from exact.scoring.doubles import sum_error
from exact.scoring.subsets import most_cells

MOST_VARIABLES = 32
_FEW_VARIABLES = 4  # Their DAGs are few, and `BestOf` is quicker on a batch.
_MOST_UNSCORED_STEPS = 1 << 14


def _in_turn(function: Callable[[int], Any], items: Sequence[int], label: str) -> Iterable[Any]:
    for item in items:
        checkpoint()
        yield function(item)


class Optimum:
    """The best DAG on `variables`. Tied DAGs share the win evenly.

    No node has over `max_parents` parents, and the DAG has every `required` edge and no
    `forbidden` one.
    """

    def __init__(
        self,
        measure: Measure,
        variables: Sequence[Variable],
        max_parents: int | None = None,
        required: Iterable[Pair] = (),
        forbidden: Iterable[Pair] = (),
    ) -> None:
        self.measure = measure
        self.variables = tuple(variables)
        self.scoring = Scoring(measure, variables)
        names = tuple(self.scoring.names)
        self.children = set(names)
        self._constraints = Constraints(
            names, max_parents, frozenset(required), frozenset(forbidden)
        )
        self._listed: BestOf | None = None
        if len(names) <= _FEW_VARIABLES:
            dags = [dag for dag in all_dags(names) if not self._constraints.breach(dag)]
            self._listed = BestOf(measure, variables, dags)

    def cost(self, n: int, rows: int, datasets: float, shared_rows: bool) -> Cost:
        if self._listed:
            return self._listed.cost(n, rows, datasets, shared_rows)
        each = self.search_cost(n, min(rows, n), datasets)
        # The exact stage runs in Python, and each thread has a search of its own.
        ties = rates.work(outcome=datasets * len(self.variables) ** 2)
        return ties + Cost(each.seconds, each.bytes * min(datasets, rates.CORES))

    def search_cost(self, n: int, rows: int, datasets: float = 1) -> Cost:
        """The forecast for `optima` on `n` rows, of which `rows` are distinct."""
        sizes, most_parents = self.scoring.sizes, self._constraints.most_parents
        if len(sizes) > MOST_VARIABLES:
            return Cost(math.inf, math.inf)
        # A child's likelihood with no parents is at least r^−n.
        most = [most_cells(self.measure, n, r, -n * math.log2(r)) for r in sizes if r > 1]
        cells = [limit * r for limit, r in zip(most, (r for r in sizes if r > 1), strict=True)]
        sets = _count_sets(sizes, most_parents + 1, max(cells, default=1))
        families = len(sizes) * _count_sets(sizes[1:], most_parents, max(most, default=1))
        counted = sets if self.scoring.is_equivalent else families
        states = sum(sizes) / len(sizes)
        occupied = min(rows, states ** min(most_parents, len(sizes) / 2), max(most, default=1))
        searching = rates.work(
            9 * 2.0 ** len(sizes) + 2 * families,
            family=datasets * families,
            counted_row=datasets * counted * rows * (1 + 3 * occupied / rows),
            move=datasets * 3 * len(sizes) * 2.0 ** len(sizes),
        )
        met = datasets * counted * occupied
        return searching + scoring_cost(self.measure, n, met, min(met, len(sizes) * 10 * n))

    def width(self, rows: NDArray[np.uint16]) -> int:
        return self._listed.width(rows) if self._listed else int(rows.size)

    def decide(self, datasets: Datasets, lots: np.random.Generator | None) -> Decisions[Dag]:
        if self._listed:
            return _shared(self._listed, datasets, lots)
        labels: dict[tuple[int, int], int] = {}
        branches: list[Branch[Dag]] = []
        taken, chosen = [], []
        for at in range(datasets.size):
            found = self.optima(Scorer(self.scoring, datasets, at))
            if not found.is_complete:
                raise BudgetError(
                    f"over {MOST_DAGS:,} DAGs tie on a dataset by {self.measure.name}; "
                    f"try {argument('max_parents')}, or another measure"
                )
            dags = sorted(found.packed)
            if lots is not None:
                dags = [dags[lots.integers(len(dags))]]
            for dag in dags:
                if labels.setdefault((dag, len(dags)), len(branches)) == len(branches):
                    branches.append(Branch(self.scoring.dag(found.families(dag)), len(dags)))
                taken.append(at)
                chosen.append(labels[dag, len(dags)])
        return Decisions(np.array(chosen), branches, np.array(taken) if lots is None else None)

    def optima(self, scorer: Scorer, spread: Spread = _in_turn) -> Optima:
        """The optimal DAGs on the dataset of `scorer`, which shares this rule's `scoring`."""
        limits, size = self._limits(), len(self.variables)
        rest = np.empty(1 << size)
        roots = [(child, 0) for child in range(size) if not limits.required[child]]
        if all(merit.value == -math.inf for merit in scorer.merits(roots)):  # Every DAG has one.
            return _all_tie(limits, rest)
        sets, error = parent_sets(scorer, limits, rest, spread)
        if sets.merits.max(initial=0) == math.inf:
            raise InputError(f"a search of all DAGs needs a finite best {self.measure.name}")
        recurrence.fill(sets, rest, spread)
        if rest[0] == -math.inf:
            return _all_tie(limits, rest)
        ends = (sets.merits[[start, stop - 1]] for start, stop in pairwise(sets.starts))
        error += sum_error(size, sum(max(-worst, best) for worst, best in ends))
        # A step compares a merit with the difference of two sums, and is rounded itself.
        tolerance = 4 * error
        close = recurrence.contenders(sets, rest, tolerance)
        require(
            rates.work(1e3 * len(close.merits), table_merit=len(close.merits)),
            f"deciding the ties among {len(close.merits):,} families",
            f"try {argument('max_parents')}",
        )
        return optima(close, rest, tolerance, scorer.compare_closely)

    def _limits(self) -> Limits:
        constraints, everyone = self._constraints, (1 << len(self.variables)) - 1
        required, forbidden = (
            self.scoring.families(Dag.of_edges(constraints.names, edges))
            for edges in (constraints.required, constraints.forbidden)
        )
        return Limits(
            np.array([parents for _, parents in required], np.int64),
            np.array([everyone & ~(parents | 1 << c) for c, parents in forbidden], np.int64),
            constraints.most_parents,
        )


def _count_sets(sizes: Sequence[int], most_members: int, most: float) -> int:
    """The sets of at most so many variables of these `sizes`, with at `most` so many cells."""
    if most == math.inf:
        return sum(math.comb(len(sizes), k) for k in range(most_members + 1))
    sets = Counter({(0, 1): 1})
    for size in sizes:
        fitting = [(k, q) for k, q in sets if k < most_members and q * size <= most]
        sets.update({(k + 1, q * size): sets[k, q] for k, q in fitting})
    return sets.total()


def _all_tie(limits: Limits, rest: Floats) -> Optima:
    """Every DAG has a factor of 0."""
    least = tuple(enumerate(limits.required.tolist()))
    children = []
    for (_, required), allowed in zip(least, limits.allowed.tolist(), strict=True):
        free = [1 << at for at in bits(allowed & ~required)]
        counts = range(limits.max_parents - required.bit_count() + 1)
        if len(rest) * sum(math.comb(len(free), k) for k in counts) > _MOST_UNSCORED_STEPS:
            return Optima(len(least), least, (), False)
        sets = [required + sum(more) for k in counts for more in combinations(free, k)]
        children.append((np.array(sets, np.uint32), np.zeros(len(sets))))
    rest[:] = 0
    return optima(ParentSets.of(children), rest, 0, lambda first, second: 0)


def _shared(rule: BestOf, datasets: Datasets, lots: np.random.Generator | None) -> Decisions[Dag]:
    """The decisions of `rule`, with each of its tied candidates as a branch."""
    labels, tied, _ = rule.decide(datasets, None)
    used, labels = np.unique(labels, return_inverse=True)
    groups = [sorted(tied[label].outcome) for label in used]
    branches = [
        Branch(rule.candidates[at], len(group) if lots is None else 1)
        for group in groups
        for at in group
    ]
    lengths = np.array(list(map(len, groups)))
    starts, widths = (np.cumsum(lengths) - lengths)[labels], lengths[labels]
    if lots is not None:
        return Decisions(starts + lots.integers(widths), branches)
    taken = np.repeat(np.arange(datasets.size), widths)
    places = np.arange(len(taken)) - (np.cumsum(widths) - widths)[taken]
    return Decisions(starts[taken] + places, branches, taken)

"""The best of given candidates: an arg max with a floating-point filter."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.data.variables import Variable
from exact.graphs.dag import Dag
from exact.measures import Measure
from exact.rules.counting import Dataset, Workspaces, load, score_family, scoring_cost
from exact.rules.lookups import Lookups, best_of_patterns, occupied_cells
from exact.rules.rule import Branch, Datasets, Decisions
from exact.runtime import rates
from exact.runtime.arrays import Integers
from exact.runtime.budget import Cost
from exact.runtime.compiling import UNCHECKED, compiled, subroutine
from exact.runtime.memo import Memo, recall
from exact.scoring.kernels import UNDECIDED, Terms, margin, rough_order, sign_of_difference
from exact.scoring.table import has_runs

# The candidates that share the win, by their numbers.
Winners: TypeAlias = tuple[int, ...]

_MOST_LOOKUPS = 1 << 14


class BestOf:
    """Picks the `candidates` whose families score best. They name only these `variables`."""

    def __init__(
        self, measure: Measure, variables: Sequence[Variable], candidates: Sequence[Dag]
    ) -> None:
        self.measure = measure
        self.variables = tuple(variables)
        self.candidates = tuple(candidates)
        self.children = {child for candidate in candidates for child in candidate}
        place = {variable.name: at for at, variable in enumerate(variables)}
        distinct = dict.fromkeys(family for each in candidates for family in each.families)
        number = {family: at for at, family in enumerate(distinct)}
        self._sizes = [len(variable.states) for variable in variables]
        self._families = [
            (place[child], tuple(place[parent] for parent in parents))
            for child, parents in distinct
        ]
        self._members = np.full((len(candidates), max(map(len, candidates))), -1, np.int64)
        for row, each in zip(self._members, candidates, strict=True):
            row[: len(each)] = [number[family] for family in each.families]
        self._lookups: Lookups | None = None
        compared = 2 * self._members.shape[1]
        self._workspaces = Workspaces(measure, self._sizes, compared, _branch, len(candidates))

    def cost(self, n: int, rows: int, datasets: float, shared_rows: bool) -> Cost:
        shapes = [
            (min(self._cells(parents), rows), self._sizes[c]) for c, parents in self._families
        ]
        # Counts stay near their means, and families of one shape share their cells.
        distinct = sum(
            min(datasets * q, math.comb(n + r, r), q * (9 * math.sqrt(n / q / r) + 2) ** min(r, 40))
            for q, r in set(shapes)
        )
        if not self.measure.is_local:
            distinct = min(datasets * sum(q for q, _ in shapes), distinct * n)
        if self.measure.divisor:
            distinct = min(datasets * len(shapes), sum(math.comb(n + q * r, n) for q, r in shapes))
        choosing = rates.work(vector_addition=datasets * 3 * self._members.size)
        if shared_rows and self._has_lookups(n, rows):
            lookups = sum(q * r for q, r in shapes) / 2
            batch = rates.work(
                vector_addition=datasets * rows * len(shapes), vector_lookup=datasets * lookups
            )
            return choosing + batch + scoring_cost(self.measure, n, 0, distinct)
        counted = min(rows, n) * sum(len(parents) + 1 for _, parents in self._families) + rows
        each = rates.work(family=datasets * len(shapes), counted_row=datasets * counted)
        cells = datasets * sum(min(q, n) * r / 2 for q, r in shapes)
        return choosing + each + scoring_cost(self.measure, n, cells, distinct)

    def width(self, rows: NDArray[np.uint16]) -> int:
        counts = sum(
            occupied_cells(rows, parents)[1] * self._sizes[child]
            for child, parents in self._families
        )
        return counts + int(rows.shape[1]) + len(self.candidates)

    def decide(self, datasets: Datasets, lots: np.random.Generator | None) -> Decisions[Winners]:
        labels = np.empty(datasets.size, np.int64)
        with self._workspaces.borrowed(datasets) as space:
            for candidate in range(len(space.branches), len(self.candidates)):
                space.label(Branch((candidate,)))  # So a sole winner's label is its number.
            if len(datasets.rows) == 1 and self._has_lookups(datasets.n, datasets.rows.shape[2]):
                plan = self._lookups_for(datasets).plan(space.table)
                space.run(best_of_patterns, plan, self._members, datasets.counts, labels)
            else:
                space.run(_best_of_each, self._listed(), self._members, datasets, labels)
            return Decisions(labels, space.branches)

    def _cells(self, parents: Sequence[int]) -> int:
        return math.prod(self._sizes[parent] for parent in parents)

    def _has_lookups(self, n: int, rows: int) -> bool:
        sizes = [(self._cells(parents), self._sizes[child]) for child, parents in self._families]
        is_small = (
            sum(min(q * r, rows) for q, r in sizes) <= _MOST_LOOKUPS and rows <= _MOST_LOOKUPS
        )
        return is_small and all(has_runs(self.measure, n, r) for _, r in sizes)

    def _lookups_for(self, datasets: Datasets) -> Lookups:
        lookups, rows = self._lookups, datasets.rows[0]
        if lookups is None or lookups.n != datasets.n or not np.array_equal(lookups.rows, rows):
            lookups = Lookups(self.measure, self._sizes, self._families, rows, datasets.n)
            self._lookups = lookups
        return lookups

    def _listed(self) -> "_Families":
        return _Families(
            children=np.array([child for child, _ in self._families], np.int64),
            starts=np.cumsum([0, *(len(parents) for _, parents in self._families)]),
            parents=np.array([p for _, parents in self._families for p in parents], np.int64),
            merits=np.empty(len(self._families)),
            weights=np.empty(len(self._families)),
        )


def _branch(winners: list[int]) -> Branch[Winners]:
    return Branch(tuple(winners))


class _Families(NamedTuple):
    """Family f has the `parents` from `starts[f]` on. `merits` and `weights` are scratch."""

    children: Integers
    starts: Integers
    parents: Integers
    merits: NDArray[np.float64]
    weights: NDArray[np.float64]


@compiled(**UNCHECKED)
def _best_of_each(
    terms: Terms,
    dataset: Dataset,
    labeller: Memo,
    families: _Families,
    members: Integers,
    datasets: Datasets,
    labels: Integers,
) -> None:
    """Label each dataset with its winners. `members[candidate]` lists families, then −1s."""
    winners = labeller.question
    for at in range(datasets.size):
        load(dataset, datasets, at)
        for family in range(len(families.children)):
            found = _score(terms, dataset, families, family, 0)
            families.merits[family], families.weights[family] = found
        tied, best, best_weight = 0, 0.0, 0.0
        for candidate in range(len(members)):
            merit, weight = 0.0, 0.0
            for family in members[candidate]:
                if family >= 0:
                    merit += families.merits[family]
                    weight += families.weights[family]
            error = margin(terms, weight + best_weight, 2 * members.shape[1])
            order = rough_order(merit, best, error) if tied else 1
            if order == UNDECIDED:
                for member in range(members.shape[1]):
                    ours, theirs = members[candidate, member], members[winners[0], member]
                    if ours != theirs:
                        _score(terms, dataset, families, ours, 1)
                        _score(terms, dataset, families, theirs, -1)
                order = sign_of_difference(terms)
            if order > 0:
                tied, best, best_weight = 0, merit, weight
            if order >= 0:
                winners[tied] = candidate
                tied += 1
        labels[at] = winners[0]
        if tied > 1:
            recall(labeller, tied)
            labels[at] = labeller.answer[0]


@subroutine
def _score(
    terms: Terms, dataset: Dataset, families: _Families, family: int, times: int
) -> tuple[float, float]:
    if family < 0:
        return 0.0, 0.0
    parents = families.parents[families.starts[family] : families.starts[family + 1]]
    return score_family(terms, dataset, families.children[family], parents, times)

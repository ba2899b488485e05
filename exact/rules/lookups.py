"""The best of given candidates on a whole batch of count patterns, with vector instructions.

When all datasets share their distinct rows, each term of a family is *looked up* at a place that is
a linear function of the counts. A *margin* of the contingency table is a group of such lookups.
Families that have a margin in common, as B given A has with A alone, sum it once.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.measures import Measure
from exact.rules.counting import Dataset
from exact.runtime.arrays import Integers
from exact.runtime.compiling import compiled, subroutine
from exact.runtime.memo import Memo, recall
from exact.scoring.cells import is_additively_separable
from exact.scoring.kernels import (
    UNDECIDED,
    Terms,
    margin,
    rough_order,
    sign_of_difference,
    term_value,
)
from exact.scoring.table import TermTable

_BLOCK = 256  # Patterns scored together, so that their sums stay in the first cache.


def occupied_cells(rows: NDArray[np.uint16], variables: Sequence[int]) -> tuple[Integers, int]:
    """Each row's cell among those that the rows occupy, and the number of those."""
    cells = np.zeros(rows.shape[1], np.int64)
    for variable in variables:
        cells = np.unique(cells << 16 | rows[variable], return_inverse=True)[1]
    return cells, int(cells.max()) + 1


class Plan(NamedTuple):
    """The lookups for one table of terms.

    Lookup i is at Σ factors[j]·counts[rows[j]] for j from `row_starts[i]`. Margin m has the lookups
    from `lookup_starts[m]`, in the run of terms that starts at `runs[m]`. Family f is the term
    `models[f]`, plus the margin `added[f]`, less the margin `taken[f]` unless that is −1.
    """

    rows: Integers
    factors: NDArray[np.uint32]
    row_starts: Integers
    lookup_starts: Integers
    runs: Integers
    models: Integers
    added: Integers
    taken: Integers
    most_terms: int


class Lookups:
    """The lookups of `families`, as (child, parents), on `n` rows like rows[variable, row]."""

    def __init__(
        self,
        measure: Measure,
        sizes: Sequence[int],
        families: Sequence[tuple[int, tuple[int, ...]]],
        rows: NDArray[np.uint16],
        n: int,
    ) -> None:
        self.rows = rows
        self.n = n
        self._sizes = sizes
        self._families = families
        self._is_separable = is_additively_separable(measure)
        self._plans: dict[object, Plan] = {}

    def plan(self, table: TermTable) -> Plan:
        """The plan that fits the numbers which `table` gives its terms."""
        if table.identity not in self._plans:
            self._plans[table.identity] = self._plan(table)
        return self._plans[table.identity]

    def _plan(self, table: TermTable) -> Plan:
        # A margin is its run, its variables, and the child whose counts are digits of the place.
        margins: dict[tuple[int, frozenset[int], int | None], int] = {}
        models, added, taken, most_terms = [], [], [], 0
        for child, parents in self._families:
            q, r = math.prod(self._sizes[parent] for parent in parents), self._sizes[child]
            cells = occupied_cells(self.rows, parents)[1]
            model, first, second = table.context(len(parents), q, r, cells)
            models.append(model)
            most_terms = max(most_terms, 1 + cells + min(cells * r, self.rows.shape[1]))
            if self._is_separable:
                whole, given = frozenset((*parents, child)), frozenset(parents)
                added.append(margins.setdefault((first, whole, None), len(margins)))
                taken.append(margins.setdefault((second, given, None), len(margins)))
            else:
                added.append(margins.setdefault((first, frozenset(parents), child), len(margins)))
                taken.append(-1)
        members, factors, sizes, lookups = [], [], [], []
        for _, variables, digits in margins:
            cell, count = occupied_cells(self.rows, sorted(variables))
            members.append(np.argsort(cell, kind="stable"))
            places = np.zeros(len(cell), np.int64)
            if digits is not None:
                places = self._sizes[digits] - 1 - self.rows[digits, members[-1]].astype(np.int64)
            factors.append((self.n + 1) ** places)
            sizes += np.bincount(cell).tolist()
            lookups.append(count)
        return Plan(
            np.concatenate(members),
            np.concatenate(factors).astype(np.uint32),
            np.cumsum([0, *sizes]),
            np.cumsum([0, *lookups]),
            np.array([run for run, _, _ in margins]),
            np.array(models),
            np.array(added),
            np.array(taken),
            most_terms,
        )


@compiled(error_model="numpy")
def best_of_patterns(
    terms: Terms,
    _: Dataset,
    labeller: Memo,
    plan: Plan,
    members: Integers,
    counts: NDArray[np.uint32],
    labels: Integers,
) -> None:
    """Label each of counts[row, pattern] with its winners. `members` lists candidates' families."""
    block = min(_BLOCK, len(labels))
    places = np.empty((len(plan.row_starts) - 1, block), np.uint32)
    margins, families = np.empty((len(plan.runs), block)), np.empty((len(plan.models), block))
    scores, least = np.empty((len(members), block)), np.empty(block)
    near, leader = np.empty(block, np.uint32), np.empty(block, np.uint32)
    for model in plan.models:
        term_value(terms, model, 0)
    for start in range(0, len(labels), block):
        size = min(block, len(labels) - start)
        _find_places(plan, counts, start, size, places)
        while not _sum_margins(terms, plan, size, places, margins, least):
            _round_terms(terms, plan, size, places)
        _sum_candidates(terms, plan, members, size, margins, families, scores, least)
        # Lemma 1, with each term's size at most the largest.
        most = plan.most_terms * members.shape[1]
        error = margin(terms, 2 * (most + 2) * most * terms.largest[0], 1)
        for j in range(size):
            least[j] = least[j] if np.isinf(least[j]) else least[j] - error
            near[j], leader[j] = 0, 0
        for candidate in range(len(members)):
            for j in range(size):
                is_near = np.uint32(scores[candidate, j] >= least[j])
                near[j] += is_near
                leader[j] += is_near * np.uint32(candidate)
        for j in range(size):
            labels[start + j] = leader[j]
        for j in range(size):
            if near[j] > 1:
                tied = _settle(terms, plan, members, places, scores, j, least[j], error, labeller)
                recall(labeller, tied)
                labels[start + j] = labeller.answer[0]


@subroutine
def _find_places(
    plan: Plan, counts: NDArray[np.uint32], start: int, size: int, places: NDArray[np.uint32]
) -> None:
    first = np.uint64(start)
    for lookup in range(len(places)):
        for j in range(size):
            places[lookup, j] = 0
        for at in range(plan.row_starts[lookup], plan.row_starts[lookup + 1]):
            row, factor = plan.rows[at], plan.factors[at]
            for j in range(size):
                places[lookup, j] += np.uint32(factor * counts[row, first + np.uint64(j)])


@subroutine
def _sum_margins(
    terms: Terms,
    plan: Plan,
    size: int,
    places: NDArray[np.uint32],
    margins: NDArray[np.float64],
    check: NDArray[np.float64],
) -> bool:
    """False if a term has yet to be rounded."""
    check[:size] = 0.0
    for group in range(len(plan.runs)):
        values = terms.values[plan.runs[group] :]
        for j in range(size):
            margins[group, j] = 0.0
        for lookup in range(plan.lookup_starts[group], plan.lookup_starts[group + 1]):
            for j in range(size):
                margins[group, j] += values[places[lookup, j]]
        for j in range(size):
            check[j] += margins[group, j]
    unknown = 0
    for j in range(size):
        unknown += np.isnan(check[j])
    return unknown == 0


@subroutine
def _round_terms(terms: Terms, plan: Plan, size: int, places: NDArray[np.uint32]) -> None:
    for group in range(len(plan.runs)):
        for lookup in range(plan.lookup_starts[group], plan.lookup_starts[group + 1]):
            for j in range(size):
                term_value(terms, plan.runs[group] + places[lookup, j], 0)


@subroutine
def _sum_candidates(
    terms: Terms,
    plan: Plan,
    members: Integers,
    size: int,
    margins: NDArray[np.float64],
    families: NDArray[np.float64],
    scores: NDArray[np.float64],
    best: NDArray[np.float64],
) -> None:
    for family in range(len(families)):
        model = terms.values[plan.models[family]]
        added, taken = plan.added[family], plan.taken[family]
        for j in range(size):
            families[family, j] = model + margins[added, j]
        if taken >= 0:
            for j in range(size):
                families[family, j] -= margins[taken, j]
    best[:size] = -np.inf
    for candidate in range(len(members)):
        for j in range(size):
            scores[candidate, j] = 0.0
        for family in members[candidate]:
            if family >= 0:
                for j in range(size):
                    scores[candidate, j] += families[family, j]
        for j in range(size):
            best[j] = scores[candidate, j] if scores[candidate, j] > best[j] else best[j]


@subroutine
def _settle(
    terms: Terms,
    plan: Plan,
    members: Integers,
    places: NDArray[np.uint32],
    scores: NDArray[np.float64],
    j: int,
    least: float,
    error: float,
    labeller: Memo,
) -> int:
    """List the exact winners of pattern j in the labeller's question, and count them."""
    winners, tied = labeller.question, 0
    for candidate in range(len(members)):
        if scores[candidate, j] < least:
            continue
        order = rough_order(scores[candidate, j], scores[winners[0], j], error) if tied else 1
        if order == UNDECIDED:
            for member in range(members.shape[1]):
                ours, theirs = members[candidate, member], members[winners[0], member]
                if ours != theirs:
                    _add_family(terms, plan, places, j, ours, 1)
                    _add_family(terms, plan, places, j, theirs, -1)
            order = sign_of_difference(terms)
        if order >= 0:
            tied = 0 if order else tied
            winners[tied] = candidate
            tied += 1
    return tied


@subroutine
def _add_family(
    terms: Terms, plan: Plan, places: NDArray[np.uint32], j: int, family: int, times: int
) -> None:
    if family < 0:
        return
    term_value(terms, plan.models[family], times)
    is_separable = plan.taken[family] >= 0
    for group, sign in ((plan.added[family], times), (plan.taken[family], -times)):
        if group >= 0:
            for lookup in range(plan.lookup_starts[group], plan.lookup_starts[group + 1]):
                if places[lookup, j] or not is_separable:  # A count of 0 adds nothing.
                    term_value(terms, plan.runs[group] + places[lookup, j], sign)

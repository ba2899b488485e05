"""Greedy and beam search for the parents of one child."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.data.variables import Variable
from exact.measures import Measure
from exact.rules.counting import (
    Dataset,
    Workspaces,
    load,
    more_cells,
    partition,
    refine,
    score_cells,
    score_family,
    scoring_cost,
)
from exact.rules.ranked_sets import Sets, copy_set, insert_spare, order_of
from exact.rules.rule import Branch, Datasets, Decisions
from exact.runtime import rates
from exact.runtime.arrays import Integers
from exact.runtime.budget import Cost
from exact.runtime.compiling import UNCHECKED, compiled, subroutine
from exact.runtime.memo import Memo, recall
from exact.scoring.kernels import Terms

# The chosen parents, by their ascending places among the variables.
Parents: TypeAlias = tuple[int, ...]

_MOST_PARENTS = 63  # The cells of more could not be counted.


class Greedy:
    """Adds to the last variable's parents while that strictly improves its score, up to `depth`.

    Each step keeps the `beam` best extensions of the kept sets. Of tied sets, the one with the
    earlier variables is the better.
    """

    def __init__(
        self, measure: Measure, variables: Sequence[Variable], depth: int, beam: int = 1
    ) -> None:
        self.measure = measure
        self.variables = tuple(variables)
        self.children = {variables[-1].name}
        self._depth = min(depth, len(variables) - 1, _MOST_PARENTS)
        self._beam = beam
        sizes = [len(variable.states) for variable in variables]
        self._workspaces = Workspaces(measure, sizes, 2, _branch, self._depth + 1)

    def cost(self, n: int, rows: int, datasets: float, shared_rows: bool) -> Cost:
        return search_cost(
            self.measure, n, len(self.variables) - 1, self._depth, self._beam, datasets
        )

    def width(self, rows: NDArray[np.uint16]) -> int:
        return rows.size * self._beam

    def decide(self, datasets: Datasets, lots: np.random.Generator | None) -> Decisions[Parents]:
        labels = np.empty(datasets.size, np.int64)
        with self._workspaces.borrowed(datasets) as space:
            kept, found = (Sets.empty(self._beam + 1, self._depth) for _ in range(2))
            cells, barred = np.empty_like(space.dataset.cells), np.empty(len(self.variables), bool)
            space.run(_search_all, kept, found, cells, barred, datasets, labels)
            return Decisions(labels, space.branches)


def search_cost(
    measure: Measure, n: int, features: int, depth: int, beam: int, datasets: float
) -> Cost:
    """For searches that take as many steps as it takes to give each row a cell, or `depth`."""
    steps = min(depth, 1 + math.log2(n) / 2)
    sets = datasets * features * (1 + beam * (steps - 1))
    cells = sets * min(n, 2**steps / 2)
    counting = rates.work(family=sets, counted_row=n * (2 * sets + 3 * datasets * features))
    return counting + scoring_cost(measure, n, cells, min(cells, steps * n * n))


def _branch(parents: list[int]) -> Branch[Parents]:
    return Branch(tuple(parents))


@compiled(**UNCHECKED)
def _search_all(
    terms: Terms,
    dataset: Dataset,
    labeller: Memo,
    kept: Sets,
    found: Sets,
    cells: NDArray[np.uint32],
    barred: NDArray[np.bool_],
    datasets: Datasets,
    labels: Integers,
) -> None:
    child = len(barred) - 1
    for at in range(datasets.size):
        load(dataset, datasets, at)
        size, count = 0, 1
        kept.merits[0], kept.weights[0] = score_family(
            terms, dataset, child, kept.members[0, :0], 0
        )
        while size < kept.members.shape[1]:
            extensions = 0
            for own in range(count):
                _bar(kept, own, size, barred)
                extensions = _extend(
                    terms, dataset, kept, own, size, barred, cells, found, extensions
                )
            if order_of(terms, dataset, found, 0, size + 1, kept, 0, size) <= 0:
                break
            size, count = size + 1, extensions
            for own in range(count):
                copy_set(found, own, kept, own, size)
        for member in range(size):
            labeller.question[member] = kept.members[0, member]
        recall(labeller, size)
        labels[at] = labeller.answer[0]


@subroutine
def _bar(kept: Sets, own: int, size: int, barred: NDArray[np.bool_]) -> None:
    """Mark the set's members, and the variables that would repeat an earlier set's extension."""
    barred[:] = False
    for earlier in range(own):
        lacking, last = 0, 0
        for member in kept.members[earlier, :size]:
            if member not in kept.members[own, :size]:
                lacking, last = lacking + 1, member
        barred[last] |= lacking == 1
    for member in kept.members[own, :size]:
        barred[member] = True


@subroutine
def _extend(
    terms: Terms,
    dataset: Dataset,
    kept: Sets,
    own: int,
    size: int,
    barred: NDArray[np.bool_],
    cells: NDArray[np.uint32],
    found: Sets,
    listed: int,
) -> int:
    """Sort the set's extensions into the `listed` best of `found`, whose last place is scratch."""
    child, spare = len(barred) - 1, len(found.merits) - 1
    count, q = partition(dataset, kept.members[own, :size])
    for row in range(len(cells)):
        cells[row] = dataset.cells[row]
    for added in range(child):
        if barred[added]:
            continue
        finer, more = refine(dataset, cells, count, added), more_cells(q, dataset.sizes[added])
        merit = score_cells(terms, dataset, child, finer, size + 1, more, 0)
        found.merits[spare], found.weights[spare] = merit
        place = size
        for at in range(size):
            member = kept.members[own, at]
            found.members[spare, at + (member > added)] = member
            place -= member > added
        found.members[spare, place] = added
        listed = insert_spare(terms, dataset, found, listed, size + 1)
    return listed

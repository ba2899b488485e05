"""Counting and scoring any family on demand, on one dataset at a time, in compiled code."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from exact.errors import BudgetError
from exact.measures import Measure
from exact.rules.rule import Branch, Datasets
from exact.runtime import rates
from exact.runtime.arrays import Integers
from exact.runtime.budget import Cost, require
from exact.runtime.compiling import subroutine
from exact.runtime.memo import Answerer
from exact.scoring.cells import is_additively_separable
from exact.scoring.kernels import MOST_CELLS, Terms, checkpoint, family_score
from exact.scoring.table import TermTable

Outcome = TypeVar("Outcome", bound=Hashable)
Found = TypeVar("Found")

# The places in `Dataset.state`.
_ROWS, _NEXT_NUMBER, _WORK = range(3)
_WORK_OF_A_FAMILY = 50
_WORK_PER_CHECKPOINT = 1 << 24
_MOST_BRANCHES_KEPT = 1 << 15  # A large search ends at a new graph on nearly every dataset.


class Dataset(NamedTuple):
    """One dataset's distinct `rows[variable, row]` and their `weights`, with room to count them.

    `sizes` are the variables' numbers of states. `cells` gives each row a cell, and `counts` holds
    a contingency table. `numbers` is scratch, for numbering the occupied cells.
    """

    sizes: Integers
    rows: NDArray[np.uint16]
    weights: NDArray[np.uint32]
    cells: NDArray[np.uint32]
    counts: Integers
    numbers: Integers
    state: Integers


class TooManyCellsError(BudgetError):
    """A count does not fit in a kernel's integers."""


class Workspace(Generic[Outcome]):
    """What one thread needs to run a rule's kernel: terms, a dataset, and labels for branches."""

    def __init__(
        self,
        table: TermTable,
        dataset: Dataset,
        read: Callable[[list[int]], Branch[Outcome]],
        longest_label: int,
    ) -> None:
        self.table = table
        self.dataset = dataset
        self.branches: list[Branch[Outcome]] = []
        self._read = read
        self._labels: dict[Branch[Outcome], int] = {}
        self._answerer = Answerer(self._label, longest_label)

    def run(self, kernel: Callable[..., Found], *arguments: Any) -> Found:
        """`kernel(terms, dataset, labeller, *arguments)`.

        The labeller is a memo that answers the description of a branch with its label.
        """
        with self._answerer.answering():
            return self.table.run(kernel, self.dataset, self._answerer.memo, *arguments)

    def label(self, branch: Branch[Outcome]) -> int:
        """The place of `branch` in `branches`."""
        if self._labels.setdefault(branch, len(self.branches)) == len(self.branches):
            self.branches.append(branch)
        return self._labels[branch]

    def _label(self, description: list[int]) -> list[int]:
        return [self.label(self._read(description))]


class Workspaces(Generic[Outcome]):
    """A rule's idle workspaces. They are kept, since their terms take long to round.

    The rule compares at most `families` families at once. `read` turns the kernel's description of
    a branch, which has at most `longest_label` numbers, into that branch.
    """

    def __init__(
        self,
        measure: Measure,
        sizes: Sequence[int],
        families: int,
        read: Callable[[list[int]], Branch[Outcome]],
        longest_label: int,
    ) -> None:
        self._measure = measure
        self._sizes = np.array(sizes, np.int64)
        self._families = families
        self._labels = read, longest_label
        self._idle: list[Workspace[Outcome]] = []

    @contextmanager
    def borrowed(self, datasets: Datasets) -> Iterator[Workspace[Outcome]]:
        rows = datasets.rows.shape[2]
        try:
            space = self._idle.pop()
        except IndexError:
            space = self._new(datasets.n, rows)
        if (space.table.terms.n, len(space.dataset.weights)) != (datasets.n, rows):
            space = self._new(datasets.n, rows)
        yield space
        if not space.table.is_full and len(space.branches) <= _MOST_BRANCHES_KEPT:
            self._idle.append(space)

    def _new(self, n: int, rows: int) -> Workspace[Outcome]:
        entries = rows * int(self._sizes.max())
        require(Cost(bytes=16.0 * entries), "counting the cells")
        dataset = Dataset(
            self._sizes,
            rows=np.empty((len(self._sizes), rows), np.uint16),
            weights=np.empty(rows, np.uint32),
            cells=np.empty(rows, np.uint32),
            counts=np.empty(entries, np.int64),
            numbers=np.zeros(entries, np.int64),
            state=np.array([0, 1, 0], np.int64),
        )
        # A family has a term for each nonzero count and cell, or is asked for as a whole table.
        each = entries if self._measure.divisor else 2 * rows + int(self._sizes.max())
        table = TermTable(self._measure, n, self._families * (each + 1))
        return Workspace(table, dataset, *self._labels)


def scoring_cost(measure: Measure, n: int, cells: float, distinct_cells: float) -> Cost:
    """Of looking up the merits of so many `cells`, with the rounding of those not met before."""
    if is_additively_separable(measure):
        return rates.work(term_lookup=3 * cells, count_merit=min(distinct_cells, 4 * n))
    return rates.work(cell_lookup=cells, cell_merit=distinct_cells)


@subroutine
def load(dataset: Dataset, datasets: Datasets, at: int) -> None:
    """Copy the rows that occur in dataset `at` of the batch."""
    rows = datasets.rows[at if len(datasets.rows) > 1 else 0]
    column = at if datasets.counts.shape[1] > 1 else 0
    used = 0
    for row in range(rows.shape[1]):
        if datasets.counts[row, column]:
            dataset.weights[used] = datasets.counts[row, column]
            dataset.cells[used] = row
            used += 1
    for variable in range(len(rows)):
        for row in range(used):
            dataset.rows[variable, row] = rows[variable, dataset.cells[row]]
    dataset.state[_ROWS] = used


@subroutine
def refine(dataset: Dataset, cells: NDArray[np.uint32], count: int, variable: int) -> int:
    """Split `count` cells by a variable, into `dataset.cells`, and give their new number.

    Empty cells are dropped whenever there would be more cells than there is room for rows.
    """
    rows, size = dataset.state[_ROWS], dataset.sizes[variable]
    column, refined, numbers = dataset.rows[variable], dataset.cells, dataset.numbers
    if count * size <= len(refined):
        for row in range(rows):
            refined[row] = cells[row] * size + column[row]
        return count * size  # type: ignore[no-any-return]
    first = number = dataset.state[_NEXT_NUMBER]  # Earlier calls left only smaller numbers.
    for row in range(rows):
        cell = cells[row] * size + column[row]
        if numbers[cell] < first:
            numbers[cell] = number
            number += 1
        refined[row] = numbers[cell] - first
    dataset.state[_NEXT_NUMBER] = number
    return number - first  # type: ignore[no-any-return]


@subroutine
def partition(dataset: Dataset, parents: Integers) -> tuple[int, int]:
    """Put each row's cell in `dataset.cells`. Gives how many are numbered, and q, all there are."""
    for row in range(dataset.state[_ROWS]):
        dataset.cells[row] = 0
    count, q = 1, 1
    for parent in parents:
        count = refine(dataset, dataset.cells, count, parent)
        q = more_cells(q, dataset.sizes[parent])
    return count, q


@subroutine
def more_cells(q: int, size: int) -> int:
    if q > MOST_CELLS // size:
        raise TooManyCellsError("a search met a family of over 2^62 cells, or as many tied paths")
    return q * size


@subroutine
def score_cells(
    terms: Terms, dataset: Dataset, child: int, count: int, k: int, q: int, times: int
) -> tuple[float, float]:
    """`family_score` of `child` in the `count` cells of `dataset.cells`."""
    r, counts, column = dataset.sizes[child], dataset.counts, dataset.rows[child]
    dataset.state[_WORK] += dataset.state[_ROWS] + count * r + _WORK_OF_A_FAMILY
    if dataset.state[_WORK] > _WORK_PER_CHECKPOINT:
        dataset.state[_WORK] = 0
        checkpoint(terms)
    for at in range(count * r):
        counts[at] = 0
    for row in range(dataset.state[_ROWS]):
        counts[np.uint64(dataset.cells[row] * r + column[row])] += dataset.weights[row]
    return family_score(terms, counts, count, k, q, r, times)


@subroutine
def score_family(
    terms: Terms, dataset: Dataset, child: int, parents: Integers, times: int
) -> tuple[float, float]:
    """`family_score` of `child` with these `parents`."""
    count, q = partition(dataset, parents)
    return score_cells(terms, dataset, child, count, len(parents), q, times)

"""What every rule offers to the routes, and the datasets that it is given."""

from collections.abc import Hashable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from exact.data.variables import Variable
from exact.measures import Measure
from exact.runtime.budget import Cost

Outcome = TypeVar("Outcome", bound=Hashable, covariant=True)

MOST_STATES = 1 << 16


class Datasets(NamedTuple):
    """A batch of `size` datasets with `n` rows each, as distinct rows and their counts.

    `rows[dataset, variable, row]` holds states, and `counts[row, dataset]` says how often each row
    occurs. Count patterns share their rows, and drawn rows share their counts, which are all 1. The
    shared array then has one entry where it would have one for each dataset.
    """

    rows: NDArray[np.uint16]
    counts: NDArray[np.uint32]
    size: int
    n: int

    @staticmethod
    def of_counts(rows: NDArray[np.uint16], counts: NDArray[np.integer], n: int) -> "Datasets":
        """From rows[variable, row], which all share, and counts[row, dataset]."""
        return Datasets(rows[None], np.ascontiguousarray(counts, np.uint32), counts.shape[1], n)

    @staticmethod
    def of_rows(rows: NDArray[np.integer]) -> "Datasets":
        """From rows[dataset, variable, row]."""
        size, _, n = rows.shape
        return Datasets(np.ascontiguousarray(rows, np.uint16), np.ones((n, 1), np.uint32), size, n)


class Branch(NamedTuple, Generic[Outcome]):
    """An `outcome` that the rule reaches with the chance 1/`odds`, by the lots that it draws."""

    outcome: Outcome
    odds: int = 1


class Decisions(NamedTuple, Generic[Outcome]):
    """Dataset `datasets[i]` takes the branch `branches[labels[i]]`.

    `datasets` is None if every dataset takes just one branch, in order.
    """

    labels: NDArray[np.int64]
    branches: Sequence[Branch[Outcome]]
    datasets: NDArray[np.int64] | None = None


class Rule(Protocol[Outcome]):
    """A decision from the counts of some `variables`, by a `measure`."""

    @property
    def variables(self) -> tuple[Variable, ...]: ...

    @property
    def measure(self) -> Measure | None:
        """None for a rule that scores in some way of its own."""

    @property
    def children(self) -> set[str]:
        """The variables that may be scored as a child."""

    def cost(self, n: int, rows: int, datasets: float, shared_rows: bool) -> Cost:
        """The forecast for so many `datasets` of `n` rows, of which `rows` are listed."""

    def width(self, rows: NDArray[np.uint16]) -> int:
        """How many numbers the rule holds for a dataset on these rows. It sizes the batches."""

    def decide(self, datasets: Datasets, lots: np.random.Generator | None) -> Decisions[Outcome]:
        """Decide each dataset. Several threads call this at once.

        A rule that settles ties by lot draws from `lots`. Without them it takes every branch.
        """

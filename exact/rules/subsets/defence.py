"""Whether one parent set is the best among all the sets of some sizes."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from exact.data.variables import Variable
from exact.measures import Measure
from exact.rules.rule import Branch, Datasets, Decisions
from exact.rules.subsets.search import SubsetSearch
from exact.runtime.budget import Cost


class AmongSubsets:
    """Scores the `held` parents of the last variable against all other sets of these `sizes`.

    The outcome is the number of sets that share the win, or 0 if the held set is beaten.
    """

    def __init__(
        self,
        measure: Measure,
        variables: Sequence[Variable],
        held: Sequence[int],
        sizes: Sequence[int],
    ) -> None:
        self.measure = measure
        self.variables = tuple(variables)
        self.children = {variables[-1].name}
        self._held = tuple(held)
        self._searches = [SubsetSearch(measure, variables, size) for size in sorted(set(sizes))]
        # A search of its own size meets the held set, and counts it as a tie.
        self._unmet = int(len(held) not in sizes)
        self.candidates = self._unmet + sum(search.sets for search in self._searches)

    def cost(self, n: int, rows: int, datasets: float, shared_rows: bool) -> Cost:
        return sum((search.cost(n, rows, datasets) for search in self._searches), Cost())

    def width(self, rows: NDArray[np.uint16]) -> int:
        return int(rows.shape[1]) + math.isqrt(self.candidates)

    def decide(self, datasets: Datasets, lots: np.random.Generator | None) -> Decisions[int]:
        tied = np.array([search.run(datasets, held=self._held).tied for search in self._searches])
        winners = np.where((tied < 0).any(axis=0), 0, self._unmet + tied.sum(axis=0))
        outcomes, labels = np.unique(winners, return_inverse=True)
        return Decisions(labels, [Branch(outcome) for outcome in outcomes.tolist()])

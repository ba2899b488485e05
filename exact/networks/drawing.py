"""Drawing many datasets from a network in compiled code, by ancestral sampling."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.networks.network import Network
from exact.runtime import rates
from exact.runtime.budget import Cost
from exact.runtime.caching import cached_property
from exact.runtime.compiling import compiled
from exact.runtime.random_bits import next_random

_BLOCK = 1024


class _Steps(NamedTuple):
    """The variables to draw, parents first.

    Step s has the `parents` from `parent_starts[s]` on, which are earlier steps, and `sizes[s]`
    states. Its rows of cumulative chances start at `table_starts[s]` in `thresholds`.
    """

    sizes: NDArray[np.int64]
    parents: NDArray[np.int64]
    parent_starts: NDArray[np.int64]
    thresholds: NDArray[np.uint64]
    table_starts: NDArray[np.int64]
    kept: NDArray[np.int64]


class RowDrawer:
    """Draws the variables called `names`, and their ancestors. Chances are exact to 2^−53."""

    def __init__(self, network: Network, names: Sequence[str]) -> None:
        structure = network.structure
        self._network = network
        self._kept = list(map(structure.index, names))
        needed = structure.ancestry(self._kept)
        self._order = [at for at in structure.order if at in needed]

    def cost(self, n: int, datasets: int) -> Cost:
        sizes = self._network.structure.sizes
        # Finding a state takes a comparison for each of the others, up to the first that holds.
        draws = sum(1 + sizes[at] / 8 for at in self._order) * n * datasets
        memory = 4.0 * n * len(self._kept)
        return rates.work(memory, state_draw=draws / 2, network_table=len(self._order) / 20)

    def draw(self, random: np.random.Generator, datasets: int, n: int) -> NDArray[np.uint16]:
        """rows[dataset, variable, row]."""
        rows = np.empty((datasets, len(self._kept), n), np.uint16)
        _draw(self._steps, np.uint64(random.integers(2**64, dtype=np.uint64)), rows)
        return rows

    @cached_property
    def _steps(self) -> _Steps:
        structure, step_of = self._network.structure, {v: s for s, v in enumerate(self._order)}
        parents = [[step_of[parent] for parent in structure.parents[at]] for at in self._order]
        tables = [self._network.thresholds(at) for at in self._order]
        return _Steps(
            sizes=np.array([structure.sizes[at] for at in self._order]),
            parents=np.array([step for own in parents for step in own], np.int64),
            parent_starts=np.cumsum([0, *map(len, parents)]),
            thresholds=np.concatenate(tables),
            table_starts=np.cumsum([0, *map(len, tables)]),
            kept=np.array([step_of[at] for at in self._kept]),
        )


@compiled(error_model="numpy")
def _draw(steps: _Steps, seed: np.uint64, rows: NDArray[np.uint16]) -> None:
    states, cells = np.empty((len(steps.sizes), _BLOCK), np.uint16), np.empty(_BLOCK, np.uint32)
    for dataset in range(len(rows)):
        for start in range(0, rows.shape[2], _BLOCK):
            size = min(_BLOCK, rows.shape[2] - start)
            for step in range(len(steps.sizes)):
                cells[:size] = 0
                for parent in steps.parents[
                    steps.parent_starts[step] : steps.parent_starts[step + 1]
                ]:
                    for row in range(size):
                        cells[row] = cells[row] * steps.sizes[parent] + states[parent, row]
                table, width = steps.thresholds[steps.table_starts[step] :], steps.sizes[step]
                for row in range(size):
                    seed, bits = next_random(seed)
                    ticket, first, state = bits >> np.uint64(11), cells[row] * width, 0
                    for at in range(first, first + width - 1):
                        state += ticket >= table[np.uint64(at)]
                    states[step, row] = state
            for variable, step in enumerate(steps.kept):
                for row in range(size):
                    rows[dataset, variable, start + row] = states[step, row]

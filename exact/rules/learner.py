"""A user's own structure learner, as a rule."""

import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from operator import index
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.data.variables import Variable
from exact.errors import BudgetError, InputError, quoted
from exact.graphs.dag import CycleError, Dag
from exact.graphs.equivalence import Cpdag, cpdag
from exact.measures.loading import definitions_in, failure
from exact.rules.rule import Branch, Datasets, Decisions
from exact.runtime import rates
from exact.runtime.budget import Cost, checkpoint

Rows: TypeAlias = NDArray[np.int64]
Learn: TypeAlias = Callable[[Rows, list[int]], Iterable[tuple[int, int]]]

_ROWS_SHOWN = 8
_COLUMNS_SHOWN = 12
# Nothing says that a user's function may run on several threads.
_ONE_CALL_AT_A_TIME = threading.RLock()


def load_learner(reference: object) -> tuple[Learn, str]:
    """A function and its name, from itself or from the text FILE.py:NAME."""
    if callable(reference):
        return reference, getattr(reference, "__name__", "learner")
    path, _, name = str(reference).rpartition(":")
    if not path.endswith(".py"):
        raise InputError(f"a learner is a function, written FILE.py:NAME, not {quoted(reference)}")
    with redirect_stdout(sys.stderr):
        found = definitions_in(path).get(name)
    if not callable(found):
        raise InputError(f"{quoted(path, 200)} defines no function called {quoted(name)}")
    return found, name


class Learner:
    """Calls `learn(rows, sizes)`, which returns (parent, child) pairs of column numbers.

    A pair in both directions is an undirected edge. Without one, the graph is a DAG, and the
    outcome is its class.
    """

    measure = None

    def __init__(self, learn: Learn, name: str, variables: Sequence[Variable]) -> None:
        self.variables = tuple(variables)
        self._names = [variable.name for variable in variables]
        self.children = set(self._names)
        self._learn = learn
        self._name = name

    def cost(self, n: int, rows: int, datasets: float, shared_rows: bool) -> Cost:
        entries = n * len(self.variables)
        return rates.work(24.0 * entries, learner_call=datasets, state_draw=datasets * entries)

    def width(self, rows: NDArray[np.uint16]) -> int:
        return len(self.variables) ** 2 * int(rows.shape[1])  # The searches get the same datasets.

    def decide(self, datasets: Datasets, lots: np.random.Generator | None) -> Decisions[Cpdag]:
        random, branches = lots or np.random.default_rng(0), []
        for at in range(datasets.size):
            distinct = datasets.rows[at if len(datasets.rows) > 1 else 0].T.astype(np.int64)
            times = datasets.counts[:, at if datasets.counts.shape[1] > 1 else 0]
            rows = np.repeat(distinct, times, axis=0)
            graph = self._graph(random.permutation(rows))
            if lots is None and graph != self._graph(rows):
                raise BudgetError(
                    f"the learner {quoted(self._name)} gave two graphs for the same rows in two "
                    "orders, so its law can only be sampled"
                )
            branches.append(Branch(graph))
        return Decisions(np.arange(datasets.size), branches)

    def _graph(self, rows: Rows) -> Cpdag:
        sizes = [len(variable.states) for variable in self.variables]
        # What the function prints must not end up in the result's JSON.
        with _ONE_CALL_AT_A_TIME, redirect_stdout(sys.stderr):
            checkpoint()
            try:
                found: Any = self._learn(rows.copy(), sizes)
                pairs = list(found) if isinstance(found, Iterable) else None
            except (Exception, SystemExit) as error:
                checkpoint()
                path = getattr(getattr(self._learn, "__code__", None), "co_filename", "")
                raise self._fault(failure(error, path), rows) from None
        if pairs is None or isinstance(found, str):
            raise self._fault(f"returned {quoted(found)}, not (parent, child) pairs", rows)
        edges = {self._edge(pair, rows) for pair in pairs}
        directed = frozenset(edge for edge in edges if edge[::-1] not in edges)
        if directed != edges:
            return Cpdag(directed, frozenset((a, b) for a, b in edges - directed if a < b))
        try:
            return cpdag(Dag.of_edges(self._names, edges))
        except CycleError as error:
            raise self._fault(f"returned no DAG: {error}", rows) from None

    def _edge(self, pair: Any, rows: Rows) -> tuple[str, str]:
        try:
            parent, child = map(index, pair)
        except (TypeError, ValueError):
            parent = child = -1
        if parent == child or not 0 <= min(parent, child) < max(parent, child) < len(self._names):
            numbers = f"two different column numbers from 0 to {len(self._names) - 1}"
            raise self._fault(f"returned the edge {quoted(pair)}, not {numbers}", rows)
        return self._names[parent], self._names[child]

    def _fault(self, words: str, rows: Rows) -> InputError:
        shown = rows[:_ROWS_SHOWN, :_COLUMNS_SHOWN]
        table = "the table" if shown.size == rows.size else f"{len(rows):,} rows that begin"
        return InputError(
            f"the learner {quoted(self._name)} {' '.join(words.split())}; "
            f"it was given {table} {shown.tolist()}"
        )

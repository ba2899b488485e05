"""ELR: softmax rows that maximize the conditional likelihood. Numerical, in floating point."""

import math
from collections.abc import Sequence

import numpy as np

from exact.data.datasets import Tally
from exact.networks.factors import Array
from exact.networks.structure import Structure
from exact.networks.tables import Table, row_index
from exact.runtime.budget import checkpoint

# Where a structure separates the classes there is no maximum, so these settings shape the result.
_STOPPING = {"maxiter": 100, "gtol": 1e-4, "ftol": 1e-9}
_WEIGHT_BITS = 30


class ConditionalLoss:
    """−CLL as a function of logits, one for each entry of the table rows that the data reach."""

    def __init__(self, structure: Structure, target: int, tally: Tally) -> None:
        states = tally.under_each_class(target, structure.sizes[target])
        self.rows: list[tuple[int, int]] = []  # (variable, row of its table)
        entries, start = [], 0
        for child in structure.tables_touching(target):
            index = row_index(structure, child, states) + np.zeros_like(states[child])
            reached, position = np.unique(index, return_inverse=True)
            size = structure.sizes[child]
            entries.append(start + position.reshape(index.shape) * size + states[child])
            self.rows += [(child, row) for row in reached.tolist()]
            start += len(reached) * size
        self._entries = np.array(entries)  # by table, class and sample row
        self._sizes = np.array([structure.sizes[child] for child, _ in self.rows])
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._times = tally.times
        self._observed = (states[target] == tally.columns[target]) * tally.times

    def log_probabilities(self, logits: Array) -> Array:
        normalizers = np.logaddexp.reduceat(logits, self._starts)
        return np.asarray(logits - normalizers.repeat(self._sizes))

    def __call__(self, logits: Array) -> tuple[float, Array]:
        """The loss and its gradient."""
        logs = self.log_probabilities(logits)
        joint = logs[self._entries].sum(axis=0)
        posterior = joint - np.logaddexp.reduce(joint, axis=0)
        surplus = np.exp(posterior) * self._times - self._observed
        spread = np.tile(surplus.ravel(), len(self._entries))
        by_entry = np.bincount(self._entries.ravel(), spread, len(logits))
        by_row = np.add.reduceat(by_entry, self._starts).repeat(self._sizes)
        return -float(np.vdot(self._observed, posterior)), by_entry - np.exp(logs) * by_row


def elr_tables(
    structure: Structure, start: Sequence[Table], target: int, tally: Tally
) -> list[Table]:
    """`start`, improved by L-BFGS and rounded to rationals. Rows that no data reach stay put."""
    from scipy.optimize import minimize

    checkpoint()
    loss = ConditionalLoss(structure, target, tally)
    logits = np.array(
        [math.log(weight) for child, row in loss.rows for weight in start[child][row]]
    )
    found = minimize(loss, logits, jac=True, method="L-BFGS-B", options=_STOPPING)
    if found.nit == 0:  # Rounding would only break the start's exact ties.
        return list(start)
    chances = iter(np.exp(loss.log_probabilities(found.x)).tolist())
    changed = {child: list(start[child]) for child in structure.tables_touching(target)}
    for child, row in loss.rows:
        changed[child][row] = tuple(
            max(1, round(math.ldexp(next(chances), _WEIGHT_BITS))) for _ in start[child][row]
        )
    return [tuple(changed.get(child, table)) for child, table in enumerate(start)]

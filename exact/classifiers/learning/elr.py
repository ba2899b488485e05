"""ELR: softmax rows that maximize the conditional likelihood. Numerical, in floating point."""

import math
from collections.abc import Sequence

import numpy as np

from exact.classifiers.learning.prediction import FittedTable
from exact.classifiers.learning.tallies import Tallies
from exact.networks.factors import Array
from exact.networks.structure import Structure
from exact.networks.tables import row_index
from exact.runtime.budget import checkpoint

# Where a structure separates the classes there is no maximum, so these settings shape the result.
_STOPPING = {"maxiter": 100, "gtol": 1e-4, "ftol": 1e-9}
WEIGHT_BITS = 30


class ConditionalLoss:
    """−CLL as a function of logits, one for each entry of the table rows that the data reach."""

    def __init__(self, structure: Structure, target: int, tally: Tallies) -> None:
        columns, classes = tally.states[:, :, 0], structure.sizes[target]
        states = columns[:, np.newaxis].repeat(classes, axis=1)
        states[target] = np.arange(classes)[:, np.newaxis]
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
        self._cases = np.tile(np.arange(states[0].size), len(entries))
        self._times = tally.times[:, 0]
        self._observed = (states[target] == columns[target]) * self._times

    def log_probabilities(self, logits: Array) -> Array:
        normalizers = np.logaddexp.reduceat(logits, self._starts)
        return np.asarray(logits - normalizers.repeat(self._sizes))

    def __call__(self, logits: Array) -> tuple[float, Array]:
        """The loss and its gradient."""
        logs = self.log_probabilities(logits)
        joint = np.add.reduce(logs.take(self._entries))
        posterior = joint - np.logaddexp.reduce(joint, axis=0)
        surplus = np.exp(posterior) * self._times - self._observed
        spread = surplus.take(self._cases)
        by_entry = np.bincount(self._entries.ravel(), spread, len(logits))
        by_row = np.add.reduceat(by_entry, self._starts).repeat(self._sizes)
        return -float(np.vdot(self._observed, posterior)), by_entry - np.exp(logs) * by_row


def elr_tables(
    structure: Structure, start: Sequence[FittedTable], tallies: Tallies
) -> tuple[FittedTable, ...]:
    """The tables that touch the class, improved by L-BFGS and rounded to rationals.

    Rows that no data reach stay put.
    """
    from scipy.optimize import minimize

    target = start[0].target
    weights = {table.child: table.weights.copy() for table in start}
    for at in range(tallies.sets):
        checkpoint()
        loss = ConditionalLoss(structure, target, tallies.take(np.array([at])))
        rows = [weights[child][row, :, at] for child, row in loss.rows]
        logits = np.array([math.log(weight) for row in rows for weight in row.tolist()])
        found = minimize(loss, logits, jac=True, method="L-BFGS-B", options=_STOPPING)
        if found.nit:  # Else rounding would only break the start's exact ties.
            chances = iter(np.exp(loss.log_probabilities(found.x)).tolist())
            for row in rows:
                row[:] = [max(1, round(math.ldexp(next(chances), WEIGHT_BITS))) for _ in row]
    return tuple(FittedTable(structure, child, own, target) for child, own in weights.items())

"""−CLL as a function of logits, one for each entry of the table rows that the data reach."""

import math
from typing import NamedTuple

import numpy as np

from exact.runtime.arrays import Array
from exact.runtime.compiling import compiled


class Loss(NamedTuple):
    """One training set, as the loss reads it. A slot is one of its distinct rows of data."""

    origins: Array
    """For each logit, its entry in the tables laid end to end."""
    starts: Array
    """The first logit of each table row, and then the number of logits."""
    reached: Array
    """By slot, class and table, the logit that the slot would reach if it had that class."""
    classes: Array
    times: Array
    logs: Array
    """Workspace for the logarithm of each logit's probability."""
    chances: Array
    """The probability of each logit, at the point that was evaluated last."""
    joint: Array
    """Workspace with a number for each class."""


@compiled()
def loss_of(offsets: Array, row_sizes: Array, entries: Array, classes: Array, times: Array) -> Loss:
    """`entries` is indexed by slot, class and table, and counts from each table's offset."""
    slots, class_count, tables = entries.shape
    while times[slots - 1] == 0:
        slots -= 1
    logit_at = np.full(offsets[-1], -1)
    origins = np.empty(offsets[-1], np.int64)
    starts = np.zeros(offsets[-1] + 1, np.int64)
    reached = np.empty((slots, class_count, tables), np.uint64)
    rows = 0
    for table in range(tables):
        size = row_sizes[table]
        for slot in range(slots):
            for label in range(class_count):
                within = entries[slot, label, table]
                entry = offsets[table] + within
                if logit_at[entry] < 0:
                    first = entry - within % size
                    for state in range(size):
                        logit_at[first + state] = starts[rows] + state
                        origins[starts[rows] + state] = first + state
                    starts[rows + 1] = starts[rows] + size
                    rows += 1
                reached[slot, label, table] = logit_at[entry]
    count = starts[rows]
    return Loss(
        origins[:count],
        starts[: rows + 1].astype(np.uint64),
        reached,
        classes,
        times,
        np.empty(count),
        np.empty(count),
        np.empty(class_count),
    )


@compiled(inline="always", error_model="numpy")
def _softmax(logits: Array, chances: Array, start: int, stop: int) -> float:
    """Fill `chances` from `start` to `stop`, and give the logarithm of their normalizer."""
    largest = -math.inf
    for at in range(start, stop):
        largest = max(largest, logits[at])
    total = 0.0
    for at in range(start, stop):
        chances[at] = 1.0 if logits[at] == largest else math.exp(logits[at] - largest)
        total += chances[at]
    for at in range(start, stop):
        chances[at] /= total
    return largest + math.log(total)


@compiled(error_model="numpy")
def evaluate(loss: Loss, logits: Array, gradient: Array) -> float:
    """The loss at these logits. Its derivatives are written to `gradient`."""
    _, starts, reached, classes, times, logs, chances, joint = loss
    slots, class_count, tables = reached.shape
    for row in range(len(starts) - 1):
        normalizer = _softmax(logits, chances, starts[row], starts[row + 1])
        for at in range(starts[row], starts[row + 1]):
            logs[at] = logits[at] - normalizer
            gradient[at] = 0.0

    value = 0.0
    for slot in range(slots):
        for label in range(class_count):
            total = 0.0
            for table in range(tables):
                total += logs[reached[slot, label, table]]
            joint[label] = total
        observed = joint[classes[slot]]
        value += times[slot] * (_softmax(joint, joint, 0, class_count) - observed)
        joint[classes[slot]] -= 1.0
        for label in range(class_count):
            surplus = times[slot] * joint[label]
            for table in range(tables):
                gradient[reached[slot, label, table]] += surplus

    for row in range(len(starts) - 1):
        total = 0.0
        for at in range(starts[row], starts[row + 1]):
            total += gradient[at]
        for at in range(starts[row], starts[row + 1]):
            gradient[at] -= chances[at] * total
    return value

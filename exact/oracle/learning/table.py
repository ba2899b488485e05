"""The table that a search runs on: its distinct rows for the search, and exact scores."""

from collections.abc import Sequence

import numpy as np

from exact.data.counts import combined
from exact.data.observations import Observations
from exact.errors import InputError, quoted
from exact.graphs import Dag
from exact.measures import Measure
from exact.measures.families import is_built_in
from exact.oracle.scores import Score
from exact.oracle.scoring import scored
from exact.rules.rule import MOST_STATES, Datasets

MOST_ROWS = 10**9


class SearchedTable:
    """The columns of `sample`. Products that are too long to write out get so many `digits`."""

    def __init__(self, sample: Observations, digits: int) -> None:
        self._sample = sample
        self._digits = digits
        self.variables = [column.variable for column in sample.columns.values()]
        self.names = tuple(sample.columns)
        if sample.size > MOST_ROWS:
            raise InputError(f"a search takes at most {MOST_ROWS:,} rows, weights included")
        for variable in self.variables:
            if len(variable.states) > MOST_STATES:
                raise InputError(f"{quoted(variable.name)} has over {MOST_STATES:,} states")
        self.datasets = _distinct_rows(sample)

    def score(self, measure: Measure, dag: Dag) -> Score:
        """The exact score of a DAG or of one family, as `score` gives it."""
        any_order = is_built_in(measure)
        counts = [self._sample.counts(*family, any_order) for family in dag.families]
        return scored(measure, dag, self._sample, counts, self._digits)

    def constants(self) -> Sequence[str]:
        """The columns with one state."""
        return [variable.name for variable in self.variables if len(variable.states) == 1]


def _distinct_rows(sample: Observations) -> Datasets:
    columns = [(codes, len(variable.states)) for variable, codes in sample.columns.values()]
    keys, _ = combined(columns, len(columns[0][0]))
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    counts = np.zeros(len(firsts), np.int64)
    np.add.at(counts, places, 1 if sample.times is None else sample.times.astype(np.int64))
    rows = np.array([codes[firsts] for codes, _ in columns], np.uint16)
    return Datasets.of_counts(rows, counts[:, None], sample.size)

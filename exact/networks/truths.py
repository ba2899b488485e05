"""Truths: whatever generates rows, seen as the joint law of any of its variables."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from exact.data.columns import Columns, Reading
from exact.data.datasets import Sample, open_columns
from exact.data.limits import MOST_TABLE_BYTES
from exact.data.reading.decoding import read_file, read_text
from exact.data.sources import is_table
from exact.data.variables import Variable, position
from exact.errors import InputError, argument
from exact.formats.network_files import is_example
from exact.graphs.dag import Dag
from exact.networks.elimination import require_entries
from exact.networks.network import Network
from exact.networks.reading import network_in, read_network
from exact.runtime import rates
from exact.runtime.arrays import Array
from exact.runtime.budget import Cost

_MOST_AXES = 64


@dataclass(frozen=True)
class Truth:
    """A network, or a table's own frequencies. `as_truth` makes one.

    A table's column is checked when it is first asked for, so the others may hold anything.
    """

    source: Network | Columns

    @property
    def names(self) -> tuple[str, ...]:
        """All the variables, in the source's order."""
        source = self.source
        return source.structure.names if isinstance(source, Network) else source.names

    @property
    def dag(self) -> Dag | None:
        """The true DAG, in the order of `names`. A table has none."""
        return self.source.structure.dag if isinstance(self.source, Network) else None

    @property
    def notes(self) -> tuple[str, ...]:
        """What was done to read the file, and the columns asked for so far."""
        return self.source.notes

    def variable(self, name: str) -> Variable:
        """The variable `name` with all its declared states. An unknown name is an InputError."""
        if isinstance(self.source, Network):
            return self.source.variables[self.source.structure.index(name)]
        table = self.source.table
        if not table.has(name) or table.names[table.find(name)] != name:
            position(name, self.names, table.name)  # A truth's names are spelled exactly.
        return self.source.read([name])[0].variable

    def weights_cost(self, names: Sequence[str]) -> Cost:
        """The forecast for `weights`."""
        if isinstance(self.source, Network):
            return self.source.eliminator.cost(list(map(self.source.structure.index, names)))
        return rates.work(table_entry=self.source.table.size * len(names))

    def weights(self, names: Sequence[str]) -> Array:
        """Python integers in proportion to the joint probabilities, with an axis for each name.

        An unknown or repeated name is an InputError, and too many joint states a BudgetError.

        >>> as_truth({"A": "xxxy", "B": "uvvv"}).weights(["B", "A"]).tolist()
        [[1, 0], [2, 1]]
        """
        shape = [len(self.variable(name).states) for name in names]
        if len(set(names)) < len(names):
            raise InputError("a variable is named twice")
        if isinstance(self.source, Network):
            kept = list(map(self.source.structure.index, names))
            factor, _ = self.source.eliminator.marginal(kept)
            axes = [at for at in kept if at in factor.scope]
            values = factor.values.transpose([factor.scope.index(at) for at in axes])
        else:
            values = frequencies(self.source, names, shape)
        if len(names) > _MOST_AXES:
            raise InputError(f"a joint law can have at most {_MOST_AXES} variables")
        return np.asarray(values // math.gcd(*values.flat), object).reshape(shape)


def as_truth(
    truth: object,
    *,
    columns: Iterable[str] = (),
    suggested: Mapping[str, Sequence[str]] | None = None,
    **reading: Unpack[Reading],
) -> Truth:
    """The truth that a network, a table, the path of either, or the word `example` stands for.

    Any network that `read_network` takes will do, and any table that `score` takes. The other
    arguments apply to tables. `columns` names those that will be used, if that is known: they
    tell the header from a title, and only their gaps make a row incomplete. A column takes
    its `suggested` states if its labels are among them. `reading` is as in `score`, but the weights
    may be probabilities. Anything else, or a malformed file, is an InputError.

    >>> as_truth("example").variable("blight").states
    ('yes', 'no')
    """
    for name in reading.keys() - Reading.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    found = truth
    if isinstance(truth, str | os.PathLike) and not is_example(truth):
        found = file = read_file(truth, MOST_TABLE_BYTES)
        if not is_table(file):
            text = read_text(file)
            found = network_in(text) or text
    if is_table(found) or isinstance(found, Sample):
        return _table_truth(found, list(columns), suggested, reading)
    if not isinstance(found, Truth | Network | str) and not hasattr(found, "nodes"):
        raise InputError(f"a truth is a network, a table or its file, not a {type(found).__name__}")
    for name, value in reading.items():
        if value:
            raise InputError(f"{argument(name)} applies to a table, but the truth is a network")
    return found if isinstance(found, Truth) else Truth(read_network(found))


def _table_truth(
    data: object,
    used: Sequence[str],
    suggested: Mapping[str, Sequence[str]] | None,
    reading: Reading,
) -> Truth:
    columns = open_columns(data, used, suggested=suggested, is_law=True, **reading)
    if not columns.table.size:
        raise InputError(f"{columns.table.name} has no rows")
    if not columns.names:
        raise InputError(f"{columns.table.name} has no column but identifiers and weights")
    if not used:
        columns.note_set_aside()
    return Truth(columns)


def frequencies(table: Columns, names: Sequence[str], shape: Sequence[int]) -> Array:
    """How often each joint state of these columns occurs, with the last column varying fastest."""
    if not names:
        return np.array(1, object)
    require_entries(math.prod(shape), 64, "the table's joint law")
    values = np.zeros(math.prod(shape), object)
    places = np.zeros(table.table.size, np.int64)
    for column, size in zip(table.read(names), shape, strict=True):
        places = places * size + column.codes
    distinct, inverse = np.unique(places, return_inverse=True)
    sums = np.zeros(len(distinct), np.int64 if table.times is None else table.times.dtype)
    np.add.at(sums, inverse, 1 if table.times is None else table.times)
    values[distinct] = sums.astype(object)
    return values

"""A table's child and candidate features, as the one dataset that the search takes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from exact.data.columns import Columns, Reading
from exact.data.datasets import open_columns
from exact.data.doubts import doubt, flag
from exact.data.variables import Variable, listed
from exact.errors import InputError, argument, quoted
from exact.rules.rule import MOST_STATES, Datasets

_MOST_ROWS = 10**8
_NAMES_LISTED = 5


class Features(NamedTuple):
    """The `variables` of `table`: the features in the columns' order, and then the child.

    `others` counts the table's other variables, which is MDL's F.
    """

    variables: list[Variable]
    table: Datasets
    others: int
    notes: tuple[str, ...]


def read_features(
    data: object,
    child: object,
    columns: Iterable[object] | None,
    complete_columns: bool,
    reading: Reading,
) -> Features:
    if isinstance(columns, str):
        raise InputError(f"{argument('columns')} must be a list of names, not one text")
    asked = None if columns is None else list(map(str, columns))
    # Only gaps in the columns that are named here make a row incomplete.
    used = [str(child)] if complete_columns else [] if asked is None else [*asked, str(child)]
    source = open_columns(data, list(dict.fromkeys(used)), **reading)
    table = source.table
    place = table.find(str(child))
    if asked is None:
        names = [name for name in source.names if name != table.names[place]]
        source.note_set_aside()
    else:
        places = sorted(set(map(table.find, asked)))
        if place in places:
            raise InputError(f"the child {quoted(child)} cannot be among {argument('columns')}")
        names = [table.names[at] for at in places]
    (labels,) = source.read([table.names[place]])
    names, notes = _without_gaps(source, names, complete_columns)
    if not names:
        raise InputError(f"{table.name} has no feature to screen besides {quoted(child)}")
    read = [*source.read(names), labels]
    for column in read:
        if len(column.variable.states) >= MOST_STATES:
            name = quoted(column.variable.name)
            raise InputError(f"{name} has {MOST_STATES:,} states or more, too many to screen")
    times = np.ones(table.size, np.int64) if source.times is None else source.times
    n = sum(times.tolist())
    if n > _MOST_ROWS:
        raise InputError(f"a screen takes at most {_MOST_ROWS:,} rows")
    if len(set(labels.codes[times > 0].tolist())) < 2:
        raise InputError(f"the child {quoted(child)} has only one class, so no set can explain it")
    rows = np.array([column.codes for column in read], np.uint16)
    dataset = Datasets.of_counts(rows, times[:, None], n)
    others = len({*source.names, *names, table.names[place]}) - 1
    return Features([column.variable for column in read], dataset, others, (*source.notes, *notes))


def _without_gaps(
    source: Columns, names: list[str], is_allowed: bool
) -> tuple[list[str], list[str]]:
    gapped = list(filter(source.has_gap, names))
    if not gapped:
        return names, []
    which = f"{len(gapped):,} of {len(names):,} features"
    shown = listed(gapped, _NAMES_LISTED)
    if not is_allowed:
        raise doubt(
            f"{source.table.name} has missing values in {which}: {shown}",
            flag("complete_columns", "to leave out those features"),
            flag("drop_incomplete", "to leave out the rows"),
            f"{argument('states')} or {flag('literal', 'if the mark is a state')}",
        )
    left_out = set(gapped)
    kept = [name for name in names if name not in left_out]
    return kept, [f"Left out {which}, for their missing values: {shown}."]

"""A table as a pandas data frame."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exact.errors import MissingExtraError
from exact.reports.table import Report, Rounded
from exact.values import Enclosure, Estimate, LogSum, Quantity, Tiny

_BOUNDED = (Enclosure, Estimate, Tiny)


def data_frame(table: Report, exact: bool) -> Any:
    """The columns of `table`, as `Result.to_pandas` describes them."""
    try:
        import pandas
    except ImportError:
        raise MissingExtraError.of("pandas", "pandas") from None

    names, columns = [], []
    for index, name in enumerate(table.columns):
        entries = _bare([row[index] for row in table.rows])
        parts = {name: entries} if exact else _in_floats(name, entries)
        names += list(parts)
        columns += [pandas.Series(part, dtype=_kind(part, exact)) for part in parts.values()]
    # Columns are numbered at first, because two may have one name.
    frame = pandas.DataFrame(dict(enumerate(columns)))
    frame.columns = names
    frame.attrs.update(title=table.title, notes=list(table.notes))
    return frame


def _bare(entries: Sequence[object]) -> list[Any]:
    """Without what only serves the eye: rounding, and blanks among numbers."""
    values = [each.value if isinstance(each, Rounded) else each for each in entries]
    if all(isinstance(each, str) for each in values):
        return values
    return [None if isinstance(each, str) and not each else each for each in values]


def _kind(entries: Sequence[object], exact: bool) -> type | None:
    """Left to itself, pandas would turn whole numbers into floats next to a gap, or overflow."""
    whole = [each for each in entries if isinstance(each, int)]
    rounds = exact and 0 < len(whole) < len(entries)
    return object if rounds or any(abs(each) >= 1 << 63 for each in whole) else None


def _in_floats(name: str, entries: Sequence[Any]) -> dict[str, list[Any]]:
    distinct = {id(each): each for each in entries}  # A level recurs in every row of a joint.
    floats = {key: _float(each) for key, each in distinct.items()}
    parts = {name: [floats[id(each)] for each in entries]}
    if any(isinstance(each, _BOUNDED) for each in entries):
        for end, outward in (("lower", -math.inf), ("upper", math.inf)):
            parts[f"{name} {end}"] = [_bound(each, end, outward) for each in entries]
    return parts


def _float(entry: object) -> Any:
    if not isinstance(entry, (Fraction, LogSum, *_BOUNDED)):
        return entry
    try:
        return float(entry)
    except OverflowError:
        return -math.inf if isinstance(entry, Fraction) and entry < 0 else math.inf


def _bound(entry: object, end: str, outward: float) -> float | None:
    """Rounded outward, so that the two floats still enclose the value."""
    if not isinstance(entry, Quantity):
        return None
    if isinstance(entry, Tiny):
        return max(0.0, math.nextafter(0.0, outward))
    value: Any = getattr(entry, end, entry)
    near = float(_float(value))
    beyond = isinstance(value, LogSum) or (near < value if outward > 0 else near > value)
    return math.nextafter(near, outward) if beyond else near

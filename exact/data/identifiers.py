"""Columns that name each row, and so are no variables."""

import re

import numpy as np

from exact.data.labels import LONG_TABLE, as_number
from exact.data.table import Table

_NAMED_AS_ONE = re.compile(
    r"(?i:(?:.*[_. -])?(?:id|uuid|identifier)|id[_. -].*|idnum|[fi]id|index|name|row|rowid|case"
    r"|no\.?|nr\.?|#|obs|subject|patient|respondent|sample|unnamed: 0)|.*[a-z]I[dD]"
)
_ROWS_TO_TRUST_A_NAME = 3
_ROWS_TO_TRUST_A_NUMBERING = 6
_SERIAL = re.compile(r"(\D*)(\d{1,18})")


def identifiers(table: Table, is_weighted: bool) -> list[int]:
    """The columns that are identifiers. A table of weights may well list each label once."""
    # The first rows rule out nearly every column, and the others need not be read.
    head = table.keeping(np.arange(min(table.size, LONG_TABLE)))
    return [
        column
        for column, name in enumerate(table.names)
        if name not in table.declared
        and (not is_weighted or _NAMED_AS_ONE.fullmatch(name))
        and len(head.labels(column).texts) == head.size
        and is_identifier(table, column)
    ]


def is_identifier(table: Table, column: int) -> bool:
    """Whether no label occurs twice, and the name, a numbering or the length rules out chance."""
    texts = table.labels(column).texts
    if len(texts) < max(table.size, _ROWS_TO_TRUST_A_NAME):
        return False
    if _NAMED_AS_ONE.fullmatch(table.names[column]):
        return True
    if table.size < LONG_TABLE:
        return table.size >= _ROWS_TO_TRUST_A_NUMBERING and _counts_up(texts)
    # Measurements seldom repeat either.
    numbers = map(as_number, texts[:LONG_TABLE])
    return all(number is None or number == int(number) for number in numbers)


def _counts_up(texts: tuple[str, ...]) -> bool:
    found = [match for match in map(_SERIAL.fullmatch, texts) if match]
    starts = {(match[1], int(match[2]) - at) for at, match in enumerate(found)}
    return len(found) == len(texts) and len(starts) == 1

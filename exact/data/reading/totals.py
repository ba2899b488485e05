"""A last row that adds up the others."""

import re
from fractions import Fraction

from exact.data.reading.numerals import Notation
from exact.data.reading.table_body import Body
from exact.data.table import Labels
from exact.errors import InputError, quoted
from exact.values import as_fraction

TOTAL = re.compile(r"(grand )?(totals?|totale|sum|summe|gesamt|all)\s*:?", re.IGNORECASE)


def drop_total(body: Body) -> None:
    """A last row called Total goes if its sums are right, and stays if it reads as data."""
    if len(body) < 2 or len(body.columns) < 2:
        return
    last = body.row(-1)
    place, label = next((place, cell) for place, cell in enumerate(last) if cell)
    if not TOTAL.fullmatch(label) or body.labels(place).first_row(label) < len(body) - 1:
        return
    others = [at for at, cell in enumerate(last) if at != place and (cell or body.columns[at])]
    is_familiar = could_be_data = True
    sums = []
    for at in others:
        labels = body.labels(at)
        recurs = bool(labels.counts()[labels.codes[-1]] > 1)
        numbers = _numbers(labels, body.header.separator)
        total = numbers[labels.codes[-1]]
        if last[at] and total is None:
            return
        is_familiar &= recurs
        could_be_data &= recurs or _is_next_code(total, numbers)
        if total is not None:
            sums.append(_sum(labels, numbers) == 2 * total)
    # ALL is also a leukaemia, and all an answer, but programs write All for a total.
    is_ordinary = label in ("ALL", "all")
    if is_ordinary and could_be_data:
        return
    if not any(sums) and (is_familiar or label.lower() == "all"):
        return
    if sums and not any(sums):
        raise body.doubt(-1, f"{quoted(label)} is not the sum of the rows above")
    if could_be_data or is_ordinary:
        raise body.doubt(-1, f"{quoted(label)} could be a row or a total")
    body.leave_out([int(body.lines[-1])], "a total")


def _numbers(labels: Labels, separator: str) -> list[Fraction | None]:
    notation = Notation.of(separator, ()).for_whole_numbers(labels.texts)
    found: list[Fraction | None] = []
    for text in labels.texts:
        try:
            found.append(as_fraction(notation.plain(text)))
        except InputError:
            found.append(None)
    return found


def _is_next_code(total: Fraction | None, numbers: list[Fraction | None]) -> bool:
    """Whether `total` continues a numbering of states from 0 or 1, as 2 does after 0 and 1."""
    codes = set(numbers)
    return total is not None and any(codes == set(range(at, at + len(codes))) for at in (0, 1))


def _sum(labels: Labels, numbers: list[Fraction | None]) -> Fraction | None:
    total = Fraction(0)
    for number, times in zip(numbers, labels.counts().tolist(), strict=True):
        if number is None:
            return None
        total += number * times
    return total

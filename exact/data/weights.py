"""A column that says how often each row was seen, and the signs of one that nobody named."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.data.counts import combined
from exact.data.doubts import doubt, doubt_on_line, flag
from exact.data.gaps import gaps_among
from exact.data.identifiers import is_identifier
from exact.data.labels import as_number
from exact.data.limits import MOST_ROWS, MOST_WEIGHT_DIGITS
from exact.data.reading.numerals import Notation
from exact.data.reading.totals import TOTAL
from exact.data.table import Table
from exact.errors import InputError, quoted
from exact.values import as_fraction, as_integer

NETICA_WEIGHTS = "NumCases"
_SURELY_COUNTS = re.compile(r"(?i)freqs?|frequency|frequencies|counts?|count\(.*\)")
_COUNTS = re.compile(rf"{_SURELY_COUNTS.pattern}|n|cases|weights?|wt|anzahl|häufigkeit|effectif")
_PERHAPS_COUNTS = re.compile(
    r"(?i)(?:.*[_. ])?(?:freq|frequency|counts?|n|num|number|size|w|wt|weights?|total|cases|times)"
    r"|(?:n|num|number|count)[_. ].*"
)
_SHARES = re.compile(r"(?i)p|pr|probs?|probability|prop|proportion|share|percent|pct|%")
# Where more columns are named as counts, they count something other than the rows.
_MOST_COLUMNS_OF_COUNTS = 10
_MOST_LINES_NAMED = 20


def read_weights(table: Table, column: int, any_size: bool) -> tuple[NDArray[Any], Fraction]:
    """Each row's weight as a whole number of some unit, and that unit.

    The unit is 1 for counts. With `any_size` the weights may be other numbers, such as
    probabilities, and they are then Python integers.
    """
    labels, numbers = table.labels(column), []
    what = f"the weight in column {quoted(table.names[column])}"
    notation = _notation(table.separator or ",", labels.texts, any_size)
    scale = 1
    for text in labels.texts:
        try:
            plain = text if table.separator is None else notation.plain(text)
            number = as_fraction(plain, what) if any_size else as_integer(plain, what, 0, MOST_ROWS)
            if number < 0:
                raise InputError(f"{what} is below 0")
            scale = math.lcm(scale, number.denominator)
            if max(scale, number.numerator).bit_length() > MOST_WEIGHT_DIGITS * math.log2(10):
                raise InputError(f"the weights need over {MOST_WEIGHT_DIGITS:,} digits")
        except InputError as error:
            raise table.fault(labels.first_row(text), error) from None
        numbers.append(number)
    whole = [int(number * scale) for number in numbers]
    total = sum(map(int.__mul__, whole, labels.counts().tolist()))
    if table.size and (not total or (total > MOST_ROWS and not any_size)):
        raise InputError("the weights must add up to more than 0, and counts to at most 1e18")
    kind = np.int64 if total <= MOST_ROWS else object
    return np.array(whole, kind)[labels.codes], Fraction(1, scale)


def _notation(separator: str, texts: Sequence[str], any_size: bool) -> Notation:
    """1.234 is a thousand and more among counts, but among other weights it may be just above 1."""
    shown = Notation.of(separator, texts)
    if any_size and shown.marks:
        return shown
    if any_size and any(("," if separator == ";" else ".") in text for text in texts):
        return Notation(separator, frozenset(".,"))
    return Notation.of(separator, ()).for_whole_numbers(texts)


def check_unweighted(table: Table, used: Collection[int]) -> Iterator[str]:
    """Refuse a table of frequencies that would be read as one observation in each row.

    The sign is a column outside `used` whose name says that it counts, while the other columns
    never repeat a row. Where they do, a column with a name such as Freq yields a note.
    """
    kinds = (_COUNTS, _PERHAPS_COUNTS, _SHARES)
    named = [at for at, name in enumerate(table.names) if any(k.fullmatch(name) for k in kinds)]
    if len(named) > _MOST_COLUMNS_OF_COUNTS or len(table.names) < 2:
        return
    for column in sorted(set(named).difference(used)):
        name, others = table.names[column], [at for at in range(len(table.names)) if at != column]
        if not _may_weigh(table, column, others):
            continue
        if _repeats_no_row(table, others):
            raise doubt(
                f"{table.name}: column {quoted(name)} may say how often each row occurs",
                flag("weights", "if it does", name),
                flag("literal", "to take each row once"),
            )
        if _SURELY_COUNTS.fullmatch(name):
            yield f"Each row was taken once, whatever column {quoted(name)} holds."


def check_margins(table: Table, weights: int, times: NDArray[Any]) -> None:
    """Refuse rows that hold the sums of other rows, as R's `addmargins` writes them."""
    totals = []
    for labels in (table.labels(at) for at in range(len(table.names)) if at != weights):
        if len(labels.texts) > 2:
            totals += [labels.rows_with([word]) for word in filter(TOTAL.fullmatch, labels.texts)]
    is_margin, totals_in_row = np.zeros(table.size, bool), np.sum(totals, axis=0)
    for rows in totals:
        # The sum of the sums may be gone already, as the table's last row.
        if times[rows & (totals_in_row == 1)].sum() == times[totals_in_row == 0].sum() > 0:
            is_margin |= rows
    places = np.flatnonzero(is_margin)
    if len(places):
        lines = ",".join(map(str, table.numbers[places[:_MOST_LINES_NAMED]]))
        more = ",…" if len(places) > _MOST_LINES_NAMED else ""
        cause = "this row, like any others so labelled, holds the sum of other rows' weights"
        raise doubt_on_line(table.where(places[0]), cause, lines + more)


def _may_weigh(table: Table, column: int, others: Sequence[int]) -> bool:
    labels, name = table.labels(column), table.names[column]
    gaps, numbers, total = gaps_among(labels.texts), [], 0.0
    notation = Notation.of(",", ()).for_whole_numbers(labels.texts)
    for text, times in zip(labels.texts, labels.counts().tolist(), strict=True):
        if text not in gaps:
            if (number := _rough_number(text, notation)) is None or number < 0:
                return False
            numbers.append(number)
            total += number * times
    if not numbers or set(numbers) == {1}:
        return False
    if _SURELY_COUNTS.fullmatch(name):
        return True
    if not all(number.is_integer() for number in numbers):
        is_law = abs(total - 1) < 0.02 or abs(total - 100) < 2
        return is_law or (bool(_COUNTS.fullmatch(name)) and _fills_a_grid(table, others))
    if _COUNTS.fullmatch(name):
        return max(numbers) > 1
    if _SHARES.fullmatch(name):
        return total == 100
    return max(numbers) > 2 and not is_identifier(table, column) and _fills_a_grid(table, others)


def _rough_number(text: str, notation: Notation) -> float | None:
    """Floats will do, since they only decide whether to ask the user."""
    try:
        return float(as_fraction(notation.plain(text.removesuffix("%"))))
    except (InputError, OverflowError):
        number = as_number(text)
        return None if number is None else float(number)


def _fills_a_grid(table: Table, columns: Sequence[int]) -> bool:
    """Rows that fill half of a grid without a repeat are hardly independent draws."""
    cells = 1
    for column in columns:
        size = len(table.labels(column).texts)
        cells *= size
        if size == table.size or cells > 2 * table.size:
            return False
    return table.size >= 4


def _repeats_no_row(table: Table, columns: Sequence[int]) -> bool:
    parts = ((labels.codes, len(labels.texts)) for labels in map(table.labels, columns))
    return len(np.unique(combined(parts, table.size)[0])) == table.size

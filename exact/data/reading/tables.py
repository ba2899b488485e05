"""The one reader of tables. It takes files as people save them, and keeps every cell as text."""

import io
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from exact.data.limits import MOST_TABLE_BYTES
from exact.data.reading.arff import is_arff, read_arff
from exact.data.reading.decoding import Text, read_text
from exact.data.reading.headers import find_column, find_header, folded, numbered_header
from exact.data.reading.numerals import Notation
from exact.data.reading.table_rows import read_body
from exact.errors import InputError, quoted
from exact.runtime.caching import cached_property
from exact.values import as_fraction, as_integer

_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)


@dataclass(frozen=True)
class Table:
    """Rows of text, stripped of surrounding blanks, each as wide as `columns`.

    An empty cell is "". `lines[i]` is the line of the file on which `rows[i]` starts. `notes`
    say what was left out or guessed, such as a title or a total: show them to the user.
    `states` holds what the file itself declares.
    """

    name: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...] = field(repr=False)
    lines: tuple[int, ...] = field(repr=False)
    separator: str = ","
    notes: tuple[str, ...] = ()
    states: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)

    def index(self, name: str) -> int:
        """The column called `name`, or else the only one so called but for case and spaces."""
        return find_column(name, self.columns, self.name)

    def has(self, name: str) -> bool:
        return folded(name) in map(folded, self.columns)

    def fault(self, row: int, cause: object) -> InputError:
        """An error that names the file and the line of `rows[row]`."""
        return InputError(f"{self.name}, line {self.lines[row]}: {cause}")

    def numeral(self, row: int, column: int) -> str:
        """A cell with its decimal comma and grouping undone, and its digits as they were typed."""
        try:
            return self._notation.plain(self.rows[row][column])
        except InputError as error:
            raise self.fault(row, error) from None

    def number(self, row: int, column: int) -> Fraction:
        """A cell as an exact number."""
        text = self.numeral(row, column)
        try:
            return as_fraction(text, quoted(self.columns[column]))
        except InputError as error:
            raise self.fault(row, error) from None

    def whole_numbers(self, column: int) -> list[int]:
        """A column of counts. Knowing that they are whole settles what 1.234 or 1,234 means."""
        notation = self._notation.for_whole_numbers(row[column] for row in self.rows)
        name, numbers = quoted(self.columns[column]), []
        for place, row in enumerate(self.rows):
            try:
                numbers.append(as_integer(notation.plain(row[column]), name))
            except InputError as error:
                raise self.fault(place, error) from None
        return numbers

    @cached_property
    def _notation(self) -> Notation:
        return Notation.of(self.separator, {cell for row in self.rows for cell in row})


def read_table(
    path: str | os.PathLike[str] | Text, required: Sequence[str] = (), *, no_header: bool = False
) -> Table:
    """Read a CSV, ARFF or similar file; `-` is standard input. A header alone gives no rows.

    The header must hold the `required` columns, which also tells it from a title above it. With
    `no_header` the columns are called 1, 2, …. A malformed file is an InputError with its line.
    """
    name, text, notes, _ = read_text(path, MOST_TABLE_BYTES)
    # `splitlines` would also break at U+2028 in a label.
    lines = io.StringIO(_CODE_FENCE.sub("", text)).readlines()
    if is_arff(text):
        body, states = read_arff(lines, name)
    else:
        header = numbered_header(lines, name) if no_header else find_header(lines, required, name)
        if any(line.strip(',;|\t "\n') for line in lines[: max(header.line - 1, 0)]):
            notes += (f"The header is on line {header.line}; what stands above it was left out.",)
        body, states = read_body(lines, header, name), {}
    rows, separator = tuple(body.rows), body.header.separator
    notes += tuple(body.notes)
    table = Table(name, body.columns, rows, tuple(body.lines), separator, notes, states)
    for column in required:
        table.index(column)
    return table

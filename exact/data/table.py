"""Named columns of labels, wherever they came from, before any of them is checked."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.data.variables import listed
from exact.errors import InputError, quoted
from exact.runtime.caching import cached_property

Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]


class MissingColumnError(InputError):
    """A table has no column of the name `column`."""

    column = ""

    @classmethod
    def of(cls, column: str, message: str) -> "MissingColumnError":
        error = cls(message)
        error.column = column
        return error


class Labels(NamedTuple):
    """One column: its distinct `texts` as they first occur, and each row's position among them.

    An empty cell is the text "".
    """

    texts: tuple[str, ...]
    codes: Integers

    @staticmethod
    def of(entries: Iterable[str]) -> "Labels":
        positions: dict[str, int] = {}
        codes = [positions.setdefault(entry, len(positions)) for entry in entries]
        return Labels(tuple(positions), np.array(codes, np.min_scalar_type(len(positions))))

    @staticmethod
    def of_numbers(numbers: Integers, words: Sequence[str] | None = None) -> "Labels":
        """The column whose entries are `words[number]`, or else the `numbers` themselves."""
        if words is not None and len(words) < len(numbers):  # A lookup is quicker than sorting.
            firsts = np.full(len(words), len(numbers))
            np.minimum.at(firsts, numbers, np.arange(len(numbers)))
            order = np.argsort(firsts)
            seen = order[: np.count_nonzero(firsts < len(numbers))].tolist()
            positions = np.argsort(order).astype(np.min_scalar_type(len(seen)))
            return Labels(tuple(map(words.__getitem__, seen)), positions[numbers])
        distinct, firsts, inverse = np.unique(numbers, return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        positions = np.argsort(order).astype(np.min_scalar_type(len(order)))
        text_of = str if words is None else words.__getitem__
        return Labels(tuple(map(text_of, distinct[order].tolist())), positions[inverse])

    def counts(self) -> Integers:
        """How many rows have each of the texts."""
        return np.bincount(self.codes, minlength=len(self.texts))

    def at(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def first_row(self, text: str) -> int:
        return int(np.argmax(self.codes == self.texts.index(text)))

    def rows_with(self, texts: Collection[str]) -> Mask:
        return np.array([text in texts for text in self.texts], bool)[self.codes]


class Cells(Protocol):
    """Where a table keeps its entries."""

    def column(self, at: int, rows: Integers | None) -> Labels:
        """The column at `at`, in the ascending `rows` or in all."""


class Grid(NamedTuple):
    """Cells as a matrix of positions in `words`."""

    words: Sequence[str]
    matrix: Integers

    def column(self, at: int, rows: Integers | None) -> Labels:
        numbers = self.matrix[:, at] if rows is None else self.matrix[rows, at]
        return Labels.of_numbers(numbers, self.words)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Columns with `names`. `notes` say what was left out, such as a title: show them to the user.

    `numbers` gives each row's line in a file of text, which also has a `separator`, or else its
    position from 1. The source itself may give some columns `declared` states, name the column of
    `weights`, or mark columns as `ignored`. `has_header` says that the names were taken from a
    line that might have been a row. A table that `is_literal` raises no doubt.
    """

    name: str
    names: tuple[str, ...]
    cells: Cells
    numbers: Integers
    separator: str | None = None
    notes: tuple[str, ...] = ()
    declared: Mapping[str, Iterable[object]] = field(default_factory=dict)
    weights: str | None = None
    ignored: frozenset[str] = frozenset()
    has_header: bool = False
    is_literal: bool = False
    _kept: Integers | None = None

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.numbers)

    def has(self, name: str) -> bool:
        return folded(name) in self._by_folded_name

    def find(self, name: str) -> int:
        """The column called `name`, or else the only one so called but for case and spaces."""
        found = self._by_name.get(name) or self._by_folded_name.get(folded(name))
        if not found:
            others = f"its columns are {listed(self.names)}"
            raise MissingColumnError.of(name, f"{self.name} has no column {quoted(name)}; {others}")
        if len(found) > 1:
            raise InputError(
                f"{self.name} has {len(found):,} columns called {quoted(name)} "
                f"(columns {' and '.join(str(at + 1) for at in found[:3])}); rename one"
            )
        return found[0]

    def labels(self, column: int) -> Labels:
        if column not in self._read:
            self._read[column] = self.cells.column(column, self._kept)
        return self._read[column]

    def keeping(self, rows: Integers, *notes: str) -> "Table":
        """This table with only the ascending `rows`, and `notes` that say so."""
        kept = rows if self._kept is None else self._kept[rows]
        return replace(self, numbers=self.numbers[rows], notes=(*self.notes, *notes), _kept=kept)

    def place(self, row: int) -> str:
        """Where the user finds `row`."""
        return f"{'row' if self.separator is None else 'line'} {self.numbers[row]}"

    def where(self, row: int) -> str:
        """The start of a message about `row`."""
        return f"{self.name}, {self.place(row)}"

    def fault(self, row: int, cause: object) -> InputError:
        return InputError(f"{self.where(row)}: {cause}")

    @cached_property
    def _read(self) -> dict[int, Labels]:
        return {}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        return _positions(self.names)

    @cached_property
    def _by_folded_name(self) -> dict[str, list[int]]:
        return _positions(map(folded, self.names))


def folded(name: str) -> str:
    """A column's name without its letter case and spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def _positions(names: Iterable[str]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for at, name in enumerate(names):
        found[name].append(at)
    return dict(found)

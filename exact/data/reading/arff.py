"""Weka's ARFF: declared attributes, then dense or sparse rows, each perhaps with a weight."""

import re
from array import array
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from exact.data.limits import MOST_COLUMNS, require_at_most
from exact.data.reading.lines import Lines
from exact.data.reading.table_body import Row, Vocabulary
from exact.data.table import Integers, Labels, Table
from exact.errors import InputError, quoted
from exact.runtime.budget import checkpoint

_OPENING = re.compile(r"(?:\s|%[^\n]*+)*+@relation\b", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"""{_QUOTED}|%.*|[{{}},]|[^\s{{}},%'"][^\s{{}},%]*+|\S""")
_SYNTAX = re.compile(r"""[\s{}%?'"]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_PLAIN_TYPES = {"numeric", "real", "integer", "string", "date"}
_WEIGHTS = "{weight}"

Attributes = dict[str, Row]
"""Each attribute's declared states, of which numbers and strings have none."""


def is_arff(text: str) -> bool:
    """Whether `text` opens as an ARFF file does."""
    return bool(_OPENING.match(text))


def read_arff(lines: Lines, name: str) -> Table:
    """The rows in the `lines` of the file `name`, with a missing value as an empty cell."""
    attributes: Attributes = {}
    rows: _Rows | None = None
    for line, text in enumerate(lines, 1):
        if not text:
            continue
        checkpoint()
        try:
            if rows is not None:
                rows.add(line, text)
            elif tokens := _tokens(text):
                if tokens[0].lower() == "@data":
                    rows = _Rows(attributes)
                    rows.add(line, text.strip()[len("@data") :])
                else:
                    _declare(tokens, attributes)
        except InputError as error:
            raise InputError(f"{name}, line {line}: {error}") from None
        require_at_most(MOST_COLUMNS, len(attributes), "columns", name)
    if not attributes:
        raise InputError(f"{name} declares no attribute")
    rows = rows or _Rows(attributes)
    weights = _WEIGHTS if rows.has_weights else None
    return Table(
        name,
        (*attributes, weights) if weights else tuple(attributes),
        rows,
        np.asarray(rows.lines),
        ",",
        declared={column: states for column, states in attributes.items() if states},
        weights=weights,
    )


class _Values(Vocabulary):
    """Blanks inside quotation marks are part of a value."""

    @staticmethod
    def stripped(cell: str) -> str:
        return cell


class _Rows:
    """Dense rows as they come. Of sparse rows only the given values are kept, column by column.

    What a sparse row leaves out is 0, which for a nominal attribute means its first state. The
    weights are one more sparse column, in which 1 is left out.
    """

    def __init__(self, attributes: Attributes) -> None:
        self._values = _Values()
        self._width = len(attributes)
        self._defaults = [states[0] if states else "0" for states in attributes.values()] + ["1"]
        self._positions = {str(at): at for at in range(self._width)}
        self._dense_rows = array("I")
        self._sparse: defaultdict[int, array[int]] = defaultdict(_no_entries)
        self._dense_cells = array("I")
        self.lines = array("I")

    @property
    def has_weights(self) -> bool:
        return self._width in self._sparse

    def add(self, line: int, text: str) -> None:
        """Take the row in `text`, if there is one."""
        cells = text.split(",")
        if len(cells) == self._width and all(cells) and not _SYNTAX.search(text):
            self._add_dense(cells)
            self.lines.append(line)
            return
        if not (tokens := _tokens(text)):
            return
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            self._set(self._width, _text(tokens[-2]))
            tokens = tokens[: -4 if tokens[-4] == "," else -3]
        if tokens[:1] == ["{"] and tokens[-1] == "}":
            self._add_sparse(_values(tokens[1:-1]))
        else:
            self._add_dense(_values(tokens))
        self.lines.append(line)

    def column(self, at: int, rows: Integers | None) -> Labels:
        size = len(self.lines) if rows is None else int(rows.max(initial=-1)) + 1
        numbers = np.full(size, self._values[self._defaults[at]], np.uint32)
        entries = np.asarray(self._sparse.get(at, _no_entries()))
        given = [(entries[::2], entries[1::2])]
        if at < self._width:
            dense = np.asarray(self._dense_cells)[at :: self._width]
            given.append((np.asarray(self._dense_rows), dense))
        for places, values in given:
            reached = np.searchsorted(places, np.uint32(size))
            numbers[places[:reached]] = values[:reached]
        chosen = numbers if rows is None else numbers[rows]
        words = self._values.words
        return Labels.of_numbers(chosen.astype(np.min_scalar_type(len(words))), words)

    def _add_dense(self, cells: Sequence[str]) -> None:
        if len(cells) != self._width:
            raise InputError(f"the row has {len(cells)} values for {self._width} attributes")
        self._dense_rows.append(len(self.lines))
        self._dense_cells.extend(map(self._values.__getitem__, cells))

    def _add_sparse(self, pairs: Row) -> None:
        given = dict(zip(pairs[::2], pairs[1::2], strict=False))
        if 2 * len(given) != len(pairs) or not given.keys() <= self._positions.keys():
            raise InputError("a sparse row lists distinct attribute numbers, each with its value")
        for number, value in given.items():
            self._set(self._positions[number], value)

    def _set(self, column: int, value: str) -> None:
        self._sparse[column].extend((len(self.lines), self._values[value]))


def _no_entries() -> "array[int]":
    return array("I")


def _tokens(text: str) -> list[str]:
    tokens = [token for token in _TOKEN.findall(text) if token[0] != "%"]
    if "'" in tokens or '"' in tokens:
        raise InputError("a quotation mark is not closed")
    return tokens


def _declare(tokens: list[str], attributes: Attributes) -> None:
    if tokens[0].lower() == "@relation":
        return
    if tokens[0].lower() != "@attribute":
        raise InputError(f"expected @attribute or @data, found {quoted(tokens[0])}")
    if len(tokens) < 3:
        raise InputError("an attribute needs a name and a type")
    name, kind = _text(tokens[1]), tokens[2:]
    if name in attributes:
        raise InputError(f"the attribute {quoted(name)} is declared twice")
    if kind[0] == "{" and kind[-1] == "}":
        attributes[name] = _values(kind[1:-1])
    elif kind[0].lower() in _PLAIN_TYPES:
        attributes[name] = ()
    else:
        raise InputError(f"cannot read the type of the attribute {quoted(name)}")


def _values(tokens: list[str]) -> Row:
    if "{" in tokens or "}" in tokens:
        raise InputError("a brace is out of place")
    return tuple(_text(token) for token in tokens if token != ",")


def _text(token: str) -> str:
    if token[0] not in "'\"":
        return "" if token == "?" else token
    if "\\" not in token:
        return token[1:-1]
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])

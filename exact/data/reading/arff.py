"""Weka's ARFF: declared attributes, then dense or sparse rows."""

import re
from collections.abc import Sequence

from exact.data.reading.headers import Header
from exact.data.reading.table_body import Body, Row
from exact.errors import InputError, quoted

_OPENING = re.compile(r"(?:\s|%[^\n]*+)*+@relation\b", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"""{_QUOTED}|%.*|[{{}},]|[^\s{{}},%'"][^\s{{}},%]*+|\S""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_PLAIN_TYPES = {"numeric", "real", "integer", "string", "date"}

Attributes = dict[str, Row]
"""Each attribute's declared states, of which numbers and strings have none."""


def is_arff(text: str) -> bool:
    """Whether `text` opens as an ARFF file does."""
    return bool(_OPENING.match(text))


def read_arff(lines: Sequence[str], name: str) -> tuple[Body, Attributes]:
    """The rows in the `lines` of the file `name`, with a missing value as an empty cell."""
    body, in_data = Body(name, Header(",", 1, (), 1)), False
    attributes: Attributes = {}
    for line, text in enumerate(lines, 1):
        tokens = [token for token in _TOKEN.findall(text) if token[0] != "%"]
        try:
            if not tokens:
                continue
            if "'" in tokens or '"' in tokens:
                raise InputError("a quotation mark is not closed")
            if in_data:
                body.rows.append(_row(tokens, attributes))
                body.lines.append(line)
            elif tokens[0].lower() == "@attribute":
                _declare(tokens[1:], attributes)
            elif tokens[0].lower() == "@data":
                in_data = True
            elif tokens[0].lower() != "@relation":
                raise InputError(f"expected @attribute or @data, found {quoted(tokens[0])}")
        except InputError as error:
            raise body.fault(line, str(error)) from None
    if not attributes:
        raise InputError(f"{name} declares no attribute")
    body.columns = tuple(attributes)
    return body, {column: states for column, states in attributes.items() if states}


def _declare(tokens: list[str], attributes: Attributes) -> None:
    if len(tokens) < 2:
        raise InputError("an attribute needs a name and a type")
    name, kind = _text(tokens[0]), tokens[1:]
    if name in attributes:
        raise InputError(f"the attribute {quoted(name)} is declared twice")
    if kind[0] == "{" and kind[-1] == "}":
        attributes[name] = _values(kind[1:-1])
    elif kind[0].lower() in _PLAIN_TYPES:
        attributes[name] = ()
    else:
        raise InputError(f"cannot read the type of the attribute {quoted(name)}")


def _row(tokens: list[str], attributes: Attributes) -> Row:
    if "{" in tokens[1:]:
        raise InputError("a row's weight in braces is not read; give the weights a column")
    if tokens[0] == "{" and tokens[-1] == "}":
        return _sparse_row(_values(tokens[1:-1]), attributes)
    row = _values(tokens)
    if len(row) != len(attributes):
        raise InputError(f"the row has {len(row)} values for {len(attributes)} attributes")
    return row


def _sparse_row(pairs: Row, attributes: Attributes) -> Row:
    """What a sparse row leaves out is 0, which for a nominal attribute means its first state."""
    row = {str(at): states[0] if states else "0" for at, states in enumerate(attributes.values())}
    given = dict(zip(pairs[::2], pairs[1::2], strict=False))
    if 2 * len(given) != len(pairs) or not given.keys() <= row.keys():
        raise InputError("a sparse row lists distinct attribute numbers, each with its value")
    return tuple((row | given).values())


def _values(tokens: list[str]) -> Row:
    if "{" in tokens or "}" in tokens:
        raise InputError("a brace is out of place")
    return tuple(_text(token) for token in tokens if token != ",")


def _text(token: str) -> str:
    if token[0] not in "'\"":
        return "" if token == "?" else token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])

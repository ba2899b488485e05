"""Headers of several lines, by which a program says what it wrote: Orange and Qualtrics."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from exact.data.gaps import gaps_among
from exact.data.reading.headers import Header, Record, first_records

_ORANGE_TYPES = {"", "d", "discrete", "c", "continuous", "s", "string", "text", "t", "time"}
_ORANGE_ROLES = {"class", "meta", "ignore", "weight"}
_ORANGE_LETTERS = {role[0]: role for role in _ORANGE_ROLES}
_UNESCAPED_BLANKS = re.compile(r"(?<!\\) +")
_QUALTRICS_ID = re.compile(r"""\{["']ImportId["']:""")


@dataclass(frozen=True)
class Export:
    """What the lines under a header, down to `last_line`, say about the columns."""

    last_line: int
    note: str
    declared: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    weights: str | None = None
    ignored: frozenset[str] = frozenset()


def find_export(lines: Sequence[str], header: Header) -> Export | None:
    below = first_records(lines, header.separator, header.line - 1)[1:]
    return _qualtrics(below) or _orange(lines, header, below)


def _qualtrics(below: Sequence[Record]) -> Export | None:
    for line, cells in below[:2]:
        if any(map(_QUALTRICS_ID.match, cells)):
            return Export(line, f"Qualtrics's header runs to line {line}; the rows follow it.")
    return None


def _orange(lines: Sequence[str], header: Header, below: Sequence[Record]) -> Export | None:
    """The second line has each column's type or its states, and the third its role, if any."""
    records, last = dict(below), header.line + 2
    if header.line + 1 not in records or last > len(lines):
        return None
    padding = [""] * len(header.names)
    types = (records.pop(header.line + 1) + padding)[: len(padding)]
    if last not in records and header.separator != "\t" and header.separator not in lines[last - 1]:
        return None
    flags = [_words(cell) for cell in (records.pop(last, []) + padding)[: len(padding)]]
    words = {word for cell in flags for word in cell if "=" not in word}
    if not words <= _ORANGE_ROLES | _ORANGE_LETTERS.keys():
        return None
    # A blank line or a row of c and m may be chance, so the rows below must bear the types out.
    is_spelled_out = bool(words & _ORANGE_ROLES)
    if not records or (all(flags) and not is_spelled_out):
        return None
    declared = {}
    for at, (name, kind) in enumerate(zip(header.names, types, strict=True)):
        labels = {cells[at] for cells in records.values() if at < len(cells)}
        labels -= gaps_among(labels)
        if kind in labels and not is_spelled_out:
            return None
        if kind.lower() not in _ORANGE_TYPES:
            declared[name] = _words(kind)
            is_borne_out = is_spelled_out or labels <= set(declared[name])
            if len(declared[name]) < 2 or not is_borne_out:
                return None
    roles = {
        name: {_ORANGE_LETTERS.get(word, word) for word in own}
        for name, own in zip(header.names, flags, strict=True)
    }
    return Export(
        last,
        f"Lines {last - 1} and {last} were read as Orange's types and roles.",
        declared,
        next((name for name, own in roles.items() if "weight" in own), None),
        frozenset(name for name, own in roles.items() if own & {"meta", "ignore"}),
    )


def _words(cell: str) -> tuple[str, ...]:
    return tuple(word.replace("\\ ", " ") for word in _UNESCAPED_BLANKS.split(cell) if word)

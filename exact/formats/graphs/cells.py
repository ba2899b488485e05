"""The lines of an edge list or a matrix, split into cells."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from exact.formats.limits import MOST_CELLS_IN_LINE, MOST_EDGES, require_within
from exact.formats.scanner import FormatError
from exact.runtime.budget import checkpoint

_NO_ROW = re.compile(r'[,;\t" ]*|```\w*|"?sep=.{1,3}|(?=.*--)[-|:+ ]*')
_QUOTED = re.compile(r'"[^"\n]*+"')
_PRINTED_BY_R = re.compile(r"\[\d+,\] ")

Lines: TypeAlias = Sequence[tuple[int, str]]


class Row(NamedTuple):
    """The `cells` on a `line`, which is 0 outside a file.

    `bare` is the line without whatever stands in quotation marks.
    """

    line: int
    cells: list[str]
    bare: str = ""

    @property
    def may_be_comment(self) -> bool:
        """Whether the line starts with a # that is not in quotation marks."""
        return self.bare.startswith("#")


def lines_of(text: str) -> Lines:
    """The lines that hold something, each after its number."""
    lines = ((at, line.strip(" \xa0")) for at, line in enumerate(text.split("\n"), 1))
    return [(at, _without_attributes(line)) for at, line in lines if not _NO_ROW.fullmatch(line)]


def unquoted(line: str) -> str:
    """`line` without whatever stands in quotation marks."""
    return _QUOTED.sub('""', line)


def split(lines: Lines) -> list[Row]:
    """The cells of `lines`, parted by their commonest separator, or else by blanks."""
    bare = [unquoted(line) for _, line in lines]
    body = [line for line in bare if not line.startswith("#")] or bare
    lines_with = {mark: sum(mark in line for line in body) for mark in "\t;,|"}
    separator = max(lines_with, key=lines_with.__getitem__)
    if not lines_with[separator] or any(map(_PRINTED_BY_R.match, body)):
        separator = " "
    edges = sum(separator in line for line in body) - 1  # One line may be a header.
    require_within(MOST_EDGES, edges, "edges")
    widest = max((line.count(separator) + 1 for line in bare), default=0)
    require_within(MOST_CELLS_IN_LINE, widest, "cells in a line")
    return [
        Row(at, _cells(at, line, separator), rest)
        for (at, line), rest in zip(lines, bare, strict=True)
    ]


def _cells(at: int, line: str, separator: str) -> list[str]:
    checkpoint()
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        if line.startswith("#"):
            return [line]
        cause = (
            "a name is too long" if "limit" in str(error) else "a quotation mark is out of place"
        )
        raise FormatError.at(at, cause) from None
    while len(cells) > 1 and not cells[-1].strip():
        cells.pop()
    return list(map(str.strip, cells))


def _without_attributes(line: str) -> str:
    """networkx ends each edge with a dict of its attributes."""
    attributes = re.search(r"[ ,\t]\{['}]", line) if line.endswith("}") else None
    return line[: attributes.start()] if attributes else line

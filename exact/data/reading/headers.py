"""Finding a table's separator and its header, perhaps under a title."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from exact.data.doubts import doubt, flag
from exact.data.limits import MOST_COLUMNS, require_at_most
from exact.data.reading.lines import Lines
from exact.data.table import MissingColumnError, folded
from exact.data.variables import listed
from exact.errors import InputError, argument

SEPARATORS = (",", ";", "\t", "|")
_RECORDS_EXAMINED = 200
_LINES_EXAMINED = 100_000
_CHARACTERS_EXAMINED = 200_000
_WIDE_LINES_EXAMINED = 5
_DECLARATION = re.compile(r'"?sep=(\\t|.)"?[,;\t ]*', re.IGNORECASE)
_PLAIN_COMMENT = re.compile(r"#[# ]|#$|//")
_COMMENT = re.compile(r"^#\s*")

Record = tuple[int, list[str]]


@dataclass(frozen=True)
class Header:
    """Where a table starts: on `line`, which is 0 if the columns are only numbered.

    `fit` is the share of the next rows that are as wide as it. The rows start below `last_line`.
    """

    separator: str
    line: int
    names: tuple[str, ...]
    fit: float
    last_line: int


def is_comment(cell: str) -> bool:
    return cell.startswith(("#", "//"))


def opening_lines(lines: Lines, name: str) -> list[str]:
    """The lines in which the header is sought: of a wide table, only a few of its rows."""
    opening, characters, longest = [], 0, 0
    for line in islice(lines, _LINES_EXAMINED):
        if len(line) > MOST_COLUMNS:
            columns = max(*map(line.count, SEPARATORS), len(line.split(None, MOST_COLUMNS)) - 1)
            require_at_most(MOST_COLUMNS, columns + 1, "columns", name)
        opening.append(line)
        characters += len(line)
        longest = max(longest, len(line))
        if characters > max(_CHARACTERS_EXAMINED, _WIDE_LINES_EXAMINED * longest):
            break
    if len(opening) < len(lines) and not any(line.strip(',;|\t "') for line in opening):
        raise InputError(f"{name} has no header in its first {len(opening):,} lines")
    return opening


def find_header(lines: Sequence[str], required: Sequence[str], name: str) -> Header:
    """The first line that names the `required` columns, or else the first under any title."""
    heads = _heads(lines, name)
    first = next(iter(heads.values()))
    if len(first) == _RECORDS_EXAMINED and all(_PLAIN_COMMENT.match(row[0]) for _, row in first):
        raise doubt(
            f"{name} opens with {_RECORDS_EXAMINED} or more comments",
            flag("skip", "and the lines of any others", f"1..{first[-1][0]}"),
        )
    if above_row_names := _above_row_names(lines, required):
        return above_row_names
    plain = [header for mark, head in heads.items() if (header := _under_title(mark, head))]
    if not plain:
        raise _no_record(lines, name)
    spaced = first_records(lines, " ") if len(heads) > 1 else []
    if not any(_extent(header.names) > 1 and header.fit > 0.5 for header in plain):
        header = _under_title(" ", spaced)
        if header and header.fit == 1 and _extent(header.names) > 1 and _is_heading(header, spaced):
            plain = [header]
    if not required:
        return _best(plain, name)
    found = [header for mark, head in heads.items() if (header := _naming(required, mark, head))]
    if not found and (header := _naming(required, " ", spaced)) and header.fit == 1:
        found = [header]
    if found:
        return _best(found, name)
    likeliest = max(plain, key=_merit)
    present = set(map(folded, likeliest.names))
    missing = [column for column in required if folded(column) not in present]
    is_row = all(map(str.isdigit, missing)) or len(set(likeliest.names)) < len(likeliest.names)
    advice = f"; if that is a row, {argument('no_header')} numbers the columns" if is_row else ""
    raise MissingColumnError.of(
        next(iter(missing), ""),
        f"{name} has no column {listed(missing)}: its header, on line {likeliest.line}, "
        f"holds {listed([column for column in likeliest.names if column])}{advice}",
    )


def numbered_header(lines: Sequence[str], name: str) -> Header:
    """The columns 1, 2, … of a table that has no header."""
    if lines and _DECLARATION.fullmatch(lines[0]):
        raise InputError(f"{name}, line 1: a table without a header cannot start with sep=")
    found = []
    for separator in (*SEPARATORS, " "):
        head = [cells for _, cells in first_records(lines, separator) if not is_comment(cells[0])]
        if head:
            width = min(Counter(map(len, head)).most_common(1)[0][0], max(map(_extent, head)))
            fit = sum(_extent(cells) <= width <= len(cells) for cells in head) / len(head)
            found.append(Header(separator, 0, tuple(str(at + 1) for at in range(width)), fit, 0))
    if not found:
        raise _no_record(lines, name)
    wide = [header for header in found if len(header.names) > 1 and header.fit > 0.5]
    marked = [header for header in wide if header.separator != " "]
    return _best(marked or wide or found[:1], name)


def _no_record(lines: Sequence[str], name: str) -> InputError:
    for line, text in enumerate(lines, 1):
        if len(text) > csv.field_size_limit():
            return InputError(f"{name}, line {line}: a cell is too long")
    return InputError(f"{name} is empty")


def _heads(lines: Sequence[str], name: str) -> dict[str, list[Record]]:
    """The first records under each separator that the file may use."""
    declared = _DECLARATION.fullmatch(lines[0]) if lines else None
    separators = (declared[1].replace("\\t", "\t"),) if declared else SEPARATORS
    if separators == ('"',):
        raise InputError(f"{name}, line 1: a quotation mark cannot be the separator")
    return {mark: first_records(lines, mark, 1 if declared else 0) for mark in separators}


def _above_row_names(lines: Sequence[str], required: Sequence[str]) -> Header | None:
    """R's write.table starts each row with its name, and gives that column no heading."""
    for separator in (*SEPARATORS, " "):
        head = first_records(lines, separator)
        if len(head) < 2 or is_comment(head[0][1][0]) or not _holds(head[0][1], required):
            continue
        (line, names), *below = head
        firsts = [cells[0] for _, cells in below]
        if any(len(cells) != len(names) + 1 for _, cells in below) or not all(names):
            continue
        if len(set(firsts)) < len(firsts) or not any(cells[-1] for _, cells in below):
            continue
        counted = firsts == [str(row + 1) for row in range(len(below))]
        in_quotes = all(lines[at - 1].startswith('"') for at, _ in head)
        # A row of 1,5 under one heading may hold a decimal comma.
        if (
            (in_quotes and (counted or required or len(names) > 1))
            or (separator == "\t" and len(names) > 1)
            or (counted and len(below) > 2 and (separator != "," or len(names) > 1))
        ):
            return Header(separator, line, ("", *names), 1, line)
    return None


def first_records(lines: Sequence[str], separator: str, skipped: int = 0) -> list[Record]:
    """The first records that are not blank, read leniently, since a title obeys no rules."""
    texts = (text + "\n" for text in islice(lines, skipped, None))
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
    line, found = skipped + 1, list[Record]()
    with suppress(csv.Error):  # The strict reading reports it, if this is the right separator.
        for fields in reader:
            if any(cells := list(map(str.strip, fields))):
                found.append((line, cells))
            if len(found) == _RECORDS_EXAMINED:
                break
            line = skipped + reader.line_num + 1
    return found


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _extent(cells: Sequence[str]) -> int:
    return next(place for place in range(len(cells), 0, -1) if cells[place - 1])


def _holds(cells: Sequence[str], required: Sequence[str]) -> bool:
    present = set(map(folded, set(cells)))
    return all(folded(name) in present for name in required)


def _header(separator: str, head: Sequence[Record], place: int) -> Header:
    line, names = head[place]
    width = _extent(names)
    fits = [_extent(cells) <= width <= len(cells) for _, cells in head[place + 1 :]]
    return Header(separator, line, tuple(names), sum(fits) / len(fits) if fits else 0, line)


def _under_title(separator: str, head: Sequence[Record]) -> Header | None:
    """The first record that is not a comment, a lone cell, or a narrow line set apart."""
    if not head:
        return None
    widths = Counter(_extent(cells) for _, cells in head)
    usual = max(widths, key=lambda width: (widths[width], width))
    for place, (line, cells) in enumerate(head[:-1]):
        set_apart = head[place + 1][0] > line + 1
        is_title = _extent(cells) == 1 or set_apart or is_comment(cells[0])
        if _extent(cells) >= usual or not is_title:
            return _header(separator, head, place)
    return _header(separator, head, len(head) - 1)


def _is_heading(header: Header, head: Sequence[Record]) -> bool:
    """Under a lone name, `very low` and `very high` are one column's labels, not a new table."""
    below = [cells for line, cells in head if line > header.line]
    recurs = any(any(map(str.__eq__, header.names, cells)) for cells in below)
    return header.line == head[0][0] or not recurs


def _naming(required: Sequence[str], separator: str, head: Sequence[Record]) -> Header | None:
    found = []
    for place, (line, cells) in enumerate(head):
        # numpy.savetxt writes its header as a comment.
        if separator == " " and cells[0] == "#":
            cells = cells[1:]
        elif not _holds(cells, required):
            cells = [_COMMENT.sub("", cells[0]), *cells[1:]]
        if _holds(cells, required) and not _is_data(head, place, len(set(required))):
            found.append(_header(separator, [(line, cells), *head[place + 1 :]], 0))
    # A title may mention a column; then the real header follows it, and fits the rows.
    return next((header for header in found if header.fit > 0.5), found[0] if found else None)


def _is_data(head: Sequence[Record], place: int, named: int) -> bool:
    """Whether a record that holds the wanted names is a row of labels under another header."""
    line, cells = head[place]
    width = _filled(cells)
    above = [
        other for _, other in head[:place] if _filled(other) >= width and not is_comment(other[0])
    ]
    if not above:
        return False
    others = (other for _, other in head if other != cells or width == 1)
    recurring = sum(any(a and a == b for a, b in zip(cells, row, strict=False)) for row in others)
    if recurring > (width == 1):
        return True
    blank_below = place + 1 < len(head) and head[place + 1][0] > line + 1
    set_apart = head[place - 1][0] < line - 1 and not blank_below
    is_prose = len(above) == 1 and " " in above[0][0]
    return not (set_apart or (named == width and (width > 1 or is_prose)))


def _merit(header: Header) -> tuple[bool, bool, float, int]:
    wide = _extent(header.names) > 1
    return wide and header.fit > 0.5, wide, header.fit, -header.line


def _best(headers: Sequence[Header], name: str) -> Header:
    first = min(header.line for header in headers)
    # A stray separator in one label does not make that row the header of a wider table.
    credible = [header for header in headers if header.line == first or header.fit > 0.5]
    best, *others = sorted(credible, key=_merit, reverse=True)
    if _extent(best.names) == 1:  # One column: a comma, unless the header is padded with another.
        return max(credible, key=lambda header: (header.line == best.line, len(header.names)))
    tied = [best, *(other for other in others if _merit(other) == _merit(best))]
    if len(tied) == 1:
        return best
    if tabbed := [header for header in tied if header.separator == "\t"]:
        return tabbed[0]  # Labels often hold commas, but hardly ever tabs.
    one, other = (header.separator for header in tied[:2])
    raise InputError(
        f"{name}, line {best.line}: both {one!r} and {other!r} could be the separator; "
        f"put sep={one} or sep={other} on a first line of its own"
    )

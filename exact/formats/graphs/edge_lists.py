"""Lists of edges: in columns, with arrows, or as Python prints its pairs."""

import re
from collections.abc import Iterable, Sequence

from exact.errors import quoted
from exact.formats.families import EdgeList
from exact.formats.graphs.cells import Lines, Row, unquoted
from exact.formats.graphs.matrices import entry
from exact.formats.limits import MOST_EDGES, require_within
from exact.formats.mixed import (
    BIDIRECTED,
    FORWARD,
    UNDIRECTED,
    Ends,
    GraphBuilder,
    MixedGraph,
    ends_of,
)
from exact.formats.recognition import GRAPH_FORMATS
from exact.formats.scanner import FormatError
from exact.runtime.budget import checkpoint

_HEADERS = (
    ("from", "to"),
    ("parent", "child"),
    ("source", "target"),
    ("tail", "head"),
    ("variable 1", "variable 2"),
)
_IDENTIFIERS = re.compile(r"|#|id|index|key|label|name|no\.?|x|unnamed: 0|\.\.\.1")
_KINDS = {
    "directed": FORWARD,
    "undirected": UNDIRECTED,
    "mutual": UNDIRECTED,
    "bidirected": BIDIRECTED,
}
_AMOUNT = re.compile(r"[-+−<]?[.,]?\d[\d.,]*+(?:e[-+]?\d+)? ?%?|true|false|yes|no|na|nan|-?inf")
_ARROW = re.compile(r"((?<=\s)(?:o-[>o-]|[<-]-o|-{2,3})(?=\s)|<?-{1,3}>|<-{1,3}(?!\d)|[→←↔])")
_QUOTED_OR_ARROW = re.compile(rf'"[^"]*+"|{_ARROW.pattern}')
# These marks belong to some other format's syntax, so a name has them only in quotation marks.
_SYNTAX = re.compile(r"[{}]|--|:$|:\s|\s=\s|=\"|^<.*>$|^[(\[]['\"]")
_LITERAL = r"""\s*+(?:'([^'\\\n]*+)'|"([^"\\\n]*+)"|(\d++))\s*+"""
_PAIR = re.compile(rf"\s*+[(\[]{_LITERAL},{_LITERAL}[)\]]\s*+,?")
_PAIRS = re.compile(rf"\s*+(?:\w++\()?[\[{{]?(?:{_PAIR.pattern})++\s*+[\]}}]?\)?\s*+")


def printed_pairs(text: str) -> MixedGraph | None:
    """The graph in a list of pairs as Python or JSON prints it, or None for any other `text`."""
    if not re.match(r"""\s*+(?:\w++\()?[\[{(]\s*+[(\['"]""", text) or not _PAIRS.fullmatch(text):
        return None
    pairs = _PAIR.findall(text)
    return plain_edges([Row(0, ["".join(pair[:3]), "".join(pair[3:])]) for pair in pairs])


def has_arrows(lines: Lines) -> bool:
    """Whether the edges are written with arrows, and not in columns under a header."""
    headings = (re.split(r"[,;\t|]", line[:1000].replace('"', "")) for _, line in lines[:20])
    if any(_end_columns([name.strip() for name in names]) for names in headings):
        return False
    return any(_ARROW.search(unquoted(line)) for _, line in lines if not _is_remark(line))


def arrow_edges(lines: Lines) -> MixedGraph:
    """The graph in lines such as `A -> B <- C`."""
    require_within(MOST_EDGES, sum(line.count("->") for _, line in lines), "edges")
    symbols, rows = {}, []
    for at, line in lines:
        checkpoint()
        line = re.sub(r"^(?:\d+[.)]|[-*•]) ", "", line.rstrip(",;\t "))
        arrows = [each for each in _QUOTED_OR_ARROW.finditer(line) if each[1]]
        starts, stops = [0, *(each.end() for each in arrows)], [each.start() for each in arrows]
        names = [line[i:j].strip() for i, j in zip(starts, [*stops, len(line)], strict=True)]
        symbols[at] = [each[1] for each in arrows]
        bare = unquoted("\n".join(names))
        rows.append(Row(at, [name.strip('"') for name in names], bare))
    builder = GraphBuilder()
    for row in without_comments(rows):
        if not all(row.cells) or _is_foreign(row.bare.split("\n")) or re.search("[,;]", row.bare):
            raise _unknown(row)
        builder.node(row.cells[0])
        for at, symbol in enumerate(symbols[row.line]):
            builder.edge(row.cells[at], row.cells[at + 1], ends_of(symbol) or FORWARD, row.line)
    return builder.graph(kind=EdgeList)


def plain_edges(rows: Sequence[Row]) -> MixedGraph:
    """The graph in `rows` that each hold a parent and its child, or one node."""
    require_within(MOST_EDGES, sum(len(row.cells) == 2 for row in rows), "edges")
    builder = GraphBuilder()
    for row in rows:
        bare = (cell for cell in row.cells if unquoted(cell) in row.bare)
        if len(row.cells) not in (1, 2) or not all(row.cells) or _is_foreign(bare):
            raise _unknown(row)
        builder.node(row.cells[0])
        if len(row.cells) == 2:
            builder.edge(row.cells[0], row.cells[1], line=row.line)
    return builder.graph(kind=EdgeList)


def edges_under_header(rows: Sequence[Row]) -> MixedGraph | None:
    """The graph in `rows`, if the first says which columns hold an edge's ends, or else None.

    Another column may give each edge's kind. One that measures the edges is an InputError, since
    it may mean that some are absent.
    """
    columns = _end_columns(rows[0].cells) if rows else None
    if _has_numbered_columns(rows):
        columns = 0, 1
    if columns is None:
        return None
    header, body = rows[0].cells, [row for row in rows if row.cells != rows[0].cells]
    require_within(MOST_EDGES, len(body), "edges")
    # R gives the column of row names no heading.
    shift = int(all(len(row.cells) == len(header) + 1 for row in body))
    others = {
        at: name
        for at, name in enumerate(header)
        if at not in columns and not _IDENTIFIERS.fullmatch(name.lower())
    }
    builder = GraphBuilder()
    for row in body:
        if len(row.cells) > len(header) + shift:
            raise FormatError.at(row.line, "the row has more cells than the header")
        cells = dict(enumerate(row.cells[shift:]))
        names = [cells[at] for at in columns if cells.get(at)]
        if not names:
            raise FormatError.at(row.line, "the row names no node")
        builder.node(names[0])
        if len(names) == 2:
            kinds = [_kind(row.line, others[at], cells[at]) for at in cells if at in others]
            ends = next((kind for kind in kinds if kind != FORWARD), FORWARD)
            builder.edge(names[0], names[1], ends, row.line)
    return builder.graph(kind=EdgeList)


def without_comments(rows: Sequence[Row]) -> list[Row]:
    """`rows` without comments. A line that starts with # is a row if it starts with a node.

    One that could be an edge as well as a comment is an InputError.
    """
    if not any(row.may_be_comment for row in rows):
        return list(rows)
    known = {cell for row in rows for cell in row.cells[int(row.may_be_comment) :]}
    sure = {cell for row in rows if not row.may_be_comment for cell in row.cells}
    kept = []
    for row in rows:
        first, *rest = row.cells
        if not row.may_be_comment or (first in known and first.strip("#")):
            kept.append(row)
        elif rest and first.strip("#") and not _end_columns([first.lstrip("# "), *rest]):
            is_joined = not _is_remark(first) and (len(rest) == 1 or rest[0] in sure)
            if is_joined or (rest[0] in sure and first.lstrip("# ") not in sure):
                raise FormatError.at(
                    row.line,
                    f"{quoted(first)} may be a node or the start of a comment; "
                    "put a node's name in quotation marks, or delete the comment",
                )
    return kept


def _is_remark(line: str) -> bool:
    return line.startswith(("# ", "##"))


def _has_numbered_columns(rows: Sequence[Row]) -> bool:
    """pandas heads pairs with 0,1. That is no edge if no other node is a number."""
    if len(rows) < 2 or list(rows[0].cells) != ["0", "1"]:
        return False
    return not any(cell.isdigit() for row in rows[1:] for cell in row.cells)


def _end_columns(header: Sequence[str]) -> tuple[int, int] | None:
    names = [name.lower() for name in header]
    if names == ["", "0", "1"]:  # pandas saves pairs so.
        return 1, 2
    for first, second in _HEADERS:
        if first in names and second in names:
            return names.index(first), names.index(second)
    return None


def _kind(line: int, column: str, cell: str) -> Ends:
    """What a `cell` outside the two ends says about its edge."""
    word = cell.lower()
    if column.lower() == "directed" and (entry(word) == 0 or word == "no"):
        return UNDIRECTED
    if _AMOUNT.fullmatch(word) and entry(word) != 1 and word != "yes":
        raise FormatError.at(
            line,
            f"the column {quoted(column)} holds {quoted(cell)}, so this row may be no edge; "
            "keep only the rows that are edges, and delete that column",
        )
    # A lone dash marks an undirected edge only for Bayesys. Elsewhere it is a sign or a blank.
    if word in ("-", "–", "—") and column.lower() != "dependency":
        return FORWARD
    return _KINDS.get(word) or ends_of(word) or FORWARD


def _is_foreign(names: Iterable[str]) -> bool:
    return any(
        _SYNTAX.search(name) or sum(map(name.count, "([")) != sum(map(name.count, ")]"))
        for name in names
    )


def _unknown(row: Row) -> FormatError:
    cause = f"expected a parent and its child, not {quoted(', '.join(row.cells[:40]))}"
    if row.line:
        return FormatError.at(row.line, f"{cause}; a graph's file holds {GRAPH_FORMATS}")
    return FormatError.at(0, f"{cause}; a matrix is a square of 0 and 1")

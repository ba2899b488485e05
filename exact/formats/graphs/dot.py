"""Graphviz's DOT, read as Graphviz would draw it, and dagitty's dialect of it."""

import re
from collections import ChainMap
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from exact.errors import quoted
from exact.formats.limits import DEEPEST, MOST_EDGES, require_within
from exact.formats.mixed import End, Ends, GraphBuilder, MixedGraph, ends_of, names_from_labels
from exact.formats.scanner import FormatError, Scanner, Syntax

_BLANKS = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/|\#[^\n]*)*+", re.DOTALL)
_WORDS = r'"((?:[^"\\]|\\.)*+)"|(<(?:[^<>]|<[^<>]*+>)*+>|-?[\w.\x80-\U0010ffff]++)'
_DOT = Syntax(_BLANKS, re.compile(rf"(->|--|[{{}}\[\];,=:+])|{_WORDS}", re.DOTALL))
_DAGITTY = Syntax(_BLANKS, re.compile(rf"([<@]-[>@-]?|--@|-[>@-]|[{{}}\[\];,=])|{_WORDS}", re.S))
_SHAPE = re.compile(
    r"(?:o?[lr]?(?:box|crow|i?curve|diamond|dot|inv|none|normal|tee|vee)"
    r"|ediamond|(?:half)?open|(?:inv)?empty){1,4}"
)
_DRAWN_ENDS = {
    "forward": (False, True),
    "back": (True, False),
    "both": (True, True),
    "none": (False, False),
}
_DRAWING = ("dir", "arrowhead", "arrowtail", "style")


class _Edge(NamedTuple):
    line: int
    tail: str
    symbol: str
    head: str
    attributes: dict[str, str]


@dataclass
class _Subgraph:
    """A subgraph keeps its nodes and its edges' defaults, since its name can open it again."""

    defaults: ChainMap[str, str] = field(default_factory=ChainMap)
    nodes: dict[str, None] = field(default_factory=dict)
    named: dict[str, "_Subgraph"] = field(default_factory=dict)


def parse_dot(text: str) -> MixedGraph:
    """The graph in the DOT `text`. An edge has the direction that its arrowheads show."""
    reader = _Reader(text, _DOT)
    # igraph, causal-learn and pyAgrum number the nodes, and put their names in attributes.
    names = names_from_labels(reader.labels, r"\d+")
    builder, notes = GraphBuilder(), {}
    builder.nodes(names.values())
    for edge in reader.edges.values():
        if "invis" in edge.attributes.get("style", ""):
            notes["The graph's invisible edges were left out."] = True
        else:
            builder.edge(names[edge.tail], names[edge.head], _drawn(edge), edge.line)
    return builder.graph(*notes)


def parse_dagitty(text: str) -> MixedGraph:
    """The graph in dagitty's `text`, in which an edge's symbol alone gives its direction."""
    reader, builder = _Reader(text, _DAGITTY), GraphBuilder()
    builder.nodes(reader.labels)
    for edge in reader.edges.values():
        if ends := ends_of(edge.symbol):
            builder.edge(edge.tail, edge.head, ends, edge.line)
    return builder.graph()


def _drawn(edge: _Edge) -> Ends:
    direction = edge.attributes.get("dir") or ("forward" if edge.symbol == "->" else "none")
    if direction not in _DRAWN_ENDS:
        raise FormatError.at(edge.line, f"Graphviz knows no direction {quoted(direction)}")
    at_tail, at_head = _DRAWN_ENDS[direction]
    return (
        _end(edge, "arrowtail") if at_tail else End.TAIL,
        _end(edge, "arrowhead") if at_head else End.TAIL,
    )


def _end(edge: _Edge, attribute: str) -> End:
    shape = edge.attributes.get(attribute) or "normal"
    if not _SHAPE.fullmatch(shape):
        raise FormatError.at(edge.line, f"Graphviz knows no arrowhead {quoted(shape)}")
    if re.fullmatch("(?:o?[lr]?none)+", shape):
        return End.TAIL
    return End.CIRCLE if shape == "odot" else End.ARROW


class _Reader:
    """Reads a text as it is made. `labels` has every node, and `edges` every edge."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        require_within(MOST_EDGES, text.count("->"), "edges")
        self.labels: dict[str, str | None] = {}
        self.edges: dict[object, _Edge] = {}
        self._scanner = scanner = Scanner(text, syntax)
        self._is_dot = syntax is _DOT
        self._is_strict = scanner.accept("strict") and self._is_dot
        self._symbol = "--" if scanner.sees("graph") else "->"
        self._open: list[_Subgraph] = []
        self._count = 0
        scanner.word("the kind of graph")
        if scanner.at_word:
            scanner.advance()
        self._block(_Subgraph())
        scanner.accept(";")
        if scanner.token is not None:
            raise scanner.unexpected("the end of the file")

    def _block(self, graph: _Subgraph) -> None:
        scanner = self._scanner
        if len(self._open) > DEEPEST:
            raise FormatError.too_deep(scanner.line, "the subgraphs are")
        self._open.append(graph)
        scanner.expect("{")
        while not scanner.accept("}"):
            if self._keyword("edge"):
                graph.defaults.update(self._attributes())
            elif self._keyword("node") or self._keyword("graph"):
                self._attributes()
            elif not (scanner.accept(";") or (not self._is_dot and scanner.accept(","))):
                self._statement()
        self._open.pop()

    def _keyword(self, word: str) -> bool:
        return self._is_dot and self._scanner.accept(word)

    def _statement(self) -> None:
        line, is_subgraph = self._scanner.line, self._at_subgraph()
        nodes, links = self._operand(), []
        while symbol := self._link():
            tails, nodes = nodes, self._operand()
            links.append((tails, symbol, nodes))
        attributes = self._attributes()
        label = attributes.get("label") or attributes.get("name")
        if not links and not is_subgraph and label not in (None, "\\N"):
            self.labels.update(dict.fromkeys(nodes, label))
        for tails, symbol, heads in links:
            self._count += len(tails) * len(heads)
            require_within(MOST_EDGES, self._count, "edges")
            if tails and heads:
                for tail, head in product(tails, heads):
                    self._add(_Edge(line, tail, symbol, head, {}), attributes)

    def _link(self) -> str | None:
        scanner, symbol = self._scanner, self._scanner.token
        if symbol is None or scanner.at_word or ends_of(symbol) is None:
            return None
        if self._is_dot and symbol != self._symbol:
            raise scanner.unexpected(f"{quoted(self._symbol)} in this kind of graph")
        scanner.advance()
        return symbol

    def _add(self, edge: _Edge, attributes: Mapping[str, str]) -> None:
        """In a strict graph, or with a key, a second mention of an edge changes the first."""
        key: object = len(self.edges)
        if self._is_strict or "key" in attributes:
            ends = (edge.tail, edge.head)
            pair = ends if edge.symbol == "->" else frozenset(ends)
            key = (pair, None if self._is_strict else attributes["key"])
        styles = [attributes] if key in self.edges else [self._open[-1].defaults, attributes]
        drawn = self.edges.setdefault(key, edge).attributes
        for style in filter(None, styles):
            drawn.update({name: style[name] for name in _DRAWING if name in style})

    def _at_subgraph(self) -> bool:
        return self._scanner.sees("{") or (self._is_dot and self._scanner.sees("subgraph"))

    def _operand(self) -> Collection[str]:
        scanner = self._scanner
        if self._at_subgraph():
            outer = self._open[-1]
            inner = _Subgraph(outer.defaults.new_child())
            if scanner.accept("subgraph") and scanner.at_word:
                inner = outer.named.setdefault(self._text("a name"), inner)
            self._block(inner)
            return inner.nodes
        nodes = [self._text("a node or '}'")]
        if scanner.accept("="):  # This is an attribute of the graph.
            self._text(f"the value of {quoted(nodes[0])}")
            return []
        while self._is_dot and scanner.token in (":", ",") and not scanner.at_word:
            if scanner.accept(","):
                nodes.append(self._text("a node"))
            elif scanner.accept(":"):
                self._text("a port")
        for node in nodes:
            self.labels.setdefault(node)
            for graph in self._open[1:]:
                graph.nodes[node] = None
        return nodes

    def _attributes(self) -> dict[str, str]:
        scanner, found = self._scanner, {}
        while scanner.accept("["):
            while not scanner.accept("]"):
                name = self._text("an attribute or ']'")
                found[name] = self._text("a value") if scanner.accept("=") else "true"
                _ = scanner.accept(",") or scanner.accept(";")
        return found

    def _text(self, what: str) -> str:
        pieces = [self._scanner.word(what)]
        while self._scanner.accept("+"):
            pieces.append(self._scanner.word(what))
        return "".join(pieces).replace("\\\n", "").replace('\\"', '"')

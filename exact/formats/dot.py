"""Directed graphs in Graphviz's DOT language."""

import re
from itertools import pairwise, product

from exact.errors import quoted
from exact.formats.scanner import FormatError, Scanner, Syntax

_BLANKS = r"(?:\s+|//[^\n]*|/\*.*?\*/|\#[^\n]*)*+"
_DOT = Syntax(
    re.compile(_BLANKS, re.DOTALL),
    re.compile(
        r'(->|--|[{}\[\];,=:+])|"((?:[^"\\]|\\.)*+)"'
        r"|(<(?:[^<>]|<[^<>]*+>)*+>|-?[\w.\x80-\U0010ffff]++)",
        re.DOTALL,
    ),
)
_OPENING = re.compile(_BLANKS + r"(?:strict\s+)?(?:di)?graph\b[^{};]{0,200}\{", re.DOTALL | re.I)
_DEEPEST, _MOST_EDGES = 50, 10**6


def is_dot(text: str) -> bool:
    """Whether `text` opens as a DOT graph does."""
    return bool(_OPENING.match(text))


def parse_dot(text: str) -> list[tuple[str, list[str]]]:
    """Each node in the DOT `text` with its parents. An edge without one direction is refused."""
    reader = _Reader(text)
    scanner = reader.scanner
    scanner.accept("strict")
    if scanner.sees("graph"):
        raise FormatError.at(scanner.line, "the graph is undirected; a DAG is a digraph")
    scanner.expect("digraph")
    reader.block({}, 0)
    scanner.accept(";")
    if scanner.token is not None:
        raise scanner.unexpected("the end of the file")
    names = {node: node for node in reader.parents}
    # igraph and pyAgrum number the nodes, and put their names in the labels.
    if all(node.isdigit() and node in reader.labels for node in names):
        names = {node: reader.labels[node].removeprefix(f"({node}) ") for node in names}
    return [(names[node], [names[p] for p in given]) for node, given in reader.parents.items()]


class _Reader:
    def __init__(self, text: str) -> None:
        self.scanner = Scanner(text, _DOT)
        self.parents: dict[str, dict[str, None]] = {}
        self.labels: dict[str, str] = {}
        self._edges = 0

    def block(self, edge_style: dict[str, str], depth: int) -> list[str]:
        """Read a graph or a subgraph from its name on, and return its nodes."""
        scanner, style, nodes = self.scanner, dict(edge_style), []
        if depth > _DEEPEST:
            raise FormatError.at(scanner.line, "the subgraphs are nested too deeply")
        if scanner.at_word:
            scanner.advance()
        scanner.expect("{")
        while not scanner.accept("}"):
            if scanner.accept("edge"):
                style |= self._attributes()
            elif scanner.accept("node") or scanner.accept("graph"):
                self._attributes()
            elif not scanner.accept(";"):
                nodes += self._statement(style, depth)
        return list(dict.fromkeys(nodes))

    def _statement(self, style: dict[str, str], depth: int) -> list[str]:
        scanner, line = self.scanner, self.scanner.line
        chain = [self._operand(style, depth)]
        while scanner.accept("->"):
            chain.append(self._operand(style, depth))
        attributes = self._attributes()
        if len(chain) == 1 and attributes.get("label", "\\N") != "\\N":
            self.labels |= dict.fromkeys(chain[0], attributes["label"])
        drawn = style | attributes
        for tails, heads in pairwise(chain):
            if drawn.get("dir", "forward") != "forward" or "invis" in drawn.get("style", ""):
                raise FormatError.at(line, "an edge is undirected, reversed or invisible")
            self._edges += len(tails) * len(heads)
            if self._edges > _MOST_EDGES:
                raise FormatError.at(line, f"the graph has over {_MOST_EDGES:,} edges")
            for tail, head in product(tails, heads):
                self.parents[head][tail] = None
        return [node for nodes in chain for node in nodes]

    def _operand(self, style: dict[str, str], depth: int) -> list[str]:
        scanner = self.scanner
        if scanner.accept("subgraph") or scanner.sees("{"):
            return self.block(style, depth + 1)
        nodes = [self._text("a node or '}'")]
        if scanner.accept("="):  # An attribute of the graph.
            self._text(f"the value of {quoted(nodes[0])}")
            return []
        while scanner.sees(":") or scanner.sees(","):
            if scanner.accept(","):
                nodes.append(self._text("a node"))
            elif scanner.accept(":"):
                self._text("a port")
        for node in nodes:
            self.parents.setdefault(node, {})
        return nodes

    def _attributes(self) -> dict[str, str]:
        scanner, found = self.scanner, {}
        while scanner.accept("["):
            while not scanner.accept("]"):
                name = self._text("an attribute or ']'")
                found[name] = self._text("a value") if scanner.accept("=") else "true"
                _ = scanner.accept(",") or scanner.accept(";")
        return found

    def _text(self, what: str) -> str:
        pieces = [self.scanner.word(what)]
        while self.scanner.accept("+"):
            pieces.append(self.scanner.word(what))
        return "".join(pieces).replace("\\\n", "").replace('\\"', '"')

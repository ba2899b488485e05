"""The text in which Tetrad and causal-learn print a graph."""

import re
from collections.abc import Collection

from exact.errors import InputError, quoted
from exact.formats.families import EdgeList, GivenDag
from exact.formats.mixed import GraphBuilder, MixedGraph, ends_of
from exact.formats.scanner import FormatError

_HEADING = re.compile(r"Graph (Nodes|Edges):(.*)")
_OTHER_HEADING = re.compile(r".*:|={3,}|```")
_SYMBOL = re.compile(r"\s([<o-]-[>o-])\s")


def parse_tetrad(text: str) -> MixedGraph:
    """The graph under the headings "Graph Nodes:" and "Graph Edges:" of `text`."""
    sections, builder = _sections(text), GraphBuilder()
    if "Edges" not in sections:
        raise InputError("the heading 'Graph Edges:' is missing")
    nodes = dict.fromkeys(name for _, line in sections.get("Nodes", ()) for name in _names(line))
    builder.nodes(nodes)
    for at, line in sections["Edges"]:
        first, symbol, rest, *_ = [*_SYMBOL.split(re.sub(r"^\d+\.\s", "", line), 1), "", ""]
        if (ends := ends_of(symbol)) is None:
            raise FormatError.at(at, f"expected an edge such as 1. A --> B, not {quoted(line)}")
        # An edge's properties, such as "dd nl", follow its second node.
        second = rest.strip() if rest.strip() in nodes else rest.split()[0]
        builder.edge(_listed(first.strip(), nodes, at), _listed(second, nodes, at), ends, at)
    return builder.graph(kind=GivenDag if nodes else EdgeList)


def _sections(text: str) -> dict[str, list[tuple[int, str]]]:
    sections: dict[str, list[tuple[int, str]]] = {}
    current = None
    for at, line in enumerate(map(str.strip, text.split("\n")), 1):
        if heading := _HEADING.fullmatch(line):
            if heading[1] in sections:
                raise FormatError.at(at, "a second graph starts here; keep one in the file")
            current = sections[heading[1]] = []
            line = heading[2].strip()
        elif _OTHER_HEADING.fullmatch(line) and not _SYMBOL.search(line):
            current = None
        if line and current is not None:
            current.append((at, line))
    return sections


def _names(line: str) -> list[str]:
    """Tetrad has parted names by semicolons, commas and blanks. Latent ones are in brackets."""
    separator = next((mark for mark in ";," if mark in line), None)
    names = filter(None, map(str.strip, line.split(separator)))
    return [name[1:-1] if name[0] + name[-1] == "()" else name for name in names]


def _listed(name: str, nodes: Collection[str], line: int) -> str:
    if nodes and name not in nodes:
        raise FormatError.at(line, f"{quoted(name)} is not among the graph's nodes")
    return name

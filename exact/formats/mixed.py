"""A graph as a reader finds it, with directed, undirected and bidirected edges."""

import re
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from enum import Enum

from exact.errors import InputError, quoted
from exact.formats.families import GivenDag, collected
from exact.formats.limits import MOST_EDGES, require_within
from exact.formats.scanner import FormatError, naming
from exact.graphs.equivalence import Pair
from exact.runtime.budget import checkpoint

_ARROWS = {"→": "->", "←": "<-", "↔": "<->", "–": "-", "—": "-"}
_WRITTEN = re.compile(r"([<o@]?)-{1,3}([>o@]?)")


class End(Enum):
    """The mark at one end of an edge. A circle, in a partial ancestral graph, leaves it open."""

    TAIL = "tail"
    ARROW = "arrow"
    CIRCLE = "circle"


Ends = tuple[End, End]
FORWARD: Ends = (End.TAIL, End.ARROW)
UNDIRECTED: Ends = (End.TAIL, End.TAIL)
BIDIRECTED: Ends = (End.ARROW, End.ARROW)


def ends_of(symbol: str) -> Ends | None:
    """The marks in a `symbol` such as `-->`, `<-` or `o-o`, or None if it is no edge."""
    written = _WRITTEN.fullmatch(_ARROWS.get(symbol, symbol))
    if written is None:
        return None
    marks = {"": End.TAIL, "<": End.ARROW, ">": End.ARROW, "o": End.CIRCLE, "@": End.CIRCLE}
    return marks[written[1]], marks[written[2]]


@dataclass(frozen=True)
class MixedGraph:
    """Every node with its parents along the `directed` edges, and the other edges.

    `undirected` and `bidirected` map each pair, in alphabetical order, to its line in the file
    called `source`, or to 0. `notes` say how the graph was read. Cycles are not looked for.
    """

    directed: GivenDag
    undirected: Mapping[Pair, int] = field(default_factory=dict)
    bidirected: Mapping[Pair, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    source: str = ""

    def only_directed(self) -> GivenDag:
        """The directed edges. An edge of another kind is an InputError that names it."""
        kinds = {
            "undirected, or makes a cycle by running both ways": self.undirected,
            "bidirected": self.bidirected,
        }
        with naming(self.source):
            for kind, edges in kinds.items():
                for (first, second), line in edges.items():
                    edge = f"the edge between {quoted(first)} and {quoted(second)}"
                    raise FormatError.at(line, f"a DAG is needed, but {edge} is {kind}")
        dag = copy(self.directed)
        dag.notes = self.notes
        return dag


class GraphBuilder:
    """Collects nodes and edges. A pair that is directed both ways is one undirected edge."""

    def __init__(self) -> None:
        self._parents: dict[str, dict[str, None]] = {}
        self._undirected: dict[Pair, int] = {}
        self._bidirected: dict[Pair, int] = {}
        self._count = 0

    def node(self, name: str) -> None:
        """Add a node, unless it is there."""
        self._parents.setdefault(name, {})

    def nodes(self, names: Iterable[str]) -> None:
        """Add the nodes of a graph that lists each of them once."""
        for name in names:
            if name in self._parents:
                raise InputError(f"the graph lists the node {quoted(name)} twice")
            self.node(name)

    def edge(self, first: str, second: str, ends: Ends = FORWARD, line: int = 0) -> None:
        """Add an edge with these `ends` at `first` and at `second`, and any node that is new."""
        checkpoint()
        self._count += 1
        require_within(MOST_EDGES, self._count, "edges")
        self.node(first)
        self.node(second)
        if first == second:
            raise FormatError.at(line, f"{quoted(first)} is joined to itself: that is a cycle")
        if End.CIRCLE in ends:
            edge = f"the edge between {quoted(first)} and {quoted(second)}"
            raise FormatError.at(line, f"{edge} ends in a circle, as in a PAG, which is not read")
        pair = min(first, second), max(first, second)
        parent, child = (first, second) if ends == FORWARD else (second, first)
        if ends == BIDIRECTED:
            self._bidirected.setdefault(pair, line)
        elif ends == UNDIRECTED:
            self._undirected.setdefault(pair, line)
        elif child in self._parents[parent]:
            del self._parents[parent][child]
            self._undirected.setdefault(pair, line)
        elif pair not in self._undirected:
            self._parents[child][parent] = None

    def graph(self, *notes: str, kind: type[GivenDag] = GivenDag) -> MixedGraph:
        """The graph so far, with its directed edges as a DAG of this `kind`."""
        for first, second in self._undirected:
            self._parents[first].pop(second, None)
            self._parents[second].pop(first, None)
        directed = kind(collected(self._parents.items()))
        return MixedGraph(directed, self._undirected, self._bidirected, notes)


def names_from_labels(labels: Mapping[str, str | None], numbered: str) -> dict[str, str]:
    """Each node's name: its label, if all have one and all match `numbered`, and else itself."""
    if not all(label and re.fullmatch(numbered, node) for node, label in labels.items()):
        return {node: node for node in labels}
    nodes: dict[str, str] = {}
    for node, label in labels.items():
        name = str(label).removeprefix(f"({node}) ")  # pyAgrum repeats the number.
        if nodes.setdefault(name, node) != node:
            raise InputError(f"two nodes have the label {quoted(name)}")
    return {node: name for name, node in nodes.items()}

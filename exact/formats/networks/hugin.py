"""Hugin's NET language, for networks of discrete chance nodes."""

import re
from dataclasses import replace

from exact.errors import quoted
from exact.formats.declarations import Declarations, Names, Node, Numbers, Potential
from exact.formats.scanner import FormatError, Items, Scanner, Syntax

_BLANKS = re.compile(r"(?:\s+|%[^\n]*)*+")
_NET = Syntax(_BLANKS, re.compile(r'([{}()=;|,])|"((?:[^"\\]|\\.)*+)"|([^\s{}()=;|,"%]++)', re.S))
# bnlearn writes a name as it is, with any blanks and brackets.
_NAME = re.compile(r'([^{};"%\n]++)(?=\s*+\{)')
_HEAD = re.compile(r'\(([^{};"%]+)\)(?=\s*+\{)')
_DATA = re.compile(r"((?:[-+.\deE\s(),]++|%[^\n]*+)++);")
_OTHER_KINDS = ("continuous", "decision", "utility", "function", "class", "instance", "temporal")


def net_declarations(text: str) -> Declarations:
    """The network that the NET `text` describes. A fault is an InputError with its line."""
    scanner, nodes, blocks = Scanner(text, _NET), [], []
    while scanner.token is not None:
        line = scanner.line
        if scanner.accept("net"):
            scanner.expect("{")
            scanner.skip_to("}")
        elif scanner.accept("node"):
            nodes.append(_node(scanner, line))
        elif scanner.accept("potential"):
            blocks.append(_potential(scanner, line))
        elif any(map(scanner.sees, _OTHER_KINDS)):
            kind = quoted(scanner.token)
            raise FormatError.at(line, f"only discrete chance nodes are read, and not {kind}")
        elif not scanner.accept("discrete"):
            raise scanner.unexpected("net, node or potential")
    names = Names(nodes)
    potentials = [replace(each, parents=names.among(given)) for given, each in blocks]
    return Declarations(nodes, potentials, has_weights=True)


def _node(scanner: Scanner, line: int) -> Node:
    plain = scanner.raw(_NAME)
    name = " ".join(plain[1].split()) if plain else scanner.word("a node's name")
    scanner.expect("{")
    lists: dict[str, tuple[str, ...]] = {}
    while not scanner.accept("}"):
        attribute = _attribute(scanner)
        if attribute in ("states", "state_values") and attribute not in lists:
            scanner.expect("(")
            lists[attribute] = scanner.items("a state").words if scanner.at_word else ()
            scanner.expect(")", ";")
        elif attribute == "states":
            raise FormatError.at(scanner.line, f"{quoted(name)} lists its states twice")
        else:
            scanner.skip_to(";")
    states, values = lists.get("states", ()), lists.get("state_values", ())
    if not any(states):  # Numbered and interval nodes leave their labels empty.
        states = values if len(values) == len(states) else tuple(map(str, range(len(states))))
    return Node(line, name, tuple(state.replace('\\"', '"') for state in states))


def _potential(scanner: Scanner, line: int) -> tuple[Items, Potential]:
    head = scanner.raw(_HEAD)
    if head is None:
        raise scanner.unexpected("(child | parents) and then '{'")
    child, _, parents = head[1].partition("|")
    potential = Potential(line, " ".join(child.split()), ())
    scanner.expect("{")
    while not scanner.accept("}"):
        if _attribute(scanner) != "data":
            scanner.skip_to(";")
            continue
        start, data = scanner.line, scanner.raw(_DATA)
        if data is None:
            raise FormatError.at(start, "expected probabilities and then ';'")
        potential.by_row.append(Numbers(start, re.sub(r"%[^\n]*|[(),]", " ", data[1]).split()))
    return Items.of(line, parents), potential


def _attribute(scanner: Scanner) -> str:
    name = scanner.word("an attribute or '}'")
    scanner.expect("=")
    return name.lower()

"""What every format declares, and the one set of checks that makes it a network."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from exact.data.variables import Variable
from exact.errors import InputError, quoted
from exact.graphs.dag import CycleError
from exact.networks.formats.probabilities import RowReader
from exact.networks.formats.scanner import FormatError, Items
from exact.networks.network import Network
from exact.networks.structure import Structure, require_small_table
from exact.networks.tables import Table

Label = tuple[str, ...]


class Node(NamedTuple):
    """A variable, and the line that declares it."""

    line: int
    name: str
    states: Label


class Numbers(NamedTuple):
    """Probabilities as they are written."""

    line: int
    words: Sequence[str]


@dataclass(frozen=True)
class Potential:
    """A child's probabilities. Repeats are kept here, and refused when the network is built.

    `rows` pairs the parents' states with their numbers; if `numbered`, states are given by their
    position. `by_row` and `by_state` list whole tables, in which the child varies fastest or
    slowest. Among the parents, the last one always varies fastest.
    """

    line: int
    child: str
    parents: Label
    rows: list[tuple[Items, Numbers]] = field(default_factory=list)
    by_row: list[Numbers] = field(default_factory=list)
    by_state: list[Numbers] = field(default_factory=list)
    defaults: list[Numbers] = field(default_factory=list)
    numbered: bool = False


def build_network(nodes: Sequence[Node], potentials: Sequence[Potential]) -> Network:
    """The network with these `nodes` and `potentials`. Any gap or clash is a FormatError."""
    variables = _variables(nodes)
    ordered = _one_each(nodes, potentials)
    structure, reader = _structure(variables, ordered), RowReader()
    tables = tuple(_table(structure, child, each, reader) for child, each in enumerate(ordered))
    return Network(structure, tables, reader.notes())


class Names:
    """The names of `nodes`, some of which may hold blanks and yet be written without quotes."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._known = {node.name for node in nodes}
        self._lengths = sorted({name.count(" ") + 1 for name in self._known}, reverse=True)[:20]

    def among(self, items: Items) -> Label:
        """The names in `items`, each as long as a known name allows."""
        found = []
        for words in items.between_commas:
            at = 0
            while at < len(words):
                fits = (n for n in self._lengths if " ".join(words[at : at + n]) in self._known)
                length = next(fits, 1)
                found.append(" ".join(words[at : at + length]))
                at += length
        return tuple(found)


@contextmanager
def on_line(line: int) -> Iterator[None]:
    """Give any InputError inside the block this `line`."""
    try:
        yield
    except InputError as error:
        raise FormatError.at(line, error) from None


def _variables(nodes: Sequence[Node]) -> dict[str, Variable]:
    variables: dict[str, Variable] = {}
    for line, name, states in nodes:
        if name in variables:
            raise FormatError.at(line, f"the variable {quoted(name)} is declared twice")
        if not name.strip() or not states:
            raise FormatError.at(line, f"the variable {quoted(name)} needs a name and states")
        if len(set(states)) < len(states):
            repeated = Counter(states).most_common(1)[0][0]
            raise FormatError.at(line, f"{quoted(name)} lists the state {quoted(repeated)} twice")
        variables[name] = Variable(name, states)
    if not variables:
        raise FormatError.at(1, "no variable is declared")
    return variables


def _one_each(nodes: Sequence[Node], potentials: Sequence[Potential]) -> list[Potential]:
    names = {node.name for node in nodes}
    by_child: dict[str, Potential] = {}
    for each in potentials:
        for name in (each.child, *each.parents):
            if name not in names:
                raise FormatError.at(each.line, f"the variable {quoted(name)} is not declared")
        if by_child.setdefault(each.child, each) is not each:
            raise FormatError.at(each.line, f"{quoted(each.child)} has a second probability block")
    for node in nodes:
        if node.name not in by_child:
            raise FormatError.at(node.line, f"{quoted(node.name)} has no probability block")
    return [by_child[node.name] for node in nodes]


def _structure(variables: Mapping[str, Variable], ordered: Sequence[Potential]) -> Structure:
    for each in ordered:
        with on_line(each.line):
            if len(set(each.parents)) < len(each.parents):
                raise InputError(f"{quoted(each.child)} has the same parent twice")
            entries = 1
            for name in (each.child, *each.parents):
                entries *= len(variables[name].states)
                require_small_table(each.child, entries)
    positions = {name: position for position, name in enumerate(variables)}
    parents = tuple(tuple(positions[name] for name in each.parents) for each in ordered)
    try:
        return Structure(tuple(variables.values()), parents)
    except CycleError as error:
        raise FormatError.at(max(ordered[positions[n]].line for n in error.nodes), error) from None


def _table(structure: Structure, child: int, potential: Potential, reader: RowReader) -> Table:
    """Each row of the child's table exactly once, in the table's order."""
    name, size = quoted(potential.child), structure.sizes[child]
    rows: dict[Label, Numbers] = {}
    for key, row in sorted(_rows(structure, child, potential), key=lambda entry: entry[1].line):
        if key in rows:
            first = rows[key].line
            raise FormatError.at(row.line, f"{name} repeats the row {_shown(key)} of line {first}")
        rows[key] = row
    if len(potential.defaults) > 1:
        raise FormatError.at(potential.defaults[1].line, f"{name} has a second default")
    for default in potential.defaults:  # It is checked even if no row needs it.
        RowReader().weights(*default, size, name)
    table = []
    for key in structure.row_labels(child):
        if key not in rows and not potential.defaults:
            missing = f"row for {_shown(key)}" if key and rows else "probabilities"
            raise FormatError.at(potential.line, f"{name} has no {missing}")
        table.append(reader.weights(*(rows.get(key) or potential.defaults[0]), size, name))
    return tuple(table)


def _rows(
    structure: Structure, child: int, potential: Potential
) -> Iterator[tuple[Label, Numbers]]:
    name = quoted(potential.child)
    size, count = structure.sizes[child], structure.row_count(child)
    for tables, step in ((potential.by_row, 1), (potential.by_state, count)):
        for line, words in tables:
            if len(words) != size * count:
                needs = f"needs {size * count} probabilities, not {len(words)}"
                raise FormatError.at(line, f"the table of {name} {needs}")
            for at, key in enumerate(structure.row_labels(child)):
                first = at * size if tables is potential.by_row else at
                yield key, Numbers(line, words[first : first + size * step : step])
    parents = [structure.variables[parent] for parent in structure.parents[child]]
    spellings = [
        {str(at) if potential.numbered else state: state for at, state in enumerate(parent.states)}
        for parent in parents
    ]
    for label, numbers in potential.rows:
        words = label.names(len(parents))
        if len(words) != len(parents):
            cause = f"{name} has {len(parents)} parents, but the row is {_shown(words)}"
            raise FormatError.at(label.line, cause)
        for parent, known, word in zip(parents, spellings, words, strict=True):
            if word not in known:
                with on_line(label.line):
                    Variable(parent.name, tuple(known)).index(word)
        yield tuple(known[word] for known, word in zip(spellings, words, strict=True)), numbers


def _shown(label: Label) -> str:
    return quoted(f"({', '.join(label)})", 100)

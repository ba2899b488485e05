"""What every format of networks declares, and the checks of its graph."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from exact.data.variables import Variable
from exact.errors import InputError, argument, quoted
from exact.formats.families import NetworkDag
from exact.formats.scanner import FormatError, Items, naming
from exact.graphs.dag import CycleError, Dag

Label = tuple[str, ...]
Fastest = Literal["first", "last"]

LAST_PYAGRUM_TRIED = (3, 3, 1)


class Node(NamedTuple):
    """A variable, and the line that declares it."""

    line: int
    name: str
    states: Label


class Numbers(NamedTuple):
    """Probabilities as they are written."""

    line: int
    words: Sequence[str]


class NoisyMax(NamedTuple):
    """A noisy-MAX node. `strengths` lists the numbers of each parent's states, in some order.

    `parameters` has the law of each state's effect on the child, in that order, and then the leak.
    """

    strengths: Numbers
    parameters: Numbers


class ParentOrder(NamedTuple):
    """Which parent varies `fastest` in a format whose writers disagree, and the `reason`.

    `fastest` is None if the file does not tell.
    """

    fastest: Fastest | None
    reason: str = ""


@dataclass(frozen=True)
class Potential:
    """A child's probabilities. Repeats are kept here, and refused when the network is built.

    `rows` pairs the parents' states with their numbers; if `numbered`, states are given by their
    position. `by_row` and `by_state` list whole tables, in which the child varies fastest or
    slowest. Among the parents, the last one varies fastest. A deterministic node lists its
    `results`, a state for each row.
    """

    line: int
    child: str
    parents: Label
    rows: list[tuple[Items, Numbers]] = field(default_factory=list)
    by_row: list[Numbers] = field(default_factory=list)
    by_state: list[Numbers] = field(default_factory=list)
    defaults: list[Numbers] = field(default_factory=list)
    numbered: bool = False
    results: Numbers | None = None
    noisy_max: NoisyMax | None = None


@dataclass(frozen=True)
class Declarations:
    """A network as its `source` states it, unchecked. `notes` say what was done to read it.

    With `has_weights`, the format allows a row of weights in place of probabilities.
    `advice_on_sums` ends the error for a row that does not sum to 1.
    """

    nodes: Sequence[Node]
    potentials: Sequence[Potential]
    notes: tuple[str, ...] = ()
    source: str = ""
    order: ParentOrder | None = None
    has_weights: bool = False
    advice_on_sums: str = ""

    def in_order(self, fastest: Fastest | None) -> "Declarations":
        """The same network with the last parent fastest. `fastest` overrules the file's `order`.

        If neither settles an order that matters, that is an InputError.
        """
        flat = (each for each in self.potentials if not each.noisy_max)
        if self.order is None or all(len(each.parents) < 2 for each in flat):
            return self
        order = self.order
        if fastest:
            order = ParentOrder(fastest, f"The tables were read with the {fastest} parent fastest.")
        if order.fastest is None:
            flag, version = argument("fastest_parent"), ".".join(map(str, LAST_PYAGRUM_TRIED))
            raise InputError(
                f"{self.source}: the order of the rows cannot be told, since {order.reason}; "
                f"set {flag} to first, as pyAgrum has it up to {version}, or to the standard last"
            )
        potentials = self.potentials
        if order.fastest == "first":
            potentials = [
                each if each.noisy_max else replace(each, parents=each.parents[::-1])
                for each in potentials
            ]
        notes = (*self.notes, order.reason) if order.reason else self.notes
        return replace(self, potentials=potentials, notes=notes, order=None)

    def graph(self) -> NetworkDag:
        """The DAG and the states, checked. No probability is looked at."""
        with naming(self.source):
            variables = _variables(self.nodes)
            potentials = _one_each(self.nodes, self.potentials)
            dag = Dag({each.child: each.parents for each in potentials})
            try:
                dag.require_acyclic()
            except CycleError as error:
                nodes = set(error.nodes)
                last = max(each.line for each in potentials if each.child in nodes)
                raise FormatError.at(last, error) from None
        return NetworkDag(dag, {name: each.states for name, each in variables.items()})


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
        if len(set(each.parents)) < len(each.parents):
            raise FormatError.at(each.line, f"{quoted(each.child)} has the same parent twice")
        if by_child.setdefault(each.child, each) is not each:
            raise FormatError.at(each.line, f"{quoted(each.child)} has a second probability block")
    for node in nodes:
        if node.name not in by_child:
            raise FormatError.at(node.line, f"{quoted(node.name)} has no probability block")
    return [by_child[node.name] for node in nodes]

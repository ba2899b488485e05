"""The one DAG: which variable has which parents."""

import graphlib
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from exact.errors import InputError, quoted
from exact.runtime import presenter
from exact.runtime.caching import cached_property

Parents: TypeAlias = Mapping[str, Iterable[str]]

_LONGEST_CYCLE_SHOWN = 8
_MOST_NODES_SHOWN = 100


class Family(NamedTuple):
    """A child and its parents, by name."""

    child: str
    parents: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"[{self.child}|{':'.join(self.parents)}]" if self.parents else f"[{self.child}]"


class CycleError(InputError):
    """A graph has a closed path, through `nodes`."""

    nodes: tuple[str, ...] = ()


class Dag(dict[str, tuple[str, ...]]):
    """Each node with its `parents`, in the order given. It is never changed once it is made.

    A parent need not be a node, so one family alone is a Dag too. As in a dict, nodes may also be
    `named` as keywords. Nothing is checked here; `Dag.of` looks for cycles.

    >>> dag = Dag({"A": (), "B": ("A",)})
    >>> str(dag), dag.edges, dag.descendants("A") == {"A", "B"}
    ('[A][B|A]', (('A', 'B'),), True)
    """

    def __init__(
        self,
        parents: Mapping[str, tuple[str, ...]] | Iterable[tuple[str, tuple[str, ...]]] = (),
        /,
        **named: tuple[str, ...],
    ) -> None:
        super().__init__(parents, **named)

    @staticmethod
    def of(parents: Parents) -> "Dag":
        """From a mapping of each node to its `parents`. Raises InputError if it has a cycle.

        >>> print(Dag.of({"A": [], "B": ["A"]}))
        [A][B|A]
        """
        if isinstance(parents, Dag):
            dag = parents
        elif isinstance(parents, Mapping) and not any(isinstance(p, str) for p in parents.values()):
            dag = Dag({child: tuple(dict.fromkeys(each)) for child, each in parents.items()})
        else:
            raise InputError("a DAG maps each node to a list of its parents")
        dag.require_acyclic()
        return dag

    @staticmethod
    def of_edges(nodes: Sequence[str], edges: Iterable[tuple[str, str]]) -> "Dag":
        """From the `nodes` and (parent, child) `edges`. Parents come in the order of the nodes.

        >>> print(Dag.of_edges("ABC", [("B", "C"), ("A", "C")]))
        [A][B][C|A:B]
        """
        place = {name: at for at, name in enumerate(nodes)}
        parents: dict[str, list[str]] = {name: [] for name in nodes}
        for parent, child in sorted(edges, key=lambda edge: place[edge[0]]):
            parents[child].append(parent)
        return Dag({child: tuple(each) for child, each in parents.items()})

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __str__(self) -> str:
        return "".join(map(str, self.families))

    def _repr_png_(self) -> bytes | None:
        return picture(self, len(self.names))

    @property
    def families(self) -> tuple[Family, ...]:
        """Each node with its parents."""
        return tuple(map(Family._make, self.items()))

    @property
    def edges(self) -> tuple[tuple[str, str], ...]:
        """The (parent, child) pairs."""
        return tuple((parent, child) for child, parents in self.items() for parent in parents)

    @property
    def names(self) -> tuple[str, ...]:
        """The nodes, and any parents that are not nodes."""
        mentioned = (name for child, parents in self.items() for name in (*parents, child))
        return tuple(dict.fromkeys(mentioned))

    @cached_property
    def order(self) -> tuple[str, ...]:
        """All the names, parents first. Raises a CycleError if there is no such order."""
        try:
            return tuple(graphlib.TopologicalSorter(self).static_order())
        except graphlib.CycleError as found:
            path = " -> ".join(map(quoted, found.args[1][:_LONGEST_CYCLE_SHOWN]))
            error = CycleError(f"the graph has a cycle: {path}")
            error.nodes = tuple(found.args[1])
            raise error from None

    @cached_property
    def children(self) -> Mapping[str, list[str]]:
        """The children of each name."""
        children: dict[str, list[str]] = {name: [] for name in self.names}
        for parent, child in self.edges:
            children[parent].append(child)
        return children

    def require_acyclic(self) -> None:
        """Raise a CycleError if the edges close a cycle."""
        _ = self.order

    def descendants(self, name: str) -> set[str]:
        """`name` and every node that a directed path from it reaches."""
        return reached([name], self.children)

    def ancestors(self, names: Iterable[str]) -> set[str]:
        """`names` and every name from which a directed path leads to one of them."""
        return reached(names, self)

    def sorted(self) -> "Dag":
        """The same graph with each node's parents in alphabetical order."""
        return Dag({child: tuple(sorted(parents)) for child, parents in self.items()})


def picture(graph: object, nodes: int) -> bytes | None:
    """A `graph` of so many `nodes` as a PNG for Jupyter, or None if text shows it better."""
    if not 0 < nodes <= _MOST_NODES_SHOWN:
        return None
    return bytes(presenter.load_plots().plot(graph)._repr_png_())


def reached(starts: Iterable[str], steps: Mapping[str, Iterable[str]]) -> set[str]:
    """`starts`, and every name to which some `steps` lead from them."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        for name in steps.get(waiting.pop(), ()):
            if name not in found:
                found.add(name)
                waiting.append(name)
    return found

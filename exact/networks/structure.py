"""A DAG together with the states of its variables."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from exact.data.variables import Variable, position
from exact.errors import InputError, quoted
from exact.formats.dags import families_of
from exact.formats.limits import require_small_table
from exact.graphs.dag import Dag
from exact.runtime.caching import cached_property

__all__ = ["Edge", "Structure", "Variable"]

Edge: TypeAlias = tuple[int, int]


@dataclass(frozen=True, repr=False)
class Structure:
    """A DAG over `variables`. `parents[i]` holds the positions of variable i's parents.

    A cycle, or a table of over 2^20 entries, is an InputError.

    >>> pair = Structure((Variable("A", ("x", "y")), Variable("B", ("u", "v"))), ((), ()))
    >>> pair.with_parents("[B|A]"), pair.with_parents("[B|A]").parameters
    (<structure [A][B|A]>, 3)
    """

    variables: tuple[Variable, ...]
    parents: tuple[tuple[int, ...], ...]

    def __post_init__(self) -> None:
        self.dag.require_acyclic()
        for child, parents in enumerate(self.parents):
            name = self.variables[child].name
            if len(set(parents)) < len(parents):
                raise InputError(f"{quoted(name)} has the same parent twice")
            require_small_table(name, self.row_count(child) * self.sizes[child])

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The variables' names."""
        return tuple(variable.name for variable in self.variables)

    @cached_property
    def dag(self) -> Dag:
        """Each variable's parents, by name."""
        given = (tuple(self.names[at] for at in parents) for parents in self.parents)
        return Dag(zip(self.names, given, strict=True))

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """Each variable's number of states."""
        return tuple(len(variable.states) for variable in self.variables)

    @cached_property
    def order(self) -> tuple[int, ...]:
        """The variables' positions, parents first."""
        return tuple(map(self.index, self.dag.order))

    @cached_property
    def parameters(self) -> int:
        """k, the number of free parameters."""
        return self.parameters_of(range(len(self.variables)))

    def index(self, name: str) -> int:
        """The position of the variable called `name`."""
        found = self._positions.get(name)
        return position(name, self.names, "the network") if found is None else found

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names)}

    def blanket(self, name: str) -> tuple[str, ...]:
        """The Markov blanket of `name`: its parents, its children and their other parents."""
        return tuple(self.variables[member].name for member in self.blanket_of(self.index(name)))

    def blanket_size(self, name: str) -> int:
        """The parameters around the variable `name`.

        These are the free parameters of its own and its children's tables, plus r − 1 for each
        other member of its blanket that has r states.
        """
        target = self.index(name)
        touching = self.tables_touching(target)
        others = (member for member in self.blanket_of(target) if member not in touching)
        return self.parameters_of(touching) + sum(self.sizes[member] - 1 for member in others)

    def with_parents(self, parents: object) -> "Structure":
        """The same variables with other edges.

        `parents` is any form of DAG, such as `{"C": ["A", "B"]}` or `"[C|A:B]"`. Variables that it
        leaves out have no parents. An unknown name or a cycle is an InputError.
        """
        chosen: list[tuple[int, ...]] = [()] * len(self.variables)
        for child, names in families_of(parents).items():
            chosen[self.index(child)] = tuple(map(self.index, names))
        return Structure(self.variables, tuple(chosen))

    def toggled(self, edge: Edge) -> "Structure":
        """This structure with the edge deleted if it is there, and added if not."""
        tail, head = edge
        old = self.parents[head]
        new = tuple(parent for parent in old if parent != tail) if tail in old else (*old, tail)
        return Structure(self.variables, (*self.parents[:head], new, *self.parents[head + 1 :]))

    def tables_touching(self, target: int) -> tuple[int, ...]:
        """The target, then its children: the tables that a prediction of it uses."""
        return (target, *(child for child, parents in enumerate(self.parents) if target in parents))

    def blanket_of(self, target: int) -> tuple[int, ...]:
        """The positions of the Markov blanket of the variable at `target`."""
        touching = self.tables_touching(target)
        members = {member for child in touching for member in (child, *self.parents[child])}
        return tuple(sorted(members - {target}))

    def ancestry(self, members: Iterable[int]) -> set[int]:
        """These variables and all their ancestors."""
        return set(map(self.index, self.dag.ancestors(self.names[at] for at in members)))

    def row_count(self, child: int) -> int:
        """q, the number of rows in the table of the variable at `child`."""
        return math.prod(self.sizes[parent] for parent in self.parents[child])

    def row_labels(self, child: int) -> Iterable[tuple[str, ...]]:
        """The parents' states in each row of the child's table. The last parent varies fastest."""
        return product(*(self.variables[parent].states for parent in self.parents[child]))

    def parameters_of(self, children: Iterable[int]) -> int:
        """The free parameters in the tables of the variables at `children`."""
        return sum(self.row_count(child) * (self.sizes[child] - 1) for child in children)

    def __str__(self) -> str:
        """The graph as `[A][B][C|A:B]`."""
        return str(self.dag)

    def _repr_png_(self) -> bytes | None:
        return self.dag._repr_png_()

    def __repr__(self) -> str:
        return f"<structure {self}>"

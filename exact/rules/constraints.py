"""Which DAGs a search may end with."""

from dataclasses import dataclass

from exact.errors import InputError, argument, quoted
from exact.graphs.dag import CycleError, Dag
from exact.graphs.equivalence import Pair


@dataclass(frozen=True)
class Constraints:
    """DAGs on `names` with every `required` edge, no `forbidden` one, and `max_parents` at most.

    Constraints that no DAG meets are an InputError.
    """

    names: tuple[str, ...]
    max_parents: int | None = None
    required: frozenset[Pair] = frozenset()
    forbidden: frozenset[Pair] = frozenset()

    def __post_init__(self) -> None:
        for parent, child in sorted(self.required | self.forbidden):
            if parent == child:
                raise InputError(f"an edge cannot join {quoted(child)} to itself")
        try:
            self.least.require_acyclic()
        except CycleError as error:
            path = " -> ".join(map(quoted, error.nodes))
            raise InputError(f"the required edges make a cycle: {path}") from None
        if breach := self.breach(self.least):
            raise InputError(f"the required edges break a constraint: {breach}")

    @property
    def least(self) -> Dag:
        """The DAG of the required edges."""
        return Dag.of_edges(self.names, self.required)

    @property
    def most_parents(self) -> int:
        """The most parents that a node can have."""
        others = len(self.names) - 1
        return others if self.max_parents is None else min(self.max_parents, others)

    @property
    def words(self) -> tuple[str, ...]:
        """A phrase for each kind of constraint that there is."""
        counts = {
            "most parents": self.max_parents,
            "required edges": len(self.required) or None,
            "forbidden edges": len(self.forbidden) or None,
        }
        return tuple(f"{kind}: {count}" for kind, count in counts.items() if count is not None)

    def breach(self, dag: Dag) -> str | None:
        """A constraint that `dag` breaks, in words, or None."""
        edges = set(dag.edges)
        for faults, words in (
            (edges & self.forbidden, "is forbidden"),
            (self.required - edges, "is required"),
        ):
            if faults:
                return f"{' -> '.join(map(quoted, min(faults)))} {words}"
        for child, parents in dag.items():
            if len(parents) > self.most_parents:
                return f"{quoted(child)} has more parents than {argument('max_parents')} allows"
        return None

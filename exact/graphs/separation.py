"""D-separation: which independences a DAG states."""

from collections.abc import Iterable

from exact.errors import InputError, quoted
from exact.graphs.dag import Dag, Parents, reached


def d_separated(
    dag: Parents,
    first: str | Iterable[str],
    second: str | Iterable[str],
    given: str | Iterable[str] = (),
) -> bool:
    """Whether `dag` says that `first` is independent of `second`, once `given` is known.

    Each of the three is a node or several, and no node may be in two of them. The sets are
    d-separated if `given` cuts every path between them in the moral graph of their ancestors
    (Lauritzen and others 1990).

    >>> collider = {"A": [], "B": [], "C": ["A", "B"]}
    >>> d_separated(collider, "A", "B"), d_separated(collider, "A", "B", given="C")
    (True, False)
    """
    graph = Dag.of(dag)
    sets = [{each} if isinstance(each, str) else set(each) for each in (first, second, given)]
    named: set[str] = set()
    for name in (name for each in sets for name in sorted(each)):
        if name not in graph.children:
            raise InputError(f"the graph has no node {quoted(name)}")
        if name in named:
            raise InputError(f"{quoted(name)} is in two of the three sets")
        named.add(name)
    starts, ends, known = sets
    moral: dict[str, set[str]] = {name: set() for name in graph.ancestors(named)}
    for child in moral:
        family = {child, *graph.get(child, ())} - known
        for member in family:
            moral[member] |= family
    return not reached(starts, moral) & ends

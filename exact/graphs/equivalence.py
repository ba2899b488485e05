"""All the DAGs on some variables, and which of them are Markov equivalent."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations, product

from exact.networks.families import Family


def equivalence_class(families: Iterable[Family]) -> Hashable:
    """A key that two DAGs share if they are Markov equivalent, and only then.

    It is their skeleton and their v-structures (Verma and Pearl 1990).
    """
    listed = list(families)
    links = frozenset(frozenset((f.child, parent)) for f in listed for parent in f.parents)
    pairs = ((f.child, frozenset(pair)) for f in listed for pair in combinations(f.parents, 2))
    colliders = frozenset((child, pair) for child, pair in pairs if pair not in links)
    return frozenset(f.child for f in listed), links, colliders


def subsets(names: Sequence[str]) -> list[tuple[str, ...]]:
    """Every subset, the smaller first."""
    return [subset for size in range(len(names) + 1) for subset in combinations(names, size)]


def all_dags(names: Sequence[str]) -> list[tuple[Family, ...]]:
    """Every DAG on `names`, those with fewer edges first.

    >>> [len(all_dags("ABCD"[:size])) for size in range(1, 5)]
    [1, 3, 25, 543]
    """
    dags = [tuple(Family(n, parents[n]) for n in names) for parents in _layered(names, (), names)]
    return sorted(dags, key=lambda dag: sum(len(family.parents) for family in dag))


def descendants(families: Iterable[Family], name: str) -> set[str]:
    """`name` and every variable that a directed path from it reaches."""
    listed, found = list(families), {name}
    while more := {f.child for f in listed if found.intersection(f.parents)} - found:
        found |= more
    return found


def _layered(
    names: Sequence[str], last_layer: tuple[str, ...], left: Sequence[str]
) -> Iterator[dict[str, tuple[str, ...]]]:
    """Each DAG once, by its layers: every node but the roots has a parent in the layer before."""
    if not left:
        yield {}
        return
    placed = subsets([name for name in names if name not in left])
    allowed = [parents for parents in placed if not last_layer or set(parents) & set(last_layer)]
    for layer in subsets(left)[1:]:
        for later in _layered(names, layer, [name for name in left if name not in layer]):
            for parents in product(allowed, repeat=len(layer)):
                yield dict(zip(layer, parents, strict=True)) | later

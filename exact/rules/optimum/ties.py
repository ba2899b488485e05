"""The recurrence again, exactly, on the few steps that the doubles could not rule out."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice, pairwise, product
from operator import or_
from typing import TypeAlias

from exact.rules.optimum.parent_sets import ParentSets
from exact.rules.scorer import BitFamily, bits
from exact.runtime.arrays import Floats
from exact.runtime.budget import checkpoint

MOST_DAGS = 50_000

Families: TypeAlias = tuple[BitFamily, ...]
Comparison: TypeAlias = Callable[[Families, Families], int]


@dataclass(frozen=True)
class Optima:
    """The optimal DAGs on `size` variables. The `first` has the fewest edges.

    `packed` holds each DAG as one number, with `size` bits for each child's parents. It lacks some
    unless it `is_complete`.
    """

    size: int
    first: Families
    packed: Sequence[int]
    is_complete: bool

    def families(self, dag: int) -> Families:
        """The families of a packed DAG."""
        everyone = (1 << self.size) - 1
        return tuple((child, dag >> child * self.size & everyone) for child in range(self.size))


@dataclass
class _Best:
    """The best families for some children: the union, over `ways`, of the products of their parts.

    One choice with the fewest `edges` is `first`. `packed` lists them, once that is needed.
    """

    first: Families
    edges: int
    ways: list[Sequence["_Best"]] = field(default_factory=list)
    packed: list[int] | None = None

    @staticmethod
    def joined(parts: Sequence["_Best"]) -> "_Best":
        first = tuple(family for part in parts for family in part.first)
        return _Best(first, sum(part.edges for part in parts), [parts])

    def listed(self) -> list[int]:
        """All the choices, or else one more than MOST_DAGS of them."""
        if self.packed is None:
            found: dict[int, None] = {}
            for way in self.ways:
                checkpoint()
                choices = product(*(part.listed() for part in way))
                found.update(dict.fromkeys(map(sum, islice(choices, MOST_DAGS + 1))))
                if len(found) > MOST_DAGS:
                    break
            self.packed = list(islice(found, MOST_DAGS + 1))
        return self.packed


def optima(sets: ParentSets, rest: Floats, tolerance: float, compare: Comparison) -> Optima:
    """The best DAGs by `compare`, of those made of `sets` in steps within `tolerance` of `rest`."""
    size = len(sets.starts) - 1
    best = _Recurrence(sets, rest, tolerance, compare).best(0, (1 << size) - 1)
    assert best is not None  # Every step towards a true optimum is within the tolerance.
    packed = best.listed()
    return Optima(size, best.first, packed, len(packed) <= MOST_DAGS)


class _Recurrence:
    def __init__(
        self, sets: ParentSets, rest: Floats, tolerance: float, compare: Comparison
    ) -> None:
        spans = list(pairwise(sets.starts.tolist()))
        self._parents: list[list[int]] = [sets.parents[a:b].tolist() for a, b in spans]
        self._merits: list[list[float]] = [sets.merits[a:b].tolist() for a, b in spans]
        self._possible = [reduce(or_, each, 0) for each in self._parents]
        self._rest = rest
        self._tolerance = tolerance
        self._compare = compare
        self._known: dict[tuple[int, int], _Best | None] = {}

    def best(self, placed: int, part: int) -> _Best | None:
        """For the children in `part`, when they follow `placed` and lead all the others.

        Where no optimal DAG has that order, the answer may be too low or None, and then loses.
        """
        if (placed, part) not in self._known:
            checkpoint()
            pieces = self._pieces(part)
            found = self._whole(placed, part) if len(pieces) == 1 else self._apart(placed, pieces)
            self._known[placed, part] = found
        return self._known[placed, part]

    def _pieces(self, part: int) -> list[int]:
        """The strongly connected pieces of the possible edges, parents first.

        No cycle can leave a piece, so each is solved alone. Otherwise a star's leaves would be
        tried in every order.
        """
        above = {child: self._possible[child] & part | 1 << child for child in bits(part)}
        for via in above:
            for child, ancestors in above.items():
                if ancestors >> via & 1:
                    above[child] = ancestors | above[via]
        pieces = dict.fromkeys(sorted(above.values()), 0)
        for child, ancestors in above.items():
            pieces[ancestors] |= 1 << child
        return list(pieces.values())

    def _apart(self, placed: int, pieces: Sequence[int]) -> _Best | None:
        parts = []
        for piece in pieces:
            if (found := self.best(placed, piece)) is None:
                return None
            parts.append(found)
            placed |= piece
        return _Best.joined(parts)

    def _whole(self, placed: int, part: int) -> _Best | None:
        best = None
        for child in bits(part):
            own = self._own(placed, child)
            others = own and self.best(placed | 1 << child, part & ~(1 << child))
            if own is None or others is None:
                continue
            found = _Best.joined([own, others])
            order = 1 if best is None else self._compare(found.first, best.first)
            if best is None or order > 0:
                best = found
            elif order == 0:
                best.ways += found.ways
                if found.edges < best.edges:
                    best.first, best.edges = found.first, found.edges
        return best

    def _own(self, placed: int, child: int) -> _Best | None:
        """The child's best parents within `placed`, if placing it next is a close step."""
        needed = self._rest.item(placed) - self._rest.item(placed | 1 << child)
        if not math.isfinite(needed):
            return None
        start = bisect_left(self._merits[child], needed - self._tolerance)
        stop = bisect_right(self._merits[child], needed + self._tolerance)
        close = sorted(each for each in self._parents[child][start:stop] if not each & ~placed)
        tied: list[int] = []
        for parents in sorted(close, key=int.bit_count):
            order = self._compare(((child, parents),), ((child, tied[0]),)) if tied else 1
            if order > 0:
                tied = [parents]
            elif order == 0:
                tied.append(parents)
        if not tied:
            return None
        packed = [parents << child * len(self._parents) for parents in tied]
        return _Best(((child, tied[0]),), tied[0].bit_count(), packed=packed)

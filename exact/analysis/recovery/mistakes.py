"""Where a learned graph differs from the true one, and the chances of that."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from exact.engine.law import Law, SampledLaw
from exact.graphs.dag import Dag
from exact.graphs.equivalence import Cpdag, Pair, cpdag, differing_pairs
from exact.results import row_repr
from exact.runtime.budget import checkpoint
from exact.values import Chance

MISSING, EXTRA, MISDIRECTED = KINDS = range(3)
# One number for each pair that is wrong, so the length is the structural Hamming distance.
# Stores hold these numbers: (first place × variables + second place) × 3 + the kind.
Mistakes: TypeAlias = tuple[int, ...]


class PairChance(NamedTuple):
    """Two variables, and the chances that the learned graph joins them, and has them right.

    `true` is "directed" (from `first` to `second`), "undirected" or "absent", as in the true class.
    """

    first: str
    second: str
    true: str
    p_adjacent: Chance
    p_right: Chance

    def __repr__(self) -> str:
        return row_repr(self)


class Marking:
    """Compares graphs over the variables `names` with the class of the `truth`."""

    def __init__(self, names: Sequence[str], truth: Dag) -> None:
        self._names = names
        self._places = {name: at for at, name in enumerate(names)}
        self._truth = cpdag(truth)
        self._skeleton = self._truth.skeleton

    def mistakes(self, graph: Dag | Cpdag) -> Mistakes:
        found = graph if isinstance(graph, Cpdag) else cpdag(graph)
        joined, numbers = found.skeleton, []
        for pair in differing_pairs(found, self._truth):
            if pair not in joined:
                numbers.append(self._number(pair) + MISSING)
            else:
                kind = MISDIRECTED if pair in self._skeleton else EXTRA
                numbers.append(self._number(pair) + kind)
        return tuple(sorted(numbers))

    def pairs(self, law: Law[Mistakes]) -> tuple[PairChance, ...]:
        """The true edges, the least often right first; then the pairs that are ever added."""
        weights: Counter[int] = Counter()
        each: Any = law.hits if isinstance(law, SampledLaw) else law.chances
        for mistakes, weight in each.items():
            checkpoint()
            for number in mistakes:
                weights[number] += weight

        def chance(weight: int, happens: bool) -> Chance:
            if isinstance(law, SampledLaw):
                hits = Counter({True: weight, False: law.runs - weight})
                return SampledLaw.of(hits, law.seed).chance(happens)
            return Fraction(weight if happens else 1 - weight)

        true, added = [], []
        for pair in sorted(self._truth.directed | self._truth.undirected):
            missing = weights[self._number(pair) + MISSING]
            wrong = missing + weights[self._number(pair) + MISDIRECTED]
            link = "directed" if pair in self._truth.directed else "undirected"
            true.append(PairChance(*pair, link, chance(missing, False), chance(wrong, False)))
        for number, weight in sorted(weights.items(), key=lambda item: (-item[1], item[0])):
            places, kind = divmod(number, len(KINDS))
            if kind == EXTRA:
                first, second = (self._names[at] for at in divmod(places, len(self._names)))
                chances = chance(weight, True), chance(weight, False)
                added.append(PairChance(first, second, "absent", *chances))
        return (*sorted(true, key=lambda pair: float(pair.p_right)), *added)

    def _number(self, pair: Pair) -> int:
        first, second = sorted((self._places[pair[0]], self._places[pair[1]]))
        return (first * len(self._names) + second) * len(KINDS)


def by_kind(mistakes: Mistakes) -> tuple[int, ...]:
    """How many edges are missing, extra and misdirected."""
    kinds = [number % len(KINDS) for number in mistakes]
    return tuple(map(kinds.count, KINDS))

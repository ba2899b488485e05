"""Scoring and comparing any families on one dataset, from Python."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from exact.data.variables import Variable
from exact.graphs.dag import Dag
from exact.measures import Measure
from exact.measures.families import is_score_equivalent
from exact.rules.counting import Dataset, Workspaces, load, score_family
from exact.rules.rule import Branch, Datasets
from exact.runtime.arrays import Integers
from exact.runtime.compiling import UNCHECKED, compiled
from exact.scoring.doubles import sum_error
from exact.scoring.kernels import Terms, margin, sign_of_difference

Found = TypeVar("Found")
# A child's number, and its parents as a set of bits.
BitFamily: TypeAlias = tuple[int, int]


def bits(members: int) -> Iterator[int]:
    """The numbers in a set of bits, in ascending order."""
    while members:
        yield (members & -members).bit_length() - 1
        members &= members - 1


def imset(families: Iterable[BitFamily]) -> frozenset[tuple[int, int]]:
    """Each set of variables, counted +1 as a whole family and −1 as a family's parents.

    Two DAGs are Markov equivalent just if these agree (Studený 2005), and a score-equivalent
    measure depends on nothing else.
    """
    times: dict[int, int] = {}
    for child, parents in families:
        whole = parents | 1 << child
        times[whole] = times.get(whole, 0) + 1
        times[parents] = times.get(parents, 0) - 1
    return frozenset(item for item in times.items() if item[1])


class Scoring:
    """A `measure` on some `variables`. It keeps its rounded terms from one dataset to the next."""

    def __init__(self, measure: Measure, variables: Sequence[Variable]) -> None:
        self.measure = measure
        self.names = [variable.name for variable in variables]
        self.sizes = [len(variable.states) for variable in variables]
        self.is_equivalent = is_score_equivalent(measure)
        compared = 2 * len(variables)
        self.workspaces = Workspaces(measure, self.sizes, compared, lambda _: Branch(None), 1)

    def families(self, dag: Dag) -> list[BitFamily]:
        place = {name: at for at, name in enumerate(self.names)}
        return [(place[name], sum(1 << place[each] for each in dag[name])) for name in self.names]

    def dag(self, families: Iterable[BitFamily]) -> Dag:
        names = self.names
        return Dag({names[c]: tuple(names[at] for at in bits(ps)) for c, ps in sorted(families)})


class Rounded(NamedTuple):
    """A merit that is within `error` of `value`, or infinite."""

    value: float
    error: float


class Scorer:
    """Scores dataset number `at` of a batch. Several threads may call `run` at once."""

    def __init__(self, scoring: Scoring, datasets: Datasets, at: int = 0) -> None:
        self.scoring = scoring
        self.datasets = datasets
        self._at = at
        self._merits: dict[BitFamily, Rounded] = {}
        self._signs: dict[tuple[frozenset[BitFamily], ...], int] = {}

    def run(self, kernel: Callable[..., Found], *arguments: Any) -> Found:
        """`kernel(terms, dataset, datasets, at, *arguments)`, which must `load` the dataset."""
        with self.scoring.workspaces.borrowed(self.datasets) as space:
            return space.table.run(kernel, space.dataset, self.datasets, self._at, *arguments)

    def merits(self, families: Sequence[BitFamily]) -> list[Rounded]:
        if new := [family for family in families if family not in self._merits]:
            found, _ = self._scored([(family, 0) for family in new])
            self._merits.update(zip(new, map(Rounded._make, found.tolist()), strict=True))
        return [self._merits[family] for family in families]

    def compare(self, first: Sequence[BitFamily], second: Sequence[BitFamily]) -> int:
        """1, 0 or −1, as the `first` families beat, tie or lose to as many of the same children."""
        sides = self.merits(first), self.merits(second)
        ours, theirs = (sum(merit.value for merit in side) for side in sides)
        both = sides[0] + sides[1]
        size = sum(abs(merit.value) for merit in both)
        error = sum(merit.error for merit in both) + sum_error(len(both), size)
        if size == np.inf:  # A product with a factor of 0 is 0, whatever its other factors.
            return (ours > theirs) - (ours < theirs)
        if abs(ours - theirs) > error:
            return 1 if ours > theirs else -1
        return self.compare_closely(first, second)

    def compare_closely(self, first: Sequence[BitFamily], second: Sequence[BitFamily]) -> int:
        """`compare` for finite merits that the doubles cannot tell apart."""
        ours, theirs = frozenset(first).difference(second), frozenset(second).difference(first)
        if (ours, theirs) not in self._signs:
            if self.scoring.is_equivalent and imset(ours) == imset(theirs):
                return 0
            listed = [(family, 1) for family in ours] + [(family, -1) for family in theirs]
            self._signs[ours, theirs] = self._scored(listed)[1]
        return self._signs[ours, theirs]

    def _scored(self, families: Sequence[tuple[BitFamily, int]]) -> tuple[NDArray[np.float64], int]:
        listed: list[int] = []
        for (child, parents), times in families:
            listed += (times, child, parents.bit_count(), *bits(parents))
        found = np.empty((len(families), 2))
        return found, self.run(_score_listed, np.array(listed, np.int64), found)


@compiled(**UNCHECKED)
def _score_listed(
    terms: Terms,
    dataset: Dataset,
    datasets: Datasets,
    at: int,
    listed: Integers,
    found: NDArray[np.float64],
) -> int:
    """Fill `found` with each family's merit and error, and give the sign of their signed sum.

    A family is listed as its sign, its child, its number of parents, and those parents.
    """
    load(dataset, datasets, at)
    end = 0
    for family in range(len(found)):
        times, child, start = listed[end], listed[end + 1], end + 3
        end = start + listed[end + 2]
        merit, weight = score_family(terms, dataset, child, listed[start:end], times)
        found[family, 0] = merit
        found[family, 1] = margin(terms, weight, 1)
    return sign_of_difference(terms)

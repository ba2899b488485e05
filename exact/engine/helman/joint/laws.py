"""The joint law of a truth's score and a rival's, as integer weights."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import TypeVar

from flint import fmpz, fmpz_mat

from exact.engine.helman.tables.score_tables import ScoreTable
from exact.engine.helman.tables.weights import Weight, WeightScale
from exact.measures.definition import LOWER, Better
from exact.results import Method
from exact.runtime.budget import checkpoint
from exact.runtime.caching import cached_property
from exact.runtime.progress import track
from exact.values import Value, quotient
from exact.values.symbolic import Probability

Key = TypeVar("Key")

_PAIRS_PER_BLOCK = 1 << 18


class JointLaw(ABC):
    """Weights by (truth level, rival level). Levels ascend; one may have no weight at all."""

    scaling: WeightScale
    denominator: int
    truth_levels: tuple[Value, ...]
    rival_levels: tuple[Value, ...]

    @abstractmethod
    def block(self, truth: Sequence[int | None], rival: Sequence[int | None]) -> fmpz_mat:
        """The weights of these levels, given by index. None stands for an impossible score."""

    @property
    @abstractmethod
    def truth_weights(self) -> Sequence[Weight]:
        """The weight of each truth level, whatever the rival scores."""

    @property
    @abstractmethod
    def rival_weights(self) -> Sequence[Weight]:
        """The weight of each rival level, whatever the truth scores."""

    def probability(self, weight: Weight) -> Probability:
        return self.scaling.probability(weight, self.denominator)

    @property
    def method(self) -> Method:
        return Method.EXACT if self.scaling.symbol is None else Method.SYMBOLIC

    def chance(self, truth: int, rival: int) -> Probability:
        """Of these two levels together."""
        return self.probability(self.block([truth], [rival])[0, 0])

    def truth_marginal(self) -> dict[Value, Probability]:
        return self._listed(self.truth_levels, self.truth_weights)

    def rival_marginal(self) -> dict[Value, Probability]:
        return self._listed(self.rival_levels, self.rival_weights)

    def pairs(self) -> Iterator[tuple[Value, Value, Probability]]:
        """Each possible pair of scores, ascending, with its chance."""
        grid = chain.from_iterable(block.tolist() for block in self.blocks())
        for truth, weights in zip(self.truth_levels, grid, strict=True):
            for rival, weight in zip(self.rival_levels, weights, strict=True):
                if weight:
                    yield truth, rival, self.probability(weight)

    def pair_count(self) -> int:
        return sum(sum(map(bool, block.entries())) for block in self.blocks())

    def truth_wins(self, better: Better) -> Fraction:
        """The chance that the truth has the better score, a tie counting half."""
        doubled, columns = 0, range(len(self.rival_levels))
        for row, tie in enumerate(tied_spans(self.truth_levels, self.rival_levels)):
            checkpoint()
            weights = self.block([row], columns).entries()
            worse = weights[tie.stop :] if better is LOWER else weights[: tie.start]
            doubled += int(sum(weights[tie.start : tie.stop]) + 2 * sum(worse))
        return quotient(doubled, 2 * self.denominator)

    def blocks(self) -> Iterator[fmpz_mat]:
        """The weights of all score pairs, a run of rows at a time."""
        columns = range(len(self.rival_levels))
        return (self.block(rows, columns) for rows in row_blocks(self.truth_levels, columns))

    def _listed(
        self, levels: Sequence[Value], weights: Sequence[Weight]
    ) -> dict[Value, Probability]:
        return {v: self.probability(w) for v, w in zip(levels, weights, strict=True) if w}


@dataclass(eq=False)
class FactoredLaw(JointLaw):
    """P(v, v′) = Σ_c P(v, c)·P(v′ | c), kept as its two factors."""

    scaling: WeightScale
    truth: ScoreTable
    rival: ScoreTable

    def __post_init__(self) -> None:
        self.denominator = self.truth.denominator * self.rival.denominator
        self.truth_levels, self.rival_levels = self.truth.levels, self.rival.levels

    def block(self, truth: Sequence[int | None], rival: Sequence[int | None]) -> fmpz_mat:
        return picked(self.truth.weights, truth) * picked(self.rival.weights, rival).transpose()

    @cached_property
    def truth_weights(self) -> Sequence[Weight]:
        return list((self.truth.without_class_count().weights * self.rival.denominator).entries())

    @cached_property
    def rival_weights(self) -> Sequence[Weight]:
        by_class_count = fmpz_mat([[1] * len(self.truth_levels)]) * self.truth.weights
        return list((self.rival.weights * by_class_count.transpose()).entries())


@dataclass(eq=False)
class ListedLaw(JointLaw):
    """A law that does not factor: weights[truth level][rival level], where not 0."""

    scaling: WeightScale
    denominator: int
    truth_levels: tuple[Value, ...]
    rival_levels: tuple[Value, ...]
    weights: list[dict[int, Weight]]

    @staticmethod
    def of(
        weights: Mapping[tuple[Key, Key], Weight],
        ours: Mapping[Key, Value],
        theirs: Mapping[Key, Value],
        scaling: WeightScale,
        denominator: int,
    ) -> "ListedLaw":
        """From the weights of pairs of keys, and each side's scores by key, which ascend."""
        rows: dict[Key, dict[int, Weight]] = {key: {} for key in ours}
        columns = {key: index for index, key in enumerate(theirs)}
        for (first, second), weight in weights.items():
            rows[first][columns[second]] = weight
        levels = tuple(ours.values()), tuple(theirs.values())
        return ListedLaw(scaling, denominator, *levels, list(rows.values()))

    def block(self, truth: Sequence[int | None], rival: Sequence[int | None]) -> fmpz_mat:
        block = fmpz_mat(len(truth), len(rival))
        columns = {level: column for column, level in enumerate(rival)}
        for row, level in enumerate(truth):
            for other, weight in () if level is None else self.weights[level].items():
                if other in columns:
                    block[row, columns[other]] = weight
        return block

    def pairs(self) -> Iterator[tuple[Value, Value, Probability]]:
        for truth, row in zip(self.truth_levels, self.weights, strict=True):
            checkpoint()
            for column, weight in sorted(row.items()):
                yield truth, self.rival_levels[column], self.probability(weight)

    @cached_property
    def truth_weights(self) -> Sequence[Weight]:
        return [sum(row.values(), fmpz(0)) for row in self.weights]

    @cached_property
    def rival_weights(self) -> Sequence[Weight]:
        totals = [fmpz(0)] * len(self.rival_levels)
        for row in self.weights:
            for level, weight in row.items():
                totals[level] += weight
        return totals


def picked(matrix: fmpz_mat, rows: Sequence[int | None]) -> fmpz_mat:
    """These rows of `matrix`, with zeros for None."""
    if len(rows) == matrix.nrows() and all(row == index for index, row in enumerate(rows)):
        return matrix
    width = range(matrix.ncols())
    entries = [0 if row is None else matrix[row, column] for row in rows for column in width]
    return fmpz_mat(len(rows), len(width), entries)


def row_blocks(rows: Sequence[object], columns: Sequence[object]) -> Iterator[range]:
    """The rows of a grid of score pairs, in runs small enough to expand at once."""
    height = max(1, _PAIRS_PER_BLOCK // max(1, len(columns)))
    for start in track(range(0, len(rows), height), "score pairs"):
        checkpoint()
        yield range(start, min(start + height, len(rows)))


def tied_spans(ours: Sequence[Value], theirs: Sequence[Value]) -> list[range]:
    """For each of our ascending levels, the indices of theirs that equal it: one or none."""
    if ours == theirs:  # Ordering long fractions costs far more than seeing them equal.
        return [range(index, index + 1) for index in range(len(ours))]
    spans, start = [], 0
    for level in ours:
        checkpoint()
        while start < len(theirs) and theirs[start] < level:
            start += 1
        spans.append(range(start, start + (start < len(theirs) and theirs[start] == level)))
    return spans

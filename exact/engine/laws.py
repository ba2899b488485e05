"""The joint law of a truth's score and a rival's, as integer weights."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from flint import fmpz, fmpz_mat

from exact.engine.exact.tables import ScoreTable
from exact.engine.exact.weighing import Probability, Weighing, Weight
from exact.values import Value


class Law(ABC):
    """Weights by (truth level, rival level). Levels ascend; one may have no weight at all."""

    weighing: Weighing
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
        return self.weighing.probability(weight, self.denominator)


@dataclass(eq=False)
class FactoredLaw(Law):
    """P(v, v′) = Σ_c P(v, c)·P(v′ | c), kept as its two factors."""

    weighing: Weighing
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
class ListedLaw(Law):
    """A law that does not factor: weights[truth level][rival level], where not 0."""

    weighing: Weighing
    denominator: int
    truth_levels: tuple[Value, ...]
    rival_levels: tuple[Value, ...]
    weights: list[dict[int, Weight]]

    def block(self, truth: Sequence[int | None], rival: Sequence[int | None]) -> fmpz_mat:
        block = fmpz_mat(len(truth), len(rival))
        columns = {level: column for column, level in enumerate(rival)}
        for row, level in enumerate(truth):
            for other, weight in () if level is None else self.weights[level].items():
                if other in columns:
                    block[row, columns[other]] = weight
        return block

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

"""One model's scores, tabulated by the number of class-1 rows."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import comb
from threading import Lock

from cachetools import LRUCache, cached
from flint import fmpz, fmpz_mat

from exact.engine.helman.needs import Worst
from exact.engine.helman.tables.cell_groups import CellGroup, Columns, cell_groups, row_weights
from exact.engine.helman.tables.multiplication import columns_of
from exact.engine.helman.tables.weights import Weight, WeightScale
from exact.measures import Measure
from exact.models import Groups, Model
from exact.problems import ModelProblem
from exact.runtime.budget import checkpoint
from exact.scoring.cell_keys import score_keys, scored_groups
from exact.values import Value

_CACHED_BYTES = 200_000_000


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """weights[level, c]/denominator is a probability; `levels` ascend.

    For a truth it is P(score, c), and for a rival P(score | c), where c counts the class-1 rows.
    A table that does not depend on c has one column.
    """

    levels: tuple[Value, ...]
    weights: fmpz_mat
    denominator: int

    def without_class_count(self) -> "ScoreTable":
        """A truth's table summed over c."""
        ones = fmpz_mat([[1]] * self.weights.ncols())
        return ScoreTable(self.levels, self.weights * ones, self.denominator)


@dataclass(frozen=True)
class TableQuestion:
    """Which table: a truth's if it has a `scaling`, else a rival's.

    With `worst`, levels that are worse than that score may be left out.
    """

    measure: Measure
    model: Model
    n: int
    scaling: WeightScale | None = None
    worst: Value | None = None

    def cell_groups(self) -> tuple[list[CellGroup], int | None]:
        """What the engine multiplies, and the largest total key that is needed."""
        keyed = score_keys(self.measure, self.model, self.n)
        bound = keyed.bound(self.worst)
        return cell_groups(self.groups, partial(keyed.keys, bound=bound), self.scaling), bound

    @property
    def groups(self) -> Groups:
        """The cells that the table tells apart. Most rival tables do not depend on θ."""
        return self.model.groups if self.scaling else scored_groups(self.measure, self.model)

    def pilot(self, rows: int) -> "TableQuestion":
        """The whole table for so few rows that its cost can be looked at."""
        scaling = self.scaling and WeightScale.of(self.model, rows)
        return TableQuestion(self.measure, self.model, rows, scaling)

    @property
    def is_symbolic(self) -> bool:
        return self.scaling is not None and self.scaling.symbol is not None

    def identity(self) -> object:
        """Equal for questions with the same answer."""
        return self.measure, self.groups, self.n, self.scaling, self.worst


def table_questions(problem: ModelProblem, worst: Worst) -> tuple[TableQuestion, TableQuestion]:
    """The truth's table and the rival's."""
    scaling = WeightScale.of(problem.truth, problem.n, problem.rival.cells)
    return (
        TableQuestion(problem.measure, problem.truth, problem.n, scaling, worst[0]),
        TableQuestion(problem.measure, problem.rival, problem.n, None, worst[1]),
    )


def _bytes_of(table: ScoreTable) -> int:
    entries = table.weights.nrows() * table.weights.ncols()
    return 500 * len(table.levels) + entries * (30 + table.denominator.bit_length() // 8)


TABLE_CACHE: LRUCache[object, ScoreTable] = LRUCache(_CACHED_BYTES, _bytes_of)


@cached(TABLE_CACHE, key=TableQuestion.identity, lock=Lock())
def score_table(question: TableQuestion) -> ScoreTable:
    """The table. Recent ones are kept, so the points of a sweep share them."""
    model, n, scaling = question.model, question.n, question.scaling
    keyed = score_keys(question.measure, model, n)
    groups, bound = question.cell_groups()
    columns = columns_of(groups, n, bound, keyed.is_line and not question.is_symbolic)
    by_level = [(score, columns[key]) for key, score in keyed.levels(columns).items()]
    if keyed.has_zero and bound is None and (zero := _missing_mass(groups, columns, n)):
        by_level.insert(0, (Fraction(0), zero))
    # A rival's cells are independent of the labels, so every vector of labels counts alike.
    divisors = [fmpz(1 if scaling else comb(n, ones)) for ones in range(n + 1)]
    weights = fmpz_mat(len(by_level), n + 1)
    for row, (_, column) in enumerate(by_level):
        checkpoint()
        for ones, weight in column.items():
            weights[row, ones] = weight // divisors[ones]
    denominator = (model.cells * (scaling.scale if scaling else 1)) ** n
    return ScoreTable(tuple(score for score, _ in by_level), weights, denominator)


def _missing_mass(groups: list[CellGroup], columns: Columns, n: int) -> dict[int, Weight]:
    """The weight, by class count, of the datasets that the engine left out for scoring 0."""
    zero, one = row_weights(groups)
    missing: list[Weight] = [comb(n, c) * one**c * zero ** (n - c) for c in range(n + 1)]
    for column in columns.values():
        for ones, weight in column.items():
            missing[ones] -= weight
    return {ones: weight for ones, weight in enumerate(missing) if weight}

"""Every dataset pattern, one at a time: the readable way to a distribution."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exact.engine.helman.pattern_counts import pattern_count
from exact.engine.patterns.listing import cell_multisets
from exact.measures import Measure, named
from exact.measures.definition import multiplied_out
from exact.models import Groups, Model
from exact.problems import MAX_ROWS
from exact.results import row_repr
from exact.runtime.budget import Cost, checkpoint, require_size
from exact.runtime.rates import work
from exact.scoring.cell_keys import scored_groups
from exact.values import Number, Value, as_integer
from exact.values.symbolic import Probability, Theta, numeric


class OccupiedCell(NamedTuple):
    """A cell's probability of class 1, and its rows of class 1 and of class 0."""

    theta: Theta
    ones: int
    zeros: int


@dataclass(frozen=True)
class Pattern:
    """The class counts of the occupied cells, up to exchanging cells of equal θ.

    `multiplicity` counts the ways to put these counts on the model's cells, and `datasets` the
    sequences of (cell, class) rows that give one of those.
    """

    model: Model
    cells: tuple[OccupiedCell, ...]
    multiplicity: int
    datasets: int
    probability: Probability

    def score(self, measure: Measure | str) -> Value:
        """The score by `measure` of every dataset that has this pattern."""
        measure = named(measure)
        context = measure.binary_context(self.model.k, sum(c.ones + c.zeros for c in self.cells))
        parts = [(measure.of_model(context), 1)]
        for theta, count in scored_groups(measure, self.model):
            occupied = [c for c in self.cells if c.theta == theta or not measure.uses_theta]
            counts = Counter((cell.zeros, cell.ones) for cell in occupied)
            counts[0, 0] = count - len(occupied)
            for (zeros, ones), times in counts.items():
                cell = measure.binary_cell(context, zeros, ones, numeric(theta))
                parts.append((measure.of_cell(cell), times))
        return multiplied_out(measure.combine(parts))

    def __repr__(self) -> str:
        return row_repr(self)


def patterns(model: Model, n: Number, *, truth: Model | None = None) -> Iterator[Pattern]:
    """Every pattern of `n` rows in the cells of `model`, impossible ones included.

    A pattern is the class counts of the occupied cells, up to exchanging cells of equal θ. Each
    has its `cells`, its number of `datasets`, its `probability` and a `score` by any measure. The
    probabilities are those with `model` true, or with it a rival of `truth`.

    Raises InputError for a bad N, and BudgetError if the patterns are too many.

    >>> for pattern in patterns(Model.of(["4/5"]), 2):
    ...     print(pattern.cells[0][1:], pattern.datasets, pattern.probability)
    (2, 0) 1 16/25
    (1, 1) 2 8/25
    (0, 2) 1 1/25
    """
    rows = as_integer(n, "N", 1, MAX_ROWS)
    require_pattern_budget(model, rows, work(pattern=1))
    # A rival's cells say nothing of the class, which has the truth's mean probability.
    mean = truth.mean if truth else None
    return (_pattern(model, cells, mean) for cells in _fillings(model.groups, rows))


def require_pattern_budget(model: Model, n: int, each: Cost) -> None:
    def cost(rows: int) -> Cost:
        count = pattern_count(model.groups, rows) * (1 + (rows / 100) ** 1.5)
        return Cost(count * each.seconds, count * each.bytes)

    require_size(cost, n, f"listing the patterns at N = {n}")


def _fillings(groups: Groups, rows: int, start: int = 0) -> Iterator[tuple[OccupiedCell, ...]]:
    """The ways to fill the groups from `start` on, by the first group that has any rows."""
    if rows == 0:
        yield ()
        return
    for index in range(start, len(groups)):
        theta, cells = groups[index]
        fewest = rows if index == len(groups) - 1 else 1
        for taken in range(rows, fewest - 1, -1):
            for counts in cell_multisets(taken, cells):
                here = tuple(OccupiedCell(theta, ones, size - ones) for size, ones in counts)
                yield from (here + rest for rest in _fillings(groups, rows - taken, index + 1))


def _pattern(model: Model, cells: tuple[OccupiedCell, ...], mean: Theta | None) -> Pattern:
    checkpoint()
    rows = sum(cell.ones + cell.zeros for cell in cells)
    occupied, sizes = Counter(cell.theta for cell in cells), dict(model.groups)
    placements = math.prod(math.perm(sizes[theta], used) for theta, used in occupied.items())
    multiplicity = placements // math.prod(map(math.factorial, Counter(cells).values()))
    within_cells = math.prod(math.factorial(c.ones) * math.factorial(c.zeros) for c in cells)
    datasets = multiplicity * math.factorial(rows) // within_cells
    probability: Probability = Fraction(datasets, model.cells**rows)
    for cell in cells:
        theta = cell.theta if mean is None else mean
        probability *= theta**cell.ones * (1 - theta) ** cell.zeros
    return Pattern(model, cells, multiplicity, datasets, probability)

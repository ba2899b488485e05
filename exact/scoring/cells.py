"""The merits of one family's cells: exact, and enclosed. Nothing else reads `measure.split`."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import arb

from exact.measures import Cell, Context, Measure
from exact.measures.terms import TERM_BITS, Term
from exact.runtime.budget import checkpoint
from exact.scoring.merits import direction, merit_of
from exact.values import Value, working_precision


def is_additively_separable(measure: Measure) -> bool:
    """Whether a cell's merit is Σ f(class count) − g(total), which is quick at any N."""
    return measure.split is not None


@dataclass(frozen=True)
class CountMerit:
    """f or g of a separable merit: a `function` of one count, times `sign`. It is 0 at 0."""

    function: Term
    sign: int

    def exact(self, count: int) -> Value:
        return _exact(self, count)

    def ball(self, count: int) -> arb:
        return _ball(self, count)


@lru_cache(maxsize=1 << 12)
def _exact(term: CountMerit, count: int) -> Value:
    return term.function.exact(count) * term.sign


@lru_cache(maxsize=1 << 17)
def _ball(term: CountMerit, count: int) -> arb:
    checkpoint()
    with working_precision(TERM_BITS):
        return term.function(count) * term.sign


class CellMerits:
    """The merits by `measure` of the cells that share a `context`.

    `separable` is (f, g) if a cell's merit is Σ f(class count) − g(total), and otherwise None.
    """

    def __init__(self, measure: Measure, context: Context) -> None:
        self.measure = measure
        self.context = context
        self.separable: tuple[CountMerit, CountMerit] | None = None
        if measure.split:
            of_count, of_total = measure.split(context)
            sign = direction(measure)
            self.separable = CountMerit(of_count, sign), CountMerit(of_total, sign)

    def of_cell(self, counts: tuple[int, ...], theta: tuple[Fraction, ...] = ()) -> Value | float:
        """A cell's merit, by the measure's own definition."""
        checkpoint()
        return merit_of(self.measure, self.measure.of_cell(Cell(counts, self.context, theta)))

    def of_model(self, empty_cells: int = 0) -> Value | float:
        """The merit that no row contributes: the model's term, and so many empty cells."""
        measure, context = self.measure, self.context
        parts = [(measure.of_model(context), 1)]
        if empty_cells:
            parts.append((measure.of_cell(Cell((0,) * context.r, context)), empty_cells))
        return merit_of(measure, measure.combine(parts))

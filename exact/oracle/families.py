"""One child and its parents: the counts in the occupied cells, and their score."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from exact.errors import InputError
from exact.measures import BD0, BDEU, BDJ, BDS, K2, XER, Cell, Context, Measure, named
from exact.runtime.budget import Cost, require
from exact.values import Factored, Value, exact_text

_COST_OF_A_COUNT = Cost(seconds=5e-8, bytes=16)


@dataclass(frozen=True)
class Counts:
    """The class counts of each occupied cell, among `q` cells of `k` parents."""

    cells: tuple[tuple[int, ...], ...]
    k: int
    q: int

    @staticmethod
    def of(rows: Iterable[tuple[int, ...]], cardinalities: Sequence[int]) -> "Counts":
        """Count rows that list their parents' states and then the child's."""
        *parents, r = cardinalities
        repeats = Counter(rows)
        size = r * len({row[:-1] for row in repeats})
        cost = Cost(_COST_OF_A_COUNT.seconds * size, _COST_OF_A_COUNT.bytes * size)
        require(cost, f"a child with {r:,} states", "is that column an identifier?")
        cells: defaultdict[tuple[int, ...], list[int]] = defaultdict(lambda: [0] * r)
        for row, times in repeats.items():
            cells[row[:-1]][row[-1]] = times
        return Counts(tuple(map(tuple, cells.values())), len(parents), math.prod(parents))

    def context(self, measure: Measure) -> Context:
        rows = sum(map(sum, self.cells))
        return measure.context(self.k, self.q, len(self.cells[0]), rows, len(self.cells))

    def score(self, measure: Measure) -> Value | Factored:
        context = self.context(measure)
        return measure.score((Cell(counts, context) for counts in self.cells), context)


def table_measure(measure: str | Measure, columns: int) -> Measure:
    """`measure` as it applies to a table: MDL's F defaults to the number of other columns."""
    measure = named(measure)
    if measure.uses_theta:
        raise InputError(f"the measure {measure.name} needs a model's own θ; for a table try ll")
    if "features" in measure.options and measure.features is None and columns > 1:
        return measure.using(features=columns - 1)
    return measure


def on_log_scale(score: Value | Factored) -> Value:
    """A product's natural logarithm, and any other score as it is."""
    return score.log() if isinstance(score, Factored) else score


def prior_words(measure: Measure) -> str:
    """The prior over parameters and graphs that a score assumes."""
    alpha = exact_text(measure.alpha)
    count = {
        K2.name: "1",
        BDJ.name: "1/2",
        BDEU.name: f"α/(q·r) with α = {alpha}",
        BDS.name: f"α/(q′·r) with α = {alpha}, for q′ occupied cells",
        BD0.name: "tending to 0",
    }.get(measure.name)
    if count:
        return f"Dirichlet, each count {count}; no graph prior"
    if measure.features is not None:
        return f"none on parameters; the parents are coded among {measure.features} features"
    if measure.name == XER.name:
        return "none; a tied vote goes to a fair draw"
    return (
        "none" if measure.cell_score.__module__.startswith("exact.") else "as the measure defines"
    )

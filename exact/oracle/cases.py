"""A table of numbered states, with the family to score on it."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.data.counts import Counts, Tally
from exact.errors import InputError
from exact.measures import Measure, named
from exact.oracle.scores import on_log_scale, table_measure
from exact.runtime.caching import cached_property
from exact.values import Number, Value

SCORES = ("ll", "aic", "bic", "mdl", "k2", "bdj", "bdeu", "bds", "fnml", "qnml", "er", "xer")
TOLERANCE = Fraction(1, 10**5)
_MOST_SHOWN = 12


@dataclass(frozen=True)
class Case:
    """Rows whose states count from 0. The child is the last column; `parents` are columns too.

    `cardinalities` gives each column's number of states, seen or not. No `rows`, a state out of
    range or a parent that is not an earlier column is an InputError.

    >>> case = Case(cardinalities=(2, 3), rows=((0, 0),), parents=(0,))
    >>> case.expected("k2")
    -1*ln(3)
    """

    cardinalities: tuple[int, ...]
    rows: tuple[tuple[int, ...], ...]
    parents: tuple[int, ...]

    def __post_init__(self) -> None:
        # Lists are welcome, but a case must be hashable.
        object.__setattr__(self, "cardinalities", tuple(self.cardinalities))
        object.__setattr__(self, "rows", tuple(map(tuple, self.rows)))
        object.__setattr__(self, "parents", tuple(self.parents))
        if not self.rows or not self.cardinalities:
            raise InputError("a case needs at least one row and one column")
        ranges = [range(size) for size in self.cardinalities]
        for row in set(self.rows):
            if len(row) != len(ranges) or not all(map(range.__contains__, ranges, row)):
                raise InputError(f"the row {row} does not fit the cardinalities")
        if len(set(self.parents) & set(range(self.child))) != len(self.parents):
            raise InputError("the parents must be distinct columns before the last")

    @property
    def child(self) -> int:
        """The column that is scored, which is always the last."""
        return len(self.cardinalities) - 1

    @cached_property
    def counts(self) -> Counts:
        """The class counts of the family's occupied cells."""
        return Tally(self.rows).family(self.cardinalities, self.child, self.parents)

    def expected(self, measure: str | Measure, alpha: Number | None = None) -> Value:
        """The exact score by `measure` as libraries report it: for a product, its natural log.

        `alpha` is the equivalent sample size of BDeu and BDs. An unknown measure is an InputError.
        """
        measure = table_measure(named(measure).using(alpha=alpha), len(self.cardinalities))
        return on_log_scale(self.counts.score(measure))

    def fields(self) -> dict[str, Any]:
        """The case as the checker's protocol and the test vectors spell it."""
        return {
            "cardinalities": list(self.cardinalities),
            "rows": list(map(list, self.rows)),
            "parents": list(self.parents),
            "child": self.child,
        }

    @property
    def rows_text(self) -> str:
        """The table in words, without the family."""
        words = [f"({','.join(map(str, row))})" for row in self.rows]
        if len(words) > _MOST_SHOWN:
            words = [word + (f"×{n}" if n > 1 else "") for word, n in Counter(words).items()]
        rows = " ".join(words[:_MOST_SHOWN])
        more = f" ... ({len(self.rows):,} in all)" if len(words) > _MOST_SHOWN else ""
        sizes = ",".join(map(str, self.cardinalities))
        return f"rows {rows}{more}; cardinalities {sizes}"

    def __str__(self) -> str:
        return f"{self.rows_text}; parents {list(self.parents)}"


def size(case: Case) -> tuple[int, int, int]:
    """The order in which one case is smaller than another."""
    return len(case.rows), math.prod(case.cardinalities), len(case.parents)

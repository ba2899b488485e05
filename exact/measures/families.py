"""A family's exact score from its table of counts, and what is known of each measure."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from exact import measures
from exact.errors import InputError
from exact.measures.definition import Cell, Measure
from exact.values import Factored, Value

_SCORE_EQUIVALENT = ("bdeu", "ml", "ll", "aic", "bic", "mdl", "mdl-lb", "qnml")


def family_score(
    measure: Measure, cells: Iterable[Sequence[int]], k: int, q: int
) -> Value | Factored:
    """The score of a child with `k` parents and `q` cells. A product comes factored.

    `cells` holds the class counts of each cell, as lists or as an array's rows. Empty cells may
    be left out. Raises InputError if `measure` is a ratio of sums.

    >>> family_score(measures.K2, [(2, 0), (0, 1)], k=1, q=2).fraction()
    Fraction(1, 6)
    """
    occupied = [tuple(map(int, counts)) for counts in cells if any(counts)]
    totals = tuple(map(sum, zip(*occupied, strict=True)))
    seen = len(occupied) if measure.uses_occupied else None
    context = measure.context(k, q, len(totals), sum(totals), seen, totals)
    return measure.score((Cell(counts, context) for counts in occupied), context)


def for_variables(measure: str | Measure, variables: int) -> Measure:
    """`measure` as it applies to a table or a network: MDL's F defaults to `variables` − 1.

    Raises InputError for a measure that needs a model's own θ.
    """
    measure = measures.named(measure)
    if measure.uses_theta:
        raise InputError(f"the measure {measure.name} needs a model's own θ; try ll")
    if "features" in measure.options and measure.features is None:
        return measure.using(features=max(1, variables - 1))
    return measure


def is_built_in(measure: Measure) -> bool:
    """Whether `measure` is one of ours, with any options."""
    return replace(measure, alpha=Fraction(1), features=None) in measures.ALL


def is_score_equivalent(measure: Measure) -> bool:
    """Whether Markov equivalent DAGs are known to tie on every dataset (Chickering 1995)."""
    return measure.name in _SCORE_EQUIVALENT and is_built_in(measure)

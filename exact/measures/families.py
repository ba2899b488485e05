"""A family's exact score from its table of counts, and the exact order of such scores."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from exact import measures
from exact.errors import InputError
from exact.measures.definition import HIGHER, Cell, Context, Measure, multiplied_out
from exact.scoring.quotients import Quotient, sign_of_sum
from exact.values import Factored, Value, factored_product

Comparable: TypeAlias = Value | Factored | Quotient

_SCORE_EQUIVALENT = ("bdeu", "ml", "ll", "aic", "bic", "mdl", "mdl-lb", "qnml")


def family_score(
    measure: Measure, cells: Iterable[Sequence[int]], k: int, q: int
) -> Value | Factored:
    """The score of a child with `k` parents and `q` cells. A product comes factored.

    `cells` holds the class counts of each cell, as lists or as an array's rows. Empty cells may
    be left out. Raises InputError if `measure` is a ratio of sums, which `comparable_score` takes.

    >>> family_score(measures.K2, [(2, 0), (0, 1)], k=1, q=2).fraction()
    Fraction(1, 6)
    """
    return _score(measure, *_occupied_cells(measure, cells, k, q))


def comparable_score(
    measure: Measure, cells: Iterable[Sequence[int]], k: int, q: int
) -> Comparable:
    """Like `family_score`, for `compare_scores`. The measure sees only what it declares."""
    occupied, context = _occupied_cells(measure, cells, k, q)
    if not measure.uses_occupied:
        context = replace(context, occupied=None)
    if not measure.divisor:
        return _score(measure, occupied, context)
    above = replace(measure, divisor=None)
    below = replace(above, cell_score=measure.divisor, model_term=None)
    top, bottom = (multiplied_out(_score(part, occupied, context)) for part in (above, below))
    return Quotient(top, bottom) if top and bottom else Quotient(Fraction(0), Fraction(1))


def compare_scores(
    measure: Measure, first: Sequence[Comparable], second: Sequence[Comparable]
) -> int:
    """1 if the families scored in `first` together beat those in `second`, −1 if they lose, else 0.

    >>> compare_scores(measures.ER, [Fraction(1), Fraction(2)], [Fraction(4)])
    1
    """
    signed = [(score, 1) for score in first] + [(score, -1) for score in second]
    if measure.divisor:
        ratios = [Quotient(s.above * sign, s.below) for s, sign in signed if type(s) is Quotient]
        larger = sign_of_sum(ratios)
    elif measure.is_product:
        ours, theirs = (
            factored_product(s for s in side if isinstance(s, Factored)) for side in (first, second)
        )
        if ours.is_zero or theirs.is_zero:
            larger = theirs.is_zero - ours.is_zero
        else:
            larger = _sign((ours / theirs).log())
    else:
        values = [s * sign for s, sign in signed if isinstance(s, Value)]
        larger = _sign(multiplied_out(measure.combine((value, 1) for value in values)))
    return larger if measure.better is HIGHER else -larger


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


def _occupied_cells(
    measure: Measure, cells: Iterable[Sequence[int]], k: int, q: int
) -> tuple[list[tuple[int, ...]], Context]:
    occupied = [tuple(map(int, counts)) for counts in cells if any(counts)]
    totals = tuple(map(sum, zip(*occupied, strict=True)))
    return occupied, measure.context(k, q, len(totals), sum(totals), len(occupied), totals)


def _score(measure: Measure, cells: list[tuple[int, ...]], context: Context) -> Value | Factored:
    return measure.score((Cell(counts, context) for counts in cells), context)


def _sign(value: Value) -> int:
    return 0 if value == 0 else -1 if value < 0 else 1

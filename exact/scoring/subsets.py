"""What a search over parent sets may assume of a measure: shared sums, and a bound."""

import math

from exact.measures import AIC, BIC, MDL, MDL_LB, Measure
from exact.measures.families import is_built_in
from exact.runtime.arrays import Integers
from exact.runtime.compiling import subroutine
from exact.runtime.memo import recall
from exact.scoring.doubles import ABSOLUTE, RELATIVE, rounded
from exact.scoring.kernels import CONTEXT, Terms, term_value
from exact.values import ln, log2

_ROUNDING_ALLOWANCE = 1 + 2.0**-40


def most_cells(measure: Measure, n: int, r: int, least_merit: float) -> float:
    """A child of `r` states, with parents of more cells than this, has less than `least_merit`.

    A log-likelihood is at most 0. So a merit is at most −w·q·(r − 1), if the measure charges w for
    each parameter (Suzuki 1996). The allowance covers the three roundings here.
    """
    name = measure.name if is_built_in(measure) else None
    if name == AIC.name:
        charge = 1.0
    elif name == BIC.name:
        charge = rounded(ln(n)) / 2
    elif name in (MDL.name, MDL_LB.name):
        charge = rounded(log2(n)) / 2
    else:
        return math.inf
    return _ROUNDING_ALLOWANCE * -least_merit / (charge * (r - 1)) if n > 1 and r > 1 else math.inf


def ignores_constants(measure: Measure) -> bool:
    """Whether no edge at a variable with one state can change a score. MDL charges for it."""
    return is_built_in(measure) and "features" not in measure.options


@subroutine
def set_sum(terms: Terms, totals: Integers, cells: int, q: int) -> tuple[float, float]:
    """Σ g(total) over `cells` of the q cells of a set of variables, and the sum of their sizes.

    Under a score-equivalent measure, a family's merit is its model's term, plus this sum for the
    whole family, less this sum for its parents. So one count serves many families.
    """
    question = terms.memo.question
    question[0], question[1], question[2], question[3], question[4] = CONTEXT, 0, q, 1, 0
    recall(terms.memo, 5)
    run = terms.memo.answer[2]
    total = size = 0.0
    for cell in range(cells):
        value = terms.values[run + totals[cell]]
        if value != value:  # It is not rounded yet. A call for every cell would cost far more.
            value = term_value(terms, run + totals[cell], 0)
        total += value
        size += abs(value)
    return total, size


@subroutine
def summed_error(cells: int, model: float, size: float) -> float:
    """Lemma 1 for a `model`'s term and two sums of at most so many `cells`, and of this `size`."""
    return (2 * cells + 3) * (RELATIVE * (abs(model) + 2 * size) + ABSOLUTE)

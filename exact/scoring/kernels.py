"""Scoring and comparing families in compiled code.

A family's merit is a sum of numbered *terms*, each of which Python rounds when it is first met.
Doubles decide a comparison only outside the bound of Lemma 1. Inside it, the two sides' terms are
cancelled against each other. If none is left, that proves a tie: this is how A → B ties with B → A.
Whatever is left is summed exactly by Python, once.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.runtime.arrays import Integers
from exact.runtime.compiling import subroutine
from exact.runtime.memo import Memo, ask, recall
from exact.scoring.doubles import ABSOLUTE, HUGE, RELATIVE

# The first number of a question says what is asked.
CONTEXT, TERM, CELL, TABLE, SIGN, CHECKPOINT = range(6)
# The places in `Terms.state`.
ALL_DYADIC, TOUCHED = range(2)
UNDECIDED = 2
# Multiples of 1/DYADIC add exactly while their sizes stay below this.
DYADIC = 1 << 10
_EXACT_SUMS_BELOW = 2.0**42
MOST_CELLS = 1 << 62


class Terms(NamedTuple):
    """The terms of one measure on n rows. `values` holds NaN for those that are not rounded yet.

    `balance` says how often each term occurs in a difference, and `touched` lists those terms.
    `largest` holds the greatest size of a finite value.
    """

    values: NDArray[np.float64]
    balance: NDArray[np.int32]
    touched: Integers
    state: Integers
    largest: NDArray[np.float64]
    memo: Memo
    n: int
    uses_occupied: bool
    uses_class_totals: bool
    is_quotient: bool


@subroutine
def family_score(
    terms: Terms, counts: Integers, cells: int, k: int, q: int, r: int, times: int
) -> tuple[float, float]:
    """A family's merit, and (T + 2)·S of Lemma 1, which is called its weight.

    The family has k parents, q cells and r classes. `counts` holds the class counts of `cells`
    cells, and the others are empty. The family is also added `times` times to the difference.
    """
    if terms.is_quotient:
        value = term_value(terms, _whole_table(terms, counts, cells, k, q, r), times)
        return value, 3 * abs(value)
    model, first_run, second_run = _context(terms, counts, cells, k, q, r)
    total = term_value(terms, model, times)
    size, number = abs(total), 1
    for cell in range(cells):
        rows = 0
        for at in range(cell * r, cell * r + r):
            rows += counts[at]
        if rows == 0:
            continue
        if second_run >= 0:
            for at in range(cell * r, cell * r + r):
                if counts[at]:
                    value = term_value(terms, first_run + counts[at], times)
                    total += value
                    size += abs(value)
            value = -term_value(terms, second_run + rows, -times)
            number += r + 1
        else:
            value = term_value(terms, _cell(terms, counts, cell * r, r, first_run), times)
            number += 1
        total += value
        size += abs(value)
    return total, (number + 2) * size


@subroutine
def margin(terms: Terms, weight: float, families: int) -> float:
    """Lemma 1: the error of a signed sum of so many families, whose weights add up to `weight`."""
    if terms.state[ALL_DYADIC] and weight < _EXACT_SUMS_BELOW:
        return 0.0
    if weight >= HUGE:
        return np.inf
    # No sum has 2^64 terms, so the second summand covers ABSOLUTE for each.
    return families * RELATIVE * weight + ABSOLUTE * 2.0**64


@subroutine
def rough_order(first: float, second: float, error: float) -> int:
    """1, 0 or −1 if the doubles prove it, when their difference is within `error`; or UNDECIDED."""
    if abs(first - second) > error or error == 0 or np.isinf(first) or np.isinf(second):
        return (first > second) - (first < second)
    return UNDECIDED


@subroutine
def sign_of_difference(terms: Terms) -> int:
    """The exact sign of the families added since the last call. None of them may be infinite."""
    question, length = terms.memo.question, 1
    for at in range(terms.state[TOUCHED]):
        term = terms.touched[at]
        if terms.balance[term]:
            # The terms go in ascending order, so that equal differences are one question.
            place = length
            while place > 1 and question[place - 2] > term:
                question[place] = question[place - 2]
                question[place + 1] = question[place - 1]
                place -= 2
            question[place] = term
            question[place + 1] = terms.balance[term]
            length += 2
        terms.balance[term] = 0
    terms.state[TOUCHED] = 0
    if length == 1:
        return 0
    question[0] = SIGN
    recall(terms.memo, length)
    return terms.memo.answer[0]  # type: ignore[no-any-return]


@subroutine
def checkpoint(terms: Terms) -> None:
    """Stop the kernel if the job has spent its budget."""
    terms.memo.question[0] = CHECKPOINT
    ask(terms.memo, 1)


@subroutine
def term_value(terms: Terms, term: int, times: int) -> float:
    """The rounded term. It is also added `times` times to the difference."""
    value = terms.values[np.uint64(term)]
    if np.isnan(value):
        terms.memo.question[0] = TERM
        terms.memo.question[1] = term
        ask(terms.memo, 2)
        value = terms.values[term]
    if times:
        terms.touched[terms.state[TOUCHED]] = term
        terms.state[TOUCHED] += 1
        terms.balance[term] += times
    return value  # type: ignore[no-any-return]


@subroutine
def _context(
    terms: Terms, counts: Integers, cells: int, k: int, q: int, r: int
) -> tuple[int, int, int]:
    """The term of the model, and where the cells' terms are. See `TermTable.context`."""
    question, answer = terms.memo.question, terms.memo.answer
    question[0], question[1], question[2], question[3], question[4] = CONTEXT, k, q, r, 0
    length = 5
    if terms.uses_occupied:
        for cell in range(cells):
            rows = 0
            for at in range(cell * r, cell * r + r):
                rows += counts[at]
            question[4] += rows > 0
    if terms.uses_class_totals:
        length += r
        for label in range(r):
            question[5 + label] = 0
            for cell in range(cells):
                question[5 + label] += counts[cell * r + label]
    recall(terms.memo, length)
    return answer[0], answer[1], answer[2]


@subroutine
def _cell(terms: Terms, counts: Integers, start: int, r: int, run: int) -> int:
    """A cell's term: in a run, at its counts as digits in base n + 1, or else by its counts."""
    if run >= 0:
        code = 0
        for at in range(start, start + r):
            code = code * (terms.n + 1) + counts[at]
        return run + code
    question = terms.memo.question
    question[0], question[1] = CELL, run
    for label in range(r):
        question[2 + label] = counts[start + label]
    recall(terms.memo, 2 + r)
    return terms.memo.answer[0]  # type: ignore[no-any-return]


@subroutine
def _whole_table(terms: Terms, counts: Integers, cells: int, k: int, q: int, r: int) -> int:
    question = terms.memo.question
    question[0], question[1], question[2], question[3] = TABLE, k, q, r
    for at in range(cells * r):
        question[4 + at] = counts[at]
    recall(terms.memo, 4 + cells * r)
    return terms.memo.answer[0]  # type: ignore[no-any-return]

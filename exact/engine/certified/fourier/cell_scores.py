"""A measure's score of many cells at once, as floats with a proved error.

A product measure is read through its logarithm, so that every score is a sum.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import arb

from exact.engine.certified.fourier.fft import Integers
from exact.engine.certified.rounding import SAFE, UNDERFLOW, Floats, gamma
from exact.errors import InputError
from exact.measures import LIKELIHOOD, Context, Measure
from exact.runtime.budget import checkpoint
from exact.runtime.progress import track
from exact.values import Factored, Value, ball, ln, working_precision

BITS = 128


class RoundedScores(NamedTuple):
    """Each of `values` is within `error` of the truth. An error of 0 says that all are exact."""

    values: Floats
    error: float


def cell_scores(
    measure: Measure, context: Context, theta: Fraction, zeros: Integers, ones: Integers
) -> RoundedScores:
    """The scores of cells with these class counts, in which the model believes `theta`."""

    def defined(a: int, b: int) -> arb:
        return _ball(measure, measure.of_cell(measure.binary_cell(context, a, b, theta)))

    if measure.split is not None:
        split = measure.split(context)
        parts = _looked_up(split.of_count, zeros), _looked_up(split.of_count, ones)
        return _added(*parts, _looked_up(lambda total: -split.of_total(total), zeros + ones))
    if measure == LIKELIHOOD:
        of_zeros = _looked_up(lambda a: defined(a, 0), zeros)
        return _added(of_zeros, _looked_up(lambda b: defined(0, b), ones))
    pairs = list(zip(zeros.tolist(), ones.tolist(), strict=True))
    return _rounded(lambda index: defined(*pairs[index]), range(len(pairs)))


def seconds_per_cell(measure: Measure) -> float:
    return 1e-7 if measure.split is not None or measure == LIKELIHOOD else 2e-5


def model_score(measure: Measure, context: Context) -> RoundedScores:
    term = measure.of_model(context)
    return _rounded(lambda _: _ball(measure, term), range(1))


def _ball(measure: Measure, score: Value | Factored) -> arb:
    if not isinstance(score, Factored):
        return ball(score)
    if score.is_zero:
        raise InputError(f"certified bounds need scores above 0, but {measure} gives 0 here")
    return ball(ln(score))


def _rounded(term: Callable[[int], arb], arguments: range) -> RoundedScores:
    values, error = np.empty(len(arguments)), 0.0
    with working_precision(BITS):
        for index, argument in enumerate(track(arguments, "cell scores")):
            checkpoint()
            known = term(argument)
            values[index] = nearest = float(known)
            gap = (known - nearest).abs_upper()
            if not gap.is_zero():  # An error must not underflow to 0, which would claim exactness.
                error = max(error, float(gap), UNDERFLOW)
    if not np.abs(values).max() + error < 1e100:
        raise InputError("certified bounds need scores below 1e100 in size")
    return RoundedScores(values, error * SAFE)


def _looked_up(term: Callable[[int], arb], counts: Integers) -> RoundedScores:
    least = int(counts.min())
    table = _rounded(term, range(least, int(counts.max()) + 1))
    return RoundedScores(table.values[counts - least], table.error)


def _added(*parts: RoundedScores) -> RoundedScores:
    size = sum(float(np.abs(part.values).max()) for part in parts)
    error = sum(part.error for part in parts) + gamma(len(parts)) * size
    return RoundedScores(np.sum([part.values for part in parts], axis=0), error * SAFE)

"""The choice of steps in the line search of Moré and Thuente (1994)."""

import math
from typing import NamedTuple

from exact.runtime.compiling import compiled


class Trial(NamedTuple):
    """A step along the line, with the function's value and slope there."""

    step: float
    value: float
    slope: float


@compiled()
def tilted(trial: Trial, slope: float) -> Trial:
    """The same trial of the function less a line through the origin with this slope."""
    return Trial(trial.step, trial.value - trial.step * slope, trial.slope - slope)


@compiled(error_model="numpy")
def next_step(
    best: Trial, other: Trial, trial: Trial, bracketed: bool, lowest: float, highest: float
) -> float:
    """The step to try after `trial`, by the paper's four cases.

    `best` has the least value before it. If `bracketed`, a minimum lies between that and `other`.
    """
    if trial.value > best.value:
        cubic, quadratic = _cubic_minimum(best, trial), _quadratic_minimum(best, trial)
        if abs(cubic - best.step) < abs(quadratic - best.step):
            return cubic
        return (cubic + quadratic) / 2

    limit = highest if trial.step > best.step else lowest
    turned = trial.slope * best.slope < 0
    if not turned and abs(trial.slope) >= abs(best.slope):
        return _cubic_minimum(trial, other) if bracketed else limit

    cubic = _cubic_minimum(trial, best)
    secant = trial.step + trial.slope / (trial.slope - best.slope) * (best.step - trial.step)
    if turned:
        return cubic if abs(cubic - trial.step) > abs(secant - trial.step) else secant

    if not (cubic - trial.step) * (trial.step - best.step) > 0:  # It has no minimum ahead.
        cubic = limit
    if not bracketed:
        farther = cubic if abs(cubic - trial.step) > abs(secant - trial.step) else secant
        return max(lowest, min(highest, farther))
    nearer = cubic if abs(cubic - trial.step) < abs(secant - trial.step) else secant
    limit = trial.step + 0.66 * (other.step - trial.step)
    return min(limit, nearer) if trial.step > best.step else max(limit, nearer)


@compiled(error_model="numpy")
def _cubic_minimum(one: Trial, other: Trial) -> float:
    """Where the cubic with these values and slopes has its local minimum; NaN if it has none."""
    length = other.step - one.step
    theta = 3 * (one.value - other.value) / length + one.slope + other.slope
    discriminant = theta * theta - one.slope * other.slope
    if discriminant <= 0:
        return math.nan
    root = math.copysign(math.sqrt(discriminant), length)
    return one.step + length * (root - one.slope + theta) / (2 * root - one.slope + other.slope)


@compiled(error_model="numpy")
def _quadratic_minimum(one: Trial, other: Trial) -> float:
    """Where the parabola with both values and the first slope has its minimum."""
    length = other.step - one.step
    return one.step + length * one.slope / ((one.value - other.value) / length + one.slope) / 2

"""L-BFGS on ELR's loss, compiled. Apart from rounding, it takes the steps of SciPy's L-BFGS-B."""

import math

import numpy as np

from exact.classifiers.learning.elr.line_search import Trial, next_step, tilted
from exact.classifiers.learning.elr.loss import Loss, evaluate, loss_of
from exact.runtime.arrays import Array
from exact.runtime.compiling import compiled

# Where a structure separates the classes there is no maximum, so these settings shape the result.
_MOST_ITERATIONS = 100
_SMALL_GRADIENT = 1e-4
_SMALL_GAIN = 1e-9
_MEMORY = 10
# A step must meet the strong Wolfe conditions with these two constants.
_DECREASE = 1e-3
_CURVATURE = 0.9
_MOST_TRIALS = 20
_NARROW_BRACKET = 0.1
_LONGEST_STEP = 1e10


@compiled()
def fit_rows(
    logits: Array,
    offsets: Array,
    row_sizes: Array,
    entries: Array,
    classes: Array,
    times: Array,
    chances: Array,
) -> None:
    """Write to `chances` the fitted probabilities of the table rows that the data reach.

    `logits` and `chances` run over the tables laid end to end. The rest is as in `loss_of`.
    """
    loss = loss_of(offsets, row_sizes, entries, classes, times)
    point = np.empty(len(loss.origins))
    for at, origin in enumerate(loss.origins):
        point[at] = logits[origin]
    if _minimize(loss, point) > 0:  # Without a step, rounding would only break the start's ties.
        evaluate(loss, point, np.empty(len(point)))
        for at, origin in enumerate(loss.origins):
            chances[origin] = loss.chances[at]


@compiled(error_model="numpy")
def _minimize(loss: Loss, point: Array) -> int:
    """Move `point` downhill, and give the number of iterations."""
    size = len(point)
    gradient = np.empty(size)
    direction = np.empty(size)
    new_point = np.empty(size)
    new_gradient = np.empty(size)
    # The latest changes of the point and of the gradient, and their products, stand in a ring.
    moves = np.empty((_MEMORY, size))
    changes = np.empty((_MEMORY, size))
    curvatures = np.empty(_MEMORY)
    stored = 0

    value = evaluate(loss, point, gradient)
    iterations = 0
    while iterations < _MOST_ITERATIONS and _largest(gradient) > _SMALL_GRADIENT:
        _find_direction(gradient, moves, changes, curvatures, stored, direction)
        origin = Trial(0.0, value, _dot(gradient, direction))
        step = 1.0 if iterations else 1 / math.sqrt(_dot(direction, direction))
        found = _search(loss, point, direction, origin, step, new_point, new_gradient)
        if found.step == 0:
            if stored == 0:
                break
            stored = 0  # The search starts again along the gradient.
            continue

        curvature = (found.slope - origin.slope) * found.step
        if curvature > -origin.slope * found.step * 2.0**-52:
            newest = stored % _MEMORY
            for at in range(size):
                moves[newest, at] = found.step * direction[at]
                changes[newest, at] = new_gradient[at] - gradient[at]
            curvatures[newest] = curvature
            stored += 1
        for at in range(size):
            point[at] = new_point[at]
            gradient[at] = new_gradient[at]
        iterations += 1
        if value - found.value <= _SMALL_GAIN * max(value, 1.0):
            break
        value = found.value
    return iterations


@compiled(error_model="numpy")
def _find_direction(
    gradient: Array, moves: Array, changes: Array, curvatures: Array, stored: int, direction: Array
) -> None:
    """Write the quasi-Newton direction to `direction`, by the two-loop recursion."""
    for at in range(len(gradient)):
        direction[at] = -gradient[at]
    if stored == 0:
        return
    oldest = max(0, stored - _MEMORY)
    shares = np.empty(_MEMORY)
    for age in range(stored - 1, oldest - 1, -1):
        pair = age % _MEMORY
        shares[pair] = _dot(moves[pair], direction) / curvatures[pair]
        _add(direction, -shares[pair], changes[pair])
    newest = (stored - 1) % _MEMORY
    scale = curvatures[newest] / _dot(changes[newest], changes[newest])
    for at in range(len(gradient)):
        direction[at] *= scale
    for age in range(oldest, stored):
        pair = age % _MEMORY
        correction = shares[pair] - _dot(changes[pair], direction) / curvatures[pair]
        _add(direction, correction, moves[pair])


@compiled(error_model="numpy")
def _search(
    loss: Loss,
    point: Array,
    direction: Array,
    origin: Trial,
    step: float,
    new_point: Array,
    new_gradient: Array,
) -> Trial:
    """The accepted trial, whose point and gradient are written out, or `origin` if none is."""
    if not origin.slope < 0:
        return origin
    required = _DECREASE * origin.slope
    best = other = origin
    bracketed = False
    first_stage = True
    lowest, highest = 0.0, 5 * step
    width, earlier_width = _LONGEST_STEP, 2 * _LONGEST_STEP
    for _ in range(_MOST_TRIALS):
        for at in range(len(point)):
            new_point[at] = point[at] + step * direction[at]
        value = evaluate(loss, new_point, new_gradient)
        trial = Trial(step, value, _dot(new_gradient, direction))
        decreased = value <= origin.value + step * required
        if decreased and abs(trial.slope) <= -_CURVATURE * origin.slope:
            return trial
        if bracketed and _exhausted(step, lowest, highest):
            return trial

        if decreased and trial.slope >= 0:
            first_stage = False
        tilt = required if first_stage and value <= best.value and not decreased else 0.0
        before, now = tilted(best, tilt), tilted(trial, tilt)
        step = next_step(before, tilted(other, tilt), now, bracketed, lowest, highest)
        if now.value > before.value:
            other = trial
            bracketed = True
        elif now.slope * before.slope < 0:
            best, other = trial, best
            bracketed = True
        else:
            best = trial

        if bracketed:
            lowest, highest = min(best.step, other.step), max(best.step, other.step)
            if highest - lowest >= 0.66 * earlier_width:
                step = (lowest + highest) / 2
            width, earlier_width = highest - lowest, width
            if _exhausted(step, lowest, highest):
                step = best.step
        else:
            lowest = step + 1.1 * (step - best.step)
            highest = step + 4 * (step - best.step)
        step = min(step, _LONGEST_STEP)
    return origin


@compiled()
def _exhausted(step: float, lowest: float, highest: float) -> bool:
    return not lowest < step < highest or highest - lowest <= _NARROW_BRACKET * highest


@compiled(fastmath={"reassoc"})
def _dot(one: Array, other: Array) -> float:
    total = 0.0
    for at in range(len(one)):
        total += one[at] * other[at]
    return total


@compiled()
def _add(total: Array, times: float, vector: Array) -> None:
    for at in range(len(total)):
        total[at] += times * vector[at]


@compiled()
def _largest(vector: Array) -> float:
    largest = 0.0
    for entry in vector:
        largest = max(largest, abs(entry))
    return largest

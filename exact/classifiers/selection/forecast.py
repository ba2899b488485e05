"""How long it takes to evaluate every count pattern. The work is counted, and not timed."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from exact.classifiers.selection.evaluation import Evaluator
from exact.classifiers.selection.problem import ClassifierProblem
from exact.errors import argument
from exact.runtime import rates
from exact.runtime.arrays import Array
from exact.runtime.budget import Cost, current_limits, require_size
from exact.values import rounded_text

_WORK_OF_BV = 5
_COUNTS_AT_ONCE, _TRIAL_PATTERNS, _MOST_TRIAL_ROWS = 1 << 21, 100, 10**4


def patterns_at_once(evaluator: Evaluator, states: int, rows: int) -> int:
    return min(evaluator.sets_at_once(rows), max(1, _COUNTS_AT_ONCE // states))


def require_few_states(problem: ClassifierProblem, states: int, size: int) -> None:
    """Refuse early, as if all these joint states were possible and no scores were close."""
    evaluator = Evaluator(problem)

    def cost(rows: int) -> Cost:
        return Cost(_patterns(states, rows) * _clear_seconds(problem, evaluator, states, rows))

    _require(cost, states, size)


def require_enumeration(
    problem: ClassifierProblem, states: Array, weights: Sequence[int], size: int
) -> None:
    """Refuse unless the patterns of `size` rows over these possible states fit the budget.

    Ties can cost several times all the rest, so a few random patterns show how common they are.
    """
    evaluator, allowed = Evaluator(problem), current_limits().seconds

    def cost(rows: int) -> Cost:
        patterns, bits = _patterns(len(weights), rows), rows * sum(weights).bit_length()
        at_once = patterns_at_once(evaluator, len(weights), rows)
        each = _clear_seconds(problem, evaluator, len(weights), rows, bits)
        each += rates.seconds(candidate_batch=len(problem.structures) / min(at_once, patterns))
        if allowed / 1000 < patterns * each <= allowed and rows <= _MOST_TRIAL_ROWS:
            trials = int(min(patterns / 200 + 8, _TRIAL_PATTERNS, at_once))
            each += _close_seconds(problem, states, rows, trials)
        return Cost(patterns * each, len(weights) * rows * (bits + rows * rows.bit_length()) / 8)

    _require(cost, len(weights), size)


def _patterns(states: int, rows: int) -> float:
    fewer, more = sorted((rows, states - 1))
    return math.comb(fewer + more, fewer) if fewer < 100 else math.inf


def _require(cost: Callable[[int], Cost], states: int, size: int) -> None:
    what = f"enumerating the training sets over {rounded_text(states, 6)} joint states"
    require_size(cost, size, what, f"or sample them, with {argument('runs')}")


def _clear_seconds(
    problem: ClassifierProblem, evaluator: Evaluator, states: int, rows: int, bits: int = 0
) -> float:
    """For a pattern whose scores floats can order. Its weight has that many `bits`."""
    lookups, entries, blanket_states = evaluator.entries(min(rows, states))
    measures, candidates = 1 + len(problem.procedure.measures), len(problem.structures)
    sums = (len(problem.procedure.criteria) + candidates) * 4
    length = 1 + bits / 1000
    return rates.seconds(
        classifier_lookup=lookups,
        classifier_entry=entries * measures + blanket_states + states * length,
        classifier_sum=sums * length,
        squared_row=rows**2,
    )


def _close_seconds(problem: ClassifierProblem, states: Array, rows: int, trials: int) -> float:
    """What exact arithmetic adds to an average pattern."""
    evaluator, generator, count = Evaluator(problem), np.random.default_rng(0), states.shape[1]
    # Under flat Dirichlet chances, every pattern is as likely as any other.
    patterns = generator.multinomial(rows, generator.dirichlet(np.ones(count), trials))
    evaluator.evaluate(evaluator.pattern_sets(states, patterns))
    lookups = evaluator.entries(min(rows, count))[0] / len(problem.structures)
    compared = sum(evaluator.compared.values()) + (_WORK_OF_BV - 1) * evaluator.compared["BV"]
    # The ties of a measure that adds are found only by working out its scores.
    adding = (str(measure) for measure in problem.procedure.measures if not measure.is_product)
    ordered = evaluator.ordered + sum(map(evaluator.compared.__getitem__, adding))
    seconds = rates.seconds(
        signature=compared,
        signature_lookup=compared * lookups,
        exact_criterion=ordered,
        exact_criterion_lookup=ordered * lookups,
    )
    return seconds / trials

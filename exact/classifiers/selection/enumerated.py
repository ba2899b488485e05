"""Every training set at once. Under 1S a training set matters only through its count pattern."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import combinations_with_replacement, product

from exact.classifiers.criteria.definitions import CRITERIA
from exact.classifiers.learning.procedure import Procedure
from exact.classifiers.selection.evaluation import (
    Candidates,
    ClassifierProblem,
    Evaluation,
    Evaluator,
)
from exact.classifiers.selection.rates import Selection
from exact.data.datasets import Row
from exact.errors import InputError, argument
from exact.networks.elimination import marginal
from exact.networks.network import Network
from exact.results import Method
from exact.runtime.budget import Cost, job, require_size
from exact.runtime.progress import track
from exact.values import Number, as_integer, rounded_text

_SECONDS_PER_CANDIDATE = 3e-4
_SECONDS_PER_SQUARED_ROW = 1e-9
_FEW_STATES = 1 << 12


@job()
def exact_selection(
    network: Network,
    class_name: str,
    rows: Number,
    structures: Candidates = None,
    procedure: Procedure | None = None,
) -> Selection:
    """Each criterion's exact chance of each pick, and its exact expected RMSE."""
    size = as_integer(rows, "rows", 1)
    problem = ClassifierProblem.of(network, class_name, structures, procedure)
    if (problem.procedure.split, problem.procedure.fit) != ("1s", "ofe"):
        raise InputError(
            "every training set can be enumerated only for 1S with OFE; sample instead"
        )
    states = math.prod(network.structure.sizes)
    # Impossible states make the job smaller, but finding them is quick only in a small network.
    _require_time(problem, len(_possible_rows(network)) if states <= _FEW_STATES else states, size)

    weights, evaluator = _possible_rows(network), Evaluator(problem)
    patterns = math.comb(len(weights) + size - 1, size)
    evaluations: Counter[Evaluation] = Counter()
    for sample in track(combinations_with_replacement(weights, size), "count patterns", patterns):
        evaluations[evaluator.evaluate(sample)[1]] += _pattern_weight(Counter(sample), weights)
    return _expectations(problem, size, patterns, evaluations)


def _possible_rows(network: Network) -> dict[Row, int]:
    """Each joint state of positive probability, with a weight in proportion to it."""
    structure = network.structure
    joint, _ = marginal(structure, network.tables, range(len(structure.variables)))
    states = product(*map(range, structure.sizes))
    return {row: weight for row, weight in zip(states, joint.values.flat, strict=True) if weight}


def _pattern_weight(counts: Counter[Row], weights: Mapping[Row, int]) -> int:
    orders = math.factorial(counts.total()) // math.prod(map(math.factorial, counts.values()))
    return orders * math.prod(weights[row] ** count for row, count in counts.items())


def _require_time(problem: ClassifierProblem, states: int, size: int) -> None:
    def cost(rows: int) -> Cost:
        fewer, more = sorted((rows, states - 1))
        patterns = math.comb(fewer + more, fewer) if fewer < 100 else math.inf
        each = len(problem.structures) * _SECONDS_PER_CANDIDATE + rows**2 * _SECONDS_PER_SQUARED_ROW
        return Cost(patterns * each)

    what = f"enumerating the training sets over {rounded_text(states, 6)} joint states"
    require_size(cost, size, what, f"or sample them, with {argument('runs')}")


def _expectations(
    problem: ClassifierProblem, size: int, patterns: int, evaluations: Counter[Evaluation]
) -> Selection:
    everything = evaluations.total()
    imperfect = {
        evaluation: weight for evaluation, weight in evaluations.items() if min(evaluation.errors)
    }
    picked = {evaluation: evaluation.picked_errors() for evaluation in evaluations}
    candidates = range(len(problem.structures))

    def mean(
        quantity: Callable[[Evaluation], Fraction], among: Mapping[Evaluation, int] = evaluations
    ) -> Fraction:
        weighted = sum(
            (quantity(evaluation) * weight for evaluation, weight in among.items()), Fraction()
        )
        return weighted / sum(among.values())

    def rmse(criterion: int) -> Fraction | None:
        if not imperfect:
            return None
        return mean(
            lambda evaluation: picked[evaluation][criterion] / min(evaluation.errors), imperfect
        )

    def picked_error(criterion: int) -> Fraction:
        return mean(lambda evaluation: picked[evaluation][criterion])

    def chances(criterion: int) -> tuple[Fraction, ...]:
        shares = [Fraction(0) for _ in candidates]
        for evaluation, weight in evaluations.items():
            for at in evaluation.picks[criterion]:
                shares[at] += Fraction(weight, len(evaluation.picks[criterion]))
        return tuple(share / everything for share in shares)

    def error(candidate: int) -> Fraction:
        return mean(lambda evaluation: evaluation.errors[candidate])

    return Selection(
        problem,
        size,
        Method.EXACT,
        patterns,
        rmse={name: rmse(at) for at, name in enumerate(CRITERIA)},
        picked_error={name: picked_error(at) for at, name in enumerate(CRITERIA)},
        picks={name: chances(at) for at, name in enumerate(CRITERIA)},
        errors=tuple(map(error, candidates)),
        least_error=mean(lambda evaluation: min(evaluation.errors)),
        perfect=1 - Fraction(sum(imperfect.values()), everything),
    )

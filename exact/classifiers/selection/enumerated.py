"""Every training set at once. Under 1S a training set matters only through its count pattern."""

import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import cast

import numpy as np
from flint import fmpq

from exact.classifiers.criteria.definitions import balanced_sum
from exact.classifiers.learning.prediction import tie_scale
from exact.classifiers.learning.procedure import Procedure
from exact.classifiers.selection.evaluation import Evaluations, Evaluator
from exact.classifiers.selection.forecast import (
    patterns_at_once,
    require_enumeration,
    require_few_states,
)
from exact.classifiers.selection.problem import Candidates, ClassifierProblem
from exact.classifiers.selection.rates import Selection
from exact.errors import InputError
from exact.networks.network import Network
from exact.results import Method
from exact.runtime.arrays import Array
from exact.runtime.budget import job
from exact.runtime.progress import track
from exact.values import Number, as_integer, quotient

_FEW_STATES = 1 << 12


@job()
def exact_selection(
    network: object,
    class_name: str,
    rows: Number,
    structures: Candidates = None,
    procedure: Procedure | None = None,
) -> Selection:
    """What each criterion picks, and at what cost, summed exactly over every training set.

    Args:
        network: the truth, as a Network or anything that `read_network` takes.
        class_name: the variable to predict.
        rows: the size of a training set.
        structures: the candidates, as Structures or DAGs such as "[C][B|C]". By default they are
            those of `structure_sequence`.
        procedure: how they are fitted and scored. It must be 1S with OFE, the default.

    Returns:
        A Selection of Fractions.

    Raises:
        InputError: for an unknown name, a faulty DAG or another procedure.
        BudgetError: if there are too many count patterns. It names the size that would fit.

    >>> exact_selection("example", "blight", 1, ["[blight]", "[spots|blight]"]).picks["CAIC"]
    (Fraction(1, 1), Fraction(0, 1))
    """
    size = as_integer(rows, "rows", 1)
    problem = ClassifierProblem.of(network, class_name, structures, procedure)
    if (problem.procedure.split, problem.procedure.fit) != ("1s", "ofe"):
        raise InputError(
            "every training set can be enumerated only for 1S with OFE; sample instead"
        )
    evaluator, sums = Evaluator(problem), _Sums(problem)
    joint_states = math.prod(problem.network.structure.sizes)
    # Impossible states make the job smaller, but finding them is quick only in a small network.
    if joint_states > _FEW_STATES:
        require_few_states(problem, joint_states, size)
    states, weights = _possible_rows(problem.network)
    require_enumeration(problem, states, weights, size)

    from exact.engine.patterns.walk import pattern_count, weighted_batches  # Slow to import.

    at_once = patterns_at_once(evaluator, len(weights), size)
    batches = math.ceil(pattern_count(weights, size) / at_once)
    for patterns, ways in track(
        weighted_batches(weights, size, at_once), "count patterns", batches
    ):
        sums.add(evaluator.evaluate(evaluator.pattern_sets(states, patterns)), ways)
    return sums.selection(size, evaluator.truth.denominator)


def _possible_rows(network: Network) -> tuple[Array, list[int]]:
    """The joint states of positive probability, a column each, and weights in proportion."""
    sizes = network.structure.sizes
    weights = network.eliminator.marginal(range(len(sizes)))[0].values.ravel()
    possible = np.flatnonzero(weights)
    strides = np.cumprod([1, *sizes[:0:-1]])[::-1, np.newaxis]
    states = possible // strides % np.array(sizes)[:, np.newaxis]
    return states, (weights[possible] // math.gcd(*weights)).tolist()


class _Sums:
    """Integer sums over count patterns, each weighted in proportion to its probability."""

    def __init__(self, problem: ClassifierProblem) -> None:
        self._problem, self._patterns = problem, 0
        criteria, candidates = len(problem.procedure.criteria), len(problem.structures)
        self._scale = tie_scale(candidates)
        self._picks = np.zeros((criteria, candidates), object)
        self._errors = np.zeros(candidates, object)
        # For each least error: the weight of its patterns, and each criterion's weighted error.
        self._by_least: defaultdict[int, Array] = defaultdict(lambda: np.zeros(1 + criteria, "O"))

    def add(self, found: Evaluations, weights: Array) -> None:
        self._patterns += len(weights)
        shares = weights * (self._scale // found.ties.astype(object))
        everywhere = np.broadcast_to(shares[:, np.newaxis], found.picks.shape)
        self._picks += everywhere.sum(axis=2, where=found.picks, initial=0)
        self._errors += found.errors @ weights
        columns, members = np.vstack([weights, shares * found.picked]), defaultdict(list)
        for at, least in enumerate(found.least.tolist()):
            members[least].append(at)
        for least, own in members.items():
            self._by_least[least] += columns[:, own].sum(axis=1)

    def selection(self, rows: int, denominator: int) -> Selection:
        """The expectations, given the `denominator` of the errors."""
        names, scale = self._problem.procedure.criteria, self._scale
        total, *picked = np.sum(list(self._by_least.values()), axis=0)
        imperfect = {least: sums for least, sums in self._by_least.items() if least}
        kept = sum(sums[0] for sums in imperfect.values())

        def rmse(at: int) -> Fraction | None:
            if not imperfect:
                return None
            ratios = np.array([fmpq(sums[1 + at], least) for least, sums in imperfect.items()])
            mean = cast(fmpq, balanced_sum(ratios)) / (kept * scale)
            return quotient(mean.p, mean.q)

        def means(sums: Iterable[int], unit: int) -> tuple[Fraction, ...]:
            return tuple(Fraction(own, total * unit) for own in sums)

        least_error = sum(least * sums[0] for least, sums in imperfect.items())
        return Selection(
            self._problem,
            rows,
            Method.EXACT,
            self._patterns,
            rmse={name: rmse(at) for at, name in enumerate(names)},
            picked_error=dict(zip(names, means(picked, scale * denominator), strict=True)),
            picks={name: means(own, scale) for name, own in zip(names, self._picks, strict=True)},
            errors=means(self._errors.tolist(), denominator),
            least_error=Fraction(least_error, total * denominator),
            perfect=1 - Fraction(kept, total),
        )

"""Candidates on many training sets at once: what each criterion picks, and what that costs."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from exact.classifiers.criteria.definitions import (
    BiasAndVariance,
    Criterion,
    LogLoss,
    Misclassified,
)
from exact.classifiers.criteria.folds import TrainingSets
from exact.classifiers.criteria.measured import Measured
from exact.classifiers.learning.elr import WEIGHT_BITS
from exact.classifiers.learning.fitting import Training
from exact.classifiers.learning.prediction import EXACT_IN_FLOATS, SAFE_BITS, predictions
from exact.classifiers.learning.procedure import FOLDS
from exact.classifiers.learning.tallies import Tallies
from exact.classifiers.selection.problem import ClassifierProblem
from exact.classifiers.truth import ClassJoint, class_position
from exact.data.counts import Row
from exact.errors import InputError
from exact.measures import Measure
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.runtime.arrays import Array
from exact.runtime.budget import checkpoint
from exact.runtime.caching import cached_property

# Under ELR, log-likelihoods this close differ only by where the optimizer stopped.
_NUMERICAL_TIE = 1e-3
_LARGEST_RATIO = 10**100
_ENTRIES_AT_ONCE, _ELR_SETS_AT_ONCE, _EXACT_SETS_AT_ONCE = 1 << 21, 50, 500
_Exact = TypeVar("_Exact")


@dataclass(frozen=True)
class Evaluations:
    """`picks` is indexed by criterion, candidate and set.

    The true `errors`, by candidate and set, are exact numerators over each set's denominator.
    """

    errors: Array
    denominators: Array
    picks: Array

    @cached_property
    def least(self) -> Array:
        return np.asarray(self.errors.min(axis=0))

    @cached_property
    def ties(self) -> Array:
        """How many candidates share each criterion's pick."""
        return np.asarray(self.picks.sum(axis=1))

    @cached_property
    def picked(self) -> Array:
        """The sum of their errors."""
        errors = np.broadcast_to(self.errors, self.picks.shape)
        return np.asarray(errors.sum(axis=1, where=self.picks, initial=0))

    def picked_errors(self) -> Array:
        """Each criterion's true error on each set, as the nearest float."""
        return np.asarray(self.picked / (self.ties * self.denominators), float)

    def relative_errors(self) -> Array:
        """The same over the least error, for the sets in which that is not 0."""
        imperfect = self.least != 0
        picked, least = self.picked[:, imperfect], (self.ties * self.least)[:, imperfect]
        if (picked > least * _LARGEST_RATIO).any():
            raise InputError(
                "the least error is so near 0 that a relative error passes 1e100; "
                "it cannot be sampled"
            )
        return np.asarray(picked / least, float)


class Evaluator:
    """Floats with proved errors order most candidates, and exact arithmetic settles the rest.

    For forecasts, `compared` counts each criterion's scores that were tested for an exact tie,
    and `ordered` all those that then proved unequal.
    """

    def __init__(self, problem: ClassifierProblem) -> None:
        self._problem, self._structures = problem, problem.structures
        self.target = class_position(problem.network, problem.class_name)
        self._blankets = [structure.blanket_of(self.target) for structure in self._structures]
        self.criteria = dict(zip(problem.procedure.criteria, _criteria(problem), strict=True))
        self.compared, self.ordered = dict.fromkeys(self.criteria, 0), 0

    @cached_property
    def truth(self) -> ClassJoint:
        return self._joint(self._problem.network)

    def _joint(self, network: Network) -> ClassJoint:
        return ClassJoint(network, self._problem.class_name, self._blankets)

    def training_sets(self, sets: Sequence[Sequence[Row]]) -> TrainingSets:
        return TrainingSets.of(sets, self._problem.procedure, self.target)

    def pattern_sets(self, states: Array, patterns: Array) -> TrainingSets:
        """Undivided sets, given as in `Tallies.of_patterns`."""
        tallies = Tallies.of_patterns(states, patterns)
        return TrainingSets(Training(tallies, self._problem.procedure.smoothing, self.target))

    def entries(self, rows: int) -> tuple[int, int, int]:
        """The work for one set: entries looked up, entries of tables, and states of blankets."""
        sizes = self._problem.network.structure.sizes
        families = {
            (child, given): structure.row_count(child) * sizes[child]
            for structure in self._structures
            for child, given in enumerate(structure.parents)
        }
        touching = sum(len(each.tables_touching(self.target)) for each in self._structures)
        lookups = min(rows, math.prod(sizes)) * sizes[self.target] * (len(families) + touching)
        states = sum(math.prod(sizes[at] for at in (self.target, *own)) for own in self._blankets)
        return lookups, sum(families.values()), states

    def sets_at_once(self, rows: int) -> int:
        """How many sets of this size to evaluate together, in little memory and time."""
        procedure = self._problem.procedure
        lookups, tables, states = self.entries(rows)
        drawn = rows * len(self._structures[0].variables)
        fits = FOLDS + 1 if procedure.split == "5cv" else 1
        most = max(1, _ENTRIES_AT_ONCE // (lookups + (drawn + tables) * fits + states // 4))
        return min(most, _ELR_SETS_AT_ONCE) if procedure.numerical else most

    def evaluate(self, sets: TrainingSets, truths: Sequence[Network] = ()) -> Evaluations:
        """`truths` has the true network of each set, unless that is the problem's for all."""
        count, by_elr = sets.whole.tallies.sets, self._problem.procedure.numerical
        joints = [(slice(at, at + 1), self._joint(truth)) for at, truth in enumerate(truths)]
        joints = joints or [(slice(count), self.truth)]
        errors, denominators = np.empty((len(self._blankets), count), object), np.empty(count, "O")
        for own, structure, blanket in zip(errors, self._structures, self._blankets, strict=True):
            checkpoint()
            predicted = predictions(structure, sets.whole.touching(structure, by_elr))
            for part, joint in joints:
                own[part] = joint.errors(blanket, predicted[:, :, part])
                denominators[part] = joint.denominator
        picks = np.array([self._picks(name, sets) for name in self.criteria])
        return Evaluations(errors, denominators, picks)

    def _picks(self, name: str, sets: TrainingSets) -> Array:
        """Whether each candidate has the least score on each set."""
        criterion, count = self.criteria[name], sets.whole.tallies.sets
        numerical = isinstance(criterion, LogLoss) and criterion.by_elr
        if isinstance(criterion, Measured | Misclassified) or self._suits_floats(sets):
            lower, upper = self._bounds(criterion, sets)
        elif numerical:
            exact = sets.exactly(np.arange(count))
            scores = [criterion.scores(exact, structure) for structure in self._structures]
            lower = upper = np.array(scores, float)
        else:
            lower, upper = np.zeros((2, len(self._structures), count))
        # Written so that a bound that is not a number excludes nothing.
        rivals = ~(lower > upper.min(axis=0) + (_NUMERICAL_TIE if numerical else 0))
        if not numerical and not isinstance(criterion, Misclassified):
            self._settle(name, sets, rivals)
        return np.asarray(rivals)

    def _bounds(self, criterion: Criterion, sets: TrainingSets) -> Array:
        bounds = []
        for structure in self._structures:
            checkpoint()
            with np.errstate(invalid="ignore", over="ignore", under="ignore"):
                bounds.append(criterion.enclose(sets, structure))
        return np.array(bounds).swapaxes(0, 1)

    def _settle(self, name: str, sets: TrainingSets, rivals: Array) -> None:
        """Where several rivals remain, keep those whose exact score is the least."""
        criterion = self.criteria[name]
        close = rivals & (rivals.sum(axis=0) > 1)
        self.compared[name] += int(close.sum())
        for at, signatures in self._exactly(criterion.signatures, sets, close).items():
            if signatures.count(signatures[0]) == len(signatures):
                close[:, at] = False
        self.ordered += int(close.sum())
        for at, scores in self._exactly(criterion.scores, sets, close).items():
            # Only a product of 0 has a float for its score, and that is infinite.
            finite = [score for score in scores if not isinstance(score, float)]
            lowest = -math.inf if -math.inf in scores else min(finite)
            rivals[close[:, at], at] = [score == lowest for score in scores]

    def _exactly(
        self,
        compute: Callable[[TrainingSets, Structure], Sequence[_Exact]],
        sets: TrainingSets,
        wanted: Array,
    ) -> dict[int, list[_Exact]]:
        """For each set, what `compute` gives for those of its candidates that are `wanted`."""
        found = defaultdict(list)
        for structure, own in zip(self._structures, map(np.flatnonzero, wanted), strict=True):
            for start in range(0, len(own), _EXACT_SETS_AT_ONCE):
                checkpoint()
                some = own[start : start + _EXACT_SETS_AT_ONCE]
                values = compute(sets.exactly(some), structure)
                for at, value in zip(some.tolist(), values, strict=True):
                    found[at].append(value)
        return found

    def _suits_floats(self, sets: TrainingSets) -> bool:
        """Whether every weight is exact as a float, and no product of chances can underflow."""
        total = sets.whole.largest_total(max(self._structures[0].sizes))
        bits = max(total.bit_length(), (WEIGHT_BITS + 1) * self._problem.procedure.numerical)
        tables = max(len(each.tables_touching(self.target)) for each in self._structures)
        return total < EXACT_IN_FLOATS and bits * tables <= SAFE_BITS


def _criteria(problem: ClassifierProblem) -> list[Criterion]:
    """In the order of the procedure's `criteria`."""
    procedure, others = problem.procedure, len(problem.network.structure.variables) - 1
    by_elr, whole_blanket = procedure.numerical, procedure.penalty == "blanket"
    measures = [
        each.using(features=max(others, 1))
        if "features" in each.options and each.features is None
        else each
        for each in procedure.measures
    ]
    return [
        LogLoss(conditional=False, charge="one", by_elr=by_elr),
        LogLoss(conditional=False, charge="log", by_elr=by_elr),
        _marginal_likelihood(procedure.prior),
        LogLoss(conditional=True, charge="one", by_elr=by_elr, whole_blanket=whole_blanket),
        LogLoss(conditional=True, charge="log", by_elr=by_elr, whole_blanket=whole_blanket),
        Misclassified(by_elr),
        BiasAndVariance(),
        LogLoss(conditional=True, charge="none", by_elr=by_elr),
        *map(Measured, measures),
    ]


@lru_cache(maxsize=1)  # Every batch of an experiment meets the same cells.
def _marginal_likelihood(prior: Measure) -> Measured:
    return Measured(prior, prior=True)

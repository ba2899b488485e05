"""The joint law of two models whose first parents are the same features.

Within one state of the shared parents the models' other parents are disjoint, so their scores
are independent given the class count. The states then multiply as cells do.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from exact.engine.helman.joint.laws import ListedLaw
from exact.engine.helman.tables.cell_groups import CellGroup
from exact.engine.helman.tables.series import Series, cell_series, polynomial, product_series, terms
from exact.engine.helman.tables.weights import Weight, WeightScale
from exact.models import Groups, Model
from exact.problems import ModelProblem
from exact.runtime.budget import checkpoint
from exact.scoring.cell_keys import CellKeys, ScoreKeys, score_keys
from exact.values import Value
from exact.values.symbolic import Theta

_Weights = dict[tuple[int | None, int | None], Weight]  # By key; None is the score 0.


def shared_law(problem: ModelProblem) -> ListedLaw:
    measure, truth, rival = problem.measure, problem.truth, problem.rival
    n, shared = problem.n, problem.shared
    rival_cells = rival.cells >> shared
    scaling = WeightScale.of(truth, n, rival_cells)
    states = _States(_kinds_of_state(truth, rival, shared), scaling, n)
    ours, theirs = score_keys(measure, truth, n), score_keys(measure, rival, n)
    weights = _with_zeros(states, ours, theirs)
    truth_levels = _levels(ours, {key for key, _ in weights})
    rival_levels = _levels(theirs, {key for _, key in weights})
    rows: dict[int | None, dict[int, Weight]] = {key: {} for key in truth_levels}
    columns = {key: index for index, key in enumerate(rival_levels)}
    for (truth_key, rival_key), weight in weights.items():
        rows[truth_key][columns[rival_key]] = weight
    return ListedLaw(
        scaling,
        (truth.cells * scaling.scale * rival_cells) ** n,
        tuple(truth_levels.values()),
        tuple(rival_levels.values()),
        list(rows.values()),
    )


@dataclass(frozen=True)
class _States:
    """How many states of the shared parents hold each pair of (truth's cells, rival's cells)."""

    kinds: Counter[tuple[Groups, Groups]]
    scaling: WeightScale
    n: int

    def weights(self, ours: ScoreKeys | None, theirs: ScoreKeys | None) -> _Weights:
        """Weights by pair of keys, leaving out scores of 0. An unscored side has the key None."""
        tables = [self._keys(theirs, theta) for _, groups in self.kinds for theta, _ in groups]
        largest = max(key or 0 for table in tables for row in table for key in row)
        stride = self.n * largest + 1
        factors = [
            (self._state_series(ours, theirs, kind, stride), count)
            for kind, count in self.kinds.items()
        ]
        return {
            (exponent // stride if ours else None, exponent % stride if theirs else None): weight
            for exponent, weight in terms(product_series(factors, [self.n])[0])
        }

    def _state_series(
        self,
        ours: ScoreKeys | None,
        theirs: ScoreKeys | None,
        kind: tuple[Groups, Groups],
        stride: int,
    ) -> Series:
        truth = self._by_class_count(
            [
                CellGroup(count, *self.scaling.class_weights(theta), self._keys(ours, theta))
                for theta, count in kind[0]
            ]
        )
        rival = self._by_class_count(
            [CellGroup(count, 1, 1, self._keys(theirs, theta)) for theta, count in kind[1]]
        )
        series = []
        for rows in range(self.n + 1):
            total = polynomial({})
            for ones, weights in truth[rows].items():
                checkpoint()
                given_labels = {k: w // comb(rows, ones) for k, w in rival[rows][ones].items()}
                spread = {key * stride: weight for key, weight in weights.items()}
                total += polynomial(spread) * polynomial(given_labels)
            series.append(total)
        return series

    def _by_class_count(self, groups: list[CellGroup]) -> list[dict[int, dict[int, Weight]]]:
        """[rows][ones][key] for the cells of one model within one state."""
        factors = [(cell_series(group), group.count) for group in groups]
        tables: list[dict[int, dict[int, Weight]]] = []
        for coefficient in product_series(factors, range(self.n + 1)):
            tables.append(defaultdict(dict))
            for exponent, weight in terms(coefficient):
                key, ones = divmod(exponent, self.n + 1)
                tables[-1][ones][key] = weight
        return tables

    def _keys(self, keyed: ScoreKeys | None, theta: Theta) -> CellKeys:
        return keyed.keys(theta) if keyed else tuple((0,) * (r + 1) for r in range(self.n + 1))


def _kinds_of_state(truth: Model, rival: Model, shared: int) -> Counter[tuple[Groups, Groups]]:
    # For two symmetric models only a state's parity matters, so states 0 and 1 stand for all.
    listed = 2 if truth.pr is not None and rival.pr is not None else 1 << shared
    kinds: Counter[tuple[Groups, Groups]] = Counter()
    for state in range(listed):
        kind = truth.groups_within(shared, state), rival.groups_within(shared, state)
        kinds[kind] += (1 << shared) // listed
    return kinds


def _with_zeros(states: _States, ours: ScoreKeys, theirs: ScoreKeys) -> _Weights:
    """A side scores 0 with its unscored weight less the weight of all its other scores."""
    weights = states.weights(ours, theirs)
    if theirs.has_zero:
        weights |= _less(states.weights(ours, None), weights, keep=0)
    if ours.has_zero:
        unscored = states.weights(None, theirs)
        if theirs.has_zero:
            unscored |= _less(states.weights(None, None), unscored, keep=0)
        weights |= _less(unscored, weights, keep=1)
    return weights


def _less(totals: _Weights, parts: _Weights, keep: int) -> _Weights:
    """`totals` minus `parts` summed over the side that is not kept."""
    rest = dict(totals)
    for keys, weight in parts.items():
        rest[(keys[0], None) if keep == 0 else (None, keys[1])] -= weight
    return {keys: weight for keys, weight in rest.items() if weight}


def _levels(keyed: ScoreKeys, keys: set[int | None]) -> dict[int | None, Value]:
    levels: dict[int | None, Value] = {None: Fraction(0)} if None in keys else {}
    levels.update(keyed.levels(key for key in keys if key is not None).items())
    return levels

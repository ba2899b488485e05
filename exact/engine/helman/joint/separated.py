"""The joint law of two scores that share some parents, as a sum over those parents' states.

Both scores add over the states, so each state has a series in its number of rows, and the states
multiply as cells do.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from exact.engine.helman.joint.laws import ListedLaw
from exact.engine.helman.tables.cell_groups import cell_groups
from exact.engine.helman.tables.series import (
    Series,
    by_class_count,
    polynomial,
    product_series,
    terms,
)
from exact.engine.helman.tables.weights import Weight, WeightScale
from exact.models import Groups, shared_states
from exact.problems import ModelProblem
from exact.runtime.budget import checkpoint
from exact.scoring.cell_keys import CellKeys, ScoreKeys, score_keys
from exact.values import Value
from exact.values.symbolic import Theta

# From each side's keys, or None for a side that is not scored, to each kind of state's series and
# the number of such states. An exponent is our key times the stride, plus theirs. A dataset on
# which either side scores 0 is left out.
States: TypeAlias = Callable[[ScoreKeys | None, ScoreKeys | None, int], list[tuple[Series, int]]]
_Weights: TypeAlias = dict[tuple[int | None, int | None], Weight]  # By key; None is the score 0.


def separated_law(
    states: States, ours: ScoreKeys, theirs: ScoreKeys | None, scaling: WeightScale, whole: int
) -> ListedLaw:
    """The weights add up to `whole`. Without `theirs`, the second score is always 0."""

    def weights(first: ScoreKeys | None, second: ScoreKeys | None) -> _Weights:
        stride = second.span if second else 1
        factors = states(first, second, stride)
        (total,) = product_series(factors, [len(factors[0][0]) - 1])
        return {
            (exponent // stride if first else None, exponent % stride if second else None): weight
            for exponent, weight in terms(total)
        }

    # A side scores 0 with its unscored weight less the weight of all its other scores.
    found = weights(ours, theirs)
    if theirs and theirs.has_zero:
        found |= _less(weights(ours, None), found, keep=0)
    if ours.has_zero:
        unscored = weights(None, theirs)
        if theirs and theirs.has_zero:
            unscored |= _less(weights(None, None), unscored, keep=0)
        found |= _less(unscored, found, keep=1)
    rows, columns = _levels(ours, {key for key, _ in found}), _levels(theirs, {k for _, k in found})
    return ListedLaw.of(found, rows, columns, scaling, whole)


def shared_law(problem: ModelProblem) -> ListedLaw:
    """Within one state, the models' scores are independent given the class count."""
    measure, truth, rival, n = problem.measure, problem.truth, problem.rival, problem.n
    rival_cells = rival.cells >> problem.shared
    scaling = WeightScale.of(truth, n, rival_cells)

    def unscored(_: Theta) -> CellKeys:
        return tuple((0,) * (rows + 1) for rows in range(n + 1))

    def states(
        ours: ScoreKeys | None, theirs: ScoreKeys | None, stride: int
    ) -> list[tuple[Series, int]]:
        def series(true_cells: Groups, rival_cells: Groups) -> Series:
            first = cell_groups(true_cells, ours.keys if ours else unscored, scaling)
            second = cell_groups(rival_cells, theirs.keys if theirs else unscored, None)
            found = []
            for own, other in zip(
                by_class_count(first, False), by_class_count(second, True), strict=True
            ):
                checkpoint()
                pairs = zip(own, other, strict=True)
                found.append(sum((a.inflate([stride]) * b for a, b in pairs), polynomial({})))
            return found

        kinds = shared_states([truth, rival], problem.shared)
        return [(series(*kind), count) for kind, count in kinds.items()]

    keys = score_keys(measure, truth, n), score_keys(measure, rival, n)
    return separated_law(states, *keys, scaling, (truth.cells * scaling.scale * rival_cells) ** n)


def _less(totals: _Weights, parts: _Weights, keep: int) -> _Weights:
    """`totals` minus `parts` summed over the side that is not kept."""
    rest = dict(totals)
    for keys, weight in parts.items():
        rest[(keys[0], None) if keep == 0 else (None, keys[1])] -= weight
    return {keys: weight for keys, weight in rest.items() if weight}


def _levels(keyed: ScoreKeys | None, keys: set[int | None]) -> dict[int | None, Value]:
    levels: dict[int | None, Value] = {None: Fraction(0)} if None in keys else {}
    if keyed:
        levels.update(keyed.levels(key for key in keys if key is not None).items())
    return levels

"""Laws computed when first needed, and only as far as a question needs them."""

from typing import Any, Generic, TypeVar

from exact.engine.helman import JointLaw, Odds, ScorePairs, Scores, Worst, joint_law, score_pairs
from exact.measures import LOWER, Measure
from exact.problems import ModelProblem, NetworkProblem
from exact.values import LogSum, Number, Value, as_value, score_window

# Below this N a whole table is as quick as a cut one, and it serves every later question.
_LEAST_ROWS_TO_CUT = 15

Solved = TypeVar("Solved", JointLaw, ScorePairs)


class LazyLaw(Generic[Solved]):
    """`few` is `Scores.FEW` for a problem's law, or `Odds.FEW` for its score pairs."""

    def __init__(self, problem: ModelProblem | NetworkProblem, few: Scores | Odds) -> None:
        self._problem, self._few = problem, few
        self._whole: Solved | None = None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return LazyLaw, (self._problem, self._few)  # FLINT's matrices do not pickle.

    def whole(self, need: Scores | Odds | None = None) -> Solved:
        self._whole = self._solved(need or self._few, (None, None), self._whole)
        return self._whole

    def reaching(self, first: Number | LogSum, second: Number | LogSum) -> Solved:
        """Complete at least for these two scores and all better ones."""
        problem = self._problem
        can_cut = isinstance(problem, ModelProblem) and not problem.shared
        if self._whole is not None or not can_cut or problem.n < _LEAST_ROWS_TO_CUT:
            return self.whole()
        exact = as_value(first), as_value(second)
        rounded = _worst(problem.measure, first), _worst(problem.measure, second)
        cut = self._solved(self._few, exact)
        law = cut.forward if isinstance(cut, ScorePairs) else cut
        found = exact[0] in law.truth_levels and exact[1] in law.rival_levels
        return cut if found or rounded == exact else self._solved(self._few, rounded)

    def _solved(self, need: Any, worst: Worst, known: Any = None) -> Solved:
        find: Any = joint_law if isinstance(need, Scores) else score_pairs
        solved: Solved = find(self._problem, need, worst, known)
        return solved


def _worst(measure: Measure, typed: Number | LogSum) -> Value:
    """The worst level that `typed` might stand for. A product's levels are all rational."""
    low, high = score_window(typed, rational=measure.is_product)
    return high if measure.better is LOWER else low

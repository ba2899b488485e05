"""The rows that the whole graph needs, and whether the search is why none are enough."""

from dataclasses import replace
from operator import itemgetter

from exact.analysis.edges.chances import ends
from exact.analysis.recovery.laws import Recovering, Search
from exact.analysis.recovery.mistakes import Mistakes
from exact.analysis.recovery.rows import RecoveryRow, row_of
from exact.analysis.target_search import Goal, TargetSearch
from exact.engine.law import Law
from exact.engine.planner import Accuracy, Allowance, Patience, Shortfall, required
from exact.networks.truths import Truth
from exact.rules.combined import Outscored
from exact.values import Chance

_ROUGH_RUNS = 50
_DIAGNOSIS = Accuracy(runs=200)
_DIAGNOSIS_SECONDS = 20.0


class GraphTarget:
    """A `goal` for the chance that a `search` ends `within` some distance of the `truth`."""

    def __init__(
        self, truth: Truth, search: Search, goal: Goal, within: int, accuracy: Accuracy
    ) -> None:
        self._recovering = Recovering(truth, [search])
        self._search = search
        self._goal = goal
        self._within = within
        self._accuracy = accuracy

    def row(self, allowance: Allowance) -> RecoveryRow:
        """Raises BudgetError if a chance on the way is out of reach."""
        target, most = self._goal
        search = TargetSearch(
            self._law, self._is_near, target, self._accuracy, allowance, _ROUGH_RUNS
        )
        n, law, rungs = search.size(most)
        outscored = None if n else self._outscored(law, allowance)
        return self._row(n or most, law)._replace(n=n, ladder=rungs, p_outscored=outscored)

    def row_without_size(self, at: int, allowance: Allowance) -> RecoveryRow:
        """The chances `at` one size, where no size can be named."""
        law = required(self._law(at, self._accuracy, allowance, Patience()))
        return self._row(at, law)._replace(n=None)

    def _row(self, n: int, law: Law[Mistakes]) -> RecoveryRow:
        row = row_of(self._recovering, self._search, n, law)
        return row._replace(p_within=law.probability(self._is_near))

    def _is_near(self, mistakes: Mistakes) -> bool:
        return len(mistakes) <= self._within

    def _law(
        self, n: int, accuracy: Accuracy, allowance: Allowance, patience: Patience
    ) -> Law[Mistakes] | Shortfall:
        found = self._recovering.laws(n, accuracy, allowance, patience)
        return found if isinstance(found, Shortfall) else found[0].map(itemgetter(0))

    def _outscored(self, last: Law[Mistakes], allowance: Allowance) -> Chance | None:
        """The chance that the climb stops short of the truth's score, if that is the limit.

        It is if that chance alone rules out the target, and half the rows do no worse.
        """
        recovering, measure, (target, most) = self._recovering, self._search.measure, self._goal
        if self._search.kind != "climb" or not measure or most < 2:
            return None
        accuracy = replace(_DIAGNOSIS, seed=self._accuracy.seed)
        fewer = self._law(most // 2, accuracy, allowance.part(_DIAGNOSIS_SECONDS), Patience(0))
        if isinstance(fewer, Shortfall):
            return None
        if ends(fewer.probability(self._is_near))[1] < ends(last.probability(self._is_near))[0]:
            return None
        rule = Outscored(
            self._search.rule(recovering.variables),
            measure,
            recovering.dag,
            lambda dag: not self._is_near(recovering.marking.mistakes(dag)),
        )
        law = recovering.sampled(rule, most, accuracy, allowance.part(_DIAGNOSIS_SECONDS))
        if isinstance(law, Shortfall) or ends(law.chance(True))[0] <= 1 - target:
            return None
        return law.chance(True)

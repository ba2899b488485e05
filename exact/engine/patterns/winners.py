"""Who wins a problem, and how often, by its count patterns."""

import math
from fractions import Fraction
from typing import TypeAlias

from exact.engine.patterns.judge import Judge
from exact.engine.patterns.layout import MOST_PLACES, Layout
from exact.engine.patterns.sums import Bounds, Patterns
from exact.engine.patterns.symmetry import symmetries
from exact.measures.families import is_built_in
from exact.networks.joints import JointStates
from exact.problems import Problem
from exact.runtime import budget
from exact.runtime.budget import Cost

Winners: TypeAlias = tuple[int, ...]

MOST_ROWS = 10**6
_SECONDS_PER_ADDITION = 2.5e-10
_SECONDS_PER_PART = 1.6e-9
_SECONDS_PER_ENTRY = 6e-5
_SECONDS_PER_OWN_ENTRY = 2e-4
_BYTES_PER_PLACE = 12
_BYTES_PER_OWN_ENTRY = 1000


class Listing:
    """A problem's joint states and count patterns. Making one does no long work."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        families = [family for each in problem.candidates for family in each.families]
        self._joint = JointStates.of(problem.truth, families)
        # A user's measure may treat one class unlike another.
        fixed = set() if is_built_in(problem.measure) else {family.child for family in families}
        self._group = symmetries(self._joint, fixed)

    def cost(self, n: int, tolerance: Fraction | None = None) -> Cost:
        """The forecast at n rows, for `exact` or with a `tolerance` for `certified`."""
        patterns = self._patterns(n)
        if n > MOST_ROWS or patterns.count(tolerance) > 1e15:
            return Cost(math.inf)
        layout = self._layout(n)
        if layout.size > MOST_PLACES:
            return Cost(math.inf, math.inf)
        parts = int(layout.first_parts[-1])
        additions = layout.additions + 3 * layout.candidates.size
        each = _SECONDS_PER_ADDITION * additions + _SECONDS_PER_PART * parts
        entries = min(layout.size, patterns.count(tolerance) * parts)
        if tolerance and self._problem.measure.is_local:  # Counts stay near their means.
            spans = (s.cells * (9 * math.sqrt(n / s.cells / s.r) + 2) ** s.r for s in layout.shapes)
            entries = min(entries, sum(spans))
        scoring = Cost(entries * _SECONDS_PER_ENTRY)
        if not self._problem.measure.split:
            scoring = Cost(entries * _SECONDS_PER_OWN_ENTRY, entries * _BYTES_PER_OWN_ENTRY)
        table = Cost(bytes=_BYTES_PER_PLACE * layout.size)
        return patterns.cost(each, tolerance) + scoring + table

    @budget.job()
    def exact(self) -> dict[Winners, Fraction]:
        """The chance of each set of candidates that shares the win."""
        judge = self._judge(None)
        chances = self._patterns(self._problem.n).exact(judge)
        return {judge.winners[label]: chance for label, chance in chances.items()}

    @budget.job()
    def certified(self, tolerance: Fraction) -> Bounds[Winners]:
        """Lower bounds on those chances, which leave at most `tolerance` unassigned."""
        judge = self._judge(tolerance)
        bounds = self._patterns(self._problem.n).certified(judge, tolerance)
        lower = {judge.winners[label]: chance for label, chance in bounds.lower.items()}
        return Bounds(lower, bounds.missing)

    def _judge(self, tolerance: Fraction | None) -> Judge:
        n, method = self._problem.n, "certified" if tolerance else "exact"
        what = f"the {method} answer at N = {n}"
        budget.require_size(lambda rows: self.cost(rows, tolerance), n, what, "or sample")
        return Judge(self._layout(n))

    def _patterns(self, n: int) -> Patterns:
        return Patterns(self._joint.weights, n, self._group, len(self._problem.candidates))

    def _layout(self, n: int) -> Layout:
        return Layout(self._joint, self._problem.candidates, self._problem.measure, n)

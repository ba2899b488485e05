"""The law of any rule from its count patterns: from all of them, or from the likely ones."""

import math
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

from exact.engine.law import BoundedLaw, Law
from exact.engine.patterns.kernels import Array
from exact.engine.patterns.sums import FINEST_TOLERANCE, Patterns
from exact.engine.patterns.symmetry import MOST_MEMBERS, symmetries
from exact.engine.planner import Allowance, Route, Shortfall
from exact.engine.question import Question
from exact.errors import argument
from exact.measures.families import is_built_in
from exact.results import Method
from exact.rules.rule import Branch, Datasets, Decisions, Outcome
from exact.runtime import rates
from exact.runtime.budget import Cost
from exact.runtime.caching import cached_property

MOST_ROWS = 10**6
_MOST_PATTERNS = 1e12 * MOST_MEMBERS


class _Enumeration(Route[Law[Outcome]]):
    def __init__(self, question: Question[Outcome], tolerance: Fraction | None = None) -> None:
        self.what = f"the {self.method} answer at N = {question.n}"
        self._question = question
        self._tolerance = tolerance

    def cost(self, n: int) -> Cost:
        weights = self._question.joint.weights
        if n > MOST_ROWS or Patterns(weights, n).is_hopeless(self._tolerance, _MOST_PATTERNS):
            return Cost(math.inf)
        patterns = self._patterns(n)
        decided = patterns.count(self._tolerance) / patterns.orbit
        deciding = self._question.rule.cost(n, len(weights), decided, shared_rows=True)
        return patterns.cost(self._tolerance) + deciding

    def _patterns(self, n: int) -> Patterns:
        return Patterns(self._question.joint.weights, n, self._symmetries, self._width)

    def _decide(self, counts: Array) -> Decisions[Outcome]:
        question = self._question
        return question.rule.decide(
            Datasets.of_counts(question.joint.states, counts, question.n), None
        )

    @cached_property
    def _width(self) -> int:
        return self._question.rule.width(self._question.joint.states)

    @cached_property
    def _symmetries(self) -> Array | None:
        rule = self._question.rule
        # A user's measure may treat one class unlike another.
        is_known = rule.measure is not None and is_built_in(rule.measure)
        return symmetries(self._question.joint, set() if is_known else rule.children)


class ExactEnumeration(_Enumeration[Outcome]):
    name = "enumeration"
    method = Method.EXACT

    def run(self, allowance: Allowance) -> Law[Outcome]:
        return Law(_by_outcome(self._patterns(self._question.n).exact(self._decide)))


class LikelyEnumeration(_Enumeration[Outcome]):
    name = "likely patterns"
    method = Method.CERTIFIED
    forecasting = rates.work(route=1.5)

    def obstacle(self) -> str | None:
        if self._tolerance and self._tolerance < FINEST_TOLERANCE:
            return f"rounding allows no {argument('tolerance')} below {float(FINEST_TOLERANCE):g}"
        return None

    def run(self, allowance: Allowance) -> Law[Outcome] | Shortfall:
        assert self._tolerance
        lower = self._patterns(self._question.n).certified(self._decide, self._tolerance)
        law = BoundedLaw.of(_by_outcome(lower))
        if law.missing > self._tolerance:
            reason = f"the patterns are too unlikely to certify; raise {argument('tolerance')}"
            return Shortfall(reason, float(law.missing))
        return law


def _by_outcome(chances: Mapping[Branch[Outcome], Fraction]) -> dict[Outcome, Fraction]:
    found: defaultdict[Outcome, Fraction] = defaultdict(Fraction)
    for (outcome, odds), chance in chances.items():
        found[outcome] += chance / odds
    return dict(found)

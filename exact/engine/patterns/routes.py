"""The law of any rule from its count patterns: from all of them, or from the likely ones."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache

from exact.engine.law import BoundedLaw, Law
from exact.engine.patterns.sums import FINEST_TOLERANCE, Patterns
from exact.engine.patterns.symmetry import MOST_MEMBERS, symmetries
from exact.engine.planner import Allowance, Route, Shortfall, certified_route
from exact.engine.question import Question
from exact.errors import argument
from exact.measures.families import is_built_in
from exact.results import Method
from exact.rules.rule import Branch, Datasets, Decisions, Outcome
from exact.runtime import rates
from exact.runtime.arrays import Array
from exact.runtime.budget import Cost

MOST_ROWS = 10**6
_MOST_PATTERNS = 1e12 * MOST_MEMBERS


def enumeration(
    question: Question[Outcome], tolerance: Fraction | None = None
) -> Route[Law[Outcome]]:
    """The route through every pattern, or with a `tolerance` through the likely ones."""
    joint, rule = question.joint, question.rule

    @cache
    def listing() -> Patterns:
        # A user's measure may treat one class unlike another.
        is_known = rule.measure is not None and is_built_in(rule.measure)
        group = symmetries(joint, set() if is_known else rule.children)
        return Patterns(joint.weights, question.n, group, rule.width(joint.states))

    def cost(n: int) -> Cost:
        if n > MOST_ROWS or Patterns(joint.weights, n).is_hopeless(tolerance, _MOST_PATTERNS):
            return Cost(math.inf)
        patterns = replace(listing(), n=n)
        decided = patterns.count(tolerance) / patterns.orbit
        deciding = rule.cost(n, len(joint.weights), decided, shared_rows=True)
        return patterns.cost(tolerance) + deciding

    def decide(counts: Array) -> Decisions[Outcome]:
        return rule.decide(Datasets.of_counts(joint.states, counts, question.n), None)

    def run(_: Allowance) -> Law[Outcome] | Shortfall:
        if tolerance is None:
            return Law(_by_outcome(listing().exact(decide)))
        law = BoundedLaw.of(_by_outcome(listing().certified(decide, tolerance)))
        if law.missing > tolerance:
            reason = f"the patterns are too unlikely to certify; raise {argument('tolerance')}"
            return Shortfall(reason, float(law.missing))
        return law

    if tolerance is None:
        return Route(
            "enumeration", Method.EXACT, f"the exact answer at N = {question.n}", run, cost
        )
    obstacle = None
    if tolerance < FINEST_TOLERANCE:
        obstacle = f"rounding allows no {argument('tolerance')} below {float(FINEST_TOLERANCE):g}"
    route = certified_route("likely patterns", question.n, run, obstacle)
    return replace(route, cost=cost, forecasting=rates.work(route=1.5))


def _by_outcome(chances: Mapping[Branch[Outcome], Fraction]) -> dict[Outcome, Fraction]:
    found: defaultdict[Outcome, Fraction] = defaultdict(Fraction)
    for (outcome, odds), chance in chances.items():
        found[outcome] += chance / odds
    return dict(found)

"""One edge's chance at one N, and bounds on the chance of several at once."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from exact.analysis.edges.listing import Edge
from exact.engine.law import CONFIDENCE, Law, SampledLaw
from exact.engine.planner import Accuracy, Allowance, Patience, Shortfall
from exact.engine.question import Question
from exact.engine.routes import law_of
from exact.graphs.dag import Dag
from exact.measures import Measure
from exact.networks.truths import Truth
from exact.problems import Problem
from exact.results import Method
from exact.values import Chance, bounds

# The law of whether the edge is kept, when a coin settles a tie.
Kept: TypeAlias = Law[bool]


class EdgeQuestion:
    """Does `measure` score the child better with `edge` than without, on rows from `truth`?"""

    def __init__(self, truth: Truth, edge: Edge, measure: Measure) -> None:
        candidates = tuple(Dag([family]) for family in edge.families)
        self._question = Question.of_winners(Problem(truth, candidates, measure, 1))

    def law(
        self, n: int, accuracy: Accuracy, allowance: Allowance, patience: Patience
    ) -> Kept | Shortfall:
        winners = law_of(replace(self._question, n=n), accuracy, allowance, patience)
        if isinstance(winners, Shortfall):
            return winners
        return winners.by_lot(lambda tied: {candidate == 0: 1 for candidate in tied})


def ends(chance: Chance | None) -> tuple[Fraction, Fraction]:
    """The least and the most that the chance is known, or with a sample believed, to be."""
    lower, upper = (0, 1) if chance is None else bounds(chance)
    return Fraction(lower), Fraction(upper)


def frechet_bounds(
    events: Sequence[tuple[Kept | Shortfall, bool]],
) -> tuple[Fraction, Fraction, Method]:
    """Bounds on the chance that every law has its outcome, however they depend on each other."""
    sampled = sum(isinstance(law, SampledLaw) for law, _ in events)
    missed, upper = Fraction(0), Fraction(1)
    for law, outcome in events:
        if isinstance(law, SampledLaw):  # The intervals must all hold at once.
            law = replace(law, confidence=1 - (1 - CONFIDENCE) / sampled)
        low, high = ends(None if isinstance(law, Shortfall) else law.chance(outcome))
        missed, upper = missed + 1 - low, min(upper, high)
    return max(Fraction(0), 1 - missed), upper, Method.SAMPLED if sampled else Method.CERTIFIED

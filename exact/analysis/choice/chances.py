"""Each group's chance to be picked at one N."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from exact.analysis.choice.candidates import Groups
from exact.engine.planner import Accuracy, Shortfall
from exact.engine.question import Question
from exact.engine.routes import law_of
from exact.problems import Problem
from exact.results import Method
from exact.values import Chance


class Chances(NamedTuple):
    """For one member of each group, its chance with ties shared and `alone`; and the true ones'."""

    method: Method
    shared: list[Chance]
    alone: list[Chance]
    true: Chance


def chances(problem: Problem, groups: Groups, accuracy: Accuracy) -> Chances | Shortfall:
    """`problem` has the groups' representatives as its candidates."""
    if len(groups.sizes) == 1:
        (size,), (is_true,) = groups.sizes, groups.true
        return Chances(Method.EXACT, [Fraction(1, size)], [Fraction(size == 1)], Fraction(is_true))
    # Each row has the whole budget, so the runs are never lowered.
    winners = law_of(Question.of_winners(problem), replace(accuracy, binding_runs=True))
    if isinstance(winners, Shortfall):
        return winners
    picked = winners.by_lot(lambda tied: {group: groups.sizes[group] for group in tied})
    never, numbered = winners.certain(Fraction(0)), list(enumerate(groups.sizes))
    return Chances(
        winners.method,
        [picked.chance(group) / size for group, size in numbered],
        [winners.chance((group,)) if size == 1 else never for group, size in numbered],
        picked.probability(lambda group: groups.true[group]),
    )


def row_name(problem: Problem) -> str:
    return f"{problem.measure} at N = {problem.n}"

"""Two parent sets of one child at large N, for the certified engines that list no patterns."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from exact.engine.bounds import bounded_law
from exact.engine.certified.nested.chance import nested_chance
from exact.engine.helman.needs import ScoreBounds
from exact.errors import InputError
from exact.graphs.dag import Family
from exact.measures import HIGHER
from exact.problems import Problem
from exact.values import Enclosure, enclose


def sole_wins(problem: Problem, tolerance: Fraction) -> tuple[Enclosure, Enclosure] | None:
    """Each one's chance to win alone, if the sets are nested or independent.

    Independent means given the child and their common parents.
    Raises BudgetError if they are, but `tolerance` is out of reach.
    """
    families = [family for each in problem.candidates for family in each.families]
    if len(families) != 2 or len(problem.candidates) != 2 or not problem.measure.is_local:
        return None
    first, second = families
    if set(first.parents) < set(second.parents):
        return _nested(problem, first, second, tolerance)
    if set(second.parents) < set(first.parents):
        return _nested(problem, second, first, tolerance)[::-1]
    orders = (problem, replace(problem, candidates=problem.candidates[::-1]))
    try:
        laws = [bounded_law(each, ScoreBounds(tolerance)) for each in orders]
    except InputError:  # The sets depend on each other, or the child has more than two states.
        return None
    at_most = [law.cumulative([Fraction(0)]) for law in laws]
    above = [enclose(1 - each.upper, 1 - each.lower) for (each,) in at_most]
    return (above[0], above[1]) if problem.measure.better is HIGHER else (above[1], above[0])


def _nested(
    problem: Problem, smaller: Family, larger: Family, tolerance: Fraction
) -> tuple[Enclosure, Enclosure]:
    extra = [name for name in larger.parents if name not in smaller.parents]
    weights = problem.truth.weights([*smaller.parents, *extra, larger.child])
    shared_states = int(np.prod(weights.shape[: len(smaller.parents)]))
    table = weights.reshape(shared_states, -1, weights.shape[-1])
    parents = (len(smaller.parents), len(larger.parents))
    chance = nested_chance(table, problem.measure, problem.n, parents, tolerance)
    return chance.lost, chance.alone

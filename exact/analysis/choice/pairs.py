"""Two parent sets of one child at large N, for the certified engines that list no patterns."""

from fractions import Fraction

import numpy as np

from exact.engine.certified.chances import cumulative_chances
from exact.engine.certified.nested.chance import nested_chance
from exact.engine.certified.partitions import Cells, Partition
from exact.engine.certified.rounding import enclose
from exact.engine.patterns.separators import are_independent
from exact.measures import HIGHER
from exact.networks.families import Family
from exact.networks.truths import Truth
from exact.problems import Problem
from exact.values import Enclosure


def sole_wins(problem: Problem[Truth], tolerance: Fraction) -> tuple[Enclosure, Enclosure] | None:
    """Each one's chance to win alone, if the sets are nested or independent given the child.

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
    truth, child = problem.truth, first.child
    if set(first.parents) & set(second.parents) or len(truth.variable(child).states) != 2:
        return None
    if not are_independent(truth, [child], [first.parents, second.parents]):
        return None
    both = [_partition(truth, family) for family in families]
    at_most = [
        cumulative_chances(problem.measure, one, problem.n, [Fraction(0)], float(tolerance), other)
        for one, other in (both, both[::-1])
    ]
    above = [enclose(1 - each.upper, 1 - each.lower) for (each,) in at_most]
    return (above[0], above[1]) if problem.measure.better is HIGHER else (above[1], above[0])


def _nested(
    problem: Problem[Truth], smaller: Family, larger: Family, tolerance: Fraction
) -> tuple[Enclosure, Enclosure]:
    extra = [name for name in larger.parents if name not in smaller.parents]
    weights = problem.truth.weights([*smaller.parents, *extra, larger.child])
    shared_states = int(np.prod(weights.shape[: len(smaller.parents)]))
    table = weights.reshape(shared_states, -1, weights.shape[-1])
    parents = (len(smaller.parents), len(larger.parents))
    # The chance to lose is found from two enclosures, and is one and a half times as wide.
    chance = nested_chance(table, problem.measure, problem.n, parents, tolerance * 2 / 3)
    lower = max(Fraction(0), 1 - chance.probability.upper - chance.tie.upper / 2)
    return enclose(lower, 1 - chance.alone.lower - chance.tie.lower), chance.alone


def _partition(truth: Truth, family: Family) -> Partition:
    table = truth.weights([*family.parents, family.child]).reshape(-1, 2).tolist()
    total = sum(map(sum, table))
    cells = (Cells(Fraction(a + b, total), Fraction(b, a + b or 1)) for a, b in table)
    return Partition.of(cells, len(family.parents))

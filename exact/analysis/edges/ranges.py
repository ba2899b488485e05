"""From a pilot, a 90% range for the rows that one edge needs in the population."""

import math
from typing import NamedTuple

import numpy as np

from exact.analysis.edges.chances import EdgeQuestion
from exact.analysis.edges.listing import Edge
from exact.analysis.pilots.evidence import Chances, Population, information, plausible_ends
from exact.analysis.pilots.supposition import Supposition
from exact.analysis.target_search import Goal
from exact.engine.planner import USUAL_RUNS, Accuracy, Allowance, Patience, required
from exact.measures import Measure
from exact.networks.fitting import saturated
from exact.networks.truths import Truth
from exact.results import Method
from exact.runtime.sizes import crossing

_WEIGHT_BITS = 40
_BISECTIONS = 4
_FEWEST_RUNS = 500
_MISSES = 50  # A sample is large enough to expect so many at the target.


class SizeRange(NamedTuple):
    """From `low` to `high` rows. `high` is None if the pilot cannot bound the size."""

    low: int
    high: int | None


def size_range(
    supposed: Supposition, edge: Edge, measure: Measure, goal: Goal, seed: int, allowance: Allowance
) -> SizeRange:
    """The rows that the strongest and the weakest plausible population need, rounded outward."""
    variables = [supposed.given.variable(name) for name in (*edge.others, edge.parent, edge.child)]
    runs = min(max(_FEWEST_RUNS, math.ceil(_MISSES / (1 - goal.target))), USUAL_RUNS)
    accuracy = Accuracy(Method.SAMPLED, runs=runs, seed=seed, binding_runs=True)

    def sizes(population: Population) -> tuple[float, float]:
        """A size that falls short of the target, and a near one that reaches it."""
        chances = _weakened(population.chances, float(supposed.weaken))
        weights = np.rint(np.ldexp(chances, _WEIGHT_BITS)).astype(np.int64)
        shape = [len(variable.states) for variable in variables]
        question = EdgeQuestion(Truth(saturated(variables, weights.reshape(shape))), edge, measure)
        short = [1]

        def reaches(n: int) -> bool:
            law = required(question.law(n, accuracy, allowance, Patience()))
            if law.chance(True) < goal.target:
                short.append(n)
            return n not in short[1:]

        near = _likely_size(chances, goal.max_n)
        enough = crossing(reaches, 1, goal.max_n, near, most_steps=_BISECTIONS) or math.inf
        return max(short) / population.worth, enough / population.worth

    strongest, weakest = plausible_ends(supposed.counts(edge), seed)
    low = max(1, math.floor(sizes(strongest)[0])) if strongest else 1
    high = sizes(weakest)[1] if weakest else math.inf
    return SizeRange(low, None if high == math.inf else max(low, math.ceil(high)))


def _weakened(chances: Chances, share: float) -> Chances:
    marginal = chances.sum(axis=2, keepdims=True) * chances.sum(axis=(0, 1))
    return np.asarray((1 - share) * chances + share * marginal)


def _likely_size(chances: Chances, most: int) -> int:
    """Where to start looking: the evidence must outweigh a few units for each new parameter."""
    cells, parents, children = chances.shape
    evidence = 3 * cells * (parents - 1) * (children - 1) + 6
    return min(most, math.ceil(evidence / max(float(information(chances)), 1 / most)))

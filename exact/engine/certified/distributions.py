"""Proved bounds on the distribution function of a score, or of a difference of two."""

import math
from dataclasses import dataclass
from fractions import Fraction

from exact.engine.certified.fourier import chances
from exact.engine.certified.fourier.partitions import Partition, partitions
from exact.engine.certified.pairs import Pair, Spectrum
from exact.engine.planner import Shortfall, required
from exact.errors import InputError
from exact.measures import Measure
from exact.networks.joints import JointStates
from exact.problems import ModelProblem, Problem
from exact.values import Enclosure, Value, ln


@dataclass(frozen=True)
class ScoreBounds:
    """The score of `family` on `n` rows, less that of `minus` if there is one."""

    measure: Measure
    n: int
    family: Partition
    minus: Partition | None
    tolerance: float

    def cumulative(self, score: Value) -> Enclosure:
        if self.measure.is_product and not self.minus:
            if not isinstance(score, Fraction) or score <= 0:
                raise InputError(f"a score of {self.measure.name} must be a fraction above 0")
            score = ln(score)
        asked = self.measure, self.family, self.n, [score], self.tolerance, self.minus
        found = chances.cumulative_chances(*asked)
        return required(found.shortfall or found.enclosures[0])

    def quantile(self, level: Fraction) -> Enclosure:
        """To the tolerance for each row, since scores grow with N. Of a product, its logarithm."""
        width = self.tolerance * self.n
        found = chances.quantiles(self.measure, self.family, self.n, [level], width, self.minus)
        return required(found.shortfall or found.enclosures[0])


def score_bounds(
    problem: Problem | ModelProblem, tolerance: Fraction, of_rival: bool
) -> ScoreBounds | Shortfall:
    """For a model, its truth or `of_rival`. For a network, the first candidate less any second."""
    measure, n, width = problem.measure, problem.n, math.nextafter(float(tolerance), 0)
    if isinstance(problem, ModelProblem):
        truth, (rival,) = partitions(problem.truth, problem.rivals)
        family = rival if of_rival else truth
        obstacle = chances.obstacle(measure, n, family.cells)
        return Shortfall(obstacle) if obstacle else ScoreBounds(measure, n, family, None, width)
    families = [family for candidate in problem.candidates for family in candidate.families]
    names = dict.fromkeys(name for candidate in problem.candidates for name in candidate.names)
    joint = JointStates(problem.truth, tuple(names))
    if len(families) > len(problem.candidates) or joint.obstacle:
        return Shortfall(joint.obstacle or "a certified distribution needs one child")
    sets = [family.parents for family in families]
    pair = Pair.of(joint, families[0].child, [*sets, ()][:2], measure, n)
    if obstacle := Spectrum(pair, tolerance).obstacle():
        return Shortfall(obstacle)
    first, second = pair.partitions()
    return ScoreBounds(measure, n, first, second if len(sets) > 1 else None, width)

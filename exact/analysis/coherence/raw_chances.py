"""The chance of picking the true one of two models by the better score, ties going to a coin."""

from fractions import Fraction

from exact.analysis.coherence.score_pairs import tied_spans
from exact.analysis.coherence.violations import scanning_cost
from exact.analysis.lookups import Laws
from exact.analysis.selection.fields import Field
from exact.analysis.selection.standings import tie_and_worse
from exact.engine.planner import Experiment
from exact.runtime.budget import checkpoint
from exact.values import quotient


def raw_chance(experiment: Experiment, prior: Fraction) -> Fraction:
    return prior * _truth_wins(experiment) + (1 - prior) * _truth_wins(experiment.swapped())


def _truth_wins(experiment: Experiment) -> Fraction:
    """S(2). With shared parents the joint law is the quicker way to it."""
    measure = experiment.measure
    if not experiment.shared:
        return Field((experiment,), (Fraction(1),)).standings([2]).exact(2)
    (law,) = Laws(experiment).whole(scanning_cost)
    doubled, columns = 0, range(len(law.rival_levels))
    for row, span in enumerate(tied_spans(law.truth_levels, law.rival_levels)):
        checkpoint()
        ((tie, worse),) = tie_and_worse([span], law.block([row], columns).entries(), measure.better)
        doubled += int(tie + 2 * worse)
    return quotient(doubled, 2 * law.denominator)

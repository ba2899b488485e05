"""The exact values that single estimates aim at, looked up by typed scores."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from exact.analysis.distributions.joints import joint
from exact.errors import InputError, quoted
from exact.results import readable
from exact.sampling.simulation.experiment import Experiment
from exact.sampling.validation.levels import Levels, are_logarithms
from exact.sampling.validation.ratio_counts import RatioChances
from exact.values import TypedScore, Value
from exact.values.symbolic import numeric

Item = TypeVar("Item")


class _Lookup:
    def __init__(self, of: Experiment) -> None:
        self._joint = joint(of.measure, of.truth, of.rival, of.n, shared=of.shared)
        self.truth, self.rival = self._joint.marginals()

    def chance(self, truth: Value, rival: Value) -> Fraction:
        if truth not in self.truth or rival not in self.rival:
            return Fraction(0)
        return numeric(self._joint.probability(truth, rival))


@dataclass(frozen=True)
class RatioTargets:
    """A pair of levels, and the chances behind the first model's ratio and the second's."""

    scores: tuple[Value, Value]
    chances: tuple[RatioChances, RatioChances]


def event_probability(
    experiment: Experiment, scores: tuple[TypedScore | None, TypedScore | None]
) -> tuple[str, Fraction]:
    """The name and the probability of a pair of scores. None stands for any score."""
    lookup = _Lookup(experiment)
    sides = zip(("truth", "rival"), (lookup.truth, lookup.rival), _pair(scores), strict=True)
    named = [
        (who, margin, _level(list(margin), typed, are_logarithms(experiment.measure, scores)))
        for who, margin, typed in sides
        if typed is not None
    ]
    if not named:
        raise InputError("give the truth's score, the rival's, or both")
    name = ", ".join(f"{who} = {readable(level)}" for who, _, level in named)
    if len(named) == 1:
        _, margin, level = named[0]
        return f"P({name})", numeric(margin.get(level, Fraction(0)))
    return f"P({name})", lookup.chance(named[0][2], named[1][2])


def ratio_targets(experiment: Experiment, scores: tuple[TypedScore, TypedScore]) -> RatioTargets:
    """For the experiment's truth as the first model, and its rival as the second."""
    typed = _pair(scores)
    forward, backward = _Lookup(experiment), _Lookup(experiment.swapped())
    as_logs = are_logarithms(experiment.measure, typed)
    v = _level(sorted({*forward.truth, *backward.rival}), typed[0], as_logs)
    v2 = _level(sorted({*backward.truth, *forward.rival}), typed[1], as_logs)
    together = forward.chance(v, v2), backward.chance(v2, v)
    if not any(together):
        first, second = (quoted(readable(score)) for score in typed)
        raise InputError(f"the scores {first} and {second} cannot occur together")
    own = [numeric(law.truth.get(at, Fraction(0))) for law, at in ((forward, v), (backward, v2))]
    first_ratio = RatioChances(own[0], own[1], together[1])
    return RatioTargets((v, v2), (first_ratio, RatioChances(own[1], own[0], together[0])))


def _level(levels: list[Value], typed: TypedScore, as_logs: bool) -> Value:
    return Levels(levels, as_logs).match(typed)[1]


def _pair(scores: tuple[Item, Item]) -> tuple[Item, Item]:
    if not isinstance(scores, tuple | list) or len(scores) != 2:
        raise InputError("scores must be a pair, such as (0, '1/2')")
    return scores

"""What a worker computes at one point, and the form in which that is stored."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from exact.analysis.coherence.comparisons import raw_chance
from exact.grids.points import Setting
from exact.measures import Measure
from exact.problems import ModelProblem
from exact.results import row_repr
from exact.sweeps.tasks import Outcome, Status
from exact.values import Value, as_fraction, as_value, exact_text

# Part of every key. A change to the stored fields, or to their meaning, needs a new one.
QUESTION = "coherence, version 1"


@dataclass(frozen=True)
class Witness:
    """The first score pair at which scores and posterior disagree. The odds may be math.inf."""

    scores: tuple[Value, Value]
    odds: Fraction | float

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True)
class PointResult:
    """One point of a sweep. Unless its `status` is "done" it has a `reason`, and None for values.

    `p_correct` is the chance of picking the true model by the better score, ties going to a coin.
    `p_best` is that chance with the best rule on the two scores; `regret` is their difference.
    """

    measure: Measure
    setting: Setting
    status: Status
    reason: str
    resumed: bool
    coherent: bool | None = None
    witness: Witness | None = None
    regret: Fraction | None = None
    p_correct: Fraction | None = None
    p_best: Fraction | None = None

    def __repr__(self) -> str:
        return row_repr(self)


def evaluate(measure: Measure, setting: Setting) -> dict[str, Any]:
    """The point's values, as they are stored."""
    verdict = setting.comparison(measure).coherence()
    experiment = ModelProblem.of(measure, setting.first, setting.second, setting.n, setting.shared)
    p_correct = raw_chance(experiment, setting.prior)
    assert isinstance(verdict.regret, Fraction)  # A sweep refuses symbols.
    witness = None
    if row := verdict.witness:
        odds = exact_text(row.odds) if isinstance(row.odds, Fraction) else "inf"
        witness = {"scores": [exact_text(score) for score in row.scores], "odds": odds}
    return {
        "regret": exact_text(verdict.regret),
        "p_correct": exact_text(p_correct),
        "witness": witness,
    }


def point_result(measure: Measure, setting: Setting, outcome: Outcome) -> PointResult:
    """Reads back what `evaluate` gave."""
    point = partial(PointResult, measure, setting, outcome.status, outcome.reason, outcome.resumed)
    if outcome.status != "done":
        return point()
    witness = None
    if row := outcome.value["witness"]:
        first, second = map(as_value, row["scores"])
        odds = math.inf if row["odds"] == "inf" else as_fraction(row["odds"], "the odds")
        witness = Witness((first, second), odds)
    regret, p_correct = (as_fraction(outcome.value[name], name) for name in ("regret", "p_correct"))
    return point(witness is None, witness, regret, p_correct, p_correct + regret)

"""What is simulated, and the limits of a simulation."""

from dataclasses import dataclass, replace
from typing import Self

from exact.errors import InputError
from exact.measures import ER, Measure, named
from exact.models import Model
from exact.problems import ModelProblem
from exact.values import Number


@dataclass(frozen=True)
class Experiment(ModelProblem):
    """A problem as the sampler runs it."""

    most_rows = 10**7

    @classmethod
    def of(
        cls, measure: Measure | str, truth: Model, rival: Model, n: Number, shared: Number = 0
    ) -> Self:
        """Unlike the engine, the sampler takes a measure that looks beyond a cell's own counts."""
        chosen = named(measure)
        chosen.require_no_divisor()
        checked = super().of(chosen if chosen.is_local else ER, truth, rival, n, shared)
        return replace(checked, measure=chosen)

    def __post_init__(self) -> None:
        if self.is_symbolic:
            raise InputError("sampling needs numbers for θ, not a symbol")

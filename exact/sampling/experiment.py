"""What is simulated: a measure, a truth, a rival and a number of rows.

The engine has a class like this one. They are kept apart so that each checks the other.
"""

from dataclasses import dataclass

from exact.errors import InputError
from exact.measures import Measure, named
from exact.models import Model, as_shared
from exact.values import Number, as_integer

MAX_RUNS = 10**12
MAX_ROWS = 10**7


@dataclass(frozen=True)
class Experiment:
    """`truth` generates `n` rows, and `measure` scores it and `rival` on them."""

    measure: Measure
    truth: Model
    rival: Model
    n: int
    shared: int = 0

    @staticmethod
    def of(
        measure: Measure | str, truth: Model, rival: Model, n: Number, shared: Number = 0
    ) -> "Experiment":
        for model in (truth, rival):
            if not isinstance(model, Model):
                raise InputError("a model must be a Model, such as Model.symmetric(3, '4/5')")
            if model.is_symbolic:
                raise InputError("sampling needs numbers for θ, not a symbol")
        rows = as_integer(n, "N", 1, MAX_ROWS)
        return Experiment(named(measure), truth, rival, rows, as_shared(shared, truth, rival))

    def swapped(self) -> "Experiment":
        return Experiment(self.measure, self.rival, self.truth, self.n, self.shared)

    def title(self, first: str = "truth", second: str = "rival") -> str:
        shared = f"; {self.shared} shared" if self.shared else ""
        models = f"{first}: {self.truth}; {second}: {self.rival}"
        return f"{self.measure}, N = {self.n}; {models}{shared}"


def as_runs(runs: Number) -> int:
    return as_integer(runs, "the number of runs", 1, MAX_RUNS)

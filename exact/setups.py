"""What is asked about: a measure, a truth, a rival and a number of rows.

The engine and the sampler both start from this, and share no computation.
"""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from exact.errors import InputError
from exact.measures import Measure, named
from exact.models import Model, as_shared
from exact.values import Number, as_integer

MAX_ROWS = 10**12


@dataclass(frozen=True)
class Setup:
    """`truth` generates n rows, and both it and `rival` are scored on them."""

    measure: Measure
    truth: Model
    rival: Model
    n: int
    shared: int = 0

    most_rows: ClassVar[int] = MAX_ROWS

    @classmethod
    def of(
        cls, measure: Measure | str, truth: Model, rival: Model, n: Number, shared: Number = 0
    ) -> Self:
        """The setup for a user's arguments, checked."""
        if not isinstance(truth, Model) or not isinstance(rival, Model):
            raise InputError("a model must be a Model, such as Model.symmetric(3, '4/5')")
        chosen, rows = named(measure), as_integer(n, "N", 1, cls.most_rows)
        for model in (truth, rival):
            chosen.of_model(chosen.binary_context(model.k, rows))  # Names a missing option now.
        return cls(chosen, truth, rival, rows, as_shared(shared, truth, rival))

    def swapped(self) -> Self:
        return replace(self, truth=self.rival, rival=self.truth)

    def title(self, first: str = "truth", second: str = "rival") -> str:
        shared = f"; {self.shared} shared" if self.shared else ""
        models = f"{first}: {self.truth}; {second}: {self.rival}"
        return f"{self.measure}, N = {self.n}; {models}{shared}"

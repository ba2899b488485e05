"""What is asked about: a measure, a truth, a rival and a number of rows.

The engine and the sampler both start from this, and share no computation.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Generic, Self, TypeVar

from exact.errors import InputError
from exact.measures import Measure, named
from exact.models import Model, as_shared
from exact.networks.families import Family
from exact.values import Number, as_integer

if TYPE_CHECKING:
    from exact.networks.truths import Truth

MAX_ROWS = 10**12

Source = TypeVar("Source", Model, "Truth")


@dataclass(frozen=True)
class Candidate:
    """The families that are scored together. Only a candidate that is a `model` has a θ."""

    families: tuple[Family, ...]
    model: Model | None = None

    def __str__(self) -> str:
        return "".join(map(str, self.families))


@dataclass(frozen=True)
class Problem(Generic[Source]):
    """`truth` generates n rows, and `measure` scores each candidate on them."""

    truth: Source
    candidates: tuple[Candidate, ...]
    measure: Measure
    n: int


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

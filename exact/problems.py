"""What is asked: a truth generates rows, and a measure scores candidates on them.

The engine and the sampler both start from this, and share no computation.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar, Self

from exact.errors import InputError
from exact.graphs.dag import Dag
from exact.measures import Measure, named
from exact.models import Model, require_models
from exact.results import Method
from exact.values import Number, as_fraction, as_integer, exact_text

if TYPE_CHECKING:
    from exact.networks.network import Network
    from exact.networks.truths import Truth

MAX_ROWS = 10**12


@dataclass(frozen=True)
class Problem:
    """`truth` generates n rows, and `measure` scores each candidate's families on them."""

    truth: "Truth"
    candidates: tuple[Dag, ...]
    measure: Measure
    n: int


@dataclass(frozen=True)
class ModelProblem:
    """`truth` against kinds of rival, each as common as its share.

    The first `shared` parents of all the models are the same features.
    """

    truth: Model
    rivals: tuple[Model, ...]
    measure: Measure
    n: int
    shared: int = 0
    shares: tuple[Fraction, ...] = (Fraction(1),)

    most_rows: ClassVar[int] = MAX_ROWS

    @classmethod
    def of(
        cls, measure: Measure | str, truth: Model, rival: Model, n: Number, shared: Number = 0
    ) -> Self:
        """The problem for a user's arguments, checked."""
        return cls.among(measure, truth, [rival], n, shared)

    @classmethod
    def among(
        cls,
        measure: Measure | str,
        truth: Model,
        rival: Model | Sequence[Model],
        n: Number,
        shared: Number = 0,
        shares: str | Sequence[Number] | None = None,
    ) -> Self:
        """Like `of`, for one or more kinds of rival."""
        models = [truth, *(rival if isinstance(rival, Sequence) else [rival])]
        if len(models) == 1:
            raise InputError("give at least one rival")
        require_models(models)
        chosen, rows = named(measure), as_integer(n, "N", 1, cls.most_rows)
        for model in models:
            chosen.of_model(chosen.binary_context(model.k, rows))  # Names a missing option now.
        common = as_integer(shared, "the number of shared parents", 0, min(m.k for m in models))
        return cls(truth, tuple(models[1:]), chosen, rows, common, _shares(shares, len(models) - 1))

    @property
    def rival(self) -> Model:
        return self.rivals[0]

    @property
    def is_symbolic(self) -> bool:
        return any(model.is_symbolic for model in (self.truth, *self.rivals))

    @property
    def method(self) -> Method:
        return Method.SYMBOLIC if self.is_symbolic else Method.EXACT

    def swapped(self) -> Self:
        return replace(self, truth=self.rival, rivals=(self.truth,))

    def pairs(self) -> list[Self]:
        """The truth against each kind of rival alone."""
        return [replace(self, rivals=(each,), shares=(Fraction(1),)) for each in self.rivals]

    def roles(self, first: str = "truth", second: str = "rival") -> str:
        kinds = zip(self.shares, self.rivals, strict=True)
        mixed = " and ".join(f"{exact_text(share)} with {rival}" for share, rival in kinds)
        shared = f"; {self.shared} shared" if self.shared else ""
        rivals = mixed if len(self.shares) > 1 else self.rival
        return f"{first}: {self.truth}; {second}: {rivals}{shared}"

    def title(self, first: str = "truth", second: str = "rival") -> str:
        return f"{self.measure}, N = {self.n}; {self.roles(first, second)}"


@dataclass(frozen=True)
class NetworkProblem(Problem):
    """One child's family in each of two `networks`. The first network is the truth."""

    networks: "tuple[Network, ...]"

    method = Method.EXACT

    def swapped(self) -> Self:
        other = replace(self.truth, source=self.networks[1])
        candidates, networks = self.candidates[::-1], self.networks[::-1]
        return replace(self, truth=other, candidates=candidates, networks=networks)

    def title(self, first: str, second: str) -> str:
        roles = f"{first}: {self.candidates[0]}; {second}: {self.candidates[1]}"
        return f"{self.measure}, N = {self.n}; {roles}"


@dataclass(frozen=True)
class GreedyProblem:
    """The candidates are the sets that a search meets among `features` columns, the truth's
    parents included. It keeps `beam` sets at each step, and takes at most `depth` steps."""

    truth: Model
    measure: Measure
    n: int
    features: int
    depth: int
    beam: int = 1


def _shares(shares: str | Sequence[Number] | None, rivals: int) -> tuple[Fraction, ...]:
    listed = shares.split(",") if isinstance(shares, str) else shares
    sizes = [as_fraction(size, "a share") for size in listed or [1] * rivals]
    if len(sizes) != rivals:
        raise InputError(f"give one share for each rival: {rivals}, not {len(sizes)}")
    if min(sizes) <= 0:
        raise InputError("a share must be above 0")
    return tuple(size / sum(sizes) for size in sizes)

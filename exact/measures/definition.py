"""What a measure is: a score for one cell, a way to combine cells, and a term for the model."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from types import FunctionType
from typing import TypeAlias

from exact.errors import InputError
from exact.values import (
    Factored,
    LogSum,
    Number,
    Value,
    as_fraction,
    as_integer,
    exact_sum,
    exact_text,
    factored_product,
)

Part: TypeAlias = Fraction | int | LogSum | Factored


class Better(Enum):
    """Which direction of a score is the good one."""

    LOWER = "lower"
    HIGHER = "higher"


LOWER, HIGHER = Better.LOWER, Better.HIGHER


@dataclass(frozen=True)
class Context:
    """The model around a cell: `k` parents, `q` cells, `r` classes and `n` rows in all.

    `occupied` counts the cells that have rows; only a table knows it. `alpha` and `features`
    are the measure's options.
    """

    k: int
    q: int
    r: int
    n: int
    occupied: int | None = None
    alpha: Fraction = Fraction(1)
    features: int | None = None

    @property
    def parameters(self) -> int:
        return self.q * (self.r - 1)


@dataclass(frozen=True)
class Cell:
    """One cell's rows by class. `theta[c]` is the model's probability of class c there.

    `theta` is empty unless the measure declares `uses_theta`.
    """

    counts: tuple[int, ...]
    context: Context
    theta: tuple[Fraction, ...] = ()

    @property
    def total(self) -> int:
        return sum(self.counts)


@dataclass(frozen=True, repr=False)
class Measure:
    """A score of a model on a dataset. Define one with `additive` or `product`."""

    name: str
    better: Better
    is_product: bool
    cell_score: Callable[[Cell], Part]
    model_term: Callable[[Context], Part] | None = None
    uses_theta: bool = False
    options: tuple[str, ...] = ()
    unit: str = ""
    tables_only: bool = False
    alpha: Fraction = Fraction(1)
    features: int | None = None

    def using(self, *, alpha: Number | None = None, features: Number | None = None) -> "Measure":
        """This measure with its options set, as in `BDEU.using(alpha=10)`."""
        for option, value in (("alpha", alpha), ("features", features)):
            if value is not None and option not in self.options:
                raise InputError(f"the measure {self.name} takes no --{option}")
        size = self.alpha if alpha is None else as_fraction(alpha, "alpha")
        if size <= 0:
            raise InputError("alpha must be above 0; the measure bd0 is the limit at 0")
        count = self.features if features is None else as_integer(features, "features", 1)
        return replace(self, alpha=size, features=count)

    def context(self, k: int, q: int, r: int, n: int, occupied: int | None = None) -> Context:
        return Context(k, q, r, n, occupied, self.alpha, self.features)

    def binary_context(self, k: int, n: int) -> Context:
        """The context of a model with k binary parents and two classes, for n random rows."""
        if self.tables_only:
            raise InputError(f"the measure {self.name} scores tables only; see exact score")
        return self.context(k, 1 << k, 2, n)

    def binary_cell(self, context: Context, zeros: int, ones: int, theta: Fraction) -> Cell:
        """A cell of two classes in which class 1 has probability `theta`."""
        return Cell((zeros, ones), context, (1 - theta, theta) if self.uses_theta else ())

    def of_cell(self, cell: Cell) -> Value | Factored:
        """One cell's part of the score: Factored for a product measure, else a Value."""
        return self._checked(self.cell_score(cell))

    def of_model(self, context: Context) -> Value | Factored:
        """The part of the score that no cell contributes."""
        neutral = 1 if self.is_product else 0
        return self._checked(self.model_term(context) if self.model_term else neutral)

    def combine(self, parts: Iterable[tuple[Value | Factored, int]]) -> Value | Factored:
        """The sum or product of (part, times) pairs. A product stays factored."""
        if self.is_product:
            return factored_product(_factored(part) ** times for part, times in parts)
        return exact_sum(multiplied_out(part) * times for part, times in parts)

    def score(self, cells: Iterable[Cell], context: Context) -> Value | Factored:
        """The score of a model with these cells. Any cells short of `context.q` are empty."""
        repeats = Counter(cells)
        unlisted = context.q - repeats.total()
        if unlisted:
            any_theta = (Fraction(1, context.r),) * context.r if self.uses_theta else ()
            repeats[Cell((0,) * context.r, context, any_theta)] += unlisted
        parts = [(self.of_cell(cell), times) for cell, times in repeats.items()]
        return self.combine([(self.of_model(context), 1), *parts])

    def __str__(self) -> str:
        values = ((option, getattr(self, option)) for option in self.options)
        settings = [f"{option} = {exact_text(v)}" for option, v in values if v is not None]
        return f"{self.name} ({', '.join(settings)})" if settings else self.name

    def __repr__(self) -> str:
        return f"<measure {self}, {self.better.value} is better>"

    def _checked(self, part: object) -> Value | Factored:
        if isinstance(part, int):
            return Factored.of(part) if self.is_product else Fraction(part)
        if isinstance(part, Factored | Fraction):
            return Factored.of(part) if self.is_product else multiplied_out(part)
        if isinstance(part, LogSum) and not self.is_product:
            return part
        kinds = "an int or a Fraction" if self.is_product else "an int, a Fraction or an exact ln"
        raise InputError(f"the measure {self.name} gave a {type(part).__name__}, not {kinds}")


def multiplied_out(score: Value | Factored) -> Value:
    """A score as a plain value."""
    return score.fraction() if isinstance(score, Factored) else score


def _factored(part: Value | Factored) -> Factored:
    assert not isinstance(part, LogSum)
    return Factored.of(part)


@dataclass(frozen=True)
class _Definer:
    """The decorator behind `additive` and `product`."""

    is_product: bool

    def __call__(
        self,
        name: str,
        *,
        better: Better,
        model_term: Callable[[Context], Part] | None = None,
        uses_theta: bool = False,
        options: tuple[str, ...] = (),
        unit: str = "",
        tables_only: bool = False,
    ) -> Callable[[Callable[[Cell], Part]], Measure]:
        if not isinstance(better, Better):
            raise InputError("better must be measures.LOWER or measures.HIGHER")
        settings = (model_term, uses_theta, options, unit, tables_only)

        def define(cell_score: Callable[[Cell], Part]) -> Measure:
            if isinstance(cell_score, FunctionType):
                # The measure takes over the function's name; this tells pickle where it went.
                cell_score.__qualname__ += ".cell_score"
            return Measure(name, better, self.is_product, cell_score, *settings)

        return define


additive = _Definer(is_product=False)
"""Decorates a cell's score, to define a measure that adds its cells and `model_term`."""

product = _Definer(is_product=True)
"""Decorates a cell's score, to define a measure that multiplies its cells and `model_term`."""

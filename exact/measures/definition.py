"""What a measure is: a score for one cell, a way to combine cells, and a term for the model."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from types import FunctionType
from typing import TypeAlias

from exact.errors import InputError, argument
from exact.measures.terms import Split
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

    `alpha` and `features` are the measure's options. Two facts about the dataset are there for
    a measure that declares them: `occupied` counts the cells that have rows (`uses_occupied`),
    and `class_totals` the rows of each class (`uses_class_totals`).

    >>> Context(k=2, q=4, r=3, n=100).parameters
    8
    """

    k: int
    q: int
    r: int
    n: int
    occupied: int | None = None
    alpha: Fraction = Fraction(1)
    features: int | None = None
    class_totals: tuple[int, ...] = ()

    @property
    def parameters(self) -> int:
        """The number of free parameters, q·(r − 1)."""
        return self.q * (self.r - 1)


@dataclass(frozen=True)
class Cell:
    """One combination of the parents' states: its `counts` of rows by class, in a `context`.

    `theta[c]` is the model's probability of class c there. It is empty unless the measure
    declares `uses_theta`.

    >>> Cell((3, 1), Context(k=1, q=2, r=2, n=10)).total
    4
    """

    counts: tuple[int, ...]
    context: Context
    theta: tuple[Fraction, ...] = ()

    @property
    def total(self) -> int:
        """The cell's rows."""
        return sum(self.counts)


@dataclass(frozen=True, repr=False)
class Measure:
    """A score of a model on a dataset. Define one with `additive` or `product`.

    It has a `name`, a `better` direction and a `unit`, and the options `alpha` and `features`.
    `is_product` tells which of the two made it from the function `cell_score`. They explain
    `model_term`, `options`, `uses_theta`, `uses_occupied`, `uses_class_totals`, `divisor` and
    `split`.

    >>> from exact.measures import ER
    >>> ER.name, ER.better.value, ER.unit
    ('er', 'lower', 'rows')
    """

    name: str
    better: Better
    is_product: bool
    cell_score: Callable[[Cell], Part]
    model_term: Callable[[Context], Part] | None = None
    uses_theta: bool = False
    options: tuple[str, ...] = ()
    unit: str = ""
    uses_occupied: bool = False
    alpha: Fraction = Fraction(1)
    features: int | None = None
    uses_class_totals: bool = False
    divisor: Callable[[Cell], Part] | None = None
    split: Callable[[Context], Split] | None = None

    @property
    def is_local(self) -> bool:
        """Whether the score is a plain sum or product in which no cell depends on another."""
        return not (self.uses_occupied or self.uses_class_totals or self.divisor)

    @property
    def tables_only(self) -> bool:
        """Whether scoring a cell takes the whole table of counts: the opposite of `is_local`."""
        return not self.is_local

    def using(self, *, alpha: Number | None = None, features: Number | None = None) -> "Measure":
        """This measure with its options set.

        `alpha` is the prior's equivalent sample size, above 0, and `features` is MDL's F.
        Raises InputError for an option that the measure does not take.

        >>> from exact.measures import BDEU
        >>> print(BDEU.using(alpha=10))
        bdeu (alpha = 10)
        """
        for option, value in (("alpha", alpha), ("features", features)):
            if value is not None and option not in self.options:
                raise InputError(f"the measure {self.name} takes no {argument(option)}")
        size = self.alpha if alpha is None else as_fraction(alpha, "alpha")
        if size <= 0:
            raise InputError("alpha must be above 0; the measure bd0 is the limit at 0")
        count = self.features if features is None else as_integer(features, "features", 1)
        return replace(self, alpha=size, features=count)

    def context(
        self,
        k: int,
        q: int,
        r: int,
        n: int,
        occupied: int | None = None,
        class_totals: tuple[int, ...] = (),
    ) -> Context:
        """The Context of `k` parents, `q` cells, `r` classes and `n` rows, with these options.

        `occupied` cells have rows, and `class_totals` are the rows of each class. Raises
        InputError if the measure uses one of the two and it is not given.

        >>> from exact.measures import BDS
        >>> BDS.context(1, 2, 2, 10, occupied=1).occupied
        1
        """
        if self.uses_occupied and occupied is None:
            raise self._unfit("needs the number of occupied cells")
        if self.uses_class_totals and not class_totals:
            raise self._unfit("needs the class totals")
        totals = tuple(class_totals) if self.uses_class_totals else ()
        return Context(k, q, r, n, occupied, self.alpha, self.features, totals)

    def binary_context(
        self, k: int, n: int, occupied: int | None = None, class_totals: tuple[int, ...] = ()
    ) -> Context:
        """The context of a model with k binary parents and two classes, for n random rows."""
        self.require_no_divisor()
        return self.context(k, 1 << k, 2, n, occupied, class_totals)

    def require_no_divisor(self) -> None:
        """Refuse a ratio of sums, which can be compared exactly but is no Value."""
        if self.divisor:
            raise self._unfit("is a ratio of two sums")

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
        values = [multiplied_out(part) * times for part, times in parts]
        if len({value.logarithm for value in values if isinstance(value, LogSum)}) > 1:
            raise InputError(f"the measure {self.name} may use ln or log2, but not both")
        return exact_sum(values)

    def score(self, cells: Iterable[Cell], context: Context) -> Value | Factored:
        """The score of a model with these `cells` in this `context`; any others are empty.

        A product comes factored. Raises InputError if the measure has a divisor, or gives a
        value that is not exact.

        >>> from exact.measures import ER
        >>> context = ER.context(k=1, q=2, r=2, n=7)
        >>> ER.score([Cell((3, 1), context), Cell((1, 2), context)], context)
        Fraction(2, 1)
        """
        self.require_no_divisor()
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

    def _unfit(self, reason: str) -> InputError:
        return InputError(
            f"the measure {self.name} {reason}, so it scores whole tables only; see exact choose"
        )

    def _checked(self, part: object) -> Value | Factored:
        if isinstance(part, int):
            return Factored.of(part) if self.is_product else Fraction(part)
        if isinstance(part, Factored | Fraction):
            return Factored.of(part) if self.is_product else multiplied_out(part)
        if isinstance(part, LogSum) and not self.is_product:
            return part
        kinds = "an int or a Fraction" if self.is_product else "an int, a Fraction or an exact ln"
        raise InputError(
            f"the measure {self.name} gave a {type(part).__name__}, not {kinds}; "
            "write Fraction(a, b) for a / b, and take ln from exact.measures, not from math"
        )


def multiplied_out(score: Value | Factored) -> Value:
    """A score as a plain value."""
    return score.fraction() if isinstance(score, Factored) else score


def _factored(part: Value | Factored) -> Factored:
    assert not isinstance(part, LogSum)
    return Factored.of(part)


@dataclass(frozen=True)
class _Definer:
    """Decorates a function from a Cell to its score, and so defines a Measure.

    `additive` sums the cells' scores, empty cells included, and `product` multiplies them.

    `name` is what reports call the measure, `unit` what they call its values, and `better` is
    LOWER or HIGHER. `model_term(context)` is one more summand or factor. `options` lists which
    of "alpha" and "features" it takes. `uses_theta`, `uses_occupied` and `uses_class_totals`
    ask for `cell.theta`, `context.occupied` and `context.class_totals`; `tables_only` is another
    name for `uses_occupied`. With `divisor`, an additive score is divided by the sum of
    `divisor(cell)`, and is 0 where that sum is. `split` is for the built-in measures.

    Raises InputError if `better` is neither direction, or a product has a divisor.

    >>> @additive("mixed", better=LOWER)
    ... def mixed_cells(cell):
    ...     return int(max(cell.counts) < cell.total)
    >>> mixed_cells
    <measure mixed, lower is better>
    """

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
        uses_occupied: bool = False,
        uses_class_totals: bool = False,
        divisor: Callable[[Cell], Part] | None = None,
        split: Callable[[Context], Split] | None = None,
        tables_only: bool = False,
    ) -> Callable[[Callable[[Cell], Part]], Measure]:
        if not isinstance(better, Better):
            raise InputError("better must be measures.LOWER or measures.HIGHER")
        if divisor and self.is_product:
            raise InputError("only an additive measure takes a divisor")

        def define(cell_score: Callable[[Cell], Part]) -> Measure:
            if isinstance(cell_score, FunctionType):
                # The measure takes over the function's name; this tells pickle where it went.
                cell_score.__qualname__ += ".cell_score"
            measure = Measure(
                name,
                better,
                self.is_product,
                cell_score,
                model_term,
                uses_theta,
                options,
                unit,
                uses_occupied=uses_occupied or tables_only,
                uses_class_totals=uses_class_totals,
                divisor=divisor,
                split=split,
            )
            if isinstance(cell_score, FunctionType) and cell_score.__doc__:
                object.__setattr__(measure, "__doc__", cell_score.__doc__)
            return measure

        return define


additive = _Definer(is_product=False)
"""Decorates a cell's score, to define a measure that adds its cells and `model_term`."""

product = _Definer(is_product=True)
"""Decorates a cell's score, to define a measure that multiplies its cells and `model_term`."""

"""What a claim may ask to be true. An obligation is only data; `decisions.decide` judges it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq_poly

from exact.values import Enclosure, Value
from exact.values.algebra.polynomial_signs import NEGATIVE as NEGATIVE
from exact.values.algebra.polynomial_signs import POSITIVE as POSITIVE
from exact.values.algebra.polynomial_signs import STRENGTHS, Interval
from exact.values.algebra.polynomial_signs import ZERO as ZERO

Expression: TypeAlias = Any  # Of sympy. Its symbols' assumptions are the statement's domain.


@dataclass(frozen=True)
class Obligation:
    """`what` names the quantity or the step, for reports."""

    what: str


@dataclass(frozen=True)
class Equal(Obligation):
    """Exact values, polynomials in pr, or containers of them. None (undefined) equals nothing."""

    left: Any
    right: Any


@dataclass(frozen=True)
class Less(Obligation):
    """left < right, for exact values or enclosures; or for expressions, on (1/2, 1)."""

    left: Any
    right: Any


@dataclass(frozen=True)
class AtMost(Obligation):
    """left ≤ right, for exact values or enclosures; or for expressions, on (1/2, 1)."""

    left: Any
    right: Any


@dataclass(frozen=True)
class Sign(Obligation):
    """The sign of a polynomial or a rational function is one of `signs` all over an interval."""

    polynomial: fmpq_poly | Expression
    signs: Collection[int]
    on: Interval = STRENGTHS


@dataclass(frozen=True)
class Identity(Obligation):
    """Two expressions are equal for all values of their symbols."""

    left: Expression
    right: Expression


@dataclass(frozen=True)
class Positive(Obligation):
    """An expression is above 0, or with `or_zero` at least 0, for all values of its symbols."""

    expression: Expression
    or_zero: bool = False


@dataclass(frozen=True)
class Limit(Obligation):
    """`expression` tends to `value` as `symbol` falls to `point`, or grows if that is oo."""

    expression: Expression
    symbol: Expression
    point: Expression
    value: Expression


@dataclass(frozen=True)
class Printed(Obligation):
    """`printed` is the value: exactly, or if it is a decimal, rounded or cut to its digits."""

    value: Value | Enclosure
    printed: str


@dataclass(frozen=True)
class Exceeds(Obligation):
    """The value is above a printed bound."""

    value: Value
    printed: str


@dataclass(frozen=True)
class Frequency:
    """An event of probability `chance`, counted in the share `among` of so many runs."""

    chance: Fraction
    runs: int
    among: Fraction = Fraction(1)

    @property
    def hits(self) -> Fraction:
        return self.chance * self.among * self.runs


@dataclass(frozen=True)
class Sampled(Obligation):
    """`printed` is a plausible Monte Carlo estimate of a frequency, or of one over another."""

    printed: str
    frequency: Frequency
    divisor: Frequency | None = None


@dataclass(frozen=True)
class Not(Obligation):
    """`denied` is false."""

    denied: Obligation


@dataclass(frozen=True)
class Some(Obligation):
    """One of `options` is true. Finding none refutes this only if the options are `complete`."""

    options: Iterable[Obligation]
    complete: bool = False


@dataclass(frozen=True)
class Argued(Obligation):
    """A step of a proof that no machine checks. It is reported, and never counts as evidence."""

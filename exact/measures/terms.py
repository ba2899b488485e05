"""Built-in cell scores as sums of functions of one count, which are quick to enclose at any N.

Equal terms are equal functions, so tables of them can be shared. Every term is 0 at the count 0.
Call them at a working precision of TERM_BITS.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Protocol

from flint import arb

from exact.values import Value, ln, log2, power, rising
from exact.values.balls import rational_ball, working_precision

TERM_BITS = 128


class Term(Hashable, Protocol):
    """A function of a count. Calling it gives a ball."""

    def __call__(self, count: int) -> arb: ...

    def exact(self, count: int) -> Value: ...


@dataclass(frozen=True)
class CountLogCount:
    """n ln n, or −n log2 n."""

    negative_bits: bool = False

    def __call__(self, count: int) -> arb:
        nats = count * arb(max(count, 1)).log()
        return -nats / arb.const_log2() if self.negative_bits else nats

    def exact(self, count: int) -> Value:
        return -log2(power(count, count)) if self.negative_bits else ln(power(count, count))


@dataclass(frozen=True)
class LogRising:
    """ln Γ(start + n) − ln Γ(start)."""

    start: Fraction

    def __call__(self, count: int) -> arb:
        # The two log-gammas of a large start cancel in their first bits.
        with working_precision(TERM_BITS + self.start.numerator.bit_length()):
            start = rational_ball(self.start)
            return (start + count).lgamma() - start.lgamma() if count else arb(0)

    def exact(self, count: int) -> Value:
        return ln(rising(self.start, count))


class Split(NamedTuple):
    """A cell's score, or a product's logarithm, as Σ of_count(n_c) − of_total(t)."""

    of_count: Term
    of_total: Term

"""Built-in cell scores as sums of functions of one count, which are quick to enclose at any N.

Equal terms are equal functions, so tables of them can be shared. Every term is 0 at the count 0.
Call them at a working precision of TERM_BITS.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from flint import arb

from exact.values.balls import rational_ball, working_precision

TERM_BITS = 128


@dataclass(frozen=True)
class CountLogCount:
    """n ln n, or −n log2 n."""

    negative_bits: bool = False

    def __call__(self, count: int) -> arb:
        nats = count * arb(max(count, 1)).log()
        return -nats / arb.const_log2() if self.negative_bits else nats


@dataclass(frozen=True)
class LogRising:
    """ln Γ(start + n) − ln Γ(start)."""

    start: Fraction

    def __call__(self, count: int) -> arb:
        # The two log-gammas of a large start cancel in their first bits.
        with working_precision(TERM_BITS + self.start.numerator.bit_length()):
            start = rational_ball(self.start)
            return (start + count).lgamma() - start.lgamma() if count else arb(0)


@dataclass(frozen=True)
class LogBestFits:
    """n ln n + ln C(states, n), for the normalizer C of the NML.

    C(2, n) = e^n·Γ(n + 1, n)/n^n, and C(s + 2, n) = C(s + 1, n) + (n/s)·C(s, n) (Kontkanen and
    Myllymäki 2007).
    """

    states: int

    def __call__(self, count: int) -> arb:
        if count == 0:
            return arb(0)
        n = arb(count)
        fits, with_one_more = n**count, n.exp() * n.gamma_upper(count + 1)
        for states in range(1, self.states):
            fits, with_one_more = with_one_more, with_one_more + n / states * fits
        return fits.log()


Term: TypeAlias = CountLogCount | LogRising | LogBestFits


class Split(NamedTuple):
    """A cell's score, or a product's logarithm, as Σ of_count(n_c) − of_total(t)."""

    of_count: Term
    of_total: Term

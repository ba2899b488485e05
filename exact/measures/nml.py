"""Normalized maximum likelihood: the best fit, divided by the best fits of all possible data."""

from dataclasses import dataclass
from functools import lru_cache

from flint import arb, fmpz

from exact.measures.definition import HIGHER, Cell, Context, product
from exact.measures.likelihoods import best_fit, fit_split
from exact.measures.terms import CountLogCount, Split
from exact.runtime.budget import require
from exact.runtime.rates import work
from exact.values import Factored, Value, ln, power


@lru_cache(maxsize=1 << 10)
def normalizer(states: int, rows: int) -> Factored:
    """The sum of the maximum likelihoods of all sequences of `rows` values with `states` states.

    It equals Σ_j C(n, j)·(states − 1)^(j) / n^j with a rising factorial, which has n + 1 terms
    however many states there are.

    >>> normalizer(2, 2).fraction(), normalizer(3, 3).fraction()
    (Fraction(5, 2), Fraction(53, 9))
    """
    if rows == 0 or states == 1:
        return Factored.of(1)
    bits = rows * (rows.bit_length() + (states + rows).bit_length())
    require(work(bits, normalizer_bit=bits), "the NML normalizer", "use fewer parents")
    _, denominator, later_terms = _split(states, rows, 0, rows)
    # The denominator is n!·n^n, and n^n alone makes every term whole.
    whole = (denominator + later_terms) // fmpz(1).rising(rows)
    return _without_shared_primes(whole, rows) / power(rows, rows)


def _split(states: int, n: int, start: int, stop: int) -> tuple[fmpz, fmpz, fmpz]:
    """Binary splitting: term `stop` and the sum of terms start + 1 … stop, over term `start`.

    Returns the first one's numerator, the common denominator and the second one's numerator.
    """
    if stop - start == 1:
        step = fmpz((n - start) * (states - 1 + start))
        return step, fmpz(stop * n), step
    middle = (start + stop) // 2
    top, bottom, total = _split(states, n, start, middle)
    next_top, next_bottom, next_total = _split(states, n, middle, stop)
    return top * next_top, bottom * next_bottom, total * next_bottom + top * next_total


def _without_shared_primes(whole: fmpz, rows: int) -> Factored:
    """`whole` with the primes of `rows` split off; Python's division would take seconds on them."""
    powers = {}
    for prime, _ in fmpz(rows).factor():
        exponent, stride = 0, 1 << rows.bit_length()
        while stride:
            smaller, rest = divmod(whole, prime**stride)
            if rest:
                stride //= 2
            else:
                whole, exponent = smaller, exponent + stride
        powers[int(prime)] = exponent
    return Factored(powers) * int(whole)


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

    def exact(self, count: int) -> Value:
        return ln(power(count, count) * normalizer(self.states, count))


def _factorized_split(context: Context) -> Split:
    return Split(CountLogCount(), LogBestFits(context.r))


@product("fnml", better=HIGHER, unit="probability", split=_factorized_split)
def factorized(cell: Cell) -> Factored:
    """∏ (n_c/t)^n_c / normalizer(r, t): each cell's own NML (Silander and others 2008)."""
    return best_fit(cell) / normalizer(cell.context.r, cell.total)


def _normalizer_quotient(context: Context) -> Factored:
    return normalizer(context.q, context.n) / normalizer(context.q * context.r, context.n)


@product("qnml", better=HIGHER, model_term=_normalizer_quotient, unit="ratio", split=fit_split)
def quotient(cell: Cell) -> Factored:
    """ml·normalizer(q, N) / normalizer(q·r, N) (Silander and others 2018).

    That is the family's NML over the parents' NML, each taken as one variable.
    """
    return best_fit(cell)

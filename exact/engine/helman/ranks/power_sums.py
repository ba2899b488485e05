"""Functions Σ (constant + slope·W)·x^W of a whole number W, with rational x in (0, 1]."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq, fmpz

from exact.runtime.budget import checkpoint
from exact.values import precisions, quotient, working_precision


class Term(NamedTuple):
    base: fmpz
    constant: fmpq
    slope: fmpq


@dataclass(frozen=True)
class PowerSum:
    """Each x is a term's `base` over `denominator`. Bases descend, and no term is zero."""

    terms: tuple[Term, ...]
    denominator: fmpz

    @staticmethod
    def of(terms: Iterable[tuple[fmpz, fmpq, fmpq]], denominator: fmpz) -> "PowerSum":
        kept = (Term(base, *parts) for base, *parts in terms if base and any(parts))
        return PowerSum(tuple(sorted(kept, key=lambda term: -term.base)), denominator)

    def lasting(self) -> tuple[Fraction, Fraction]:
        """The constant and the slope that go with x = 1."""
        top = [term for term in self.terms[:1] if term.base == self.denominator]
        constant, slope = top[0][1:] if top else (fmpq(), fmpq())
        return quotient(constant.p, constant.q), quotient(slope.p, slope.q)

    def fading(self) -> "PowerSum":
        """The terms with x < 1."""
        return replace(self, terms=tuple(t for t in self.terms if t.base < self.denominator))

    def steps(self) -> "PowerSum":
        """W ↦ f(W + 1) − f(W)."""
        terms = []
        for base, constant, slope in self.terms:
            x = fmpq(base, self.denominator)
            terms.append((base, constant * (x - 1) + slope * x, slope * (x - 1)))
        return PowerSum.of(terms, self.denominator)

    def relative(self) -> "PowerSum":
        """The sum over its largest x^W: the same signs, without the vanishing factor."""
        return replace(self, denominator=self.terms[0].base) if self.terms else self

    def ball(self, w: int) -> arb:
        total, exponent = arb(0), arb(w)
        for base, constant, slope in self.terms:
            checkpoint()
            power = (exponent * log_ratio(base, self.denominator)).exp()
            total += arb(constant + slope * w) * power
        return total

    def sign(self, w: int) -> int:
        """By balls, or by integers once those are no longer: only integers can show a 0."""
        live = PowerSum.of(((b, c + s * w, fmpq()) for b, c, s in self.terms), self.denominator)
        for bits in precisions():
            if not live.terms or bits > w * self.denominator.bit_length():
                break
            with working_precision(bits):
                ball = live.relative().ball(w)
            if sign := ball_sign(ball):
                return sign
        value = sum((term.constant * term.base**w for term in live.terms), fmpq())
        return int(value > 0) - int(value < 0)


def ball_sign(ball: arb) -> int:
    """1 or −1 if the whole ball has that sign, else 0."""
    return int(ball > 0) - int(ball < 0)


def log_ratio(part: fmpz, whole: fmpz) -> arb:
    """ln(part/whole) to full relative precision, however near the two are."""
    return -(arb(whole - part) / part).log1p()

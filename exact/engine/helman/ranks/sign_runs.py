"""The sign of a power sum at every whole W, however large, in finitely many steps."""

from bisect import bisect_left
from collections.abc import Iterator
from math import factorial

from flint import arb, arb_mat

from exact.engine.helman.ranks.power_sums import PowerSum, ball_sign, log_ratio
from exact.runtime.budget import checkpoint
from exact.values import working_precision

_ORDER = 8
_SPARE_BITS = 64


def sign_changes(powers: PowerSum, first: int, last: int | None) -> Iterator[tuple[int, int]]:
    """(W, sign) at `first` and wherever the sign differs from that at W − 1, up to `last`."""
    if not powers.terms:
        yield first, 0
        return
    w, previous, expansion = first, None, _Expansion(powers.relative(), 2 * _SPARE_BITS)
    while last is None or w <= last:
        checkpoint()
        if expansion.bits < 2 * w.bit_length() + _SPARE_BITS:
            expansion = expansion.finer()
        sign, reach = expansion.run_from(w)
        if not sign:
            sign = powers.sign(w)
            expansion = expansion.finer() if sign else expansion
        if sign != previous:
            yield w, sign
        if reach is None:
            return
        w, previous = w + reach + 1, sign


class _Expansion:
    """The sum at W + t, as Σ (value + slope·t)·e^(−rate·t), in balls of `bits` bits."""

    def __init__(self, powers: PowerSum, bits: int) -> None:
        self._powers, self.bits = powers, bits
        with working_precision(bits):
            self._rates = [-log_ratio(term.base, powers.denominator) for term in powers.terms]
            self._parts = [(arb(term.constant), arb(term.slope)) for term in powers.terms]
            self._moments = arb_mat(
                [
                    [rate**k / factorial(k) if k else 1 for k in range(_ORDER + 1)]
                    for rate in self._rates
                ]
            )

    def finer(self) -> "_Expansion":
        return _Expansion(self._powers, 2 * self.bits)

    def run_from(self, w: int) -> tuple[int, int | None]:
        """The sign at w, or 0 if unsure; and for how many more W it lasts, None for all."""
        with working_precision(self.bits):
            at = arb(w)
            decays = [(-rate * at).exp() for rate in self._rates]
            values = [(c + s * at) * e for (c, s), e in zip(self._parts, decays, strict=True)]
            slopes = [s * e for (_, s), e in zip(self._parts, decays, strict=True)]
            sign = ball_sign(sum(values, arb(0)))
            if not sign:
                return 0, 0
            if self._keeps_sign(values, slopes, sign):
                return sign, None
            return sign, self._taylor_reach(values, slopes, sign, w)

    def _keeps_sign(self, values: list[arb], slopes: list[arb], sign: int) -> bool:
        """Summation by parts: if all running totals of the values have one sign, so has the sum.

        A slope of the other sign is charged to the term before, as t·e^(−gap·t) < 1/gap.
        """
        total, terms = arb(0), self._powers.terms
        for index, (term, value, slope) in enumerate(zip(terms, values, slopes, strict=True)):
            if term.slope * sign < 0:
                if index:
                    total -= slope / log_ratio(term.base, terms[index - 1].base)
                if ball_sign(total) != sign:
                    return False
            total += value
            if ball_sign(total) != sign:
                return False
        return True

    def _taylor_reach(self, values: list[arb], slopes: list[arb], sign: int, w: int) -> int:
        """A t ≤ w up to which the Taylor terms of the wrong sign and the remainder fall short."""
        rows = [values, slopes, list(map(abs, values)), list(map(abs, slopes))]
        moments = arb_mat(rows) * self._moments
        threats = [
            (sign * (-1) ** k * (moments[1, k - 1] - moments[0, k])).max(arb(0))
            for k in range(1, _ORDER)
        ]
        threats.append(moments[2, _ORDER] + moments[3, _ORDER - 1])
        margin = sign * moments[0, 0]

        def is_safe(t: int) -> bool:
            threat = arb(0)
            for coefficient in reversed(threats):
                threat = (threat + coefficient) * t
            return bool(threat < margin)

        # Only the leading bits of t matter, and finding them keeps a step cheap at any W.
        length = bisect_left(range(w.bit_length()), True, key=lambda bit: not is_safe(1 << bit))
        reach = 0
        for bit in range(length - 1, max(length - 12, -1), -1):
            reach += (1 << bit) * is_safe(reach + (1 << bit))
        return reach

"""An estimate as somebody reported it: perhaps rounded, and so standing for a range."""

import math
from dataclasses import dataclass
from fractions import Fraction

from exact.errors import InputError, quoted
from exact.values import Number, as_fraction, decimal_step

_FLOAT_NOISE = Fraction(1, 10**12)


@dataclass(frozen=True)
class Reported:
    """`value` as typed. Before rounding it lay between `low` and `high`."""

    value: Fraction | float
    low: Fraction | float
    high: Fraction | float

    @staticmethod
    def of(number: Number, name: str, most: int | None = None) -> "Reported":
        """A decimal in text is taken as rounded. Whole numbers, fractions and floats are not."""
        if most is None and str(number).strip().lower() in ("inf", "infinity", "∞"):
            return Reported(math.inf, math.inf, math.inf)
        value = as_fraction(number, name)
        if value < 0 or (most is not None and value > most):
            limits = "negative" if value < 0 else f"above {most}"
            raise InputError(f"{name} cannot be {limits}: {quoted(number)}")
        step = decimal_step(number)
        slack = Fraction(0) if step is None else value * _FLOAT_NOISE
        if step is not None and step < 1 and not isinstance(number, float):
            slack = max(slack, step / 2)
        high = value + slack if most is None else min(value + slack, Fraction(most))
        return Reported(value, max(value - slack, Fraction(0)), high)

    def nearest(self, target: Fraction) -> Fraction:
        """The value in the range that is kindest to a finite estimate."""
        return Fraction(max(self.low, min(target, self.high)))

    def require_count(self, runs: int) -> None:
        if math.ceil(self.low * runs) > self.high * runs:
            raise InputError(
                f"no count out of {runs:,} runs gives the probability {float(self.value):.10g}; "
                "check the number of runs, or give a rounded figure as text with fewer digits"
            )

    def nearest_count(self, runs: int, p: Fraction) -> int:
        """Of the counts that would be reported so, the one nearest to the mean."""
        return min(max(round(runs * p), math.ceil(self.low * runs)), math.floor(self.high * runs))

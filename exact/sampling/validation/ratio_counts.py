"""The three counts behind a sampled evaluation ratio, and what they say about its spread.

With n runs under each truth, the usual estimate is (own/n) / (joint/other): `own` counts the
model's score while it is true, `other` the other model's score while that one is true, and
`joint` those of the latter runs in which both scores occur.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb

from exact.sampling.validation.tails import (
    at_least,
    at_most,
    certified_p_value,
    rough_at_least,
    rough_at_most,
)
from exact.sampling.validation.verdicts import PValue

_DEVIATIONS = np.concatenate([np.arange(0, 8, 0.125), np.arange(8, 41, 2.0)])


@dataclass(frozen=True)
class RatioChances:
    """The exact chance that one run adds to each count."""

    own: Fraction
    other: Fraction
    joint: Fraction

    @property
    def ratio(self) -> Fraction | float | None:
        if self.joint:
            return self.own * self.other / self.joint
        return math.inf if self.own and self.other else None

    @property
    def relative_variance(self) -> Fraction | None:
        """Runs times the squared relative error, to first order; None for a ratio of 0 or ∞."""
        if not (self.own and self.joint):
            return None
        return (1 - self.own) / self.own + (1 - self.joint / self.other) / self.joint

    @property
    def tested_variance(self) -> Fraction:
        """The same as `p_value` sees it: its bound adds the three standard deviations."""
        if not (self.own and self.joint):
            return Fraction(0)
        counts = (self.own, self.other, self.joint)
        return Fraction(sum(math.isqrt(math.ceil(10**4 * (1 - p) / p)) for p in counts), 100) ** 2

    def implied_hits(self, estimate: Fraction | float, runs: int) -> Fraction | None:
        """The joint count that gives `estimate` when the other two are as expected."""
        if estimate == math.inf:
            return Fraction(0)
        return runs * self.own * self.other / Fraction(estimate) if estimate else None

    def p_value(self, low: Fraction | float, high: Fraction | float, runs: int) -> PValue:
        """Twice a bound on the chance of an estimate as far out as `low` to `high`."""
        exact = self.ratio
        assert exact is not None
        if low <= exact <= high:
            return Fraction(1)
        if not (self.own and self.joint):  # Then every defined estimate equals the exact ratio.
            return Fraction(0)
        too_high = low > exact
        return certified_p_value(lambda: 2 * self._tail(low if too_high else high, too_high, runs))

    def _tail(self, estimate: Fraction | float, too_high: bool, runs: int) -> arb:
        """For any a and b, an estimate this high needs own > a, other > b or joint ≤ ab/(nR).

        The three tails add up to a bound, whatever the dependence between the counts. Floats
        choose a and b, and Arb evaluates the choice. A low estimate is the mirror image.
        """
        if estimate == math.inf:
            return at_most(0, runs, self.joint)
        if estimate == 0:
            return at_most(0, runs, self.own)
        step = 1 if too_high else -1
        own, other = (_thresholds(runs, p, step) for p in (self.own, self.other))
        scale = runs * Fraction(estimate)
        rounded = math.floor if too_high else math.ceil
        joint = [[min(rounded(a * b / scale), runs + 1) for b in other] for a in own]
        rough_beyond, rough_short = (rough_at_least, rough_at_most)[::step]
        sums = (
            rough_beyond(np.array(own) + step, runs, float(self.own))[:, None]
            + rough_beyond(np.array(other) + step, runs, float(self.other))
            + rough_short(joint, runs, float(self.joint))
        )
        row, column = divmod(int(sums.argmin()), len(other))
        beyond, short = (at_least, at_most)[::step]
        return (
            beyond(own[row] + step, runs, self.own)
            + beyond(other[column] + step, runs, self.other)
            + short(joint[row][column], runs, self.joint)
        )


def _thresholds(runs: int, p: Fraction, step: int) -> list[int]:
    """Counts on one side of the mean, at which to split the bound."""
    mean = float(runs * p)
    spread = max(1.0, math.sqrt(mean * float(1 - p)))
    counts = np.clip(np.rint(mean + step * spread * _DEVIATIONS), 0, runs)
    return sorted({int(count) for count in counts})

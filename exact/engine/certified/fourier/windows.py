"""The likely class counts of one state, a grid that holds them, and what aliases onto them.

The number of rows is Poisson here, which makes the class counts of all cells independent.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact.engine.certified.fft import Plan, plan_for
from exact.engine.certified.rounding import SAFE
from exact.engine.poisson import FAR_MASS, Poisson, chance_of_rows, poisson
from exact.runtime.arrays import Floats, Integers

# The product of two Poisson masses, each within 2^-51 of itself.
MASS_ROUNDINGS = 9


def likeliest(masses: Floats, loss: float) -> Integers:
    """The indices, ascending, of all but the least masses, which sum to `loss` at most."""
    ascending = np.sort(masses)
    dropped = min(int(np.searchsorted(np.cumsum(ascending), loss, "right")), len(masses) - 1)
    return np.flatnonzero(masses >= ascending[dropped])


def likely_counts(
    means: tuple[Fraction, Fraction], n: int, loss: float
) -> tuple[Integers, Integers, Floats]:
    """Rows, rows of class 1 and their chances, but for about `loss` and for over `n` rows."""
    laws = [poisson(mean) for mean in means]
    kept = [likeliest(law.masses, loss / 16) for law in laws]
    zeros, ones = (law.counts[each] for law, each in zip(laws, kept, strict=True))
    rows = np.add.outer(zeros, ones).ravel()
    masses = np.outer(laws[0].masses[kept[0]], laws[1].masses[kept[1]]).ravel() * (rows <= n)
    chosen = likeliest(masses, loss)
    chosen = chosen[np.argsort(rows[chosen], kind="stable")]
    return rows[chosen], ones[chosen % len(ones)], masses[chosen]


@dataclass(frozen=True)
class Window:
    """Pairs of `rows` and `ones`, ordered by rows, with their Poisson `masses`.

    Sums are taken modulo the sizes of the two plans. `aliased` bounds the mass of all other pairs
    that fall on each one.
    """

    rows: Integers
    ones: Integers
    masses: Floats
    aliased: Floats
    row_plan: Plan
    ones_plan: Plan

    def at(self, indices: Integers) -> "Window":
        pairs = self.rows[indices], self.ones[indices]
        masses = self.masses[indices], self.aliased[indices]
        return Window(*pairs, *masses, self.row_plan, self.ones_plan)

    @property
    def points(self) -> int:
        return self.row_plan.size * self.ones_plan.size

    @property
    def excess(self) -> Floats:
        """Bounds on the mass that each pair may hold, over its own."""
        return (1 + self.aliased / self.masses) * SAFE


def plan_for_rows(n: int, loss: float) -> Plan:
    """A plan so large that other totals alias onto `n` with about `loss` of its chance."""
    law = poisson(Fraction(n))
    likely = law.counts[law.masses > loss / 2 * chance_of_rows(n)]
    return plan_for(max(likely[-1] - n, n - likely[0]) + 1)


def aliased_rows(n: int, size: int) -> float:
    """A bound on the chance of the other totals that equal `n` modulo `size`."""
    law = poisson(Fraction(n))
    others = (law.counts % size == n % size) & (law.counts != n)
    return float(law.masses[others].sum() + FAR_MASS) * SAFE


def aliased_differences(means: tuple[Fraction, Fraction], window: Window) -> float:
    """A bound on the chance that two draws of class counts differ, but not on the window's grid."""
    laws = [poisson(mean).masses for mean in means]
    zeros, ones = (Poisson(np.arange(1 - len(m), len(m)), np.correlate(m, m, "full")) for m in laws)
    height, width = window.row_plan.size, window.ones_plan.size
    chance = 0.0
    for gap in ones.counts[ones.counts % width == 0].tolist():
        others = ((zeros.counts + gap) % height == 0) & ((zeros.counts != 0) | (gap != 0))
        chance += float(ones.at(np.array(gap)) * zeros.masses[others].sum())
    return (chance + 4 * FAR_MASS) * SAFE


def line_window(means: tuple[Fraction, Fraction], n: int, loss: float) -> Window:
    """The class counts of exactly `n` rows."""
    ones = poisson(means[1]).counts
    masses = poisson(means[0]).at(n - ones) * poisson(means[1]).masses
    kept = likeliest(masses, loss * chance_of_rows(n))
    return _window(means, np.full(len(kept), n), ones[kept], masses[kept], plan_for_rows(n, loss))


def plane_window(means: tuple[Fraction, Fraction], n: int, loss: float) -> Window:
    """The class counts of a state that holds some of `n` rows."""
    rows, ones, masses = likely_counts(means, n, loss)
    uncut = likeliest(poisson(means[0] + means[1]).masses, loss)
    return _window(means, rows, ones, masses, plan_for(max(len(uncut), int(np.ptp(rows)) + 1)))


def _window(
    means: tuple[Fraction, Fraction],
    rows: Integers,
    ones: Integers,
    masses: Floats,
    row_plan: Plan,
) -> Window:
    of_zeros, of_ones = map(poisson, means)
    ones_plan = plan_for(int(np.ptp(ones)) + 1)
    height, width, zeros = row_plan.size, ones_plan.size, rows - ones
    folded, aliased = of_zeros.folded(height), np.full(len(rows), 2 * FAR_MASS)
    # Nothing is subtracted, so that the bound stays close however small it is.
    for lap in _laps(of_zeros, height):
        aliased += of_ones.at(ones) * of_zeros.at(zeros + lap)
    for lap in _laps(of_ones, width):
        aliased += of_ones.at(ones + lap) * folded[(zeros - lap) % height]
    return Window(rows, ones, masses, aliased * SAFE, row_plan, ones_plan)


def _laps(law: Poisson, size: int) -> list[int]:
    """The multiples of `size`, but for 0, by which two likely counts can differ."""
    return [sign * lap for lap in range(size, len(law.counts), size) for sign in (-1, 1)]

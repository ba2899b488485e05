"""The sum of some families' scores: where it lies, and its characteristic function.

Within a state the families are independent given its class counts. What is computed belongs to a
positive measure: the true one, less what was truncated, plus what was aliased.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from exact.engine.certified.chernoff import Moment, limit_of
from exact.engine.certified.fft import PRODUCT_ROUNDINGS, ROOT_ROUNDINGS, transformed, wrapped
from exact.engine.certified.fourier import windows
from exact.engine.certified.fourier.convolutions import Convolution, Moments
from exact.engine.certified.fourier.families import ScoredFamilies, ScoredFamily
from exact.engine.certified.fourier.windows import MASS_ROUNDINGS, Window
from exact.engine.certified.memory import charge, on_all_threads, threads_for
from exact.engine.certified.rounding import SAFE, UNDERFLOW, exp2, gamma, log2_above, power
from exact.engine.certified.vectors import LANES
from exact.engine.poisson import chance_of_rows
from exact.errors import BudgetError
from exact.runtime import rates
from exact.runtime.arrays import Complexes, Floats, Integers
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.caching import cached_property
from exact.runtime.workers import on_threads

# Given the blocks b, the values at the frequencies 4b to 4b + 3, a row for each.
Spectrum: TypeAlias = Callable[[Integers], Complexes]

# The exponents tried for Chernoff's bound, over the one that suits a normal law.
_TILTS = (2, 1.4, 1, 0.7, 0.5, 0.35, 0.25, 0.18, 0.1, 0.04, 0.01, 0.002)
SECONDS_PER_CALL = 0.15
_VALUES_PER_CALL = 1 << 19


class SharedState:
    """The families in one state of their shared parents, of which there are `repeats` alike."""

    def __init__(self, window: Window, repeats: int, parts: Sequence[Convolution]) -> None:
        self.window, self.repeats, self.parts = window, repeats, parts
        excess, masses = window.excess, window.masses
        self._rows, self._starts = np.unique(window.rows, return_index=True)
        # Bounds on two masses, summed over the window: the aliased one, and rounding's.
        self.aliased = float((window.aliased * (1 + excess) ** (len(parts) - 1)).sum()) * SAFE
        errors = [part.error for part in parts]
        others = excess if len(parts) == 2 else np.ones(len(masses))
        second_order = math.prod(errors) / float(masses.min()) if len(parts) == 2 else 0.0
        inherited = sum(errors) * math.sqrt(float(np.square(others).sum())) + second_order
        longest = int(np.diff(self._starts, append=len(masses)).max())
        own = gamma(longest + PRODUCT_ROUNDINGS + MASS_ROUNDINGS + 2)
        self.error = (inherited + own * (float(masses.sum()) + self.aliased + inherited)) * SAFE

    def by_rows(self, values: Sequence[Complexes]) -> Complexes:
        """The families' `values` joined, and summed over the class counts."""
        joined = values[0] if len(values) == 1 else values[0] * values[1] * (1 / self.window.masses)
        return np.add.reduceat(joined, self._starts, axis=1)

    def folded(self, by_rows: Complexes, size: int) -> Complexes:
        out = np.zeros((len(by_rows), size), np.complex128)
        np.add.at(out.T, self._rows % size, by_rows.T)
        return out

    def log_moment(self, tilt: float, moments: Sequence[Moments]) -> Fraction:
        """A bound on log2 E[2^(τ·sum)] over the window."""
        window = self.window
        trend = np.sum([part.trend.at(window.rows, window.ones) for part in self.parts], axis=0)
        top = int(trend.max() if tilt > 0 else trend.min())
        terms = window.masses * exp2((trend - top) * tilt)
        for each in moments:
            terms *= each.bounds / window.masses
        exponent = Fraction(tilt) * top + sum(each.exponent for each in moments)
        return exponent + log2_above(float(terms.sum()) * SAFE + UNDERFLOW)

    @property
    def variance(self) -> float:
        """Roughly that of the sum, to guide a search."""
        window = self.window
        trend = np.sum([part.trend.at(window.rows, window.ones) for part in self.parts], axis=0)
        centred = trend - np.average(trend, weights=window.masses)
        linear = float(np.average(np.square(centred), weights=window.masses))
        return linear + sum(part.trend.variance for part in self.parts)


class Total:
    """The sum of the scores of one or two `families` of `scored`, given its number of rows.

    The computed measure has at most `aliased` more mass than the true one, wherever that is.
    Each value of `spectrum` is within `error` of its characteristic function.
    """

    def __init__(self, scored: ScoredFamilies, families: Sequence[ScoredFamily]) -> None:
        self.scored, n = scored, scored.n
        self.constant = sum(family.constant for family in families)
        self.rounding_bound = sum(family.rounding_bound for family in families)
        self.chance = chance_of_rows(n)
        self.is_shared = scored.repeats != (1,)
        self.states = []
        for index, (means, repeats) in enumerate(zip(scored.means, scored.repeats, strict=True)):
            checkpoint()
            if self.is_shared:
                loss = scored.loss * self.chance / sum(scored.repeats)
                window = windows.plane_window(means, n, loss)
            else:
                window = windows.line_window(means, n, scored.loss)
            parts = [Convolution(family.states[index], window) for family in families]
            self.states.append(SharedState(window, repeats, parts))
        self._plan = windows.plan_for_rows(n, scored.loss)
        self.aliased, self.error = self._errors()
        if not self.aliased + self.error < 1:
            raise BudgetError("with so many cells, rounding leaves no certified bounds")

    def _errors(self) -> tuple[float, float]:
        aliased = sum(state.repeats * state.aliased for state in self.states)
        error = sum(state.repeats * state.error for state in self.states)
        if self.is_shared:
            plan, count = self._plan, sum(self.scored.repeats)
            folds = self.scored.n // plan.size + 1
            forward = gamma(folds + plan.roundings + PRODUCT_ROUNDINGS)
            growth = 1 - (aliased + error + count * forward * (math.sqrt(plan.size) + 1)) * SAFE
            error += count * forward + gamma(plan.size + ROOT_ROUNDINGS + PRODUCT_ROUNDINGS + 3)
            if growth <= 0:
                return math.inf, math.inf
            aliased = aliased / growth + windows.aliased_rows(self.scored.n, plan.size)
            error /= growth
        aliased, error = aliased / self.chance, error / self.chance
        return aliased * SAFE, (error + gamma(8) * (1 + aliased + error)) * SAFE

    @cached_property
    def cost(self) -> Cost:
        """Seconds for one frequency on one core, and bytes for one thread."""
        costs = [part.cost for state in self.states for part in state.parts]
        seconds = sum(cost.seconds for cost in costs) + rates.seconds(fourier_point=self._pairs)
        return Cost(seconds, max(cost.bytes for cost in costs) + 64 * _VALUES_PER_CALL)

    @property
    def _pairs(self) -> int:
        return sum(len(state.window.rows) for state in self.states)

    def limits(self) -> tuple[int, int]:
        """Two sums, each passed by untruncated data with chance `loss` at most (Chernoff 1952)."""
        scored = self.scored
        charge(
            scored.allowance,
            on_all_threads(self.cost.seconds * 4 * len(_TILTS), self.cost.bytes),
            "finding the range of the scores",
        )
        bits = log2_above(SAFE / (scored.loss * self.chance))
        variance = sum(state.repeats * state.variance for state in self.states)
        normal = math.sqrt(-2 * math.log(scored.loss) / max(variance, 1.0)) / math.log(2)
        tilts = [sign * normal * factor for sign in (-1, 1) for factor in _TILTS]

        def moments_at(four: Sequence[float]) -> list[Moment]:
            logs = [Fraction(0)] * LANES
            for state in self.states:
                checkpoint()
                moments = [part.moments(four) for part in state.parts]
                for lane, tilt in enumerate(four):
                    logs[lane] += state.repeats * state.log_moment(tilt, [m[lane] for m in moments])
            return list(map(Moment, map(Fraction, four), logs))

        fours = [tilts[start : start + LANES] for start in range(0, len(tilts), LANES)]
        found = on_threads(moments_at, fours, "range of the scores", threads_for(self.cost.bytes))
        moments = [moment for four in found for moment in four]
        lowest = limit_of(moments[: len(_TILTS)], bits)
        highest = limit_of(moments[len(_TILTS) :], bits)
        return self.constant + math.floor(lowest), self.constant + math.ceil(highest)

    def spectrum(self, phase: int) -> Spectrum:
        """E[exp(2πi·k·phase·(sum − constant)/2^64)] for the frequencies k."""
        lanes = [[part.grid.turned(phase) for part in state.parts] for state in self.states]

        def values(phases: Integers) -> Complexes:
            product = np.ones((LANES * len(phases), 1), np.complex128)
            for state, turned in zip(self.states, lanes, strict=True):
                checkpoint()
                pairs = zip(state.parts, turned, strict=True)
                by_rows = state.by_rows([part.at(each, phases) for part, each in pairs])
                if not self.is_shared:
                    return by_rows[:, 0] * (1 / self.chance)
                transform = transformed(state.folded(by_rows, self._plan.size), self._plan)
                product = product * power(transform, state.repeats)
            size = self._plan.size
            back = self._plan.twiddles[-self.scored.n * np.arange(size) % size]
            return (product * back).sum(axis=1) * (1 / (size * self.chance))  # type: ignore[no-any-return]

        return in_calls(values, phase, self.cost, self._pairs)

    def spectrum_by_class_count(self, phase: int) -> Spectrum:
        """Likewise given each class count of the window, for one family that shares no parents."""
        (state,) = self.states
        (part,), scale = state.parts, 1 / state.window.masses
        lanes = part.grid.turned(phase)
        return in_calls(lambda at: part.at(lanes, at) * scale, phase, self.cost, self._pairs)

    def errors_by_class_count(self) -> tuple[Floats, Floats]:
        """`aliased` and `error` for `spectrum_by_class_count`."""
        window, error = self.states[0].window, self.states[0].parts[0].error
        relative = error / window.masses
        own = gamma(MASS_ROUNDINGS + 2) * (window.excess + relative)
        return window.aliased / window.masses * SAFE, (relative + own) * SAFE


def in_calls(
    values: Callable[[Integers], Complexes], phase: int, cost: Cost, pairs: int
) -> Spectrum:
    """Spread `values`, which takes each block's first phase, over short calls on all cores."""
    size = min(SECONDS_PER_CALL / cost.seconds, _VALUES_PER_CALL / pairs) / LANES
    threads = threads_for(cost.bytes)

    def spectrum(blocks: Integers) -> Complexes:
        calls = min(len(blocks), max(math.ceil(len(blocks) / size), threads))
        phases = np.array_split(blocks * wrapped(LANES * phase), calls)
        return np.concatenate(list(on_threads(values, phases, "frequencies", threads)))

    return spectrum

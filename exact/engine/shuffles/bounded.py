"""Proved bounds on the chance that a shuffled set scores well, where its patterns are too many."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce

import numpy as np
from flint import arb

from exact.engine.certified.rounding import UNDERFLOW, gamma
from exact.engine.certified.tails import Binning, Outcomes, Pair, lattice_step, trend, upper_tails
from exact.engine.planner import Allowance, Route, certified_route
from exact.engine.poisson import poisson_masses
from exact.engine.shuffles.cells import ShuffledCells
from exact.rules.subsets.ranking import as_chance
from exact.rules.subsets.search import Shape
from exact.runtime import rates
from exact.runtime.budget import Cost
from exact.runtime.progress import track
from exact.scoring.fixed_point import FixedCells, in_units
from exact.values import Enclosure, Value, ball, enclose, working_precision

_FEWEST_BINS, _MOST_BINS = 64, 1 << 20
_MOST_ENTRIES = 1 << 23
_LEAST_MASS = 1e-250
_SHARE_PLANNED = 0.5


class BinnedTails:
    """Bounds on what `ListedTails` gives, in as many bins as the allowance has room for."""

    def __init__(
        self, cells: ShuffledCells, shapes: Mapping[Shape, int], merits: Sequence[Value]
    ) -> None:
        self._cells = cells
        self._shapes = shapes
        self._limits = list(map(in_units, merits))
        self._outcomes = cache(self._list_outcomes)

    def route(self) -> Route[list[Enclosure]]:
        route = certified_route("binned tails", self._cells.n, self._run, self._cells.obstacle)
        # It takes whatever it is given, so it goes after any listing that fits.
        return replace(route, cost=lambda _: Cost(math.inf), least_cost=self._least_cost)

    def _least_cost(self, n: int) -> Cost:
        calls = sum(self._states * (len(shape) - 2) for shape in self._shapes)
        products = rates.work(array_call=calls, binned_table=_FEWEST_BINS * self._pairs_per_bin)
        return self._cells.cost(list(self._shapes)) + products

    def _run(self, allowance: Allowance) -> list[Enclosure]:
        per_bin = rates.seconds(binned_table=self._pairs_per_bin)
        affordable = _SHARE_PLANNED * allowance.limits.seconds / per_bin
        bins = int(max(min(affordable, _MOST_BINS, _MOST_ENTRIES / self._states), _FEWEST_BINS))
        ends = np.zeros((len(self._limits), 2), object)
        for shape in track(sorted(self._shapes), "cell totals"):
            ends += np.array(self._bounds(shape, bins, allowance), object) * self._shapes[shape]
        return [enclose(lower, upper) for lower, upper in ends.tolist()]

    @property
    def _pairs_per_bin(self) -> float:
        fillings = sum(self._cells.count(total) for shape in self._shapes for total in shape[1:])
        return fillings * self._states / 2

    @property
    def _states(self) -> int:
        return math.prod(total + 1 for total in self._cells.totals[:-1])

    def _list_outcomes(self, family: FixedCells, total: int) -> Outcomes:
        """A cell's counts are multinomial: Poisson counts, given their sum."""
        counts, merits = self._cells.fillings(family, total)
        masses = np.ones(len(counts))
        for label, rows in enumerate(self._cells.totals):
            mean = Fraction(total * rows, self._cells.n)
            masses *= poisson_masses(mean, 0, total, 0 if label else total)[counts[:, label]]
        return Outcomes(counts, merits, masses, family.error, 5 * len(self._cells.totals))

    def _bounds(self, shape: Shape, bins: int, allowance: Allowance) -> list[list[Fraction]]:
        family, totals = self._cells.family(shape), self._cells.totals
        cells = [self._outcomes(family, total) for total in shape[1:]]
        if not all(cell.masses.any() for cell in cells):
            return [[Fraction(0), Fraction(UNDERFLOW)] for _ in self._limits]
        step = lattice_step(cells)
        slopes = trend(cells[-1], step)
        cells = [cell.without(slopes) for cell in cells]
        model, model_error = in_units(self._cells.model(family, shape[0] - len(shape) + 1))
        model += sum(slope * rows for slope, rows in zip(slopes.tolist(), totals, strict=True))
        floor = sum(int(cell.merits.min()) - cell.error for cell in cells)
        ranges = [
            (limit - model - error - model_error, limit - model + error + model_error)
            for limit, error in self._limits
        ]
        # A limit that is far above the others gets bins of its own, or theirs would be too wide.
        found: dict[tuple[int, int], list[Fraction]] = {}
        while waiting := sorted(set(ranges) - set(found)):
            near = [each for each in waiting if each[1] - floor <= 3 * abs(waiting[0][1] - floor)]
            span = max(near[-1][1] - floor, 1)
            width = -(-span // (bins * step)) * step
            binning = Binning(self._cells.states, width, _LEAST_MASS, allowance, span // width + 1)
            found.update(zip(near, self._tails(binning, cells, near), strict=True))
        return [found[each] for each in ranges]

    def _tails(
        self, binning: Binning, cells: Sequence[Outcomes], ranges: Sequence[tuple[int, int]]
    ) -> list[list[Fraction]]:
        """Bounds on the chance of reaching a limit that lies in each of the `ranges`."""
        totals, whole = self._cells.totals, self._cells.whole
        *others, last = map(binning.of_cell, cells)
        rest = reduce(binning.product, others) if others else binning.of_no_cell(len(totals))
        pair = Pair(binning, rest, last, np.array([whole]))
        tails, reach = upper_tails(pair.at(whole)), pair.reach
        chance = math.prod(
            Fraction(poisson_masses(Fraction(rows), rows, rows, 0 if at else self._cells.n)[0])
            for at, rows in enumerate(totals)
        )
        doubt = Fraction(gamma(reach.roundings + len(tails) + 4 * len(totals)))

        def tail(excess: int) -> Fraction:
            return Fraction(tails[min(max(-(-excess // binning.width), 0), len(tails) - 1)])

        found = []
        for least, most in ranges:
            lower = tail(most - reach.low) * (1 - doubt) - Fraction(UNDERFLOW)
            upper = tail(least - reach.high) * (1 + doubt) + Fraction(reach.dropped + UNDERFLOW)
            ends = max(lower / chance, Fraction(0)), min(upper / chance, Fraction(1))
            found.append([_shortened(ends[0], 0), _shortened(ends[1], 1)])
        return found


def _shortened(value: Fraction, outward: int) -> Fraction:
    """A nearby binary fraction, below `value` or with `outward` above it, to keep sums short."""
    scale = 1 << max(value.denominator.bit_length() - value.numerator.bit_length() + 60, 0)
    return Fraction((math.ceil if outward else math.floor)(value * scale), scale)


def dirichlet_bound(totals: Sequence[int], sets: int, merit: Value) -> Enclosure:
    """Lemma S3 of docs/tails.md: the scores of all shuffles add up to 1 at most."""
    with working_precision(128):
        log_shuffles = arb(sum(totals) + 1).lgamma() - sum(arb(c + 1).lgamma() for c in totals)
        log_bound = -ball(merit) - log_shuffles
        upper = as_chance(log_bound.exp()).upper if log_bound < 0 else Fraction(1)
    return enclose(0, sets * upper)

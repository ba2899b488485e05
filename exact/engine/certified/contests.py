"""The truth against W − 1 independent rivals, from their far tails: Lemma S4 of docs/tails.md.

Rounding errs in proportion to the chance of a miss, and the work grows only with the digits of W.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from exact.engine.certified.fourier.partitions import Cells, Partition, distinct_cells
from exact.engine.certified.fourier.refinement import Bounds
from exact.engine.certified.memory import charge
from exact.engine.certified.rounding import SAFE, UNDERFLOW, gamma
from exact.engine.certified.tails import (
    Binning,
    Outcomes,
    Pair,
    States,
    Sums,
    lattice_step,
    trend,
    upper_tails,
)
from exact.engine.planner import Allowance
from exact.engine.poisson import chance_of_rows, poisson_masses
from exact.measures import LIKELIHOOD, Measure
from exact.runtime import rates
from exact.runtime.arrays import Floats, Integers
from exact.runtime.compiling import UNCHECKED, compiled
from exact.runtime.progress import track
from exact.scoring.cells import CellMerits, is_additively_separable
from exact.scoring.doubles import RoundedMerits, rounded_binary_cells, rounded_merits
from exact.scoring.fixed_point import UNIT, OutOfRangeError, in_relative_units

MOST_CELLS = 64
MOST_ROWS = 10_000
MOST_MODELS = 10**100  # Past this, underflow would count. S(W) only falls as W grows.
_MOST_BINS = 1 << 21
_LARGEST_MERIT = 2.0**22
_DROPPED_ENTRIES = 1e4  # About so many masses lie just below the least that is kept.
_FINE_WIDTH = 0.01
_MOST_TABLES = 2e7
_RUNS_AT_ONCE = 1 << 20


class _Merits(NamedTuple):
    """Bounds in units on some of the truth's merits, and if known, its `tables[cell, merit]`."""

    low: Integers
    high: Integers
    tables: Integers | None = None


class _Family:
    """A family's cells under Poisson counts. Outcomes less likely than `least` are dropped."""

    def __init__(
        self, measure: Measure, partition: Partition, n: int, least: float, allowance: Allowance
    ) -> None:
        self._merits = CellMerits(
            measure, measure.context(partition.parents, partition.cells, 2, n)
        )
        self._n = n
        self._allowance = allowance
        self.least = least
        groups = distinct_cells(partition.states[0], measure.uses_theta)
        # Equal cells stand side by side, so that their products are made once.
        groups.sort(key=lambda group: -group.count)
        self.cells = tuple(group for group in groups for _ in range(group.count))
        self.outcomes = cache(self._list_outcomes)
        self._margins = cache(self._list_margins)
        model, self.model_error = _in_units(rounded_merits([self._merits.of_model()]))
        self.model = int(model[0])

    def merits(self, cell: Cells, counts: Integers) -> tuple[Integers, int]:
        """The merits of these class counts in units, and their error."""
        measure = self._merits.measure
        if not is_additively_separable(measure) and measure != LIKELIHOOD:
            charge(self._allowance, rates.work(cell_merit=len(counts)), "scoring the likely cells")
        believed = cell.believed or Fraction(0)
        return _in_units(rounded_binary_cells(self._merits, believed, counts[:, 0], counts[:, 1]))

    def law(self, binning: Binning, slopes: Integers, targets: Integers) -> Pair:
        """The law of the cells' merits less the trend of these `slopes`, at the `targets`."""

        @cache
        def total(cells: tuple[Cells, ...]) -> Sums:
            if not cells:
                return binning.of_no_cell(2)
            if len(cells) == 1:
                return binning.of_cell(self.outcomes(cells[0]).without(slopes))
            return binning.product(*halves(cells))

        def halves(cells: tuple[Cells, ...]) -> tuple[Sums, Sums]:
            return total(cells[: len(cells) // 2]), total(cells[len(cells) // 2 :])

        return Pair(binning, *halves(self.cells), targets)

    def bins(self, law: Pair, state: int, units: int) -> tuple[Floats, _Merits]:
        """The occupied bins of this family's `law` at one state: their masses and merits."""
        masses = law.at(state)
        bins = np.flatnonzero(masses > 0)
        low = self.model - self.model_error + law.reach.low + bins * units
        high = self.model + self.model_error + law.reach.high + bins * units
        return masses[bins], _Merits(low, high)

    def tables(self, ones: int, slopes: Integers) -> tuple[Floats, _Merits]:
        """Likewise for each table of two cells that has this class count."""
        first, second = map(self.outcomes, self.cells)
        totals, digits = np.array([self._n - ones, ones]), np.array([self._n + 1, 1])
        codes, rest = second.counts @ digits, totals - first.counts
        theirs = np.minimum(np.searchsorted(codes, rest @ digits), len(codes) - 1)
        ours = np.flatnonzero((second.counts[theirs] == rest).all(axis=1))
        theirs = theirs[ours]
        merits = self.model + first.merits[ours] + second.merits[theirs] - totals @ slopes
        error = self.model_error + first.error + second.error
        tables = np.array([first.counts[ours], second.counts[theirs]])
        masses = first.masses[ours] * second.masses[theirs]
        return masses, _Merits(merits - error, merits + error, tables)

    def same_cells(self, tables: Integers | None) -> Floats | float:
        """A rival's Poisson chance to have the two cells of each of `tables`, in either order."""
        if tables is None or len(self.cells) != 2 or self._merits.measure.uses_theta:
            return 0.0
        zeros, ones = self._margins(self.cells[0])
        orders = 1 + (tables[0] != tables[1]).any(axis=1)
        return np.asarray((zeros[tables[..., 0]] * ones[tables[..., 1]]).prod(axis=0) * orders)

    def _list_margins(self, cell: Cells) -> list[Floats]:
        means = (self._n * cell.probability * share for share in (1 - cell.theta, cell.theta))
        return [poisson_masses(mean, 0, self._n) for mean in means]

    def _list_outcomes(self, cell: Cells) -> Outcomes:
        margins = self._margins(cell)
        zeros, ones = (np.flatnonzero(masses >= self.least) for masses in margins)
        dropped = sum(float(masses[masses < self.least].sum()) for masses in margins)
        entries = len(zeros) * len(ones)
        charge(self._allowance, rates.work(150.0 * entries, half_entry=entries), "the likely cells")
        masses = np.outer(margins[0][zeros], margins[1][ones])
        masses[np.add.outer(zeros, ones) > self._n] = 0
        dropped += float(masses[masses < self.least].sum())
        rows, columns = np.nonzero(masses >= self.least)
        counts = np.column_stack([zeros[rows], ones[columns]])
        merits, error = self.merits(cell, counts)
        # The factor 2 covers the rounding of the dropped masses.
        return Outcomes(counts, merits, masses[rows, columns], error, 9, 2 * dropped)


def _in_units(merits: RoundedMerits) -> tuple[Integers, int]:
    if not merits.error < math.inf or np.abs(merits.values).max() > _LARGEST_MERIT:
        raise OutOfRangeError("a score is 0 or too large, so it has no certified bounds")
    return in_relative_units(merits, 1 / UNIT)


class _Threat(NamedTuple):
    """A rival's chances to `reach` each of the truth's merits, and to `beat` it."""

    reach: Floats
    beat: Floats


class Contest:
    """`truth` against `rivals` by `shares`, on `n` rows. Truncation costs about `loss` in all."""

    def __init__(
        self,
        measure: Measure,
        truth: Partition,
        rivals: Sequence[Partition],
        shares: Sequence[Fraction],
        n: int,
        ws: Sequence[int],
        loss: float,
        allowance: Allowance,
    ) -> None:
        self._n = n
        self._ws = ws
        self._shares = shares
        self._allowance = allowance
        self._states = States((n, n), n)
        self._chance_of_rows = chance_of_rows(n)
        least = loss * self._chance_of_rows / _DROPPED_ENTRIES
        rarest = least / n / min(max(ws), MOST_MODELS)
        self._truth = _Family(measure, truth, n, least, allowance)
        self._rivals = [_Family(measure, each, n, rarest, allowance) for each in rivals]
        zeros, ones = (poisson_masses(n * chance, 0, n) for chance in truth.class_chances[0])
        self._class_totals = zeros[::-1] * ones  # These are Poisson chances, by the class count.
        self._least_total = loss * self._chance_of_rows / n

    def misses(self, width: float) -> tuple[list[Bounds], bool]:
        """Bounds on 1 − S(W) from bins of about this `width`, and whether finer ones could help."""
        truth, is_likely = self._truth, self._class_totals >= self._least_total
        class_counts = np.flatnonzero(is_likely)
        units, slopes, can_narrow = self._bins([truth, *self._rivals], width)
        threats = self._threats(units, slopes, class_counts)
        law = self._law(truth, units, slopes, class_counts)
        reach, steps = law.reach, sum(min(w, MOST_MODELS).bit_length() for w in self._ws)
        # Two cells have so few tables that a rival often has the truth's own, a proved tie.
        by_table = len(truth.cells) == 2 and width < _FINE_WIDTH and law.pairs < _MOST_TABLES
        points = law.pairs if by_table else min(len(class_counts) * (reach.top + 1), law.pairs)
        charge(self._allowance, rates.work(arc_power=points * (steps + 20)), "summing over W")
        sums = np.zeros((2, len(self._ws)))
        for ones, state in zip(track(class_counts, "class counts"), law.targets, strict=True):
            if by_table:
                masses, merits = truth.tables(int(ones), slopes)
            else:
                masses, merits = truth.bins(law, int(state), units)
            for side, threat in enumerate(threats(int(ones), merits)):
                sums[side] += [(masses * _miss(threat, w)).sum() for w in self._ws]
        roundings = reach.roundings + reach.top + points + self._n + 20 * steps + 20
        doubt, scale = Fraction(gamma(roundings)), 1 / Fraction(self._chance_of_rows)
        lost = Fraction(reach.dropped + 2 * float(self._class_totals[~is_likely].sum()) + UNDERFLOW)
        found = []
        for w, (lower, upper) in zip(self._ws, sums.T.tolist(), strict=True):
            least = max(Fraction(lower) * (1 - doubt) - Fraction(UNDERFLOW), Fraction(0)) * scale
            most = (Fraction(upper) + lost) * (1 + doubt) * scale
            most = Fraction(1) if w > MOST_MODELS else min(most, Fraction(1))
            found.append((least, most if w > 1 else Fraction(0)))
        return found, can_narrow

    def sampled_wins(self, width: float, runs: int, seed: int) -> Integers:
        """Of `runs` datasets, how many the truth surely wins and may win: wins[sure or not, W].

        Only the truth's counts are drawn. One lot against the chance of a miss replaces the rivals.
        """
        random, truth = np.random.default_rng(seed), self._truth
        units, slopes, _ = self._bins(self._rivals, width)
        is_possible = self._class_totals >= self._least_total
        threats = self._threats(units, slopes, np.flatnonzero(is_possible))
        wins = np.zeros((2, len(self._ws)), np.int64)
        for start in range(0, runs, _RUNS_AT_ONCE):
            counts, merits, error = self._draw(random, min(runs - start, _RUNS_AT_ONCE))
            merits += truth.model - counts @ slopes
            wins[1] += int((~is_possible[counts[:, 1]]).sum())
            for ones in track(np.unique(counts[is_possible[counts[:, 1]], 1]), "class counts"):
                own = merits[counts[:, 1] == ones]
                least, most = threats(int(ones), _Merits(own - error, own + error))
                lots = random.random(len(own))
                for at, w in enumerate(self._ws):
                    if w <= MOST_MODELS:
                        wins[0, at] += (lots >= _miss(most, w)).sum()
                    wins[1, at] += (lots >= _miss(least, w)).sum()
        return wins

    def _draw(self, random: np.random.Generator, runs: int) -> tuple[Integers, Integers, int]:
        """The class totals and the merits of the truth's cells, and the error with the model's."""
        truth = self._truth
        cost = rates.work(24.0 * runs * len(truth.cells), binomial_draw=4 * runs * len(truth.cells))
        charge(self._allowance, cost, "sampling")
        chances = [
            float(c.probability * share) for c in truth.cells for share in (1 - c.theta, c.theta)
        ]
        counts = random.multinomial(self._n, chances, runs).reshape(runs, -1, 2)
        merits, error = np.zeros(runs, np.int64), truth.model_error
        for at, cell in enumerate(truth.cells):
            codes, inverse = np.unique(counts[:, at] @ [self._n + 1, 1], return_inverse=True)
            units, own_error = truth.merits(cell, np.column_stack(np.divmod(codes, self._n + 1)))
            merits += units[inverse]
            error += own_error
        return counts.sum(axis=1), merits, error

    def _bins(self, families: Sequence[_Family], width: float) -> tuple[int, Integers, bool]:
        """A bin's units, the slopes that are taken from all merits, and if bins could be finer."""
        cells = [[each.outcomes(cell) for cell in each.cells] for each in families]
        step = lattice_step([cell for own in cells for cell in own])
        slopes = trend(cells[-1][0], step)
        span = max(sum(int(np.ptp(cell.without(slopes).merits)) for cell in own) for own in cells)
        finest = max(-(-span // (_MOST_BINS * step)), 1)
        steps = max(int(width * UNIT) // step, finest)
        return steps * step, slopes, steps > finest

    def _law(self, family: _Family, units: int, slopes: Integers, class_counts: Integers) -> Pair:
        targets = self._states.of(np.column_stack([self._n - class_counts, class_counts]))
        return family.law(
            Binning(self._states, units, family.least, self._allowance), slopes, targets
        )

    def _threats(
        self, units: int, slopes: Integers, class_counts: Integers
    ) -> Callable[[int, _Merits], tuple[_Threat, _Threat]]:
        """From a class count and bounds on the truth's merits, to bounds on a rival's chances."""
        laws = [self._law(rival, units, slopes, class_counts) for rival in self._rivals]

        def kinds(ones: int, merits: _Merits) -> Iterator[Floats]:
            state = int(self._states.of(np.array([[self._n - ones, ones]]))[0])
            for rival, law, share in zip(self._rivals, laws, self._shares, strict=True):
                tails, reach = upper_tails(law.at(state)), law.reach
                surely = merits.high - (rival.model - rival.model_error + reach.low)
                maybe = merits.low - (rival.model + rival.model_error + reach.high)
                limits = np.array([[surely, surely + 1], [maybe, maybe + 1]])
                chances = tails[np.clip(-(-limits // units), 0, len(tails) - 1)]
                doubt = gamma(reach.roundings + len(tails) + len(laws) + 30)
                chances[0] = np.maximum(chances[0] * (1 - doubt) - UNDERFLOW, 0)
                chances[1] = (chances[1] + (reach.dropped + UNDERFLOW) * SAFE) * (1 + doubt)
                tie = np.maximum(rival.same_cells(merits.tables) * (1 - doubt) - UNDERFLOW, 0)
                chances[0, 0] = np.maximum(chances[0, 0], chances[0, 1] + tie)
                chances[1, 1] = np.minimum(chances[1, 1], chances[1, 0] - tie)
                yield chances * (float(share) / self._class_totals[ones])

        def threats(ones: int, merits: _Merits) -> tuple[_Threat, _Threat]:
            least, most = np.minimum(sum(kinds(ones, merits)), 1.0)
            return _Threat(*least), _Threat(*most)

        return threats


def _miss(threat: _Threat, w: int) -> Floats:
    """The chance that one of W − 1 rivals is picked, with ties shared evenly."""
    bits = f"{min(w, MOST_MODELS):b}"
    # Where a bit adds a model, its part of the mean is one over the number of models so far.
    parts = [int(bit) / int(bits[: at + 1], 2) for at, bit in enumerate(bits)][1:]
    miss = np.zeros(len(threat.reach))
    _double(np.array(parts, float), *threat, threat.reach.copy(), threat.beat.copy(), miss)
    return miss


@compiled(**UNCHECKED)
def _double(
    parts: Floats, reach: Floats, beat: Floats, any_reach: Floats, any_beat: Floats, miss: Floats
) -> None:
    """Lemma S4: go from m models to 2m, and then to 2m + 1 where the part is not 0."""
    for part in parts:
        for at in range(len(miss)):
            miss[at] += (any_reach[at] + any_beat[at]) / 2 * (1 - miss[at])
            any_reach[at] += any_reach[at] * (1 - any_reach[at])
            any_beat[at] += any_beat[at] * (1 - any_beat[at])
        if part:
            for at in range(len(miss)):
                one_more = miss[at] + reach[at] * (1 - miss[at])
                miss[at] = (1 - part) * one_more + part * any_beat[at]
                any_reach[at] += reach[at] * (1 - any_reach[at])
                any_beat[at] += beat[at] * (1 - any_beat[at])

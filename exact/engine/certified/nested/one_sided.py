"""Chernoff bounds for a difference of two merits that nearly always has one sign.

Take from both merits the same linear function of the counts. Hölder's inequality then bounds the
difference's exponential moments by those of the two merits, and each is a product over cells.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np
from flint import arb, arb_poly

from exact.engine.certified.chernoff import Moment, log2_tail
from exact.engine.certified.nested import likely
from exact.engine.certified.nested.binning import Masses
from exact.engine.certified.nested.differences import Difference
from exact.engine.certified.nested.states import Means
from exact.engine.poisson import poisson_balls
from exact.runtime import rates
from exact.runtime.arrays import Floats
from exact.runtime.budget import Cost, checkpoint
from exact.scoring.fixed_point import UNIT, FixedCells
from exact.values import ball, ball_ends, working_precision

# The exponents tried for the larger and the smaller family, when the difference is likely above 0
# and when it is likely below.
_WINNING = (-1 / 8, -1 / 4, -1 / 2, -3 / 4, -1), (1 / 2, 7 / 8)
_LOSING = (1 / 4, 1 / 2, 3 / 4, 7 / 8), (-1, -8)


def one_sided(states: Sequence[Means], difference: Difference, n: int, tolerance: float) -> Masses:
    """A lower bound on the chance of the likelier sign of a separable difference. It may be 0."""
    expected = np.array([[[float(mean) for mean in cell] for cell in each] for each in states])
    merged = expected.sum(axis=1)
    rates = _log_rates(merged)
    gain = float((expected * (_log_rates(expected) - rates[:, None])).sum())
    offset, nats = difference.offset(len(states)), _nats(difference.larger)
    winning = gain + float(offset) * UNIT * nats > _prior_cost(difference, expected)
    depth = math.log(expected.size * n / tolerance) + 6
    with working_precision(64):
        # Taking gain/n from each row keeps the spread of a Poisson N out of the larger score.
        slopes = [[arb(rate) for rate in row] for row in rates]
        larger = [
            _Cell.of(difference.larger, cell, [slope + gain / n for slope in row], depth)
            for each, row in zip(states, slopes, strict=True)
            for cell in each
        ]
        smaller = [
            _Cell.of(
                difference.smaller,
                [sum(c, Fraction(0)) for c in zip(*each, strict=True)],
                row,
                depth,
            )
            for each, row in zip(states, slopes, strict=True)
        ]
        exactly_n = poisson_balls(Fraction(n), n, n)[0]
        rest = ball(offset) * UNIT * nats + arb(gain / n) * n
        against = (-rest if winning else rest) + arb(difference.rounding(len(states))) * nats

        def log_moments(cells: list[_Cell], exponents: Sequence[float]) -> list[tuple[arb, arb]]:
            logs = ([cell.moment(each).log() for cell in cells] for each in exponents)
            sums = (sum(each, -exactly_n.log()) for each in logs)
            return [(abs(arb(each)), log) for each, log in zip(exponents, sums, strict=True)]

        ours, theirs = map(log_moments, (larger, smaller), _WINNING if winning else _LOSING)
        skipped = sum((cell.skipped for cell in larger + smaller), arb(0)) / exactly_n
        # This is Lemma 10 of docs/bounds.md.
        # X is the difference, or its negative, so that the unlikely outcome is X ≥ 0.
        moments = [Moment(Fraction(0), Fraction(0))]
        for (a, first), (b, second) in product(ours, theirs):
            tilt = a * b / (a + b)
            log = (first / a + second / b + against) * tilt / arb.const_log2()
            if log.is_finite():
                moments.append(Moment(ball_ends(tilt)[0], ball_ends(log)[1]))
        unlikely = arb(2) ** ball(max(log2_tail(moments, 0), Fraction(-60))) + skipped
        sure = max(Fraction(0), 1 - ball_ends(unlikely)[1])
    return Masses(won=sure) if winning else Masses(lost=sure)


def one_sided_cost(states: Sequence[Means]) -> Cost:
    counts = (4 + 12 * math.sqrt(mean) for state in states for cell in state for mean in cell)
    return rates.work(tilted_count=sum(counts))


def _nats(scores: FixedCells) -> float:
    """About the nats in a unit, which the exponents are chosen for. Any factor gives a bound."""
    return (math.log(2) if scores.cells.measure.unit == "bits" else 1) / UNIT


def _log_rates(counts: Floats) -> Floats:
    floored = np.maximum(counts, 1e-9)
    return np.asarray(np.log(floored / floored.sum(axis=-1, keepdims=True)))


def _prior_cost(difference: Difference, expected: Floats) -> float:
    """About what a Dirichlet prior takes from the difference, compared with the best fit."""

    def cost(scores: FixedCells, means: Floats) -> float:
        counts = np.floor(means.reshape(-1, means.shape[-1])).astype(np.int64)
        return float(
            (counts * _log_rates(counts.astype(np.float64))).sum()
            - (scores.of_cells(counts) * _nats(scores)).sum()
        )

    return cost(difference.larger, expected) - cost(difference.smaller, expected.sum(axis=1))


@dataclass(frozen=True)
class _Cell:
    """A cell's likely counts: each class's chances and terms, and the terms of the totals."""

    classes: list[tuple[list[arb], list[arb]]]
    by_total: list[arb]
    skipped: arb

    @classmethod
    def of(
        cls, scores: FixedCells, means: Sequence[Fraction], slopes: Sequence[arb], depth: float
    ) -> "_Cell":
        n, classes, skipped, first, last = scores.cells.context.n, [], arb(0), 0, 0
        assert scores.cells.separable
        (of_count, of_total), nats = scores.cells.separable, _nats(scores)
        for mean, slope in zip(means, slopes, strict=True):
            counts = likely.count_depths(mean, 2 * n + 1000, depth)[0].tolist()
            with working_precision(128):
                chances = poisson_balls(mean, counts[0], counts[-1])
                skipped += 1 - sum(chances)
            units = scores.of_counts(
                of_count, np.arange(counts[0], min(counts[-1], n) + 1)
            ).tolist()
            terms = [
                arb(each) * nats - slope * count for count, each in enumerate(units, counts[0])
            ]
            classes.append((chances[: len(terms)], terms))
            first, last = first + counts[0], last + counts[-1]
        totals = scores.of_counts(of_total, np.arange(first, min(last, n) + 1)).tolist()
        return cls(classes, [arb(each) * nats for each in totals], skipped)

    def moment(self, exponent: float) -> arb:
        """The mean of exp(exponent · score), over the likely counts that total at most N."""
        checkpoint()
        by_total, power = arb_poly([1]), arb(exponent)
        for chances, terms in self.classes:
            tilted = zip(chances, terms, strict=True)
            by_total *= arb_poly([chance * (power * term).exp() for chance, term in tilted])
        pairs = zip(by_total.coeffs(), self.by_total, strict=False)
        return sum((each * (-power * term).exp() for each, term in pairs), arb(0))

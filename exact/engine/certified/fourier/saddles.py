"""The tilt under which a rival's win is typical. Any tilt is valid, so nothing here needs proof."""

import math

import numpy as np

from exact.engine.certified.fourier.convolutions import Trend, trend_of
from exact.engine.certified.fourier.families import ScoredFamily
from exact.runtime.arrays import Floats
from exact.runtime.budget import checkpoint

# In standard deviations: the range of the score's tilt, and of each count's.
_SCORE_TILTS = (1.0, 300.0)
_COUNT_TILTS = (-60.0, 60.0)


def saddle(
    truth: ScoredFamily, rival: ScoredFamily, rivals: int, n: int, ones: int
) -> tuple[float, list[Trend]]:
    """The tilt t < 0 that minimizes E[2^(t·Σ differences)] over so many `rivals`, and two trends.

    The difference is a sum of two families' scores. With its trend taken out and its tilt put in,
    each family has about `n` rows, `ones` of class 1.
    """
    states = [truth.states[0], rival.states[0]]
    trends = [trend_of(state) for state in states]
    spread = math.sqrt(max(sum(trend.variance for trend in trends), 2.0**64))
    scales = np.array([spread, math.sqrt(n - ones + 1), math.sqrt(ones + 1)])
    difference = (
        truth.constant + rival.constant + sum(t.per_row * n + t.per_one * ones for t in trends)
    )
    features = [
        [
            np.array([trend.at(t.rows, t.ones) - t.scores, t.rows - t.ones, t.ones])
            / scales[:, None]
            for t in state
        ]
        for state, trend in zip(states, trends, strict=True)
    ]
    logs = [[np.log(table.weights) for table in state] for state in states]
    counts = np.array([n - ones, ones]) / scales[1:]
    # The unknowns are the score's tilt, and each family's tilts of its two class counts.
    linear = np.array([rivals * difference / spread, *counts, *rivals * counts])

    def objective(tilts: Floats) -> tuple[float, Floats]:
        checkpoint()
        value, slope = -float(linear @ tilts), -linear
        for side, (own, times) in enumerate((([0, 1, 2], 1), ([0, 3, 4], rivals))):
            stretch = np.array([rivals / times, 1, 1])
            for table, feature, log in zip(states[side], features[side], logs[side], strict=True):
                exponents = log + (stretch * tilts[own]) @ feature
                weights = np.exp(exponents - exponents.max())
                value += times * table.copies * (exponents.max() + math.log(weights.sum()))
                slope[own] += times * table.copies * stretch * (feature @ weights) / weights.sum()
        return value, slope

    limits = [_SCORE_TILTS, *[_COUNT_TILTS] * 4]
    from scipy.optimize import minimize  # It takes half a second to load.

    best = minimize(objective, [1, 0, 0, 0, 0], jac=True, bounds=limits, tol=1e-7).x
    tilt, limit = -best[0] / spread, 2.0**58 / (2 * n + 100)
    moved = []
    for trend, own, times in zip(trends, (best[1:3], best[3:]), (rivals, 1), strict=True):
        per_zero, per_one = np.clip(-own / scales[1:] / (times * tilt), -limit, limit).astype(int)
        moved.append(
            Trend(trend.per_row + int(per_zero), trend.per_one + int(per_one - per_zero), 0)
        )
    return float(tilt) / math.log(2), moved

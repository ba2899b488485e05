"""Approximate 95% intervals for means over sampled training sets."""

import math
import statistics
from collections.abc import Sequence

from exact.values import Estimate

_UPPER_TAIL = 0.975


def mean_estimate(
    values: Sequence[float], floor: float = -math.inf, ceiling: float = math.inf
) -> Estimate:
    """Student's interval for independent values, cut to the range that the mean must lie in."""
    from scipy.special import stdtrit

    count, mean = len(values), statistics.fmean(values)
    if count < 2:
        return Estimate(mean, floor, ceiling)
    deviation = math.sqrt(math.fsum((value - mean) ** 2 for value in values) / (count - 1))
    margin = float(stdtrit(count - 1, _UPPER_TAIL)) * deviation / math.sqrt(count)
    return Estimate(mean, max(floor, mean - margin), min(ceiling, mean + margin))


def share_estimate(shares: Sequence[float]) -> Estimate:
    """Wilson's interval. Shares between 0 and 1 vary less than coin flips, so it errs wide."""
    count, mean = len(shares), statistics.fmean(shares)
    pull = statistics.NormalDist().inv_cdf(_UPPER_TAIL) ** 2 / count
    centre = (mean + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * (mean * (1 - mean) + pull / 4)) / (1 + pull)
    return Estimate(
        mean, min(mean, max(0.0, centre - margin)), max(mean, min(1.0, centre + margin))
    )

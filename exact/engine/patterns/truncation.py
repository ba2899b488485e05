"""How far into the unlikely patterns a certified walk must go. A guess: no bound rests on it."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from exact.engine.patterns.walk import pattern_count

LEAST_CHANCE = 1e-250
_DRAWS_BEYOND = 50


class Truncation(NamedTuple):
    """About `patterns` patterns have a chance of `least` or more."""

    least: float
    patterns: float


def truncation(weights: Sequence[int], n: int, mass: float) -> Truncation:
    """The patterns to visit so that about `mass` is left out."""
    return _truncation(tuple(sorted(filter(None, weights))), n, mass)


@lru_cache(maxsize=16)
def _truncation(weights: tuple[int, ...], n: int, mass: float) -> Truncation:
    """Measured on drawn patterns, and carried further into the tail by the chi-square law."""
    from scipy.special import chdtri, gammaln, logsumexp, xlogy  # It is slow to load.

    freedom, total = len(weights) - 1, sum(weights)
    if freedom == 0:
        return Truncation(0.5, 1.0)
    chances = np.array([weight / total for weight in weights])
    draws = max(4 * _DRAWS_BEYOND, min(50_000, 400_000 // len(weights)))
    counts = np.random.default_rng(0).multinomial(n, chances, draws)
    logs = np.sort(gammaln(n + 1) + (xlogy(counts, chances) - gammaln(counts + 1)).sum(axis=1))
    seen = max(_DRAWS_BEYOND, int(mass * draws))
    near, far = chdtri(freedom, seen / draws), chdtri(freedom, mass)
    least = max(LEAST_CHANCE, math.exp(logs[seen] - (far - near) / 2))
    log_count = logsumexp(-logs[seen:]) - math.log(draws) + freedom / 2 * math.log(far / near)
    return Truncation(least, min(pattern_count(weights, n), math.exp(min(log_count, 690))))

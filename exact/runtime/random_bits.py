"""Random numbers inside kernels."""

import numpy as np

from exact.runtime.compiling import subroutine


@subroutine
def next_random(seed: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The next seed and 64 random bits, by SplitMix64 (Steele, Lea and Flood 2014)."""
    seed += np.uint64(0x9E3779B97F4A7C15)
    mixed = (seed ^ (seed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return seed, mixed ^ (mixed >> np.uint64(31))

"""What is simulated, and the limits of a simulation."""

from dataclasses import dataclass

from exact.errors import InputError
from exact.problems import Setup
from exact.values import Number, as_integer

MAX_RUNS = 10**12
_MOST_SEED_DIGITS = 4300  # Python prints no longer integer.


@dataclass(frozen=True)
class Experiment(Setup):
    """A setup as the sampler runs it."""

    most_rows = 10**7

    def __post_init__(self) -> None:
        if self.truth.is_symbolic or self.rival.is_symbolic:
            raise InputError("sampling needs numbers for θ, not a symbol")


def as_runs(runs: Number) -> int:
    return as_integer(runs, "the number of runs", 1, MAX_RUNS)


def as_seed(seed: Number) -> int:
    value = as_integer(seed, "the seed")
    if value >= 10**_MOST_SEED_DIGITS:
        raise InputError(f"the seed has at most {_MOST_SEED_DIGITS:,} digits")
    return value

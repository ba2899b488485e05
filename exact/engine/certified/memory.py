"""Keeping the bounds under 2 GB, whatever the budget and however many cores there are."""

from exact.engine.planner import Allowance
from exact.errors import BudgetError
from exact.runtime import rates
from exact.runtime.budget import Cost, excess, usable_cores

MOST_GIGABYTES = 1.6
_BYTES_OF_ALL_THREADS = 6e8


def threads_for(each: float, cores: int | None = None) -> int:
    """As many as there are cores, unless `each` one's bytes would add up to too much."""
    return max(1, min(cores or usable_cores(), int(_BYTES_OF_ALL_THREADS / max(each, 1))))


def on_all_threads(seconds: float, each: float) -> Cost:
    """The forecast for `seconds` of one core's work, on threads that `each` take so many bytes."""
    threads = threads_for(each, rates.CORES)
    return Cost(seconds / threads, each * threads)


def fits(allowance: Allowance, cost: Cost) -> bool:
    return allowance.allows(cost) and cost.bytes <= MOST_GIGABYTES * 1e9


def charge(allowance: Allowance, cost: Cost, what: str) -> None:
    """Spend `cost` on a step without which there are no bounds at all, or raise a BudgetError."""
    if not allowance.allows(cost):
        raise BudgetError(excess(cost, what, "", allowance.limits))
    if cost.bytes > MOST_GIGABYTES * 1e9:
        raise BudgetError(
            f"{what} needs about {cost.bytes / 1e9:.2g} GB, past the {MOST_GIGABYTES} GB that "
            "certified bounds may take"
        )
    allowance.spend(cost)

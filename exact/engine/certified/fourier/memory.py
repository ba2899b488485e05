"""Keeping the bounds under 2 GB, whatever the budget and however many cores there are."""

from exact.errors import BudgetError
from exact.runtime.budget import Cost, require, usable_cores

MOST_GIGABYTES = 1.6
_BYTES_OF_ALL_THREADS = 6e8


def threads_for(each: float) -> int:
    """As many as there are cores, unless `each` one's bytes would add up to too much."""
    return max(1, min(usable_cores(), int(_BYTES_OF_ALL_THREADS / max(each, 1))))


def on_all_threads(seconds: float, each: float) -> Cost:
    """The cost of `seconds` of one core's work, on threads that `each` take so many bytes."""
    return Cost(seconds / threads_for(each), each * threads_for(each))


def require_memory(cost: Cost, what: str) -> None:
    require(cost, what)
    if cost.bytes > MOST_GIGABYTES * 1e9:
        raise BudgetError(
            f"{what} needs about {cost.bytes / 1e9:.2g} GB, past the {MOST_GIGABYTES} GB that "
            "certified bounds may take"
        )

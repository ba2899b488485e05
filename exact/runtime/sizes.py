"""The search for a number of rows at which something begins to hold."""

import math
from collections.abc import Callable, Sequence
from functools import cache

_FIRST_STEP = 0.04
_LARGEST_WITH_NEIGHBOUR = 100


def crossing(
    holds: Callable[[int], bool],
    least: int,
    most: int,
    near: int | None = None,
    between: Callable[[int, int], int] | None = None,
    most_steps: float = math.inf,
) -> int | None:
    """A size up to `most` that `holds`, where the one below does not or is under `least`.

    It is the first such size if `holds` never turns false again. The search doubles from `least`,
    or takes growing steps from a size thought to be `near`. It then bisects, unless
    `between(low, high)` suggests a better size to try. Cut short at `most_steps`, it gives a size
    that holds and is near such a one.

    >>> crossing(lambda n: n * n > 1000, 1, 100), crossing(lambda n: n > 100, 1, 100)
    (32, None)
    """
    holds = cache(holds)
    low = high = near or least
    step = _FIRST_STEP if near else 1
    while low >= least and holds(low):
        high, low = low, max(least - 1, min(low - 1, int(low / (1 + step))))
        step *= 3
    while not holds(high):
        if high >= most:
            return None
        low, high = high, min(most, math.ceil(high * (1 + step)))
        step = min(3 * step, 1)
    slow_steps = 0
    while high - low > 1 and most_steps > 0:
        most_steps -= 1
        gap, middle = high - low, (low + high) // 2
        if between and low >= least and slow_steps < 2:
            middle = min(max(between(low, high), low + 1), high - 1)
        low, high = (low, middle) if holds(middle) else (middle, high)
        slow_steps = (slow_steps + 1) % 3 if 2 * (high - low) > gap else 0
    return high


def ladder(n: int, most: int) -> list[int]:
    """The larger sizes, up to `most`, at which a size n must hold too if it is to be trusted.

    >>> ladder(30, 5000)
    [31, 60, 120, 240, 960, 3840, 5000]
    """
    sizes = [n + 1] if n < _LARGEST_WITH_NEIGHBOUR else []  # Odd and even sizes tie differently.
    size = n
    while size < most:
        size *= 2 if size < 8 * n else 4
        sizes.append(size)
    return sorted({min(size, most) for size in sizes} - {n})


def lasting_crossing(
    find: Callable[[int], int | None],
    holds: Callable[[int], bool | None],
    rungs: Callable[[int], Sequence[int]],
    least: int,
    most: int,
) -> tuple[int | None, tuple[int, ...]]:
    """A size that `find` gives and whose `rungs` all hold, with those rungs.

    `find(least)` gives a crossing from `least` on. `holds` is None where a size is out of reach,
    and such a rung is left out.
    """
    while least <= most and (size := find(least)) is not None:
        held = []
        for rung in rungs(size):
            verdict = holds(rung)
            if verdict is False:
                least = rung + 1
                break
            if verdict:
                held.append(rung)
        else:
            return size, tuple(held)
    return None, ()

"""Raising the number of frequencies until bounds are narrow enough, or saying why not."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from exact.engine.certified.memory import MOST_GIGABYTES, fits
from exact.engine.planner import Allowance, Shortfall
from exact.errors import argument
from exact.runtime.budget import Cost, Limits
from exact.values import Enclosure, enclose

Bounds: TypeAlias = tuple[Fraction, Fraction]

_FIRST_DEGREE = 63
_MOST_GROWTH = 8
_WIDEST_OF_USE = 0.5
# Up to this much work, trying is better than forecasting.
_TRIAL_SECONDS = 0.5
_TRIAL_DEGREE = 1 << 17


class Reached(NamedTuple):
    """The `enclosures` that were proved, and the `shortfall` if they are too wide."""

    enclosures: list[Enclosure]
    shortfall: Shortfall | None = None


def refined(
    bounds_at: Callable[[int], Sequence[Bounds]],
    cost_at: Callable[[int], Cost],
    tolerance: float,
    allowance: Allowance,
    last_degree: float = math.inf,
    width_of: Callable[[Bounds], Fraction] = lambda bounds: bounds[1] - bounds[0],
) -> Reached:
    """The bounds at a degree that makes all narrow enough, if the `allowance` has room for one.

    Widths fall as 1/degree, down to a floor that ties and rounding set.
    """

    def is_allowed(degree: int) -> bool:
        return fits(allowance, cost_at(degree))

    def widest() -> float:
        return math.nextafter(float(max(map(width_of, found))), math.inf)

    allowance.spend(cost_at(_FIRST_DEGREE))
    degree, found, floor, reason = _FIRST_DEGREE, bounds_at(_FIRST_DEGREE), 0.0, None
    while not reason and (width := widest()) > tolerance:
        # The margin pays for truncation. Degrees are 3 modulo 4, to fill the last vector.
        needed = int(min(degree * max(1.1 * width / tolerance, 1.25), last_degree, 1e15)) | 3
        following = min(needed, _MOST_GROWTH * degree | 7)
        is_trial = following < _TRIAL_DEGREE and cost_at(following).seconds < _TRIAL_SECONDS
        # On a lattice, all doubt about ties ends at the last degree.
        is_stuck = floor > max(tolerance, 0.7 * width) and last_degree > _TRIAL_DEGREE
        if degree >= last_degree or (is_stuck and not is_trial):
            reason = stuck(width, tolerance)
        elif not is_allowed(following if is_trial else needed):
            possible = width * degree / _greatest(degree, needed, is_allowed)
            reason = _too_costly(cost_at(needed), tolerance, possible, allowance.limits)
        else:
            allowance.spend(cost_at(following))
            pairs = zip(found, bounds_at(following), strict=True)
            found = [(max(old[0], new[0]), min(old[1], new[1])) for old, new in pairs]
            floor = max((following * widest() - degree * width) / (following - degree), 0)
            degree = following
    enclosures = [enclose(*bounds) for bounds in found]
    return Reached(enclosures, Shortfall(reason, widest()) if reason else None)


def _greatest(allowed: int, too_large: int, is_allowed: Callable[[int], bool]) -> int:
    while too_large > 1.1 * allowed:
        middle = math.isqrt(allowed * too_large)
        allowed, too_large = (middle, too_large) if is_allowed(middle) else (allowed, middle)
    return allowed


def stuck(width: float, tolerance: float) -> str:
    advice = f"set {argument('tolerance')} to {_above(width)} or more"
    if width > _WIDEST_OF_USE:
        advice = f"they stay {_above(width)} wide, so use exact or sampled values"
    return (
        f"a width of {tolerance:.2g} is out of reach, since ties or rounding stop the bounds from "
        f"closing; {advice}"
    )


def _too_costly(cost: Cost, tolerance: float, width: float, given: Limits) -> str:
    if cost.seconds > given.seconds:
        need = f"about {_above(cost.seconds)} s, past {given.time_words()}"
    else:
        most = min(given.gigabytes, MOST_GIGABYTES)
        need = f"about {_above(cost.bytes / 1e9)} GB, past the {most:g} GB that bounds may take"
    return (
        f"a width of {tolerance:.2g} needs {need}; "
        f"{argument('tolerance')} of about {_above(1.25 * width)} would fit"
    )


def _above(value: float) -> str:
    """Rounded up to two digits."""
    scale = 10.0 ** (math.floor(math.log10(value)) - 1)
    return f"{math.ceil(value / scale) * scale:g}"

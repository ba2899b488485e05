"""Time and memory budgets: a refusal before work starts, and a stop while it runs."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache

from exact.errors import BudgetError, InputError, argument, quoted
from exact.runtime.sizes import crossing

DEFAULT_SECONDS = 300.0
DEFAULT_GIGABYTES = 4.0
_GIGABYTE = 1e9
_SECONDS_BETWEEN_MEMORY_READINGS = 0.15


@dataclass(frozen=True)
class Cost:
    """A forecast. Floats are fine here: a forecast decides whether to start, never a result."""

    seconds: float = 0.0
    bytes: float = 0.0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, self.bytes + other.bytes)


@dataclass(frozen=True)
class Limits:
    """What one job may spend. If its seconds are a part of a larger budget, that is `share_of`."""

    seconds: float = DEFAULT_SECONDS
    gigabytes: float = DEFAULT_GIGABYTES
    share_of: float = 0.0

    def allow(self, cost: Cost) -> bool:
        """An infinite forecast marks work past a hard limit, which no budget lifts."""
        within = cost.seconds <= self.seconds and cost.bytes <= self.gigabytes * _GIGABYTE
        return within and math.inf not in (cost.seconds, cost.bytes)

    def time_words(self) -> str:
        share = "its share of " if self.seconds < 0.9 * self.share_of else ""
        whole = max(self.seconds, self.share_of)
        return f"{share}the time budget of {whole:g} s (raise it with {_setting('seconds')})"

    def memory_words(self) -> str:
        return f"the memory budget of {self.gigabytes:g} GB (raise it with {_setting('gigabytes')})"


def _setting(name: str) -> str:
    return f"exact.limits({name}=...)" if argument(name) == name else argument(name)


class _Meter:
    """What the running job has spent. Memory counts from its first reading, a moment in."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._last_reading = time.monotonic()
        self._baseline: int | None = None
        self.deadline = self._last_reading + limits.seconds
        self.pauses = 0
        self.paused_since = 0.0

    def is_overdue(self, early_share: float) -> bool:
        """Whether the deadline has passed, or is less than that share of the budget away."""
        margin = early_share * self._limits.seconds if self.deadline < math.inf else 0
        return not self.pauses and time.monotonic() > self.deadline - margin

    def check(self, early_share: float = 0.0) -> None:
        now = time.monotonic()
        if self.pauses:
            return
        if self.is_overdue(early_share):
            raise BudgetError(f"stopped at {self._limits.time_words()}; a smaller job may fit")
        if now - self._last_reading > _SECONDS_BETWEEN_MEMORY_READINGS:
            resident = _resident_bytes()
            self._baseline = self._baseline or resident
            if resident - self._baseline > self._limits.gigabytes * _GIGABYTE:
                raise BudgetError(
                    f"stopped at {self._limits.memory_words()}; a smaller job may fit"
                )
            self._last_reading = now


def _resident_bytes() -> int:
    import psutil

    return psutil.Process().memory_info().rss


_limits: ContextVar[Limits] = ContextVar("limits", default=Limits())  # noqa: B039 (frozen)
_meter: ContextVar[_Meter | None] = ContextVar("meter", default=None)
_early_share: ContextVar[float] = ContextVar("early_share", default=0.0)
_PAUSING = threading.Lock()


@contextmanager
def limits(
    seconds: float | str = DEFAULT_SECONDS, gigabytes: float | str = DEFAULT_GIGABYTES
) -> Iterator[None]:
    """Give each job started inside the block this budget.

    A job whose forecast is past the budget is refused, and one that outruns it is stopped at its
    next checkpoint, both with a BudgetError.

    Args:
        seconds: The time that a job may take. `math.inf` lifts the limit.
        gigabytes: The memory that it may add to the process's. `math.inf` lifts the limit.

    Raises:
        InputError: If either is not a number above 0.

    >>> with limits(seconds=3600, gigabytes=16):
    ...     current_limits().seconds
    3600
    """
    allowed = Limits(_amount(seconds, "seconds"), _amount(gigabytes, "gigabytes"))
    limits_token, meter_token = _limits.set(allowed), _meter.set(None)
    try:
        yield
    finally:
        _limits.reset(limits_token)
        _meter.reset(meter_token)


def _amount(given: float | str, name: str) -> float:
    try:
        amount = float(given)
    except OverflowError:
        amount = math.inf if isinstance(given, str) or given > 0 else 0.0
    except (TypeError, ValueError):
        amount = math.nan
    if not amount > 0:
        raise InputError(f"{argument(name)} must be a number above 0, not {quoted(given)}")
    return given if type(given) is int and amount < 2**53 else amount


def current_limits() -> Limits:
    return _limits.get()


@contextmanager
def job() -> Iterator[None]:
    """Meter the block, or the decorated function. A job inside a job shares the outer meter."""
    token = _meter.set(_meter.get() or _Meter(_limits.get()))
    try:
        yield
    finally:
        _meter.reset(token)


@contextmanager
def paused() -> Iterator[None]:
    """Stop the running job's clock, while it waits for something that is not its work."""
    meter = _meter.get() or _Meter(_limits.get())
    with _PAUSING:  # Several threads may pause at once, and their pauses must count only once.
        if not meter.pauses:
            meter.paused_since = time.monotonic()
        meter.pauses += 1
    try:
        yield
    finally:
        with _PAUSING:
            if meter.pauses == 1:
                meter.deadline += time.monotonic() - meter.paused_since
            meter.pauses -= 1


@contextmanager
def ending_early(share: float) -> Iterator[None]:
    """Let checkpoints in the block stop the job after that `share` of its time.

    The watchdog still waits for all of it, so the job can hand in what it has finished.
    """
    token = _early_share.set(1 - share)
    try:
        yield
    finally:
        _early_share.reset(token)


@contextmanager
def divided(parts: float) -> Iterator[None]:
    """Hold each forecast in the block to one of so many `parts` of the job's time."""
    whole = _limits.get()
    share_of = max(whole.seconds, whole.share_of)
    token = _limits.set(replace(whole, seconds=whole.seconds / parts, share_of=share_of))
    try:
        yield
    finally:
        _limits.reset(token)


def is_overdue() -> bool:
    """Whether a checkpoint would now stop the job for its time."""
    meter = _meter.get()
    return meter is not None and meter.is_overdue(_early_share.get())


def renew() -> None:
    """Give the running job its whole time again, for a part that has a budget of its own."""
    if meter := _meter.get():
        meter.deadline = time.monotonic() + _limits.get().seconds


def stop_metering() -> None:
    """The running job is done: nothing that follows can put it past its budget."""
    if meter := _meter.get():
        meter.pauses += 1


@cache
def usable_cores() -> int:
    """The cores that this process may use, given its affinity and its container's quota."""
    import loky

    return int(loky.cpu_count())


def checkpoint() -> None:
    """Stop the running job if it has spent its budget. Cheap enough for any outer loop."""
    meter = _meter.get()
    if meter is not None:
        meter.check(_early_share.get())


def require(cost: Cost, what: str, advice: str = "") -> None:
    """Refuse `what` unless its forecast fits the budget."""
    if not _limits.get().allow(cost):
        raise BudgetError(excess(cost, what, advice, _limits.get()))


def excess(cost: Cost, what: str, advice: str, allowed: Limits) -> str:
    """The words for a `cost` that is past what is `allowed`."""
    if math.inf in (cost.seconds, cost.bytes):
        need, budget = "far too much", "any budget"
    elif cost.seconds > allowed.seconds:
        need, budget = _rough(cost.seconds, "s"), allowed.time_words()
    else:
        need, budget = _rough(cost.bytes / _GIGABYTE, "GB"), allowed.memory_words()
    return f"{what} needs {need}, past {budget}" + (f"; {advice}" if advice else "")


def require_size(cost_at: Callable[[int], Cost], n: int, what: str, advice: str = "") -> None:
    """Like `require` for a job of `n` rows, naming an N that would fit."""
    if not _limits.get().allow(forecast_at(cost_at, n)):
        raise BudgetError(refusal(cost_at, n, what, advice, _limits.get()))


def refusal(cost_at: Callable[[int], Cost], n: int, what: str, advice: str, allowed: Limits) -> str:
    """The words of `excess` for a job of `n` rows, with an N that would fit."""
    spare = allowed
    if allowed.allow(forecast_at(cost_at, 1) + forecast_at(cost_at, 1)):
        # A forecast can be low, so an offer leaves half the time to spare.
        spare = replace(allowed, seconds=allowed.seconds / 2)
    too_large = crossing(lambda size: not spare.allow(forecast_at(cost_at, size)), 1, n) or n
    size = f"N = {too_large - 1} would fit" if too_large > 1 else "no N would fit"
    return excess(forecast_at(cost_at, n), what, f"{size}; {advice}" if advice else size, allowed)


def forecast_at(cost_at: Callable[[int], Cost], n: int) -> Cost:
    """The forecast at `n` rows. One that overflows a float is infinite."""
    try:
        return cost_at(n)
    except OverflowError:
        return Cost(math.inf, math.inf)


def _rough(amount: float, unit: str) -> str:
    if amount > 1e15:
        return f"over 1e+15 {unit}"
    return f"about {float(f'{amount:.2g}'):g} {unit}"

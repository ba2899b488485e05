"""What a validation concludes."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, TypeAlias

from exact.results import Method, Result, readable
from exact.values import DEFAULT_DIGITS, Enclosure, Value, approximate_text

PValue: TypeAlias = Enclosure | Fraction

DEFAULT_FALSE_ALARM = "1/1000"
POWER = Fraction(9, 10)


def rejects(p_value: PValue, false_alarm: Fraction) -> bool:
    return (p_value.upper if isinstance(p_value, Enclosure) else p_value) <= false_alarm


@dataclass(frozen=True)
class Discrepancy:
    """An event whose count is off. `scores` is set where the event is one pair of scores."""

    event: str
    scores: tuple[Value, ...] | None
    observed: int
    expected: Fraction
    p_value: PValue


@dataclass(frozen=True, repr=False)
class SimulationVerdict(Result):
    """Whether a sampled result agrees with the true one.

    It is `rejected` if `p_value` is at most `false_alarm`, which bounds the chance that a correct
    simulation is. Agreement is `conclusive` only if it would have shown an error of the size to
    detect. If it is not, the first of the `notes` says why. `method` names the test.
    """

    title: str
    conclusive: bool
    p_value: PValue
    false_alarm: Fraction
    runs: int
    notes: tuple[str, ...]
    method: str

    counted: ClassVar[str] = "runs"

    @property
    def rejected(self) -> bool:
        """Whether the sampled result is too far off to be chance."""
        return rejects(self.p_value, self.false_alarm)

    @property
    def consistent(self) -> bool | None:
        """True for a conclusive agreement, False for a rejection, and None if inconclusive."""
        return not self.rejected if self.conclusive else None

    @property
    def outcome(self) -> str:
        """`consistent`, `rejected` or `inconclusive`."""
        return {True: "consistent", False: "rejected", None: "inconclusive"}[self.consistent]

    def __bool__(self) -> bool:
        """`assert verdict` holds for a conclusive agreement only."""
        return bool(self.consistent)

    @property
    def summary(self) -> str:
        sign = "≤" if 0 < float(self.p_value) <= 1e-300 else "="
        p_value = approximate_text(self.p_value, 3)
        over = f"over {self.runs:,} {self.counted}"
        rate = f"a false-alarm rate of {readable(self.false_alarm)}"
        return f"{self.outcome}: p {sign} {p_value} {over}, at {rate}"

    def assert_consistent(self) -> None:
        """Raise AssertionError, with the report, unless the agreement is conclusive."""
        __tracebackhide__ = True
        if not self:
            first = self.summary if self.conclusive else f"inconclusive. {self.notes[0]}"
            raise AssertionError(f"{first}\n\n{self.report().text()}")


@dataclass(frozen=True, repr=False)
class CountsVerdict(SimulationVerdict):
    """The verdict on a table of counts. `findings` holds the worst events, pairs first.

    `points` has a (probability, count, whether it is off) for each pair that is worth drawing.
    A conclusive agreement takes `runs_needed` runs.
    """

    runs_needed: int
    findings: tuple[Discrepancy, ...]
    points: tuple[tuple[float, int, bool], ...]


@dataclass(frozen=True, repr=False)
class ValueVerdict(SimulationVerdict):
    """The verdict on one `estimate` of the value `exact`, which may be an Enclosure.

    `standard_error` is that of a correct estimate, numerically. A conclusive agreement takes
    `runs_needed` runs.
    """

    runs_needed: int
    quantity: str
    estimate: Fraction | float
    exact: Fraction | float | Enclosure
    standard_error: float

    @property
    def reference(self) -> str:
        """What `exact` is: "exact" to every digit shown, or else "certified" bounds."""
        wide = isinstance(self.exact, Enclosure) and self.exact.digits < DEFAULT_DIGITS
        return Method.CERTIFIED if wide else Method.EXACT

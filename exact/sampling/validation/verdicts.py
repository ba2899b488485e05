"""What a validation concludes."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from exact.reports.table import Report, Reportable, readable
from exact.values import Enclosure, Value, approximate_text, exact_text

PValue: TypeAlias = Enclosure | Fraction

DEFAULT_FALSE_ALARM = "1/1000"
POWER = Fraction(9, 10)
_SHOWN = 12


def rejects(p_value: PValue, false_alarm: Fraction) -> bool:
    return (p_value.upper if isinstance(p_value, Enclosure) else p_value) <= false_alarm


@dataclass(frozen=True)
class Finding:
    """An event whose count is off. `scores` is set where the event is one pair of scores."""

    event: str
    scores: tuple[Value, Value] | None
    observed: int
    expected: Fraction
    p_value: PValue


@dataclass(frozen=True, repr=False)
class Verdict(Reportable):
    """Whether a sampled result agrees with the exact one.

    A correct simulation is called inconsistent with a probability of at most `false_alarm`.
    Agreement is `conclusive` only if the runs would have shown an error past the tolerance.
    """

    title: str
    consistent: bool
    conclusive: bool
    p_value: PValue
    false_alarm: Fraction
    runs: int
    runs_needed: int
    notes: tuple[str, ...]
    method: str

    def __bool__(self) -> bool:
        """`assert verdict` holds for a conclusive agreement only."""
        return self.consistent and self.conclusive

    @property
    def summary(self) -> str:
        word = "consistent" if self.conclusive else "inconclusive"
        sign = "≤" if 0 < float(self.p_value) <= 1e-300 else "="
        p_value = approximate_text(self.p_value, 3)
        return (
            f"{word if self.consistent else 'rejected'}: p {sign} {p_value} "
            f"over {self.runs:,} runs, at a false-alarm rate of {readable(self.false_alarm)}"
        )

    def assert_consistent(self) -> None:
        """Raise AssertionError, with the report, unless the agreement is conclusive."""
        __tracebackhide__ = True
        if not self:
            raise AssertionError(f"{self.summary}\n\n{self.report().text()}")

    def document(self) -> dict[str, Any]:
        names = ("consistent", "conclusive", "p_value", "false_alarm", "runs", "notes", "method")
        needed = {"runs_needed": exact_text(self.runs_needed)}  # It may be too long for a number.
        return {name: getattr(self, name) for name in names} | needed

    def _closing(self) -> list[str]:
        return [f"{self.summary[0].upper()}{self.summary[1:]}.", *self.notes]


@dataclass(frozen=True, repr=False)
class CountsVerdict(Verdict):
    """The verdict on a table of counts. `findings` holds the worst events, pairs first.

    `points` has a (probability, count, whether it is off) for each pair that is worth drawing.
    """

    findings: tuple[Finding, ...]
    points: tuple[tuple[float, int, bool], ...]

    def report(self) -> Report:
        rows = [
            (
                finding.event,
                finding.observed,
                approximate_text(finding.expected, 6),
                approximate_text(finding.p_value, 3),
            )
            for finding in self.findings[:_SHOWN]
        ]
        more = [f"These are the first {_SHOWN} findings."] * (len(self.findings) > _SHOWN)
        columns = ("scores", "observed", "expected", "p-value")
        return Report(self.title, columns, rows, [*more, *self._closing()])

    def document(self) -> dict[str, Any]:
        return super().document() | {"findings": [vars(finding) for finding in self.findings]}


@dataclass(frozen=True, repr=False)
class ValueVerdict(Verdict):
    """The verdict on one number. `standard_error` is that of a correct estimate, numerically."""

    quantity: str
    estimate: Fraction | float
    exact: Fraction | float | Enclosure
    standard_error: float

    def report(self) -> Report:
        numbers = (approximate_text(value, 8) for value in (self.estimate, self.exact))
        row = (self.quantity, *numbers, approximate_text(self.standard_error, 2))
        columns = ("quantity", "sampled", "exact", "standard error")
        return Report(self.title, columns, [row], self._closing())

    def document(self) -> dict[str, Any]:
        names = ("quantity", "estimate", "exact", "standard_error")
        return super().document() | {name: getattr(self, name) for name in names}

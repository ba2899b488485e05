"""What a check found."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from exact.oracle.cases import TOLERANCE
from exact.oracle.checking.conventions import ERROR_COUNTS, Difference
from exact.oracle.checking.protocol import Answer, Question
from exact.oracle.checking.ranking import Upset
from exact.oracle.checking.search import MOST_ROWS, SEEDED_TABLES, SMALL_SHAPES
from exact.results import Result
from exact.values import exact_text

Verdict: TypeAlias = Literal[
    "right", "approximate", "other-convention", "wrong", "non-finite", "refused", "crashed"
]
FAULTS = ("crashed", "non-finite", "wrong")


@dataclass(frozen=True)
class Example:
    """The smallest failing table. `should_return` is in the program's own convention."""

    question: Question
    answer: Answer
    should_return: float
    script: str
    script_name: str


@dataclass(frozen=True)
class Lapse:
    """A failure that is not its table's doing: `answer` failed, but a `fresh` process differed."""

    question: Question
    answer: Answer
    fresh: Answer

    def __str__(self) -> str:
        return (
            f"It failed on request {self.answer.turn:,} to one process ({self.answer}), but not so "
            f"when a fresh process got that request alone ({self.fresh}). "
            "The failure depends on earlier requests or on chance"
        )


@dataclass(frozen=True)
class Finding:
    """The `verdict` on one `score`.

    Of the `asked` cases, `refused` were declined and `failed` were neither right nor declined;
    `failures` counts those by kind. `conventions` are the legitimate differences found, and
    `approximation` is the declared reason for being inexact. `largest_error` is in nats or rows.
    `smallest` is the smallest failing table, and `upset` two parent sets that were ordered wrongly.

    `undeclared` are conventions that fit the answers but can change the winner, and `unbounded`
    counts the wrong answers of a declared approximation that came without a bound. `inconclusive`
    says that too few cases were answered to tell. A failure that a fresh process did not repeat is
    a `lapse`, and has no smallest table.

    >>> Finding("k2", "right", 516, 0, 0, (), None, 0.0, None, None).is_fault
    False
    """

    score: str
    verdict: Verdict
    asked: int
    failed: int
    refused: int
    conventions: tuple[Difference, ...]
    approximation: str | None
    largest_error: float | None
    smallest: Example | None
    upset: Upset | None
    failures: tuple[tuple[Verdict, int], ...] = ()
    undeclared: tuple[Difference, ...] = ()
    unbounded: int = 0
    inconclusive: bool = False
    lapse: Lapse | None = None

    @property
    def is_fault(self) -> bool:
        """Whether the score is wrong, non-finite or crashed."""
        return self.verdict in FAULTS

    @property
    def changes_winner(self) -> bool | None:
        """Whether the search found two structures wrongly ordered; None where it did not look."""
        looked = self.verdict in ("wrong", "non-finite", "approximate")
        return self.upset is not None if looked else None

    @property
    def error_words(self) -> str:
        """The largest error with its unit, if that is past the tolerance."""
        unit = "rows" if self.score in ERROR_COUNTS else "nats"
        if self.largest_error is None or self.largest_error <= TOLERANCE:
            return ""
        return f"{self.largest_error:.3g} {unit}"

    def details(self) -> list[str]:
        """What there is to say beyond the verdict, one fact a line."""
        lines = [f"Convention, {difference}." for difference in self.conventions]
        for difference in self.undeclared:
            lines.append(f"Undeclared convention, {difference}.")
            lines.append(f'If that is meant, declare "{difference.kind}" among the conventions.')
        if self.approximation and self.verdict in ("approximate", "wrong"):
            lines.append(f"Declared approximation: {self.approximation}.")
            lines.append(self._about_bounds())
        if len(self.failures) > 1:
            kinds = ", ".join(f"{count:,} {kind}" for kind, count in self.failures)
            lines.append(f"Of the failed cases: {kinds}.")
        if self.refused:
            lines.append(f"Refused {self.refused:,} of {self.asked:,} cases.")
        if self.inconclusive:
            lines.append("Inconclusive: too few cases were answered.")
        if self.lapse:
            lines.append(f"{self.lapse}.")
        if self.smallest:
            question, answer = self.smallest.question, self.smallest.answer
            alpha = f"; alpha {exact_text(question.alpha)}" if question.alpha else ""
            got = {"crashed": f"Crashed: {answer}", "refused": f"Refused: {answer}"}.get(
                answer.kind, f"Returned {answer.value:.7g}"
            )
            lines.append(f"Smallest table: {question.case}{alpha}.")
            lines.append(f"{got}; should return {self.smallest.should_return:.7g}.")
        if self.upset:
            lines.append(f"It can change the winner: {self.upset}.")
        elif self.changes_winner is False:
            lines.append("No change of winner was found.")
        return lines

    def _about_bounds(self) -> str:
        if self.unbounded:
            return f"It needs a bound on the error, which {self.unbounded:,} inexact answers lack."
        if self.verdict == "wrong":
            return "Some errors are past their bounds, or too large for any bound to excuse."
        return "Every error is within its declared bound."


@dataclass(frozen=True, repr=False)
class Check(Result):
    """The findings on the implementation `name` in its `version`. `check` makes one.

    `scores` holds a `Finding` for each score, which `result["k2"]` looks up. `seed` drew the
    larger tables.

    >>> finding = Finding("k2", "wrong", 516, 3, 0, (), None, 0.7, None, None)
    >>> result = Check("mylib", "2.0", 0, (finding,))
    >>> result.passed, result["k2"].failed
    (False, 3)
    """

    name: str
    version: str | None
    seed: int
    scores: tuple[Finding, ...]

    def __getitem__(self, score: str) -> Finding:
        return {finding.score: finding for finding in self.scores}[score]

    @property
    def outcome(self) -> Literal["passed", "failed", "inconclusive"]:
        """`failed` if a score has a fault, or else `inconclusive` if one had too few answers."""
        if any(finding.is_fault for finding in self.scores):
            return "failed"
        return "inconclusive" if any(f.inconclusive for f in self.scores) else "passed"

    @property
    def passed(self) -> bool:
        """Whether every score was compared, and none is wrong, non-finite or crashed."""
        return self.outcome == "passed"

    @property
    def title(self) -> str:
        """The implementation's name and version."""
        return f"{self.name} {self.version}" if self.version else self.name

    @property
    def method(self) -> str:
        """Which tables were asked about. A verdict says nothing of any others."""
        shapes = ", ".join(
            f"{'×'.join(map(str, shape))} up to {rows} rows" for shape, rows in SMALL_SHAPES.items()
        )
        return (
            f"exhaustive up to symmetry ({shapes}), then {SEEDED_TABLES} "
            f"sampled tables of up to {MOST_ROWS:,} rows (seed {self.seed}); tolerance 1e-5 nats"
        )

"""What a check found."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from exact.oracle.cases import TOLERANCE
from exact.oracle.checking.conventions import ERROR_COUNTS, Difference
from exact.oracle.checking.offers import Offer
from exact.oracle.checking.protocol import Answer, Question, Request
from exact.oracle.checking.ranking import Upset
from exact.oracle.checking.tables import MOST_ROWS, SEEDED_TABLES, SMALL_SHAPES
from exact.oracle.checking.tasks.requirements import Requirement
from exact.oracle.checking.tasks.task import Task
from exact.results import Result
from exact.values import exact_text

Verdict: TypeAlias = Literal[
    "right", "approximate", "other-convention", "wrong", "non-finite", "refused", "crashed"
]
FAULTS: tuple[Verdict, ...] = ("crashed", "non-finite", "wrong")
WORST_FIRST: tuple[Verdict, ...] = (*FAULTS, "approximate", "refused")


@dataclass(frozen=True)
class Example:
    """The smallest failing table. `should_return` is in the program's own convention."""

    question: Question
    answer: Answer
    should_return: float
    script: str | None
    script_name: str


@dataclass(frozen=True)
class Lapse:
    """A failure that is not its case's doing: `answer` failed, but a `fresh` process differed."""

    question: Request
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
        lines = _about_conventions(self)
        for difference in self.undeclared:
            lines.append(f"Undeclared convention, {difference}.")
            lines.append(f'If that is meant, declare "{difference.kind}" among the conventions.')
        if self.approximation and self.verdict in ("approximate", "wrong"):
            lines.append(f"Declared approximation: {self.approximation}.")
            lines.append(self._about_bounds())
        if len(self.failures) > 1:
            kinds = ", ".join(f"{count:,} {kind}" for kind, count in self.failures)
            lines.append(f"Of the failed cases: {kinds}.")
        lines += _about_gaps(self)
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


@dataclass(frozen=True)
class Failure:
    """The smallest `task` that earned one `verdict`, with what was `returned` in words.

    `cause` names the score if a search was right by the program's own scores. It is `cpdag` if the
    program has the wrong CPDAG for one of two DAGs that it compared.
    """

    task: Task
    verdict: Verdict
    cause: str | None
    answer: Answer
    returned: str
    requirement: Requirement
    script: str | None
    script_name: str

    def details(self) -> list[str]:
        got = "Crashed:" if self.verdict == "crashed" else "Returned"
        lines = [f"Smallest case: {self.task}.", f"{got} {self.returned.rstrip('.')}."]
        lines.append(f"Should return {self.requirement}.")
        if self.cause == "cpdag":
            lines.append("The program has the wrong CPDAG for one of these DAGs.")
        elif self.cause:
            lines.append(f"The fault comes from the score {self.cause}, not from the search.")
        return lines


@dataclass(frozen=True)
class CheckFinding:
    """The `verdict` on one check beyond local scores, which `offer` names.

    Of the `available` cases, so many were `asked`, and it is `unfinished` if time cut them short.
    `failures` has the smallest case of each kind of fault. The fields `failed`, `refused`,
    `conventions`, `undeclared`, `lapse` and `inconclusive` are as in `Finding`.

    >>> CheckFinding(Offer("cpdag"), "right", 29, 29853).what
    'graphs'
    """

    offer: Offer
    verdict: Verdict
    asked: int
    available: int
    failed: int = 0
    refused: int = 0
    conventions: tuple[Difference, ...] = ()
    undeclared: tuple[Difference, ...] = ()
    failures: tuple[Failure, ...] = ()
    lapse: Lapse | None = None
    inconclusive: bool = False
    unfinished: bool = False

    @property
    def what(self) -> str:
        """The check's group: graphs, search or networks."""
        return self.offer.what

    @property
    def smallest(self) -> Failure | None:
        """The smallest case of the worst kind of fault."""
        return self.failures[0] if self.failures else None

    @property
    def is_fault(self) -> bool:
        """Whether an answer was wrong, non-finite or a crash."""
        return self.verdict in FAULTS

    def details(self) -> list[str]:
        """What there is to say beyond the verdict, one fact a line."""
        lines = _about_conventions(self)
        if self.verdict == "approximate":
            lines.append(f"It is right by its own {self.offer.score}, a declared approximation.")
        if self.unfinished:
            lines.append(f"The time ran out after {self.asked:,} cases.")
        lines += _about_gaps(self)
        for failure in self.failures:
            lines += failure.details()
        # A faulty climb often passes under such a convention too, so it is only offered.
        for each in self.undeclared:
            lines.append(f'If that is by design, declare "{each.kind}": {each.detail}.')
        return lines


def _about_conventions(finding: Finding | CheckFinding) -> list[str]:
    return [f"Convention, {difference}." for difference in finding.conventions]


def _about_gaps(finding: Finding | CheckFinding) -> list[str]:
    lines = []
    if finding.refused:
        lines.append(f"Refused {finding.refused:,} of {finding.asked:,} cases.")
    if finding.inconclusive:
        lines.append("Inconclusive: too few cases were answered.")
    if finding.lapse:
        lines.append(f"{finding.lapse}.")
    return lines


@dataclass(frozen=True, repr=False)
class Check(Result):
    """The findings on the implementation `name` in its `version`. `check` makes one.

    `scores` holds a `Finding` for each score, and `checks` a `CheckFinding` for each other check.
    `result["k2"]` and `result["best/k2"]` look them up. `seed` drew the larger cases. `unfinished`
    names the checks that the time budget did not reach, and `absent` what was asked for in vain.

    >>> finding = Finding("k2", "wrong", 516, 3, 0, (), None, 0.7, None, None)
    >>> result = Check("mylib", "2.0", 0, (finding,))
    >>> result.passed, result["k2"].failed
    (False, 3)
    """

    name: str
    version: str | None
    seed: int
    scores: tuple[Finding, ...]
    checks: tuple[CheckFinding, ...] = ()
    unfinished: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> Any:
        return self.findings[name]

    @property
    def findings(self) -> dict[str, Finding | CheckFinding]:
        """The findings on scores and then on other checks, each under its name."""
        by_score = {finding.score: finding for finding in self.scores}
        return {**by_score, **{str(finding.offer): finding for finding in self.checks}}

    @property
    def outcome(self) -> Literal["passed", "failed", "inconclusive"]:
        """`failed` on any fault, or else `inconclusive` if anything had too few answers."""
        findings = self.findings.values()
        if any(finding.is_fault for finding in findings):
            return "failed"
        is_open = not findings or self.unfinished or any(each.inconclusive for each in findings)
        return "inconclusive" if is_open else "passed"

    @property
    def passed(self) -> bool:
        """Whether everything was compared, and nothing is wrong, non-finite or crashed."""
        return self.outcome == "passed"

    @property
    def title(self) -> str:
        """The implementation's name and version."""
        return f"{self.name} {self.version}" if self.version else self.name

    @property
    def method(self) -> str:
        """Which cases were asked about. A verdict says nothing of any others."""
        shapes = ", ".join(
            f"{'×'.join(map(str, shape))} up to {rows} rows" for shape, rows in SMALL_SHAPES.items()
        )
        of_scores = (
            f"exhaustive up to symmetry ({shapes}), then {SEEDED_TABLES} "
            f"sampled tables of up to {MOST_ROWS:,} rows (seed {self.seed}); tolerance 1e-5 nats"
        )
        if not self.checks:
            return of_scores
        of_checks = f"exact answers on up to five variables, in a seeded order (seed {self.seed})"
        if any(each.offer.name.startswith("sample") for each in self.checks):
            of_checks += "; drawn rows are tested at a false-alarm rate of 1e-9 a case"
        return f"for scores, {of_scores}. For the rest, {of_checks}" if self.scores else of_checks

"""One test vector, and the assertion that a library's answer agrees with it."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, SupportsFloat

from exact.measures import named
from exact.oracle.adapters.serve import plain
from exact.oracle.cases import TOLERANCE, Case
from exact.oracle.check_vectors import task_of
from exact.values import Number, Value, approximate_text, as_fraction, as_value, exact_text

_RELATIVE_ROUNDING = 1e-9
# A program that rewrites a JSON file may change the order of its fields.
_ARGUMENTS = (
    *("score", "estimator", "network", "cardinalities", "rows", "parents"),
    *("first", "second", "variable", "root", "given", "alpha"),
)


@dataclass(frozen=True)
class ScoreVector:
    """The `score` of one `case`, at the prior size `alpha` if it takes one.

    `expected` is the score, or its natural logarithm if it is a product. `id` names the vector
    for good, and `why` and `flags` say what it is there to catch.

    >>> case = Case((2, 2), ((0, 0), (0, 1)), ())
    >>> ScoreVector("er/tie", "An even split.", (), "er", None, case, Fraction(1)).check(1.0)
    """

    id: str
    why: str
    flags: tuple[str, ...]
    score: str
    alpha: int | None
    case: Case
    expected: Value

    def check(self, value: SupportsFloat, tolerance: Number = TOLERANCE) -> None:
        """Assert that `value` is within `tolerance` of `expected`, in the score's own unit."""
        __tracebackhide__ = True
        _assert_close(value, self.expected, tolerance, f"{self.id} on {self.case}. {self.why}")


@dataclass(frozen=True)
class JointVector:
    """`expected` lists (the truth's score, the rival's score, probability) for `n` rows.

    `truth` and `rival` list each cell's probability of class 1, and both are scored by `measure`
    at the prior size `alpha`. `id` names the vector for good, and `why` says what it catches.

    >>> theta, law = (Fraction(1, 2),), ((Fraction(0), Fraction(0), Fraction(1)),)
    >>> JointVector("one", "A lone row.", "er", None, 1, theta, theta, law).check([(0, 0, 1)])
    """

    id: str
    why: str
    measure: str
    alpha: int | None
    n: int
    truth: tuple[Fraction, ...]
    rival: tuple[Fraction, ...]
    expected: tuple[tuple[Value, Value, Fraction], ...]

    def check(self, rows: Iterable[Iterable[SupportsFloat]], tolerance: Number = "1e-9") -> None:
        """Assert that (truth, rival, probability) rows, in any order, are this distribution.

        Rows whose scores differ only by rounding are added up. `tolerance` bounds the error of
        each probability.
        """
        __tracebackhide__ = True
        levels = [(float(truth), float(rival)) for truth, rival, _ in self.expected]
        found: defaultdict[tuple[float, float], float] = defaultdict(float)
        for row in rows:
            truth, rival, probability = map(float, row)
            near = (pair for pair in levels if _same(pair[0], truth) and _same(pair[1], rival))
            found[next(near, (truth, rival))] += probability
        expected = dict(zip(levels, (row[2] for row in self.expected), strict=True))
        for pair in {**found, **expected}:
            what = f"{self.id}, the probability of the scores {pair}. {self.why}"
            _assert_close(found[pair], expected.get(pair, Fraction(0)), tolerance, what)


@dataclass(frozen=True)
class CheckVector:
    """A case of the check `name`, such as `cpdag` or `best/bic`, with its exact answer.

    An adapter's function for that check takes the `arguments`. `id` names the vector for good, and
    `why` says what it catches.

    >>> CheckVector("cpdag/pair", "One edge.", "cpdag", [[[], [0]]]).check([(0, 1), (1, 0)])
    """

    id: str
    why: str
    name: str
    arguments: list[Any]

    def check(self, answer: object) -> None:
        """Assert that `answer` is right. It has the form that an adapter's function returns."""
        __tracebackhide__ = True
        task, given = (
            task_of(self.name, self.arguments),
            json.loads(json.dumps(answer, default=plain)),
        )
        if complaint := task.complaint(given):
            wanted = task.requirement(given, None)
            raise AssertionError(
                f"got {complaint.words}, not {wanted}: {self.id} on {task}. {self.why}"
            )


def assert_score(
    value: SupportsFloat,
    case: Case,
    score: str,
    alpha: Number | None = None,
    tolerance: Number = TOLERANCE,
) -> None:
    """Assert that `value` is the score of `case`; for a product score, its natural logarithm.

    `score` names the measure, and `alpha` is the prior size of BDeu and BDs. A `value` that is off
    by more than `tolerance`, in the score's own unit, is an AssertionError.

    >>> assert_score(math.log(1 / 3), Case((2, 3), ((0, 0),), (0,)), "k2")
    """
    __tracebackhide__ = True
    measure = named(score).using(alpha=alpha)
    _assert_close(value, case.expected(measure), tolerance, f"{measure} on {case}.")


def score_vectors_of(document: dict[str, Any]) -> list[ScoreVector]:
    found = []
    for table in document["tables"]:
        case = Case(table["cardinalities"], table["rows"], table["parents"])
        for entry in table["scores"]:
            about = entry["id"], table["why"], tuple(table["flags"])
            expected = as_value(entry["expected"]["exact"])
            found.append(ScoreVector(*about, entry["score"], entry["alpha"], case, expected))
    return found


def joint_vectors_of(document: dict[str, Any]) -> list[JointVector]:
    return [
        JointVector(
            **{field: entry[field] for field in ("id", "why", "measure", "alpha", "n")},
            truth=tuple(map(as_fraction, entry["truth"])),
            rival=tuple(map(as_fraction, entry["rival"])),
            expected=tuple(map(_joint_row, entry["joint"])),
        )
        for entry in document["joints"]
    ]


def check_vectors_of(document: dict[str, Any]) -> list[CheckVector]:
    def in_order(arguments: dict[str, Any]) -> list[Any]:
        return [arguments[name] for name in _ARGUMENTS if name in arguments]

    return [
        CheckVector(entry["id"], entry["why"], entry["check"], in_order(entry["arguments"]))
        for entry in document.get("checks", ())
    ]


def _joint_row(row: dict[str, Any]) -> tuple[Value, Value, Fraction]:
    truth, rival, probability = (row[field]["exact"] for field in ("truth", "rival", "probability"))
    return as_value(truth), as_value(rival), as_fraction(probability)


def _same(level: float, score: float) -> bool:
    return math.isclose(level, score, rel_tol=_RELATIVE_ROUNDING, abs_tol=1e-15)


def _assert_close(value: SupportsFloat, expected: Value, tolerance: Number, what: str) -> None:
    __tracebackhide__ = True
    number, allowed = float(value), as_fraction(tolerance, "the tolerance")
    if not math.isfinite(number) or abs(expected - Fraction(number)) > allowed:
        exact = exact_text(expected)
        shown = f" = {exact}" if len(exact) <= 60 else ""
        raise AssertionError(f"got {number!r}, not {approximate_text(expected)}{shown}: {what}")

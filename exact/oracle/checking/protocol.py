"""The lines that the checker and a program exchange. docs/adapters.md describes them."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, Protocol

from exact.errors import InputError, quoted
from exact.oracle.cases import SCORES, Case
from exact.oracle.checking.offers import GROUPS, Offer, chosen_offers
from exact.runtime.caching import cached_property
from exact.values import Value

VERSIONS = (1, 2)
DECLARABLE = ("penalty unit", "prior size", "graph prior", "tie rule")
"""The kinds of convention that can change the winner, and so count only if declared."""
DECLARABLE_IN_CHECKS = ("tabu list", "class moves")
"""The kinds that let a climb end early, and likewise count only if declared."""


@dataclass(frozen=True)
class Greeting:
    """A program's first line.

    `approximations` maps a score to why it is inexact on purpose, and `conventions` a score or one
    of the `checks` to the kinds that it declares. `most_cases` limits the checks that are slow.
    """

    name: str
    version: str | None
    scores: tuple[str, ...]
    approximations: Mapping[str, str]
    conventions: Mapping[str, Sequence[str]]
    checks: tuple[Offer, ...]
    most_cases: Mapping[str, int]


class Request(Protocol):
    def request(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Question:
    score: str
    case: Case
    alpha: Fraction | None

    @cached_property
    def expected(self) -> Value:
        return self.case.expected(self.score, self.alpha)

    def request(self) -> dict[str, Any]:
        alpha = None if self.alpha is None else float(self.alpha)
        return {"score": self.score, "alpha": alpha, **self.case.fields()}


@dataclass(frozen=True)
class Answer:
    """A score's `value` or a check's `content`, which are both called finite; or why there is none.

    `bound` is the most by which the program says that `value` may be off. `fatal` says that the
    process had to be started again, and `turn` how many requests it had received by then.
    """

    kind: Literal["finite", "non-finite", "refused", "crashed"]
    value: float = math.nan
    message: str = ""
    fatal: bool = False
    bound: float | None = None
    turn: int = 1
    content: Any = None

    def __str__(self) -> str:
        if self.kind in ("refused", "crashed"):
            return self.message
        return repr(self.value) if self.content is None else quoted(self.content, 80)


class Respondent(Protocol):
    """A program under test. After `stop`, the next request goes to a fresh process."""

    greeting: Greeting

    def ask(self, question: Request) -> Answer: ...

    def stop(self) -> None: ...


class AbsentError(InputError):
    """The program runs, but the library that it wraps is not installed."""


def read_greeting(line: str, default_name: str) -> Greeting:
    message = _json_object(line)
    if message is None or type(message.get("protocol")) is not int:
        raise InputError(
            'the program must first print a greeting such as {"protocol": 1, "scores": ["k2"]}, '
            f"but it printed {quoted(line.strip(), 80)}"
        )
    if message["protocol"] not in VERSIONS:
        raise InputError(
            f"the program speaks protocol {message['protocol']}, "
            f"but this version of exact knows only protocols 1 to {VERSIONS[-1]}"
        )
    if "absent" in message:
        raise AbsentError(f"the program needs {quoted(message['absent'])}, which is not installed")
    checks = message.get("checks") or [] if message["protocol"] > 1 else []
    scores, approximations = message.get("scores") or [], message.get("approximations") or {}
    if not isinstance(checks, list):
        raise InputError('the greeting\'s "checks" must be a list, as in "checks": ["cpdag"]')
    if not isinstance(scores, list) or not (scores or checks):
        raise InputError('the greeting must list at least one score, as in "scores": ["k2"]')
    offers = tuple(dict.fromkeys(map(Offer.of, checks)))
    for score in scores:
        if score not in SCORES:
            raise InputError(f"unknown score {quoted(score)}; choose from {', '.join(SCORES)}")
    if not isinstance(approximations, dict) or not all(
        score in scores and isinstance(reason, str) and reason
        for score, reason in approximations.items()
    ):
        raise InputError('the greeting\'s "approximations" must map listed scores to reasons')
    version = message.get("version")
    return Greeting(
        str(message.get("name") or default_name),
        None if version is None else str(version),
        tuple(dict.fromkeys(scores)),
        approximations,
        _conventions(message.get("conventions") or {}, scores, list(map(str, offers))),
        offers,
        _most_cases(message.get("most_cases") or {}, offers) if offers else {},
    )


def _conventions(declared: object, scores: list[str], checks: list[str]) -> dict[str, list[str]]:
    if not isinstance(declared, dict) or not all(
        name in scores + checks and isinstance(kinds, list) for name, kinds in declared.items()
    ):
        raise InputError(
            'the greeting\'s "conventions" must map listed scores or checks to lists of kinds'
        )
    for name, kinds in declared.items():
        choices = DECLARABLE if name in scores else DECLARABLE_IN_CHECKS
        for kind in kinds:
            if kind not in choices:
                raise InputError(f"cannot declare {quoted(kind)}; choose from {', '.join(choices)}")
    return declared


def _most_cases(declared: object, offers: Sequence[Offer]) -> dict[str, int]:
    """By each check's full name. Of the names that cover one, the narrowest counts."""
    if not isinstance(declared, dict) or not all(
        type(n) is int and n > 0 for n in declared.values()
    ):
        raise InputError('the greeting\'s "most_cases" must map checks to whole numbers above 0')
    return {
        str(offer): declared[name]
        for name in sorted(
            declared, key=lambda name: (name not in ("all", *GROUPS), name != "all", len(name))
        )
        for offer in chosen_offers([name], offers)
    }


def read_answer(line: str, is_check: bool = False) -> Answer:
    message = _json_object(line) or {}
    if message.get("error") is not None:
        return Answer("crashed", message=str(message["error"]))
    if message.get("refused") is not None:
        return Answer("refused", message=str(message["refused"]))
    if is_check and "answer" in message:
        return Answer("finite", content=message["answer"])
    value = _number(message["value"]) if "value" in message and not is_check else None
    if value is None:
        # The real answer may still be on its way, and would be taken for the next one.
        text = f"printed {quoted(line.strip(), 80)}, which is no answer"
        return Answer("crashed", message=text, fatal=True)
    if not math.isfinite(value):
        return Answer("non-finite", value)
    if message.get("bound") is None:
        return Answer("finite", value)
    bound = _number(message["bound"])
    if bound is None or not 0 <= bound < math.inf:
        text = f"gave the bound {quoted(message['bound'])}, which is no finite number ≥ 0"
        return Answer("crashed", message=text)
    return Answer("finite", value, bound=bound)


def _number(value: object) -> float | None:
    if value is None:  # JavaScript and others write NaN and the infinities as null.
        return math.nan
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        return float(str(value))
    except ValueError:
        return None


def _json_object(line: str) -> dict[str, Any] | None:
    try:
        message = json.loads(line.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return message if isinstance(message, dict) else None

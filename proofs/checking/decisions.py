"""Deciding one obligation."""

import operator
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import singledispatch
from typing import Any

from flint import fmpq_poly

from exact.analysis.strengths.prove import difference, failure
from exact.results import readable
from exact.values import Enclosure, LogSum
from exact.values.algebra.polynomial_signs import NEGATIVE, OPEN_STRENGTHS, ZERO, Interval
from exact.values.algebra.polynomials import is_expression
from proofs.checking import figures, symbolic
from proofs.checking.obligations import AtMost, Equal, Less, Not, Obligation, Sign, Some
from proofs.checking.outcomes import Method, Outcome, weakest

# An undefined quantity satisfies neither an obligation nor its denial.
_UNDEFINED = "a side is undefined"


@singledispatch
def decide(obligation: Obligation) -> Outcome:
    """True, false or undecided, and by which method.

    >>> decide(Less("the odds", 2, 1)).found
    '2 is not below 1'
    """
    raise TypeError(f"{obligation!r} is not an obligation that can be decided")


for _decider in (symbolic.identity, symbolic.positive, symbolic.limit):
    decide.register(_decider)
decide.register(figures.printed)
decide.register(figures.exceeds)
decide.register(figures.sampled)


@decide.register
def _equal(step: Equal) -> Outcome:
    if is_expression(step.left) or is_expression(step.right):
        return _at_every_strength(step.left, step.right, ZERO, "the sides differ")
    parts = [*_parts(step.left), *_parts(step.right)]
    if any(isinstance(part, float | Enclosure) for part in parts):
        return Outcome(None, Method.EXHAUSTIVE, "only exact values can be equal")
    if any(map(is_expression, parts)) and step.left != step.right:
        return Outcome(None, Method.POLYNOMIAL, "expressions must be compared one at a time")
    is_polynomial = any(isinstance(part, fmpq_poly) for part in parts)
    method = Method.POLYNOMIAL if is_polynomial else Method.EXHAUSTIVE
    if any(part is None for part in parts):
        return Outcome(False, method, _UNDEFINED)
    if step.left == step.right:
        return Outcome(True, method)
    return Outcome(False, method, f"{words(step.left)} is not {words(step.right)}")


@decide.register
def _less(step: Less) -> Outcome:
    if is_expression(step.left) or is_expression(step.right):
        return _at_every_strength(
            step.left, step.right, NEGATIVE, "the left is not below the right"
        )
    return _ordered(step.left, step.right, operator.lt, "below")


@decide.register
def _at_most(step: AtMost) -> Outcome:
    if is_expression(step.left) or is_expression(step.right):
        return _at_every_strength(step.left, step.right, NEGATIVE | ZERO, "the left is the greater")
    return _ordered(step.left, step.right, operator.le, "at most")


@decide.register
def _sign(step: Sign) -> Outcome:
    return _at_every_strength(step.polynomial, 0, step.signs, "its sign is wrong", step.on)


def _at_every_strength(
    left: Any, right: Any, signs: Collection[int], fault: str, on: Interval = OPEN_STRENGTHS
) -> Outcome:
    point = failure(difference(left, right), signs, on)
    found = "" if point is None else f"{fault} at pr = {words(point)}"
    return Outcome(point is None, Method.POLYNOMIAL, found)


@decide.register
def _not(step: Not) -> Outcome:
    denied = decide(step.denied)
    if denied.true is None or denied.found == _UNDEFINED:
        return denied
    found = denied.found or f"{step.denied.what} after all"
    return Outcome(not denied.true, denied.method, found)


@decide.register
def _some(step: Some) -> Outcome:
    outcomes = []
    for option in step.options:
        outcome = decide(option)
        if outcome.true:
            return replace(outcome, found=f"found at {option.what}")
        outcomes.append(outcome)
    refuted = step.complete and all(outcome.true is False for outcome in outcomes)
    method = weakest(Method.EXHAUSTIVE, *(outcome.method for outcome in outcomes))
    return Outcome(False if refuted else None, method, f"none among {len(outcomes)} candidates")


def _ordered(left: Any, right: Any, holds: Callable[[Any, Any], bool], relation: str) -> Outcome:
    enclosed = any(isinstance(side, Enclosure | LogSum) for side in (left, right))
    method = Method.ENCLOSURE if enclosed else Method.EXHAUSTIVE
    if left is None or right is None:
        return Outcome(False, method, _UNDEFINED)
    if any(isinstance(end, float) and abs(end) != float("inf") for end in (left, right)):
        return Outcome(None, method, "a float decides nothing")
    if holds(_ends(left)[1], _ends(right)[0]):
        return Outcome(True, method)
    true = None if holds(_ends(left)[0], _ends(right)[1]) else False
    return Outcome(true, method, f"{words(left)} is not {relation} {words(right)}")


def _ends(side: Any) -> tuple[Any, Any]:
    return (side.lower, side.upper) if isinstance(side, Enclosure) else (side, side)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        value = list(value.items())
    if isinstance(value, tuple | list | set | frozenset):
        return [part for item in value for part in _parts(item)]
    return [value]


def words(value: Any) -> str:
    """An exact value, or a container of them, for a person."""
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{words(key)}: {words(item)}' for key, item in value.items())}}}"
    if isinstance(value, tuple | list | set | frozenset):
        return f"({', '.join(map(words, value))})"
    return readable(value)

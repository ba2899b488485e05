"""Deciding obligations with sympy. A step is true once proved, and false only with a witness."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice, product

import sympy

from proofs.checking.obligations import Expression, Identity, Limit, Obligation, Positive
from proofs.checking.outcomes import Method, Outcome

_TRIAL_VALUES = tuple(map(sympy.Rational, ("2", "1/3", "0", "1", "5", "-1")))
_MOST_TRIALS = 24
_UNDECIDED = Outcome(None, Method.SYMBOLIC, "sympy could not decide it")


@cache
def identity(step: Identity) -> Outcome:
    if _has_float(step.left, step.right):
        return _UNDECIDED
    difference = sympy.sympify(step.left - step.right, strict=True)
    if witness := _witness(difference, lambda value: value != 0):
        return Outcome(False, Method.SYMBOLIC, f"the sides differ by {witness}")
    if any(form == 0 for form in _forms(difference)):
        same = step.left == step.right
        shown = f"both sides are {step.left}" if same else f"{step.left} = {step.right}"
        return Outcome(True, Method.SYMBOLIC, shown)
    return _UNDECIDED


@cache
def positive(step: Positive) -> Outcome:
    if _has_float(step.expression):
        return _UNDECIDED
    expression = sympy.sympify(step.expression, strict=True)
    if witness := _witness(expression, lambda value: value < 0 if step.or_zero else value <= 0):
        return Outcome(False, Method.SYMBOLIC, f"it is {witness}")
    if any(
        form.is_nonnegative if step.or_zero else form.is_positive for form in _forms(expression)
    ):
        return Outcome(True, Method.SYMBOLIC, f"{expression} {'≥' if step.or_zero else '>'} 0")
    return _UNDECIDED


@cache
def limit(step: Limit) -> Outcome:
    if _has_float(step.expression, step.value):
        return _UNDECIDED
    try:
        found = sympy.limit(step.expression, step.symbol, step.point)
    except (NotImplementedError, ValueError, sympy.PoleError):
        return _UNDECIDED
    if found.has(sympy.Limit, sympy.AccumBounds, sympy.nan, sympy.zoo):
        return _UNDECIDED
    words = f"{step.expression} → {found} as {step.symbol} → {step.point}"
    if found == step.value:
        return Outcome(True, Method.SYMBOLIC, words)
    infinite = found in (sympy.oo, -sympy.oo) or step.value in (sympy.oo, -sympy.oo)
    same = False if infinite else identity(Identity(step.what, found, step.value)).true
    return Outcome(same, Method.SYMBOLIC, words if same else f"{words}, not {step.value}")


def is_general(step: Obligation) -> bool:
    """Whether a step does algebra in a variable. A proof for all N needs one that does.

    >>> n = sympy.Symbol("n")
    >>> [is_general(Identity("", *sides)) for sides in ((1, 1), (n, n), (n * (n + 1), n**2 + n))]
    [False, False, True]
    """
    match step:
        case Identity(_, left, right) if left != right:
            sides = [left, right]
        case Positive(_, expression) | Limit(_, expression):
            sides = [expression]
        case _:
            return False
    expressions = (sympy.sympify(side, strict=True) for side in sides)
    return any(each.free_symbols and not each.is_Symbol for each in expressions)


def _has_float(*sides: Expression) -> bool:
    """A float proves nothing, even where it cancels."""
    return any(sympy.sympify(side, strict=True).has(sympy.Float) for side in sides)


def _forms(expression: Expression) -> Iterator[Expression]:
    """Equal ways to write an expression, the cheap ones first."""
    yield expression
    yield sympy.factor(sympy.expand(expression))
    yield sympy.factor(sympy.gammasimp(expression.rewrite(sympy.gamma)))
    yield sympy.simplify(expression)


def _witness(expression: Expression, refutes: Callable[[Expression], bool]) -> str | None:
    """A rational value that refutes the step, and the point of the domain that gives it."""
    symbols = sorted(expression.free_symbols, key=str)
    allowed = [[v for v in _TRIAL_VALUES if _admits(symbol, v)] for symbol in symbols]
    # Rotating each list keeps the first trials off the diagonal, where many differences vanish.
    rotated = [values[index % 3 :] + values[: index % 3] for index, values in enumerate(allowed)]
    for values in islice(product(*rotated), _MOST_TRIALS):
        point = dict(zip(symbols, values, strict=True))
        value = expression.xreplace(point)
        if value.is_Rational and refutes(value):
            place = ", ".join(f"{symbol} = {number}" for symbol, number in point.items())
            return f"{value} at {place}" if place else str(value)
    return None


def _admits(symbol: Expression, value: Expression) -> bool:
    return all(getattr(value, f"is_{name}") == holds for name, holds in symbol.assumptions0.items())

"""The JSON form of numbers: {"exact": ..., "approx": ...}, with bounds where it is not exact."""

import json
import math
from fractions import Fraction
from functools import lru_cache

from exact.results import bounds_text
from exact.values import (
    DEFAULT_DIGITS,
    Enclosure,
    Estimate,
    LogSum,
    Quantity,
    Tiny,
    approximate_text,
    exact_text,
)
from exact.values.algebra.algebraic import Algebraic
from exact.values.algebra.piecewise import Piecewise
from exact.values.algebra.polynomials import expression_text, is_expression


def value_json(quantity: Quantity, digits: int = DEFAULT_DIGITS) -> dict[str, str | None]:
    """One number as the contract's V.

    >>> value_json(Fraction(151, 200))
    {'exact': '151/200', 'approx': '0.755'}
    """
    if isinstance(quantity, LogSum):
        return dict(_logarithmic_json(quantity, digits))
    approx = approximate_text(quantity, digits)
    if isinstance(quantity, Enclosure | Estimate | Tiny):
        lower, upper = bounds_text(quantity, digits)
        return {"exact": None, "approx": approx, "lower": lower, "upper": upper}
    if isinstance(quantity, float):
        return {"exact": approx if math.isinf(quantity) else None, "approx": approx}
    return {"exact": exact_text(quantity), "approx": approx}


def is_symbolic(entry: object) -> bool:
    return isinstance(entry, Piecewise) or is_expression(entry)


def symbolic_text(entry: object) -> str:
    """Text that sympy reads."""
    return entry.text() if isinstance(entry, Piecewise) else expression_text(entry)


def json_text(document: object, digits: int = DEFAULT_DIGITS, indent: int | None = None) -> str:
    """`document` as JSON. Fractions, LogSums, enclosures, estimates and infinities become V.

    Integers and finite floats stay plain JSON numbers, and None is null.
    """
    seen: dict[int, object] = {}  # By identity: a level recurs in every row of a joint.

    def encoded(item: object) -> object:
        if isinstance(item, dict):
            return {key: encoded(value) for key, value in item.items()}
        if isinstance(item, list | tuple):
            return [encoded(value) for value in item]
        if isinstance(item, LogSum | Enclosure | Tiny | Estimate | Fraction):
            if id(item) not in seen:
                seen[id(item)] = value_json(item, digits)
            return seen[id(item)]
        if isinstance(item, Algebraic):  # With its minimal polynomial, from the constant term up.
            polynomial = list(map(exact_text, item.coefficients))
            return {**value_json(item.enclosure(digits), digits), "polynomial": polynomial}
        if is_symbolic(item):
            return {"exact": symbolic_text(item), "approx": None}
        if isinstance(item, float) and not math.isfinite(item):
            return None if math.isnan(item) else value_json(item, digits)
        return item

    return json.dumps(encoded(document), indent=indent, allow_nan=False)


@lru_cache(maxsize=1 << 15)  # A level recurs in every row of a joint distribution.
def _logarithmic_json(value: LogSum, digits: int) -> dict[str, str]:
    return {"exact": exact_text(value), "approx": approximate_text(value, digits)}

"""Exact numbers: rationals, sums of logarithms, factored products and enclosures."""

from exact.values.balls import ball_ends, precisions, working_precision
from exact.values.enclosure import Chance, Enclosure, Estimate, Tiny, bounds, certify, enclose
from exact.values.factored import Factored, factored_product, ln, log2, power, rising
from exact.values.logsum import LogSum, Value, ball, exact_sum
from exact.values.matching import (
    TypedScore,
    find_level,
    level_or_value,
    match_level,
    nearest_level,
    score_window,
)
from exact.values.rational import (
    Number,
    as_fraction,
    as_integer,
    as_probability,
    decimal_step,
    quotient,
)
from exact.values.rounding import DEFAULT_DIGITS, MAX_PRINTED_DIGITS, rounded_text
from exact.values.text import Quantity, approximate_text, as_value, exact_text

__all__ = [
    "DEFAULT_DIGITS",
    "MAX_PRINTED_DIGITS",
    "Chance",
    "Enclosure",
    "Estimate",
    "Factored",
    "LogSum",
    "Number",
    "Quantity",
    "Tiny",
    "TypedScore",
    "Value",
    "approximate_text",
    "as_fraction",
    "as_integer",
    "as_probability",
    "as_value",
    "ball",
    "ball_ends",
    "bounds",
    "certify",
    "decimal_step",
    "enclose",
    "exact_sum",
    "exact_text",
    "factored_product",
    "find_level",
    "level_or_value",
    "ln",
    "log2",
    "match_level",
    "nearest_level",
    "power",
    "precisions",
    "quotient",
    "rising",
    "rounded_text",
    "score_window",
    "working_precision",
]

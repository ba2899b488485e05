"""Patterns listed with their scores, and the patterns behind one score."""

from dataclasses import dataclass

from exact.engine.helman import Pattern, patterns, require_pattern_budget
from exact.errors import InputError, argument, quoted
from exact.measures import Measure
from exact.models import Model
from exact.problems import MAX_ROWS
from exact.results import Method, Result, readable
from exact.runtime.budget import job
from exact.runtime.progress import track
from exact.runtime.rates import work
from exact.values import LogSum, Number, Value, as_integer, find_level


@dataclass(frozen=True, repr=False)
class PatternTable(Result):
    """(pattern, score) rows. The score is None where no measure was given."""

    title: str
    rows: tuple[tuple[Pattern, Value | None], ...]
    method: Method


@job()
def pattern_table(
    model: Model,
    n: Number,
    *,
    truth: Model | None = None,
    measure: Measure | str | None = None,
    score: Number | LogSum | None = None,
) -> PatternTable:
    """The `patterns` of `n` rows in the cells of `model`, true or a rival of `truth`, as a table.

    `measure` adds their scores, and `score` keeps those that have it. Raises InputError if none
    does, and BudgetError if the patterns are too many.

    >>> len(pattern_table(Model.symmetric(1, 0.8), 10, measure="xer", score="1/2").rows)
    8
    """
    rows = as_integer(n, "N", 1, MAX_ROWS)
    if score is not None and measure is None:
        raise InputError(f"a score needs a measure: give {argument('measure')}")
    require_pattern_budget(model, rows, work(3000, table_merit=1))
    every = track(patterns(model, rows, truth=truth), "patterns")
    listed = [(pattern, pattern.score(measure) if measure else None) for pattern in every]
    if score is not None:
        levels = sorted({level for _, level in listed if level is not None})
        index = find_level(levels, score)
        if index is None:
            raise InputError(f"no pattern has the score {quoted(readable(score))}")
        listed = [(pattern, level) for pattern, level in listed if level == levels[index]]
    roles = f"rival: {model}; truth: {truth}" if truth else f"truth: {model}"
    scoring = f", scored by {measure}" if measure else ""
    method = Method.SYMBOLIC if (truth or model).is_symbolic else Method.EXACT
    return PatternTable(f"Patterns of N = {rows}{scoring}; {roles}", tuple(listed), method)

"""What a table will cost, extrapolated from the same table at two small sizes."""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

from exact.engine.helman.pattern_counts import pattern_count
from exact.engine.helman.tables.hit_counts import closed_form_cost
from exact.engine.helman.tables.multiplication import grid_job
from exact.engine.helman.tables.score_tables import TableQuestion
from exact.engine.helman.tables.series import sparse_columns
from exact.engine.helman.tables.weights import WeightScale
from exact.measures import LOWER, Measure
from exact.measures.definition import multiplied_out
from exact.runtime.budget import Cost
from exact.runtime.rates import work
from exact.scoring.cell_keys import score_keys, scored_groups
from exact.values import Value, ball, working_precision
from exact.values.symbolic import numeric

_PILOT_ROWS = 14
_PILOT_PATTERNS = 3e6
_CUT_MARGIN = 2  # A score's terms in ln N weigh more in the pilot, and push its levels apart.
_MOST_ROWS_PROBED = 5000  # Past this, scoring every cell is too much anyway.


@dataclass(frozen=True)
class Size:
    """A table's cost, its number of levels, and the bits in one of its weights."""

    cost: Cost
    levels: float
    bits: float


Forecast: TypeAlias = Callable[[int], Size]


def closed_form_forecast(question: TableQuestion) -> Forecast:
    bits = WeightScale.of(question.model, 1).scale.bit_length()
    return lambda n: Size(closed_form_cost(question, n), n + 1, n * bits)


def pattern_bound(question: TableQuestion) -> Forecast:
    """A generous forecast that needs no pilot run: every pattern has a level of its own."""
    groups = question.groups

    def size(n: int) -> Size:
        patterns = pattern_count(groups, n)
        return _sparse_size(question, n, patterns, patterns)

    return size


def table_forecast(question: TableQuestion, most_rows: int = _PILOT_ROWS) -> Forecast:
    """The cost at any N."""
    if question.n == 1:
        return pattern_bound(question)
    groups = question.groups
    # No pilot has more rows than the question: a user's measure need not be defined there.
    sizes = range(2, min(most_rows, question.n) + 1)
    rows = max((n for n in sizes if pattern_count(groups, n) < _PILOT_PATTERNS), default=2)
    pilot = question.pilot(rows)
    on_line = score_keys(question.measure, question.model, rows).is_line
    if on_line and not question.is_symbolic:
        return _grid_forecast(question, pilot)
    smaller = rows * 2 // 3
    before, after = _terms_and_levels(pilot.pilot(smaller)), _terms_and_levels(pilot)
    growth = math.log(pattern_count(groups, rows) / pattern_count(groups, smaller))
    exponents = [math.log(new / old) / growth for old, new in zip(before, after, strict=True)]

    def size(n: int) -> Size:
        more = pattern_count(groups, n) / pattern_count(groups, rows)
        terms, levels = (count * more**e for count, e in zip(after, exponents, strict=True))
        if on_line:
            terms, levels = after[0] * (n / rows) ** 2, after[1] * n / rows
        return _sparse_size(question, n, terms, levels)

    return size if question.worst is None else _cut_forecast(question, pilot, size)


def _cut_forecast(question: TableQuestion, pilot: TableQuestion, whole: Forecast) -> Forecast:
    """A table cut near its best score is about as rich as a whole one of that range. One that is
    cut further down keeps the share of its levels that the pilot has in that part of its range."""
    keyed = score_keys(pilot.measure, pilot.model, pilot.n)
    scores = keyed.levels(sparse_columns(pilot.cell_groups()[0], pilot.n, None)).values()
    heights = sorted(filter(math.isfinite, (_height(question.measure, score) for score in scores)))
    per_row = (max(heights, default=0) - min(heights, default=0)) / pilot.n

    def size(n: int) -> Size:
        depth = _depth(replace(question, n=n)) if n <= _MOST_ROWS_PROBED else 0
        like = whole(n if depth >= n * per_row else max(1, int(depth / per_row)))
        cut = heights[0] + depth * pilot.n / n * _CUT_MARGIN if heights else 0
        share = max(0, bisect_right(heights, cut) - 1) / max(1, len(heights))
        everything = whole(n).cost if share else Cost()
        part = Cost(everything.seconds * share, everything.bytes * share)
        cost = like.cost + part + _keying_cost(question, n) + work(series_cut=n**3)
        return Size(cost, 1, _bits(question, n))

    return size


def _depth(question: TableQuestion) -> float:
    """How much worse `worst` is than the best score with all rows in one pure cell."""
    measure, n = question.measure, question.n
    context = measure.binary_context(question.model.k, n)
    pure = [
        measure.score([measure.binary_cell(context, n - ones, ones, numeric(theta))], context)
        for theta, _ in scored_groups(measure, question.model)
        for ones in (0, n)
    ]
    assert question.worst is not None
    best = min(_height(measure, multiplied_out(score)) for score in pure)
    worst = _height(measure, question.worst)
    return worst - best if worst > best else 0


def _height(measure: Measure, score: Value) -> float:
    """The score on a scale on which cells add up and higher is worse."""
    with working_precision(64):
        summand = ball(score).log() if measure.is_product else ball(score)
    height = float(summand) if summand.is_finite() else -math.inf
    return height if measure.better is LOWER else -height


def _grid_forecast(question: TableQuestion, pilot: TableQuestion) -> Forecast:
    small = grid_job(pilot.cell_groups()[0], pilot.n)
    smaller = grid_job(replace(pilot, n=pilot.n // 2).cell_groups()[0], pilot.n // 2)
    growth = math.log(max(small.degree, 1) / max(smaller.degree, 1), pilot.n / smaller.n)
    per_cell = score_keys(pilot.measure, pilot.model, pilot.n).bound(question.worst)

    def size(n: int) -> Size:
        degree = small.degree * (n / pilot.n) ** max(growth, 0)
        if per_cell is not None:
            degree = min(degree, per_cell * question.model.cells)
        job = replace(small, n=n, degree=degree, bits=small.bits * n / pilot.n)
        entries = (n + 1) * (degree + 1)
        cost = Cost(min(job.seconds().values())) + work(
            entries * (200 + job.bits), series_term=entries
        )
        return Size(cost + _keying_cost(question, n, logarithms=False), degree + 1, job.bits)

    return size


def _sparse_size(question: TableQuestion, n: int, terms: float, levels: float) -> Size:
    bits = _bits(question, n)
    groups, cells = len(question.groups), question.model.cells
    products = min(cells, 4) if groups == 1 else min(cells, 8) ** 1.6 * groups**0.5 / 3
    making = work(
        terms * (700 + bits) + levels * (900 + 8 * n),
        series_product=terms * n * products,
        series_product_digit=terms * n * products * bits**1.3,
        series_term=terms,
        level=levels,
    )
    return Size(making + _keying_cost(question, n), levels, bits)


def _keying_cost(question: TableQuestion, n: int, logarithms: bool = True) -> Cost:
    cells = len(scored_groups(question.measure, question.model)) * n * n / 2
    if logarithms:  # A cell's value has a term for each of about n factors.
        return work(cells * (600 + 30 * n), keyed_logarithm=cells, keyed_factor=cells * n)
    return work(cells * 600, keyed_cell=cells)


def _terms_and_levels(question: TableQuestion) -> tuple[int, int]:
    groups = [
        replace(g, zero=min(abs(g.zero), 1), one=min(abs(g.one), 1))
        for g in question.cell_groups()[0]
    ]
    columns = sparse_columns(groups, question.n, None)
    return max(1, sum(map(len, columns.values()))), max(1, len(columns))


def _bits(question: TableQuestion, n: int) -> float:
    per_row = question.model.k + 1.0
    if question.scaling:
        per_row += question.scaling.scale.bit_length() + question.scaling.bits * n / question.n
    return n * per_row

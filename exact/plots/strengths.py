"""A symbolic result against the strength, with the points at which its leaders change."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from matplotlib.figure import Figure

from exact.plots.drawing.canvas import COLOURS, draw, layered, literal, new_figure, wrapped
from exact.reports.json_values import is_symbolic
from exact.reports.table import Report
from exact.results import readable
from exact.values.algebra.piecewise import Piecewise
from exact.values.algebra.polynomials import rational_function, value_at

_STRENGTHS = [Fraction(1, 2) + Fraction(2 * step + 1, 400) for step in range(100)]
_MOST_CURVES = 12


def against_strength(result: Any) -> Figure:
    """A curve for each symbolic entry of the result's table, the highest ones if they are many."""
    table, regret = result.report(), getattr(result, "regret", None)
    if not regret and not any(is_symbolic(entry) for row in table.rows for entry in row):
        return draw(result)
    entries = [("regret", regret)] if regret else _labelled(table.columns, table.rows)
    curves = [(label, list(map(_function(entry), _STRENGTHS))) for label, entry in entries]
    highest = sorted(curves, key=lambda curve: -max(curve[1]))[:_MOST_CURVES]
    figure = new_figure(8.5, 4.5)
    axes = figure.add_subplot()
    for index, (label, heights) in enumerate(each for each in curves if each in highest):
        look = layered(index, len(highest))
        look["markevery"] = 12
        axes.plot(list(map(float, _STRENGTHS)), heights, label=literal(label), **look)
    for crossing in map(float, regret.cuts if regret else getattr(result, "crossings", ())):
        axes.axvline(crossing, color=COLOURS[-1], linestyle=":", linewidth=1)
    hidden = f"the {len(highest)} highest" if len(highest) < len(curves) else None
    figure.legend(loc="outside right center", fontsize=9, title=hidden)
    axes.set(xlabel="the strength", ylabel="regret" if regret else _quantity(table), xlim=(0.5, 1))
    axes.grid(alpha=0.25)
    figure.suptitle(wrapped(table.title), fontsize=11)
    return figure


def _labelled(columns: Any, rows: Any) -> list[tuple[str, object]]:
    """Each symbolic entry, named by its column and by whatever tells its row from the others."""
    symbolic = [at for at in range(len(columns)) if any(is_symbolic(row[at]) for row in rows)]
    varied = [at for at in range(symbolic[0]) if len({row[at] for row in rows}) > 1]
    found = []
    for row in rows:
        words = [
            row[at] if isinstance(row[at], str) else f"{columns[at]} = {readable(row[at], 4)}"
            for at in varied
        ]
        for at in symbolic:
            if is_symbolic(row[at]):
                column = [columns[at]] if len(symbolic) > 1 or not words else []
                found.append((", ".join(words + column), row[at]))
    return found


def _function(entry: object) -> Callable[[Fraction], float]:
    """Values are found exactly, since the terms of a long polynomial cancel in floating point."""
    if isinstance(entry, Piecewise):
        return lambda point: float(entry(point))
    above, below, _ = rational_function(entry)

    def value(point: Fraction) -> float:
        divisor = value_at(below, point)
        return float(value_at(above, point) / divisor) if divisor else math.nan

    return value


def _quantity(table: Report) -> str:
    names = (
        name
        for row in table.rows
        for name, each in zip(table.columns, row, strict=True)
        if is_symbolic(each)
    )
    return literal(", ".join(dict.fromkeys(names)))

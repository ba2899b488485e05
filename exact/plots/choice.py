"""The chance of each candidate: as bars, or against N and against alpha."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from exact.analysis.choice.choose import Choice, ChoiceRow
from exact.plots.drawing.canvas import COLOURS, MARKERS, draw, new_figure, wrapped
from exact.reports.analysis.choice import described, likeliest_groups, title
from exact.results import Method, readable
from exact.values import Chance

_MOST_CURVES = 7
_MOST_BARS = 16
_LONGEST_MODEL_STRING = 24
_LABEL_WIDTH = 52


class _Series(NamedTuple):
    """Candidates that have the same chance in every row, by their numbers."""

    label: str
    members: list[int]
    true: bool

    def ends(self, row: ChoiceRow) -> tuple[float, float, float]:
        """Their total chance, and its lower and upper end."""
        size, chance = len(self.members), row.candidates[self.members[0]].probability
        value, lower, upper = _ends(chance)
        return size * value, size * lower, size * upper


@draw.register
def _choice(choice: Choice) -> Figure:
    series, rows = _series(choice), choice.answered
    sizes, alphas = {row.n for row in rows}, {row.alpha for row in rows}
    if len(rows) == 1:
        figure = _bars(rows[0], series[:_MOST_BARS])
    elif len(sizes) > 1 and len(alphas) > 1:
        figure = _both_axes(rows, series[0])
    else:
        figure = new_figure(8.5, 4.5)
        axes = figure.add_subplot()
        for index, each in enumerate(series[:_MOST_CURVES]):
            _curve(axes, rows, [each.ends(row) for row in rows], each.label, index)
        if sum(each.true for each in series) > 1:
            totals = [_ends(row.p_true) for row in rows if row.p_true is not None]
            _curve(axes, rows, totals, "any true one", _MOST_CURVES)
        axes.set_ylabel("chance of being picked")
        hidden = f"the {_MOST_CURVES} likeliest" if len(series) > _MOST_CURVES else None
        figure.legend(loc="outside right center", fontsize=9, title=hidden)
    at = f" at N = {rows[0].n}" if len(sizes) == 1 else ""
    methods = ", ".join(dict.fromkeys(row.method for row in rows))
    hollow = ": hollow" if len(rows) > 1 and methods.endswith(f", {Method.SAMPLED}") else ""
    figure.suptitle(wrapped(f"{title(choice)}{at} ({methods}{hollow})"), fontsize=11)
    return figure


def _series(choice: Choice) -> list[_Series]:
    """The true ones first, then by their highest chance. Equivalent DAGs that tie are joined."""
    series = []
    for members in likeliest_groups(choice, choice.answered)[:_MOST_BARS]:
        label, true, *_ = choice.answered[0].candidates[members[0]]
        if len(label) > _LONGEST_MODEL_STRING:
            label = described(choice, members[0])
        else:
            label += f" + {len(members) - 1} equivalent" if len(members) > 1 else ""
            label += " (true)" if true else ""
        series.append(_Series(wrapped(label, _LABEL_WIDTH), members, true))
    return series


def _bars(row: ChoiceRow, series: Sequence[_Series]) -> Figure:
    lines = max(each.label.count("\n") for each in series)
    figure = new_figure(8.5, 1.5 + (0.32 + 0.12 * lines) * len(series))
    axes = figure.add_subplot()
    for index, each in enumerate(series):
        value, lower, upper = each.ends(row)
        error = [[value - lower], [upper - value]] if row.method is Method.SAMPLED else None
        axes.barh(index, value, xerr=error, color=COLOURS[0 if each.true else -1])
    axes.set_yticks(range(len(series)), [each.label for each in series])
    axes.invert_yaxis()
    axes.set_xlabel("chance of being picked")
    return figure


def _both_axes(rows: Sequence[ChoiceRow], first: _Series) -> Figure:
    """The truth's chance, or else the likeliest candidate's, against N and against alpha."""
    figure = new_figure(10, 4.4)
    left, right = figure.subplots(1, 2, sharey=True)
    for axes, name, shown in ((left, "alpha", "α"), (right, "n", "N")):
        values = sorted({getattr(row, name) for row in rows})
        spread = {round(i * (len(values) - 1) / (_MOST_CURVES - 1)) for i in range(_MOST_CURVES)}
        for index, value in enumerate(values[at] for at in sorted(spread)):
            own = [row for row in rows if getattr(row, name) == value]
            ends = [first.ends(row) if row.p_true is None else _ends(row.p_true) for row in own]
            _curve(axes, own, ends, f"{shown} = {readable(value)}", index)
        axes.legend(fontsize=9)
    left.set_ylabel(f"chance of picking {'a true structure' if first.true else first.label}")
    return figure


def _curve(
    axes: Axes,
    rows: Sequence[ChoiceRow],
    ends: Sequence[tuple[float, float, float]],
    label: str,
    index: int,
) -> None:
    by_n = rows[0].n != rows[-1].n
    places = [row.n if by_n else float(min(row.alpha or 1, 10**300)) for row in rows]
    values, lower, upper = zip(*ends, strict=True)
    look = {"color": COLOURS[index], "marker": MARKERS[index], "markersize": 4.5}
    axes.plot(places, values, label=label, **look)  # type: ignore[arg-type]
    axes.fill_between(places, lower, upper, color=COLOURS[index], alpha=0.2, linewidth=0)
    for place, value, row in zip(places, values, rows, strict=True):
        if row.method is Method.SAMPLED and rows[0].method is not Method.SAMPLED:
            axes.plot(place, value, markerfacecolor="white", **look)  # type: ignore[arg-type]
    if places[-1] >= 30 * places[0]:
        axes.set_xscale("log")
    elif by_n:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="N, the rows in a dataset" if by_n else "α", ylim=(-0.02, 1.02))
    axes.grid(alpha=0.25)


def _ends(chance: Chance) -> tuple[float, float, float]:
    lower, upper = (float(getattr(chance, end, chance)) for end in ("lower", "upper"))
    return min(max(float(chance), lower), upper), lower, upper

"""Sampled against exact."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exact.errors import InputError
from exact.plots.drawing.canvas import COLOURS, MARKERS, draw, literal, new_figure, wrapped
from exact.sampling.validation.verdicts import CountsVerdict, SimulationVerdict, ValueVerdict
from exact.values import Enclosure

_LARGEST = 1e300


@draw.register
def _counts(verdict: CountsVerdict) -> Figure:
    figure = _titled(verdict, 9.5, 4.6)
    left, right = figure.subplots(1, 2)
    p, hits, off = (np.array(column) for column in zip(*verdict.points, strict=True))
    expected, possible = p * verdict.runs, p > 0
    spread = np.sqrt(np.where(possible & (p < 1), expected * (1 - p), 1))
    kinds = (
        ("a pair of scores", ~off, 0),
        ("off", off & possible, 1),
        ("impossible", off & ~possible, 6),
    )
    for label, chosen, style in kinds:
        if chosen.any():
            many = chosen.sum() > 1000
            look = {"color": COLOURS[style], "marker": MARKERS[style], "ms": 1.5 if many else 4.5}
            left.plot(expected[chosen], hits[chosen], ls="", label=label, rasterized=many, **look)
            chosen = chosen & (expected >= 1)
            errors = (hits - expected)[chosen] / spread[chosen]
            right.plot(expected[chosen], errors, ls="", rasterized=many, **look)
    top = 2 * max(expected.max(), hits.max(), 1)
    left.plot([0, 1, top], [0, 1, top], color=COLOURS[7], lw=1, zorder=0, label="equal")
    left.set_xscale("symlog", linthresh=1, linscale=0.5)
    left.set_yscale("symlog", linthresh=1, linscale=0.5)
    left.set(xlabel="expected count (exact)", ylabel="sampled count")
    left.set(xlim=(-0.3, top), ylim=(-0.3, top))
    left.legend(loc="lower right")
    _residual_axes(right, top)
    return figure


@draw.register
def _value(verdict: ValueVerdict) -> Figure:
    values = (verdict.exact, verdict.estimate, verdict.standard_error)
    if any(not isinstance(value, Enclosure) and value > _LARGEST for value in values):
        raise InputError("a ratio so large cannot be drawn")
    exact, estimate = float(verdict.exact), float(verdict.estimate)
    figure = _titled(verdict, 7.5, 2.8)
    axes = figure.subplots()
    reach = 2 * verdict.standard_error
    label = "± 2 standard errors"
    axes.axvspan(max(exact - reach, 0), exact + reach, color=COLOURS[5], alpha=0.3, label=label)
    axes.axvline(exact, color=COLOURS[6], label=verdict.reference)
    style = 1 if verdict.rejected else 0
    axes.plot(estimate, 0, MARKERS[style], color=COLOURS[style], markersize=8, label="sampled")
    axes.margins(x=0.3)
    axes.set(xlabel=literal(verdict.quantity), yticks=[])
    axes.spines["left"].set_visible(False)
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.locator_params(axis="x", nbins=6)
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def _titled(verdict: SimulationVerdict, width: float, height: float) -> Figure:
    figure = new_figure(width, height)
    lines = (wrapped(line, int(11.5 * width), 2) for line in (verdict.title, verdict.summary))
    figure.suptitle("\n".join(lines), fontsize=10)
    return figure


def _residual_axes(axes: Axes, top: float) -> None:
    axes.axhspan(-2, 2, color=COLOURS[7], alpha=0.2, zorder=0, label="± 2")
    axes.set(xscale="log", xlim=(0.8, top), xlabel="expected count (exact), from 1 up")
    axes.set_ylabel("sampled − expected, in standard errors")
    axes.legend(loc="best")

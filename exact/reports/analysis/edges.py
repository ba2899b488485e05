"""The chances of a network's edges, and the rows that they need."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from exact.analysis.edges.chances import ends
from exact.analysis.edges.power import EdgeChance, EdgePower, JointChance
from exact.reports import itemize, serialize, tabulate
from exact.reports.table import Report
from exact.results import Method, proved_decimal, readable
from exact.values import Chance, Estimate, rounded_text

_PLACES = 4
_HELD_FIXED = "The child's other parents are held fixed, and a tie counts half."


def title(power: EdgePower) -> str:
    """The measure, and whatever else all rows have in common."""
    measure = power.measure.name if _varies(power, "alpha") else str(power.measure)
    if power.target is not None:
        target = rounded_text(power.target, 15)
        if power.pilot_rows:
            return f"{measure}: a 90% range for the rows that keep each edge with chance {target}"
        return f"{measure}: the rows that each edge needs to be kept with chance {target}"
    rows = "" if _varies(power, "n") else f", N = {power.edges[0].n}"
    return f"{measure}{rows}: the chance that the child scores better with the edge than without"


def has_ranges(power: EdgePower) -> bool:
    return power.target is not None and power.pilot_rows is not None


@tabulate.register
def _table(power: EdgePower) -> Report:
    columns: dict[str, list[object]] = {
        "parent": [row.parent for row in power.edges],
        "child": [row.child for row in power.edges],
    }
    if not all(row.present for row in power.edges):
        columns["edge"] = ["present" if row.present else "absent" for row in power.edges]
    if _varies(power, "alpha"):
        columns["alpha"] = [row.alpha for row in power.edges]
    if has_ranges(power):
        return _ranges(power, columns)
    if power.target is not None or _varies(power, "n"):
        columns["N"] = [_size(row, power.max_n) for row in power.edges]
    chances = [row.probability for row in power.edges]
    places = _places(power.tolerance) + 1
    columns["chance"] = [_centre(chance, places) for chance in chances]
    if not all(isinstance(chance, Fraction) for chance in chances):
        bounds = (_bounds(chance, places) for chance in chances)
        columns["lower"], columns["upper"] = map(list, zip(*bounds, strict=True))
    if _has_fewer_runs(power):
        columns["runs"] = [row.runs or "" for row in power.edges]
    columns["method"] = [row.method for row in power.edges]
    rows = list(zip(*columns.values(), strict=True))
    return Report(title(power), list(columns), rows, list(_notes(power)))


def _ranges(power: EdgePower, columns: dict[str, list[object]]) -> Report:
    """The fitted graph's own N is left out, since it takes the pilot's noise for the truth."""
    spans = [row.n_range for row in power.edges]
    columns["N from"] = [span.low if span else "" for span in spans]
    columns["N to"] = [(span.high or "no bound") if span else "" for span in spans]
    columns["method"] = [Method.SAMPLED if row.n_range else row.method for row in power.edges]
    notes = [
        f"The range allows for the noise in the pilot's {power.pilot_rows:,} rows. It is "
        f"approximate, and sampled with seed {power.seed}.",
        _HELD_FIXED,
    ]
    if any(span and span.high is None for span in spans):
        notes.insert(
            0,
            "Where there is no bound, no size can be named: independence fits the pilot, or so "
            f"does an edge that needs over {power.max_n:,} rows.",
        )
    rows = list(zip(*columns.values(), strict=True))
    return Report(title(power), list(columns), rows, [*notes, *power.origin, *power.cautions])


@itemize.register
def _items(power: EdgePower) -> Report:
    fields = EdgeChance._fields[: EdgeChance._fields.index("ladder")]
    rows: list[tuple[object, ...]] = [row[: len(fields)] for row in power.edges]
    if has_ranges(power):
        spans = (row.n_range or (None, None) for row in power.edges)
        rows = [(*row, *span) for row, span in zip(rows, spans, strict=True)]
        fields = (*fields, "n_low", "n_high")
    return Report(title(power), fields, rows)


@serialize.register
def _json(power: EdgePower) -> dict[str, Any]:
    sampled = has_ranges(power) or any(row.method is Method.SAMPLED for row in power.edges)
    return {
        "edges": [row._asdict() for row in power.edges],
        "all_kept": list(map(_joint_json, power.all_kept)),
        "all_right": list(map(_joint_json, power.all_right)),
        "method": power.method,
        "target": power.target,
        "max_n": power.max_n,
        "pilot_rows": power.pilot_rows,
        "runs": power.runs if sampled else None,
        "seed": power.seed if sampled else None,
        "cautions": list(power.cautions),
    }


def _joint_json(joint: JointChance) -> dict[str, Any]:
    lower, upper = _outward(joint.lower, joint.upper, 15)
    return joint._asdict() | {"lower": lower, "upper": upper}


def _notes(power: EdgePower) -> Iterator[str]:
    listed = {row[:2]: row.present for row in power.edges}
    kept = sum(listed.values())
    events = {"All are kept": power.all_kept if kept > 1 else ()}
    if len(listed) > 1:
        events["All are kept and none is added" if kept else "None is added"] = power.all_right
    for event, joints in events.items():
        for joint in joints:
            places = max(_PLACES, _places(max(1 - joint.lower, power.tolerance)))
            lower, upper = map(float, _outward(joint.lower, joint.upper, places))
            at = [f"N = {joint.n}"] if _varies(power, "n") else []
            at += [f"alpha = {readable(joint.alpha)}"] if _varies(power, "alpha") else []
            where = f" at {', '.join(at)}" if at else ""
            span = f"from {readable(lower)} to {readable(upper)}"
            yield f"{event}{where} with a chance {span} ({joint.method})."
    if power.target is not None:
        yield "One row fewer is not known to reach the target. The chance need not rise with N."
        if laddered := [row for row in power.edges if row.ladder]:
            parent, child, rungs = laddered[0].parent, laddered[0].child, laddered[0].ladder
            yield (
                f"Each N holds on a ladder of larger sizes too. For {parent} -> {child} these are "
                f"{', '.join(map(str, rungs))}."
            )
        if any(row.n is None and row.probability is not None for row in power.edges):
            yield f"Where the target is not reached, the chance is that at N = {power.max_n}."
    methods = {row.method for row in power.edges}
    yield _HELD_FIXED
    yield from power.origin
    if Method.CERTIFIED in methods:
        yield "Certified bounds are proved, rounding included."
    if Method.SAMPLED in methods:
        runs = "as many datasets as fit" if _has_fewer_runs(power) else f"{power.runs:,} datasets"
        yield f"Sampled bounds are 99.9% intervals from {runs}, seed {power.seed}."
    yield from power.cautions


def _size(row: EdgeChance, max_n: int | None) -> object:
    return row.n or ("" if row.probability is None else f"over {max_n}")


def _has_fewer_runs(power: EdgePower) -> bool:
    return any(row.runs not in (None, power.runs) for row in power.edges)


def _varies(power: EdgePower, field: str) -> bool:
    return len({getattr(row, field) for row in power.edges}) > 1


def _centre(chance: Chance | None, places: int) -> object:
    """The chance, with no digit that its bounds do not hold."""
    if chance is None:
        return ""
    if isinstance(chance, Estimate):
        return float(chance)
    if isinstance(chance, Fraction) or chance.lower == chance.upper:
        return ends(chance)[0]
    digits = proved_decimal(chance, places)
    return "" if digits is None else digits


def _bounds(chance: Chance | None, places: int) -> tuple[object, object]:
    if chance is None or isinstance(chance, Fraction):
        return "", ""
    lower, upper = ends(chance)
    low, high = _outward(lower, upper, min(places, _places(upper - lower)))
    return float(low), float(high)


def _places(width: Fraction) -> int:
    """The decimal places that show two digits of `width`."""
    return 1 + math.ceil(-math.log10(max(width, Fraction(1, 10**12))))


def _outward(lower: Fraction, upper: Fraction, places: int) -> tuple[Fraction, Fraction]:
    scale = 10**places
    return Fraction(math.floor(lower * scale), scale), Fraction(math.ceil(upper * scale), scale)

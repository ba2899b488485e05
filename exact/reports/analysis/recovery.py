"""What a search ends with: the chance of the true class, and the distance from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from exact.analysis.recovery.mistakes import PairChance
from exact.analysis.recovery.recover import Recovery
from exact.analysis.recovery.rows import RecoveryRow
from exact.reports import itemize, serialize, tabulate
from exact.reports.table import Report
from exact.results import Method, bounds_text, readable
from exact.values import DEFAULT_DIGITS, Estimate, approximate_text, rounded_text

_DIGITS = 3
_PAIRS_NAMED = 3
_LINKS = {"directed": "->", "undirected": "--", "absent": "--"}
_MEANS = ("mean_shd", "mean_missing", "mean_extra", "mean_misdirected")


@dataclass(frozen=True)
class _Brief(Report):
    usual_digits = _DIGITS


def name(row: RecoveryRow) -> str:
    return row.measure if row.alpha is None else f"{row.measure} (alpha = {readable(row.alpha)})"


def title(found: Recovery) -> str:
    """With one row, the answer in a sentence."""
    [row, *others], search = found.rows, _search(found)
    if found.target is None:
        if others:
            return f"How often {search} finds the true class, and how many pairs it gets wrong"
        about = "about " if row.runs else ""
        return (
            f"On {_rows(row.n)}, {search} finds the true class with chance {about}"
            f"{_short(row.p_true)}, and gets {about}{_short(row.mean_shd)} pairs wrong on average."
        )
    aim = f"get at most {found.within} pairs wrong" if found.within else "find the true class"
    aim += f" with chance {rounded_text(found.target, 15)}"
    if _has_no_size(found):
        return f"From this pilot, no size can be named for {search} to {aim}."
    if others:
        return f"The rows that {search} needs to {aim}"
    if row.n is None:
        return f"No size up to {found.max_n:,} rows is known to let {search} {aim}."
    lead = "If the graph fitted to the pilot is the truth, it" if found.pilot_rows else "It"
    return f"{lead} takes {_rows(row.n)} for {search} to {aim}."


@tabulate.register
def _table(found: Recovery, pairs: bool = False) -> Report:
    if pairs:
        headings = ["first", "second", "true edge", "adjacent", "right"]
        rows: list[Sequence[object]] = [
            (name(row), row.at, *pair, row.method) for row in found.rows for pair in row.pairs
        ]
    else:
        columns = _columns(found)
        headings = list(columns)
        rows = [
            (
                name(row),
                _size(found, row),
                *("" if each is None else each for each in own),
                row.method,
            )
            for row, *own in zip(found.rows, *columns.values(), strict=True)
        ]
    kind = _Brief if any(row.runs for row in found.rows) else Report
    return kind(title(found), ["measure", "N", *headings, "method"], rows, list(_notes(found)))


@itemize.register
def _items(found: Recovery) -> Report:
    fields = ["measure", "alpha", "n", "method", "runs", "p_true", "p_skeleton", *_MEANS]
    if found.target is not None:
        fields += ["at", "p_within"]
    rows = [[getattr(row, field) for field in fields] for row in found.rows]
    if any(row.difference for row in found.rows):
        fields += ["p_true_difference", "mean_shd_difference"]
        for own, row in zip(rows, found.rows, strict=True):
            own += row.difference or (None, None)
    return Report(title(found), fields, rows)


def with_bounds(found: Recovery, pairs: bool) -> Report:
    """The table of a CSV file. It ends with the interval of each sampled column."""
    table = _table(found, pairs) if pairs else _items(found)
    columns, rows = list(table.columns), list(map(list, table.rows))
    for at, heading in enumerate(table.columns):
        if any(isinstance(row[at], Estimate) for row in rows):
            columns += [f"{heading} lower", f"{heading} upper"]
            for row in rows:
                if isinstance(entry := row[at], Estimate):
                    row += map(float, bounds_text(entry, DEFAULT_DIGITS))
                else:
                    row += "", ""
    return Report(table.title, columns, rows)


@serialize.register
def _json(found: Recovery, pairs: bool = False) -> dict[str, Any]:
    def row_json(row: RecoveryRow) -> dict[str, Any]:
        return row._asdict() | {
            "shd": [each._asdict() for each in row.shd],
            "pairs": [each._asdict() for each in row.pairs],
            "difference": row.difference._asdict() if row.difference else None,
        }

    sampled = any(row.runs for row in found.rows)
    return {
        "rows": list(map(row_json, found.rows)),
        "answer": title(found),
        "method": found.method,
        "search": found.search,
        "ties": found.ties if found.search == "climb" else None,
        "max_parents": found.max_parents,
        "target": found.target,
        "within": found.within,
        "max_n": found.max_n,
        "pilot_rows": found.pilot_rows,
        "unsupported": found.unsupported,
        "mean_interval": "normal" if sampled else None,
        "seed": found.seed if sampled else None,
        "cautions": list(found.cautions),
    }


def _columns(found: Recovery) -> dict[str, list[object]]:
    rows, columns = found.rows, dict[str, list[object]]()
    if found.within:
        columns[f"within {found.within}"] = [row.p_within for row in rows]
    columns["true class"] = [row.p_true for row in rows]
    columns["true skeleton"] = [row.p_skeleton for row in rows]
    columns["mean distance"] = [row.mean_shd for row in rows]
    if any(row.difference for row in rows):
        columns[f"less that of {name(rows[0])}"] = [
            row.difference.mean_shd if row.difference else None for row in rows
        ]
    if len({row.runs for row in rows} - {None}) > 1:
        columns["runs"] = [row.runs for row in rows]
    return columns


def _notes(found: Recovery) -> Iterator[str]:
    if found.target is not None:
        yield from _target_notes(found)
    if len(found.rows) == 1:
        yield from _details(found.rows[0])
    yield "The distance counts the pairs of variables on which the two classes differ."
    yield from found.origin
    if found.search == "learner" and any(row.method is Method.EXACT for row in found.rows):
        yield "An exact row supposes that the learner ignores the rows' order and draws no lots."
    if runs := {row.runs for row in found.rows} - {None}:
        count = f"{runs.pop():,} datasets" if len(runs) == 1 else "as many datasets as fit"
        yield (
            f"Brackets hold 99.9% intervals from {count}, seed {found.seed}. "
            "That of a mean is the normal one, which is approximate."
        )
    yield from found.cautions


def _details(row: RecoveryRow) -> Iterator[str]:
    missing, extra, misdirected = (_short(getattr(row, field)) for field in _MEANS[1:])
    lead = "In the sample, on average" if row.runs else "On average"
    yield f"{lead} {missing} edges are missing, {extra} extra and {misdirected} misdirected."
    wrong = sorted((pair for pair in row.pairs if float(pair.p_right) < 1), key=_rightness)
    if wrong:
        yield f"Most often wrong: {'; '.join(map(_phrase, wrong[:_PAIRS_NAMED]))}."


def _target_notes(found: Recovery) -> Iterator[str]:
    if found.unsupported:
        edges = ", ".join(map(" -> ".join, found.unsupported))
        yield f"Independence fits the pilot for {edges}. Such an edge may need any number of rows."
    if found.pilot_rows and not _has_no_size(found):
        yield "N is the fitted graph's. The population may need more; weaken the truth to see."
    for row in found.rows:
        if row.p_outscored is not None:
            yield (
                f"By {name(row)}, more rows do not help, because the search is the limit. On "
                f"{row.at:,} rows, the climb stops at a wrong graph that scores worse than the "
                f"true one with chance {readable(row.p_outscored, _DIGITS)}."
            )
        if row.ladder:
            sizes = ", ".join(map(str, row.ladder))
            yield f"By {name(row)}, the target also holds at N = {sizes}."
    if any(row.n and row.runs for row in found.rows):
        yield "N errs on the high side, since the whole interval must reach the target."
    if elsewhere := [row.at for row in found.rows if row.n is None and row.at]:
        yield f"Where no size is given, the chances are those at N = {elsewhere[0]}."


def _rightness(pair: PairChance) -> float:
    return float(pair.p_right)


def _phrase(pair: PairChance) -> str:
    edge = f"{pair.first} {_LINKS[pair.true]} {pair.second}"
    if pair.true == "absent":
        return f"{edge}, added with chance {_short(pair.p_adjacent)}"
    return f"{edge}, right with chance {_short(pair.p_right)}"


def _search(found: Recovery) -> str:
    names = set(map(name, found.rows))
    if found.search == "learner":
        return f"the learner {names.pop()}"
    words = "the climb" if found.search == "climb" else "the search of all DAGs"
    if len(names) == 1:
        words += f" by {names.pop()}"
    limits = ["first tied move"] if found.ties == "first" else []
    if found.max_parents is not None:
        limits.append(f"at most {found.max_parents} parents")
    return f"{words} ({', '.join(limits)})" if limits else words


def _has_no_size(found: Recovery) -> bool:
    return len(found.unsupported) > (found.within or 0)


def _size(found: Recovery, row: RecoveryRow) -> object:
    return row.n or ("none" if row.at else "")


def _rows(n: int | None) -> str:
    return "1 row" if n == 1 else f"{n:,} rows"


def _short(number: Any) -> str:
    return approximate_text(number, _DIGITS)

"""The best DAG of a table, as a table and as JSON."""

from collections.abc import Iterator
from typing import Any

from exact.graphs import cpdag
from exact.graphs.equivalence import differences
from exact.oracle.learning.results import Learned, Learning, Standing
from exact.reports import serialize, tabulate
from exact.reports.table import Report
from exact.results import readable
from exact.values import Enclosure

_MOST_SHOWN = 8


def title(result: Learning) -> str:
    first = result.rows[0]
    what = "The best DAG" if result.search == "best" else "A hill climb"
    names = ", ".join(dict.fromkeys(row.measure.name for row in result.rows))
    measure = first.measure if len(result.rows) == 1 else names
    size = f"{_counted(first.score.rows, 'row')} and {_counted(len(first.dag), 'column')}"
    return "; ".join([f"{what} by {measure}, on {size}", *result.limits])


def tie_words(row: Learned) -> str:
    if not row.proved:
        return "No single move improves it, but a better DAG may exist."
    if row.dags is None or row.classes is None:
        return "No DAG is better. Too many tie to count them."
    if row.dags == 1:
        return "Every other DAG is worse."
    classes = _counted(row.classes, "equivalence class", "equivalence classes")
    return f"No DAG is better. {row.dags:,} DAGs tie, in {classes}."


@tabulate.register
def _(result: Learning) -> Report:
    if len(result.rows) > 1:
        return _changes(result)
    row = result.rows[0]
    edges = [(e.parent, e.child, e.directed, e.worth) for e in row.edges]
    notes = [f"DAG: {row.dag}", f"Score: {_score_words(row)}. {tie_words(row)}"]
    notes += [f"Tied with it: {dag}" for dag in row.structures[1:_MOST_SHOWN]]
    if len(row.structures) > _MOST_SHOWN:
        notes.append(f"The JSON lists a DAG from each of {len(row.structures)} classes.")
    if row.against:
        notes += _standing_words(row, row.against)
    if edges:
        lost = "the logarithm of the score" if row.measure.is_product else "the score"
        notes.append(f"An edge's worth is what {lost} loses if it is deleted.")
        notes.append("It is directed if every equivalent DAG directs it so.")
    columns = ("parent", "child", "directed", "worth")
    return Report(title(result), columns, edges, [*notes, *_closing(result)])


def _changes(result: Learning) -> Report:
    """A line for each row, with how its class differs from the one above."""
    lines: list[dict[str, object]] = []
    for above, row in zip((None, *result.rows), result.rows, strict=False):
        line = {"measure": row.measure.name, "alpha": _or_blank(row.alpha)}
        line["score"] = row.log if row.measure.is_product else row.value
        line["edges"] = len(row.edges)
        if row.proved:
            line |= {"DAGs": row.dags or "many", "classes": row.classes or "many"}
        if row.against:
            line |= {"gap": row.against.gap, "distance": row.against.shd}
        changes = ", ".join(differences(row.cpdag, above.cpdag)) or "the same" if above else row.dag
        lines.append(line | {"graph": str(changes)})
    notes = ["Each graph after the first is told by how its CPDAG differs from the one above."]
    if any(row.measure.is_product for row in result.rows):
        notes.append("The score of a product is given as its natural logarithm.")
    if result.rows[0].against:
        notes.append("The gap and the distance are those of the given graph.")
    notes.append("Each is proved best." if result.search == "best" else tie_words(result.rows[0]))
    rows = [list(line.values()) for line in lines]
    return Report(title(result), list(lines[0]), rows, [*notes, *_closing(result)])


def _standing_words(row: Learned, standing: Standing) -> Iterator[str]:
    if standing.optimal:
        yield "The given graph is optimal."
    elif standing.verdict == "worse":
        yield f"The given graph is not optimal: it falls short by {readable(standing.gap)}."
    else:
        relation = "exactly ties with" if standing.verdict == "tied" else "is better than"
        yield f"The given graph {relation} the climb's."
    if changes := differences(cpdag(standing.structure), row.cpdag):
        yield f"Its CPDAG is at distance {standing.shd}: it {', '.join(changes)}."
    if standing.move:
        kind, parent, child = standing.move
        gain = readable(standing.gain)
        yield f"The best move from {standing.structure} is to {kind} {parent}→{child}, for {gain}."
    elif not standing.optimal:
        yield "No single move improves it."


def _score_words(row: Learned) -> str:
    if row.measure.is_product:
        return f"{readable(row.value)}, whose logarithm is {readable(row.log)}"
    return f"{readable(row.value)} {row.measure.unit}".rstrip()


def _closing(result: Learning) -> list[str]:
    is_enclosed = len(result.rows) == 1 and isinstance(result.value, Enclosure)
    method = "exact logarithm, certified score" if is_enclosed else "exact"
    return [*result.cautions, f"Method: {method}."]


def _or_blank(entry: object) -> object:
    return "" if entry is None else entry


def _counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"


@serialize.register
def _(result: Learning) -> dict[str, Any]:
    first = result.rows[0].score
    return {
        "rows": list(map(_row_json, result.rows)),
        "search": result.search,
        "n": first.rows,
        "states": first.states,
        "method": result.method,
        "unfinished": list(map(str, result.unfinished)),
        "cautions": result.cautions,
    }


def _row_json(row: Learned) -> dict[str, Any]:
    graph = row.cpdag
    found: dict[str, Any] = {
        "measure": row.measure.name,
        "alpha": row.alpha,
        "method": row.method,
        "value": row.value,
        "log": row.log,
        "proved": row.proved,
        "dags": row.dags,
        "classes": row.classes,
        "structures": list(map(str, row.structures)),
        "cpdag": {"directed": sorted(graph.directed), "undirected": sorted(graph.undirected)},
        "edges": [edge._asdict() for edge in row.edges],
    }
    if standing := row.against:
        found["against"] = {
            "optimal": standing.optimal,
            "gap": standing.gap,
            "local_optimum": standing.local_optimum,
            "shd": standing.shd,
            "verdict": standing.verdict,
            "structure": str(standing.structure),
            "move": standing.move and standing.move._asdict() | {"gain": standing.gain},
        }
    return found

"""The learned graph with its differences from a given one, or its edges from row to row."""

from collections import Counter

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from exact.graphs import Cpdag, cpdag
from exact.graphs.equivalence import Pair
from exact.oracle.learning.results import Learned, Learning
from exact.plots.drawing.canvas import COLOURS, draw, literal, new_figure, wrapped
from exact.plots.graphs import Edge, draw_graph, edges_of, inches_for
from exact.reports.oracle.learning import tie_words, title
from exact.results import printable, readable

# How an edge stands to the given graph, with its colour and its line.
_ADDED = "not in the given graph"
_TURNED = "directed otherwise there"
_DROPPED = "only in the given graph"
_LOOKS = {_ADDED: (COLOURS[0], "-"), _TURNED: (COLOURS[2], "-."), _DROPPED: (COLOURS[1], ":")}
_MARKS = {">": "first → second", "<": "first ← second", "o": "undirected"}
_MOST_PAIRS = 70
_MOST_LABELS = 40


@draw.register
def _learning(result: Learning) -> Figure:
    return _graph(result) if len(result.rows) == 1 else _changes(result)


def _graph(result: Learning) -> Figure:
    row = result.rows[0]
    edges = edges_of(row.cpdag)
    notes = [f"{title(result)}.", tie_words(row)]
    if 0 < len(edges) <= _MOST_LABELS:
        worths = {_pair(edge): readable(edge.worth, 3) for edge in row.edges}
        edges = [edge._replace(label=worths[_pair(edge)]) for edge in edges]
        notes.append("An edge's label is its worth.")
    side = max(inches_for(len(row.dag)), 5.5)
    figure = new_figure(1.25 * side, side)
    if row.against:
        edges = _marked(edges, row.cpdag, cpdag(row.against.structure))
    draw_graph(figure.add_subplot(), list(row.dag), edges, row.cpdag.skeleton)
    if row.against:
        keys = [Line2D([], [], color=colour, ls=style, lw=2) for colour, style in _LOOKS.values()]
        figure.legend(keys, list(_LOOKS), loc="outside lower center", ncols=3, fontsize=9)
    figure.suptitle(wrapped(" ".join(notes), int(13 * side)), fontsize=11)
    return figure


def _marked(edges: list[Edge], found: Cpdag, given: Cpdag) -> list[Edge]:
    ours, theirs = found.links, given.links

    def styled(edge: Edge, kind: str) -> Edge:
        colour, style = _LOOKS[kind]
        return edge._replace(colour=colour, style=style, width=2.0)

    marked = []
    for edge in edges:
        if _pair(edge) not in theirs:
            edge = styled(edge, _ADDED)
        elif theirs[_pair(edge)] != ours[_pair(edge)]:
            edge = styled(edge, _TURNED)
        marked.append(edge)
    dropped = (edge for edge in edges_of(given) if _pair(edge) not in ours)
    return marked + [styled(edge, _DROPPED)._replace(bend=0.2) for edge in dropped]


def _changes(result: Learning) -> Figure:
    """A line for each pair of variables, and a column for each row of the result."""
    graphs = [row.cpdag for row in result.rows]
    times = Counter(pair for graph in graphs for pair in sorted(graph.skeleton))
    pairs = [pair for pair, _ in times.most_common()][-_MOST_PAIRS:]
    line = {pair: at for at, pair in enumerate(pairs)}
    points: dict[str, list[tuple[int, int]]] = {mark: [] for mark in _MARKS}
    for column, graph in enumerate(graphs):
        for pair in sorted(graph.skeleton & line.keys()):
            mark = "o" if pair in graph.undirected else ">" if pair in graph.directed else "<"
            points[mark].append((column, line[pair]))
    figure = new_figure(7.5, 2.2 + 0.22 * len(pairs))
    axes = figure.add_subplot()
    for (mark, meaning), colour in zip(_MARKS.items(), COLOURS, strict=False):
        columns, lines = [x for x, _ in points[mark]], [y for _, y in points[mark]]
        axes.plot(columns, lines, mark, color=colour, label=meaning)
    is_by_alpha = len({row.measure.name for row in result.rows}) == 1
    labels = [readable(row.alpha) if is_by_alpha else _name(row) for row in result.rows]
    step = 1 + len(labels) // 25
    axes.set_xticks(range(0, len(labels), step), labels[::step])
    names = [literal(printable(", ".join(pair))) for pair in pairs]
    axes.set_yticks(range(len(pairs)), names, size=9)
    cut = f"the {len(pairs)} rarest of {len(times)} pairs" if len(times) > len(pairs) else "pair"
    axes.set(xlabel="alpha" if is_by_alpha else "measure", ylabel=cut)
    axes.set(xlim=(-0.5, len(labels) - 0.5), ylim=(len(pairs) - 0.4, -0.7))
    axes.grid(axis="y", alpha=0.25)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.suptitle(wrapped(title(result)), fontsize=11)
    return figure


def _name(row: Learned) -> str:
    return literal(row.measure.name + ("" if row.alpha is None else f" {readable(row.alpha)}"))


def _pair(edge: tuple[str, str, *tuple[object, ...]]) -> Pair:
    return min(edge[:2]), max(edge[:2])

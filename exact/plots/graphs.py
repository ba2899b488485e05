"""Graphs, drawn with networkx's layout."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from exact.errors import InputError
from exact.graphs.dag import Dag
from exact.graphs.equivalence import Cpdag, Pair
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.plots.drawing.canvas import draw, literal, new_figure
from exact.results import printable

MOST_NODES = 200
_LONGEST_NAME = 24


class Edge(NamedTuple):
    """An edge from `first` to `second`, and how it is drawn. `bend` curves it, as 0.2 does."""

    first: str
    second: str
    directed: bool = True
    label: str = ""
    colour: str = "#333333"
    style: str = "-"
    width: float = 1.3
    bend: float = 0.0


def edges_of(graph: Cpdag) -> list[Edge]:
    """The edges of a CPDAG, plainly drawn."""
    undirected = [Edge(*pair, directed=False) for pair in sorted(graph.undirected)]
    return [Edge(*pair) for pair in sorted(graph.directed)] + undirected


def inches_for(nodes: int) -> float:
    """The side of a square that holds so many nodes."""
    return max(3.5, 1.7 * math.sqrt(nodes))


def draw_graph(
    axes: Axes,
    nodes: Sequence[str],
    edges: Sequence[Edge],
    laid_out_as: Iterable[Pair] | None = None,
) -> None:
    """Draw the graph. The pairs `laid_out_as` place the nodes; by default, all the edges do."""
    if len(nodes) > MOST_NODES:
        raise InputError(f"a picture holds at most {MOST_NODES} nodes")
    places = _layout(nodes, [edge[:2] for edge in edges] if laid_out_as is None else laid_out_as)
    frame = {"boxstyle": "round,pad=0.3", "fc": "#F2F6FA", "ec": "#777777", "lw": 0.8}
    boxes = {}
    for node, (x, y) in places.items():
        name = node if len(node) <= _LONGEST_NAME else node[: _LONGEST_NAME - 1] + "…"
        text = literal(printable(name))
        boxes[node] = axes.text(x, y, text, size=8, ha="center", va="center", bbox=frame, zorder=2)
    for edge in edges:
        (x, y), (to_x, to_y) = places[edge.first], places[edge.second]
        arrow = FancyArrowPatch(
            (x, y),
            (to_x, to_y),
            patchA=boxes[edge.first].get_bbox_patch(),
            patchB=boxes[edge.second].get_bbox_patch(),
            arrowstyle="-|>" if edge.directed else "-",
            connectionstyle=f"arc3,rad={edge.bend}",
            mutation_scale=11,
            color=edge.colour,
            linestyle=edge.style,
            linewidth=edge.width,
            zorder=3,  # A node's frame has its size only once it is drawn.
            in_layout=False,
        )
        axes.add_artist(arrow)
        if edge.label:
            axes.text(
                (x + to_x + edge.bend * (to_y - y)) / 2,
                (y + to_y - edge.bend * (to_x - x)) / 2,
                literal(edge.label),
                size=7,
                color=edge.colour,
                ha="center",
                va="center",
                bbox={"boxstyle": "square,pad=0.1", "fc": "white", "ec": "none"},
                zorder=4,
            )
    axes.update_datalim(list(places.values()))
    axes.margins(0.09)
    axes.autoscale_view()
    axes.set_axis_off()


def _layout(nodes: Sequence[str], pairs: Iterable[Pair]) -> dict[str, tuple[float, float]]:
    """Kamada and Kawai's, which needs no seed. Unconnected parts are kept near each other."""
    graph = nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(sorted(pairs))
    steps = dict(nx.shortest_path_length(graph))
    apart = 1 + max((max(each.values()) for each in steps.values()), default=0) / 2
    distances = {a: {b: steps[a].get(b, apart) ** 0.8 for b in graph} for a in graph}
    places = nx.kamada_kawai_layout(graph, dist=distances)
    return {node: (round(float(x), 3), round(float(y), 3)) for node, (x, y) in places.items()}


def _picture(nodes: Sequence[str], edges: Sequence[Edge]) -> Figure:
    figure = new_figure(1.2 * inches_for(len(nodes)), 0.9 * inches_for(len(nodes)))
    draw_graph(figure.add_subplot(), nodes, edges)
    return figure


@draw.register
def _dag(dag: Dag) -> Figure:
    return _picture(dag.names, [Edge(*pair) for pair in dag.edges])


@draw.register
def _cpdag(graph: Cpdag) -> Figure:
    return _picture(sorted({name for pair in graph.skeleton for name in pair}), edges_of(graph))


@draw.register
def _structure(structure: Structure) -> Figure:
    return _dag(structure.dag)


@draw.register
def _network(network: Network) -> Figure:
    return _dag(network.structure.dag)

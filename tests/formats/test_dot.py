"""DOT means what Graphviz draws."""

import json
import random
import shutil
import subprocess
from itertools import product

import pytest

from exact.errors import InputError
from exact.formats.graph_files import read_graph

CASES = {
    "digraph { a -> b [dir=back] }": {"b>a"},
    "digraph { a -> b [dir=both] }": {"a=b"},
    "digraph { a -> b [dir=both, arrowhead=none] }": {"b>a"},
    "digraph { a -> b [dir=both, arrowtail=none, arrowhead=vee] }": {"a>b"},
    "digraph { a -> b [arrowtail=normal] }": {"a>b"},
    "digraph { a -> b [arrowtail=normal, arrowhead=none] }": {"a-b"},
    "digraph { a -> b [style=invis]; b -> c }": {"b>c"},
    "graph { a -- b [dir=forward]; b -- c [arrowhead=normal] }": {"a>b", "b-c"},
    "digraph { a -> b; edge [dir=none]; b -> c }": {"a>b", "b-c"},
    'digraph { edge [dir=none]; a -> b [dir=""] }': {"a>b"},
    "digraph { { edge [dir=none] a -> b } b -> c }": {"a-b", "b>c"},
    "digraph { subgraph s { edge [dir=back] } subgraph s { a -> b } }": {"b>a"},
    "digraph { subgraph s { a } edge [dir=back] subgraph s { a -> b } }": {"b>a"},
    "digraph { subgraph s { a { b } } subgraph s { } -> c }": {"a>c", "b>c"},
    "digraph { subgraph s { a } { subgraph s { b } -> c } }": {"b>c"},
    "strict digraph { a -> b; a -> b [dir=none] }": {"a-b"},
    "strict digraph { a -> b; edge [dir=none]; a -> b }": {"a>b"},
    "digraph { a -> b [key=k]; a -> b [key=k, dir=back] }": {"b>a"},
    "digraph { a, b -> c:port:n }": {"a>c", "b>c"},
}


def links(text):
    graph = read_graph(text)
    kinds = {">": graph.directed.edges, "-": graph.undirected, "=": graph.bidirected}
    return {mark.join(pair) for mark, pairs in kinds.items() for pair in pairs}


@pytest.mark.parametrize("text", CASES)
def test_an_edge_has_the_arrowheads_that_are_drawn(text):
    assert links(text) == CASES[text]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("digraph { a -> b [dir=both, arrowtail=odot] }", "'a' and 'b' ends in a circle"),
        ("digraph { a -> b [dir=None] }", "no direction 'None'"),
        ("digraph { a -> b [arrowhead=None] }", "no arrowhead 'None'"),
        ("digraph { 1 [label=a]; 2 [label=a] }", "two nodes have the label 'a'"),
    ],
)
def test_what_has_no_sure_reading_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        read_graph(text)


def drawn_by_graphviz(text):
    run = subprocess.run(["dot", "-Tjson"], input=text, text=True, capture_output=True, check=True)
    drawing, found = json.loads(run.stdout), set()
    names = {each["_gvid"]: each["name"] for each in drawing["objects"]}
    for edge in (each for each in drawing.get("edges", ()) if "_draw_" in each):
        tail, head = names[edge["tail"]], names[edge["head"]]
        at_tail, at_head = (has_shape(edge.get(end, ())) for end in ("_tdraw_", "_hdraw_"))
        if at_tail == at_head:
            found.add(("=" if at_head else "-").join(sorted((tail, head))))
        else:
            found.add(f"{tail}>{head}" if at_head else f"{head}>{tail}")
    return found


def has_shape(operations):
    """A plain line, of two points, only continues the edge."""
    return any("rect" in each or len(each.get("points", ())) > 2 for each in operations)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_agrees():
    for text, expected in CASES.items():
        assert drawn_by_graphviz(text) == expected, text
    shapes = [None, '""', "none", "nonenone", "normal", "vee", "empty", "tee", "dot", "nonenormal"]
    directions = [None, '""', "forward", "back", "both", "none"]
    chooser = random.Random(0)
    for kind, symbol in (("digraph", "->"), ("graph", "--")):
        statements = []
        for at, values in enumerate(product(directions, shapes, shapes)):
            given = zip(("dir", "arrowhead", "arrowtail"), values, strict=True)
            style = ", ".join(f"{name}={value}" for name, value in given if value)
            edge = f"a{at} {symbol} b{at}"
            statements.append(chooser.choice([f"{edge} [{style}]", f"{{ edge [{style}] {edge} }}"]))
        text = f"{kind} {{ {'; '.join(statements)} }}"
        assert links(text) == drawn_by_graphviz(text)

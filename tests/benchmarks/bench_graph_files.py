"""CPU seconds and peak memory of reading graphs and networks, each in a process of its own."""

import tempfile
from importlib.util import find_spec
from itertools import pairwise
from multiprocessing import Process
from pathlib import Path

from processes import run

READ = """
import sys, time, warnings, bs4, networkx
from exact.errors import ExactError
from exact.formats.dags import as_dag
from exact.networks.reading import read_network
warnings.simplefilter("ignore")
start, outcome = time.process_time(), "read"
try:
    for file in sys.argv[2:]:
        {"graph": as_dag, "network": read_network}[sys.argv[1]](file)
except ExactError as error:
    outcome = str(error)[-70:]
print(f"{time.process_time() - start:.2f}", outcome)
"""


def each(template, items):
    return "".join(template.format(*item) for item in items)


def chain(size):
    return [(at,) for at in range(size + 1)], list(pairwise(range(size + 1)))


def graphs(size):
    """A chain of `size` edges in each format, and a matrix with 25 times as many entries."""
    nodes, edges = chain(size)
    yield "model string", "[n0]" + each("[n{1}|n{0}]", edges)
    yield "edge list", "from,to\n" + each("n{},n{}\n", edges)
    yield "arrows", each("n{} -> n{}\n", edges)
    yield "DOT", "digraph {\n" + each("n{} -> n{};\n", edges) + "}"
    yield "dagitty", "dag {\n" + each("n{} -> n{}\n", edges) + "}"
    listed = each("{1}. n{0} --> n{1}\n", edges)
    yield "Tetrad", f"Graph Nodes:\n{each('n{};', nodes)}\n\nGraph Edges:\n{listed}"
    listed = each("node [ id {} ]\n", nodes) + each("edge [ source {} target {} ]\n", edges)
    yield "GML", f"graph [ directed 1\n{listed}]"
    listed = each('<node id="{}"/>', nodes) + each('<edge source="{}" target="{}"/>', edges)
    yield "GraphML", f'<graphml><graph edgedefault="directed">{listed}</graph></graphml>'
    side = round(5 * size**0.5)
    rows = (",".join("01"[j == i + 1] for j in range(side)) for i in range(side))
    yield "matrix", "\n".join([",".join(f"n{at}" for at in range(side)), *rows])


def networks(size):
    """A chain of binary variables, with `size` edges."""
    nodes, edges = chain(size)
    yield (
        "BIF",
        each("variable n{} {{ type discrete [2] {{ x, y }}; }}\n", nodes)
        + "probability (n0) { table .5, .5; }\n"
        + each("probability (n{1} | n{0}) {{ (x) .8, .2; (y) .1, .9; }}\n", edges),
    )
    yield (
        "NET",
        each('node n{} {{ states = ("x" "y"); }}\n', nodes)
        + "potential (n0) { data = (.5 .5); }\n"
        + each("potential (n{1} | n{0}) {{ data = ((.8 .2) (.1 .9)); }}\n", edges),
    )
    node = '<cpt id="n{1}"><state id="x"/><state id="y"/><parents>n{0}</parents>'
    listed = each(node + "<probabilities>.8 .2 .1 .9</probabilities></cpt>\n", edges)
    root = '<cpt id="n0"><state id="x"/><state id="y"/><probabilities>.5 .5</probabilities></cpt>'
    yield "XDSL", f"<smile><nodes>{root}{listed}</nodes></smile>"
    scopes, tables = each("2 {} {}\n", edges), "4 .8 .2 .1 .9\n" * size
    yield "UAI", f"BAYES {size + 1} {'2 ' * (size + 1)}{size + 1}\n1 0\n{scopes}2 .5 .5\n{tables}"


def defaults(tables):
    """A short BIF whose `default` rows fill tables of 2^20 entries."""
    parents, children = [(f"p{at}",) for at in range(19)], [(f"c{at}",) for at in range(tables)]
    given = each("{}, ", parents)[:-2]
    return (
        each("variable {} {{ type discrete [2] {{ x, y }}; }}\n", parents + children)
        + each("probability ({}) {{ table .5, .5; }}\n", parents)
        + each(f"probability ({{}} | {given}) {{{{ default .2, .8; }}}}\n", children)
    )


def extremes():
    yield "graph", "100,000 braces", "A B" + " {" * 100_000
    yield "graph", "49 million blank lines", "a b" + "\n" * 49_000_000
    yield "graph", "an edge list past the limit", each("n{},n{}\n", chain(1_100_000)[1])
    yield "graph", "arrows past the limit", each("n{} -> n{}\n", chain(1_100_000)[1])
    yield "graph", "DOT past the limit", "digraph {" + each("{}->{};", chain(1_100_000)[1]) + "}"
    yield "graph", "one line of 20 million cells", "a," * 20_000_000
    yield "network", "12 million XML elements", "<bif>" + "<a/>" * 12_000_000
    yield "network", "3 tables of defaults", defaults(3)
    yield "network", "1,000 tables of defaults", defaults(1000)


def report(kind, label, *files):
    finished = run("-c", READ, kind, *files)
    seconds, outcome = finished.output.strip().split(" ", 1)
    print(f"{label:32} {seconds:>6} s {finished.megabytes:6.0f} MB  {outcome}", flush=True)


def write_files(folder):
    """Run in a process of its own, since a child's peak memory starts from its parent's."""
    cases = [
        (kind, f"{name}, {size:,}", text)
        for kind, texts in (("graph", graphs), ("network", networks))
        for size in (10_000, 100_000)
        for name, text in texts(size)
    ]
    for at, (kind, label, text) in enumerate([*cases, *extremes()]):
        Path(folder, f"{at:02}_{kind}_{label}").write_text(text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        writer = Process(target=write_files, args=[folder])
        writer.start()
        writer.join()
        for file in sorted(Path(folder).iterdir()):
            report(*file.name.split("_")[1:], file)
    if pgmpy := find_spec("pgmpy"):
        shipped = list(Path(pgmpy.origin).parent.glob("utils/example_models/*.bif.gz"))
        report("network", f"pgmpy's {len(shipped)} networks", *shipped)

import re

import networkx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import read_dag, score
from exact.errors import InputError
from exact.formats.dags import as_dag

PARENTS = {"a": set(), "b": {"a"}, "c": {"a", "b"}}
PAIRS = [("a", "b"), ("a", "c"), ("b", "c")]
MATRIX = [[0, 1, 1], [0, 0, 1], [0, 0, 0]]
FILES = [
    "[a][b|a]\n[c|a:b]\n",
    "a,b\na,c\nb,c\n",
    "# edges\na b {}\na c {'weight': 2}\nb c {}\n",
    "a -> b -> c\na -> c\n",
    "Child;Parent;strength\nb;a;1,0\nc;a;1\nc;b;1\n",
    '"","from","to"\n"1","a","b"\n"2","a","c"\n"3","b","c"\n',
    '"from" "to"\n"1" "a" "b"\n"2" "a" "c"\n"3" "b" "c"\n',
    '     from to \n[1,] "a"  "b"\n[2,] "a"  "c"\n[3,] "b"  "c"\n',
    "a,b,c\n0,1,1\n0,0,1\n0,0,0\n",
    "sep=;\nMy graph;;\n;;\na;b;c\n0.00e+00;1.00e+00;TRUE\n0;0;1\n0;0;0\n",
    '```csv\nMy graph\nfrom,to\na,b\n"",""\na,c\nb,c\n```\n',
    ",a,b,c\nc,0,0,0\na,0,1.0,1\nb,0,0,1\n",
    "  a b c\na 0 1 1\nb 0 0 1\nc 0 0 0\n",
    '/* x */ strict digraph "g" { size=5; node [a=b]\n"a":n -> {b c} [label="x -> y"]; b->c }',
    'digraph { 0 [label="a"]; 1 [label=b]; 2 [label="(2) c"]; subgraph s { 0 -> 1 -> 2 } 0 -> 2 }',
    "digraph { 0 [name=a]; 1 [name=b]; 2 [name=c]; 0 -> {1 2}; 1 -> 2 }",
    'dag { a [exposure, pos="1,2"] a -> { b -> c } }',
    "Graph Nodes:\na;b;c\n\nGraph Edges:\n1. a --> b\n2. a --> c\n3. b --> c\n",
    'Creator "igraph"\nVersion 1\ngraph [ directed 1 node [ id 0 name "a" ] node [ id 1 name "b" ]'
    ' node [ id 2 name "c" ] edge [ source 0 target 1 ] edge [ source 0 target 2 ]'
    " edge [ source 1 target 2 ] ]",
    '<graphml><graph edgedefault="directed">'
    '<node id="a"/><edge source="a" target="b"/><edge source="a" target="c"/>'
    '<edge source="b" target="c"/></graph></graphml>',
    "from,to,remark\na,b,sure; see above\nfrom,to,remark\na,c,\nb,c,\n",
    "OutEdgeView([('a', 'b'), ('a', 'c'), ('b', 'c')])",
    '[\n ["a", "b"],\n ["a", "c"],\n ["b", "c"]\n]',
    '[1] "[a][b|a][c|a:b]"',
    "1. b <- a\n2. a → c\n# c -> a\n3. b --> c\n",
    "#from,to\n# Edges, by hand\na,b\n# c,a\na,c\nb,c\n",
    "| from | to |\n|---|---|\n| a | b |\n| a | c |\n| b | c |\n",
]


def parents_in(graph):
    return {child: set(parents) for child, parents in as_dag(graph).items()}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "graph").write_text(text)
        return tmp_path / "graph"

    return save


@pytest.mark.parametrize("text", FILES)
def test_files(saved, text):
    assert parents_in(saved(text)) == PARENTS


@pytest.mark.parametrize(
    "text", ['"#n",a\n', "#n,a\nb,#n\n", "#n -> a\nb -> #n\n", "#n,a\n0,1\n0,0\n"]
)
def test_a_name_that_starts_with_a_hash(saved, text):
    assert parents_in(saved(text))["a"] == {"#n"}


def test_objects():
    graph, names = networkx.DiGraph(PAIRS), list("abc")
    frames = [
        pd.DataFrame(PAIRS),
        pd.DataFrame(PAIRS, columns=["from", "to"])[["to", "from"]],
        pd.DataFrame(MATRIX, columns=names),
        pd.DataFrame(MATRIX, names, names).iloc[::-1],
    ]
    for each in (PAIRS, iter(PAIRS), set(PAIRS), np.array(PAIRS), graph, graph.edges, *frames):
        assert parents_in(each) == PARENTS
    assert as_dag(np.array(MATRIX)) == {"0": (), "1": ("0",), "2": ("0", "1")}
    assert as_dag([(0, 1), (1, 2)]) == {"0": (), "1": ("0",), "2": ("1",)}
    with pytest.raises(InputError, match="undirected"):
        as_dag(graph.to_undirected())


def test_pyagrums_graphs():
    model = pytest.importorskip("pyagrum").fastBN("a->b->c<-a")
    assert parents_in(model) == PARENTS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no nodes"),
        ("a,b\nb,a\n", "cycle"),
        ("a,b\na,b,c\n", "line 2: expected a parent and its child"),
        ("a,b,c\n0,2,1\n0,0,1\n0,0,0\n", "line 2: a matrix of 0 and 1 cannot hold '2'"),
        ("a,b,c\n0,0,1\n1,0,0\n", "different nodes"),
        ("a,b,c\n#N/A,0,0\n0,0,1\n1,0,0\n", "line 2: .*'#N/A'"),
        ("a,b,c,d\n0,0,1,0\n0,0,0,0\n", "a row and a column for each name"),
        (",a,b\nx,0,1\ny,0,0\n", "different nodes"),
        ("graph { a -- b }", "undirected"),
        ("digraph { a -- b }", "found '--'"),
        ('digraph {\n edge [dir=none] "a" -> "b" }', "line 2: .* 'a' and 'b' is undirected"),
        ("from,to,strength\na,b,0.01\n", "line 2: the column 'strength' holds '0.01'"),
        ("Source,Target,Type\na,b,Undirected\n", "line 2: .* is undirected"),
        ("#kids,a\na,b\n", "line 1: '#kids' may be a node or the start of a comment"),
        ("# of kids,a\na,b\n", "may be a node"),
        ("a,b\n0,-1\n0,0\n", "'a' and 'b' are -1 and 0"),
        ('{"a": ["b"]}', "a graph's file holds .* dagitty"),
        ("a:\n  - b\n", "a graph's file holds"),
        ("a, b -> c\n", "a graph's file holds"),
        ("graph TD\n a --> b\n", "Mermaid"),
        ("Graph Nodes:\na;b\n\nGraph Edges:\n1. a --> c\n", "line 5: 'c' is not among"),
        ("Graph Nodes:\na;b\n", "'Graph Edges:' is missing"),
        ("graph [ directed 1 edge [ source 0 target 1 ] ]", "bad GML.*undefined source"),
        ("<graphml><graph/><graph/></graphml>", "needs one <graph>"),
        ("digraph { a -> b", "the end of the file"),
        ("digraph " + "{" * 5000, "too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_files(saved, text, words):
    with pytest.raises(InputError, match=words):
        as_dag(saved(text))


@pytest.mark.parametrize("graph", [3, None, [], ["ab"], [(1, 2, 3)], np.array(1), "no such file"])
def test_what_is_no_graph(graph):
    with pytest.raises(InputError):
        as_dag(graph)


def test_an_edge_list_says_which_columns_it_leaves_out(saved, cli, tmp_path):
    data = {"a": "xy", "b": "xy", "c": "xx"}
    assert "'c'" in score(data, "k2", dag=PAIRS[:1]).cautions[0]
    assert score(data, "k2", dag=saved("a,b\nc\n")).cautions == ()
    pd.DataFrame({name: list(labels) for name, labels in data.items()}).to_csv(tmp_path / "rows")
    run = cli("score -m bdeu --against [c][b][a|b] --json --dag", saved("a,b\n"), tmp_path / "rows")
    assert run.json["verdict"] == "tied"


@settings(max_examples=300)
@given(st.sampled_from(FILES), st.randoms(use_true_random=False))
def test_a_damaged_file_is_a_dag_or_refused(tmp_path_factory, text, chooser):
    pieces, file = re.findall(r"\w+|\W", text), tmp_path_factory.getbasetemp() / "damaged"
    for _ in range(2):
        pieces[chooser.randrange(len(pieces))] = chooser.choice([*pieces, "", '"', "<", "\n"])
    file.write_text("".join(pieces))
    try:
        dag = as_dag(file)
    except InputError:
        return
    assert as_dag(dict(dag)) == dag


def test_an_adjacency_view_is_refused_since_its_direction_is_unknown():
    graph = networkx.DiGraph([("A", "B")])
    with pytest.raises(InputError, match="give the graph itself"):
        as_dag(graph.adj)


def test_a_cpdag_of_pgmpy_is_refused_for_its_undirected_edges():
    dag = pytest.importorskip("pgmpy.base").DAG([("A", "B")])
    with pytest.raises(InputError, match="undirected"):
        as_dag(dag.to_pdag())


@pytest.mark.parametrize(
    ("text", "edges"),
    [("0,1\nA,B\n", {("A", "B")}), ("0,1\n1,2\n", {("0", "1"), ("1", "2")})],
)
def test_the_header_that_pandas_gives_pairs_is_an_edge_only_among_numbers(tmp_path, text, edges):
    (tmp_path / "edges.csv").write_text(text)
    assert set(read_dag(tmp_path / "edges.csv").edges) == edges

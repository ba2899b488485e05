"""Graphs and networks as other programs write them, each with its right result."""

import gzip
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

import pytest

from exact import Caution, score
from exact.classifiers import read_network, true_error
from exact.errors import InputError
from exact.formats.dags import as_dag
from exact.networks.truths import as_truth

INPUTS = Path(__file__).parent / "inputs"


def scored(cli, name, table="rows.csv"):
    return cli("score -m k2 --json", INPUTS / table, "--dag", INPUTS / name)


@pytest.mark.parametrize(
    "name",
    [
        "causal-learn.dot",
        "tetrad-graph.txt",
        "dagitty.txt",
        "graph.gml",
        "bayesys.csv",
        "endpoint-matrix.csv",
        "reopened-subgraph.dot",
        "printed-pairs.txt",
        "rough-rows.net",
    ],
)
def test_a_graph_gets_its_score(cli, name):
    assert float(scored(cli, name).json["log"]["approx"]) == pytest.approx(-25.589717622, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("tetrad-undirected.dot", "line 2: a DAG is needed, but the edge between 'bud' and 'sap'"),
        ("tetrad-cpdag.txt", "'bud' and 'sap' is undirected"),
        ("melted-matrix.csv", "line 4: the column 'weight' holds '0'"),
        ("pcalg-amat.txt", "as pcalg prints it"),
        ("nameless-matrix.txt", "the matrix has no names"),
        ("blip.res", "BLIP"),
        ("netica.dne", "Netica"),
    ],
)
def test_a_graph_is_refused_with_its_file_and_the_cause(cli, name, words):
    assert scored(cli, name).refused(name, words)


def test_a_name_may_start_with_a_hash(cli):
    found = scored(cli, "hash-in-name.csv", "kids.csv").json
    assert found["structure"] == "[A][#kids|A][C|#kids:A]"


def test_a_result_says_which_way_its_matrix_was_read(cli, tmp_path):
    assert "−1 in row A and column B" in scored(cli, "endpoint-matrix.csv").err
    (tmp_path / "matrix.csv").write_text("bud,sap\n0,1\n0,0\n")
    assert "parents in its rows" in scored(cli, tmp_path / "matrix.csv").err
    with pytest.warns(Caution, match="parents in its rows"):
        assert as_dag([[0, 1], [0, 0]]) == {"0": (), "1": ("0",)}


@pytest.mark.parametrize(
    ("name", "target", "error"),
    [
        ("noisy-max.xdsl", "drop", Fraction(132, 625)),
        ("model.uai", "1", Fraction(13, 100)),
        ("hugin-weights.net", "drop", Fraction(13, 100)),
        ("latin-2.xml", "Déšť", Fraction(3, 10)),
    ],
)
def test_a_network_gets_its_bayes_error(name, target, error):
    assert true_error(INPUTS / name, target).bayes_error == error


def test_only_what_was_done_is_noted():
    assert "hold weights" in read_network(INPUTS / "hugin-weights.net").notes[0]
    assert read_network(INPUTS / "latin-2.xml").notes == ()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("netica.dne", "Netica"),
        ("pyagrum-2.2.bifxml", "line 9: bad XML: a comment has single hyphens"),
        ("rough-rows.net", "sums to 0.9996"),
        ("causal-learn.dot", "a graph in DOT"),
        ("tetrad-graph.txt", "a graph of Tetrad"),
        ("dagitty.txt", "a graph of dagitty"),
        ("graph.gml", "a graph in GML"),
        ("bayesys.csv", "Bayesys"),
        ("blip.res", "BLIP"),
    ],
)
def test_a_truth_is_refused_by_name(cli, name, words):
    assert cli("choose -m bic -n 4 --all", INPUTS / name).refused(name, words)


def test_uai_is_a_network_as_a_truth():
    assert as_truth(INPUTS / "model.uai").weights(["0", "1"]).tolist() == [[24, 6], [7, 63]]


@pytest.fixture
def public(shared):
    return lambda name: shared / "data" / "files" / f"{name}.gz"


@pytest.mark.parametrize(
    ("table", "graph", "measure", "value"),
    [
        ("tetrad-sachs.discrete.txt", "tetrad-sachs.graph.txt", "bic", -39083.443544),
        ("tetrad-sachs.discrete.txt", "dagitty-sachs.graph.txt", "bic", -39083.443544),
        ("causal-learn-asia.txt", "causal-learn-asia.graph.txt", "bic", -22225.552381),
        ("causal-learn-cancer.txt", "causal-learn-cancer.dot", "bic", -21117.114806),
        ("causal-learn-cancer.txt", "causal-learn-cancer.matrix.csv", "bic", -21117.114806),
        ("weka-iris-binned.arff", "weka-iris.xml", "bdj", -479.928287),
        ("aa228-example.csv", "aa228-example.gph", "k2", -132.576894),
    ],
)
def test_public_graphs(public, table, graph, measure, value):
    found = score(public(table), measure, dag=public(graph))
    assert float(found.value if measure == "bic" else found.log) == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "target", "error"),
    [
        ("genie-CancerOR2.xdsl", "LungCancer", 0.27288356092),
        ("genie-CancerOR2_CPT.xdsl", "LungCancer", 0.27288356092),
        ("genie-CancerMAX.xdsl", "LungCancer", 0.37111866425),
        ("hugin-test1.net", "C2", 4307 / 15400),
        ("bayesnets-sample_bn.xdsl", "Forecast", 0.44),
    ],
)
def test_public_networks(public, name, target, error):
    assert float(true_error(public(name), target).bayes_error) == pytest.approx(error, abs=1e-11)


def test_the_sizes_of_other_public_files(public):
    for name, size in [("agrum-asia.uai", (8, 8)), ("agrum-edex.bifxml", (5, 5))]:
        dag = read_network(public(name)).structure.dag
        assert (len(dag), len(dag.edges)) == size
    assert str(as_dag(public("benchpress-adjmat-learning.test.csv"))) == (
        "[A][B|A][C][D|A:C][E|B:F][F]"
    )
    with pytest.raises(InputError, match="Netica"):
        read_network(public("netica-IRT5.dne"))


def test_the_uai_file_of_asia_has_the_tables_of_its_bif(public, shared):
    def rows(network):
        return sorted(sorted(network.table(name).values()) for name in network.structure.names)

    uai = read_network(public("agrum-asia.uai"))
    assert rows(uai) == rows(read_network(shared / "data" / "networks" / "asia.bif.gz"))
    assert uai.table("6")["0", "1"][0] == Fraction(4, 5)  # Dyspnoea, given bronchitis alone.


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("pgmpy"), reason="pgmpy is not installed")
def test_every_discrete_network_that_pgmpy_ships():
    files = list(Path(find_spec("pgmpy").origin).parent.glob("utils/example_models/*.bif.gz"))
    if not files:
        pytest.skip("this pgmpy ships no networks")
    for file in files:
        declared = gzip.decompress(file.read_bytes()).count(b"\nvariable ")
        assert len(read_network(file).variables) == declared

"""Pilots: the fitted graph as the truth, weaker edges, and the range of an edge's N."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chi2_contingency, hypergeom

from exact import edges, plot
from exact.analysis.pilots import evidence
from exact.graphs.dag import Dag
from exact.networks.fitting import fitted, saturated, weakened
from exact.networks.reading import read_network
from exact.networks.truths import Truth, as_truth

CHAIN = Path(__file__).parents[2] / "docs" / "examples" / "chain.bif"
QUICK = "--method sampled --runs 300 --max-n 5000"


def pair(tmp_path, *counts):
    path = tmp_path / "pilot.csv"
    cells = zip(["x,y", "x,n", "z,y", "z,n"], counts, strict=True)
    path.write_text("A,C,n\n" + "".join(f"{cell},{count}\n" for cell, count in cells))
    return f"{path} --weights n --dag [A][C|A] -m bic"


def test_a_cell_without_rows_gets_the_overall_frequencies():
    table = as_truth({"C": "uuuv", "B": "ppqq", "A": "xyxx"})
    network = fitted(table, Dag(A=(), B=(), C=("A", "B")))
    assert network.structure.names == ("C", "B", "A")
    firsts = {cell: row[0] for cell, row in network.table("C").items()}
    assert firsts == {("x", "p"): 1, ("x", "q"): 0.5, ("y", "p"): 1, ("y", "q"): 0.75}


def test_a_saturated_network_has_the_joint_law():
    weights = np.array([[[1, 0], [0, 0]], [[2, 3], [5, 7]]])
    network = saturated(read_network(CHAIN).variables, weights)
    assert Truth(network).weights(network.structure.names).tolist() == weights.tolist()


def test_weakening_moves_each_row_towards_the_marginal():
    network = read_network("example")
    state = network.variables[network.structure.index("wilting")].states[0]
    marginal = network.probability({"wilting": state})
    moved = weakened(network, Fraction(1, 4)).table("wilting")
    for cell, row in network.table("wilting").items():
        assert moved[cell][0] == row[0] * 3 / 4 + marginal / 4


def test_the_tables_noise_makes_no_absent_edge_real():
    table, asked = {"A": "xxyy", "C": "uuvv"}, {"dag": "[A][C]", "edges": [("A", "C")]}
    assert edges("bic", table, 3, **asked).probability == Fraction(3, 16)
    assert edges("bic", table, 3, resample=True, **asked).probability == Fraction(3, 4)
    weak = edges("bic", table, 3, dag="[A][C|A]", weaken=1)
    assert weak.probability == Fraction(3, 16)


def test_a_network_as_the_graph_gives_its_states():
    table = {"A": ["a0"] * 2, "B": ["b0", "b1"], "C": ["c0"] * 2}
    asked = {"edges": [("A", "C")], "method": "exact"}
    assert edges("bic", table, 3, dag=CHAIN, **asked).probability == 0
    assert edges("bic", table, 3, dag="[A][C|A][B|C]", **asked).probability == Fraction(1, 2)


def test_no_size_is_named_where_independence_fits(cli, tmp_path):
    command = f"edges {pair(tmp_path, 28, 22, 22, 28)} --target 0.95 {QUICK}"
    [row] = cli(f"{command} --json").json["edges"]
    assert 100 < row["n_range"][0] < 300 and row["n_range"][1] is None
    printed = cli(command).out
    assert "no size can be named" in printed and str(row["n"]) not in printed
    found = cli(f"recover {pair(tmp_path, 28, 22, 22, 28)} --target 0.95 --runs 20 --json").json
    assert (found["rows"][0]["n"], found["unsupported"]) == (None, [["A", "C"]])
    assert "no size can be named" in found["answer"]


def test_a_larger_pilot_narrows_the_range():
    def found(times, **more):
        table = {"A": "xxzz", "C": "ynyn", "n": [35 * times, 15 * times, 15 * times, 35 * times]}
        asked = {"method": "sampled", "runs": 1000, "max_n": 1000, "weights": "n", **more}
        return edges("bic", table, dag="[A][C|A]", target="0.9", **asked)

    small, large, weak = found(1), found(10), found(10, weaken="1/2")
    (low, high), (inner_low, inner_high) = small.edges[0].n_range, large.edges[0].n_range
    assert low < inner_low < large.edges[0].n < inner_high < high
    assert inner_high < weak.edges[0].n_range.low < weak.edges[0].n < weak.edges[0].n_range.high
    [bar] = plot(small).axes[0].patches
    assert (bar.get_x(), bar.get_width()) == (low, high - low)


def test_a_table_of_probabilities_is_no_pilot(cli, tmp_path):
    command = f"edges {pair(tmp_path, 0.4, 0.1, 0.1, 0.4)} --target 0.8 {QUICK} --json"
    [row] = cli(command).json["edges"]
    assert row["n"] and row["n_range"] is None


def test_the_information_is_half_the_g_statistic():
    counts = np.array([[[5, 1, 2], [2, 7, 3]], [[1, 1, 4], [6, 2, 2]]])
    halves = [chi2_contingency(each, False, "log-likelihood").statistic / 2 for each in counts]
    assert evidence.information(counts) == pytest.approx(sum(halves))


def test_shuffles_keep_the_margins_and_are_hypergeometric():
    counts = np.array([[[3, 0, 1], [0, 0, 0], [1, 2, 2]]])
    tables = evidence._shuffled(counts, np.random.default_rng(0), 4000)
    assert all((tables.sum(axis=axis + 1) == counts.sum(axis=axis)).all() for axis in (1, 2))
    shares = np.bincount(tables[:, 0, 0, 2]) / 4000
    assert shares == pytest.approx(hypergeom.pmf(range(4), 9, 3, 4), abs=0.03)


def test_the_ends_of_the_line():
    assert evidence.plausible_ends(np.full((1, 2, 2), 25), 0) == (None, None)
    strongest, weakest = evidence.plausible_ends(np.array([[[97, 0], [0, 3]]]), 0)
    assert strongest.worth > 1 and strongest.chances[0, 0, 1] == pytest.approx(0)
    assert weakest.worth == 1 and weakest.chances[0, 0, 1] > 0


@pytest.mark.parametrize(
    ("flags", "words"),
    [("--weaken 2", "from 0 to 1"), ("--resample --weaken 0.1", "not both")],
)
def test_bad_input_is_named(cli, tmp_path, flags, words):
    assert cli(f"edges {pair(tmp_path, 1, 2, 3, 4)} -n 5 {flags}").refused(words)
    assert cli("edges example -m bic -n 5 --resample").refused("applies to a table")

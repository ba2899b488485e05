import csv
from fractions import Fraction

import pytest

from exact.analysis.edges.power import edges
from exact.errors import InputError
from exact.plots import plot
from tests.engine.slow_nested import won_and_tied

ONE = "edges example --edge humid blight"
BLIGHT_BY_HUMID = [[[26, 14], [12, 48]]]


def bounds(row):
    value = row["probability"]
    return [Fraction(value["exact"] or value[end]) for end in ("lower", "upper")]


@pytest.mark.parametrize("method", ["exact", "certified", "sampled"])
def test_each_method_finds_the_chance_with_ties_counting_half(cli, method):
    won, tied = won_and_tied(BLIGHT_BY_HUMID, "k2", 6)
    assert tied > 0.05
    [row] = cli(f"{ONE} -m k2 -n 6 --method {method} --runs 2e4 --json").json["edges"]
    lower, upper = bounds(row)
    assert lower <= won + tied / 2 <= upper < lower + 0.025
    del row["probability"], row["ladder"], row["runs"]
    named = {"parent": "humid", "child": "blight", "present": True}
    assert row == named | {"n": 6, "alpha": None, "method": method, "n_range": None}


def test_the_other_parents_are_held_fixed():
    # By watering, blight and wilting.
    weights = [
        [[a * 38 * p, a * 38 * (20 - p)], [a * 62 * q, a * 62 * (20 - q)]]
        for a, p, q in [(3, 18, 14), (5, 15, 1), (2, 12, 4)]
    ]
    won, tied = won_and_tied(weights, "bdeu", 3, alpha=4)
    [row] = edges("bdeu", "example", 3, edges=[("blight", "wilting")], alpha=4).edges
    assert row.probability == won + tied / 2


def test_absent_edges_close_no_cycle_and_follow_the_weakest(cli):
    found = cli("edges example -m bic -n 2 --absent --json").json
    present = [row for row in found["edges"] if row["present"]]
    absent = found["edges"][len(present) :]
    pairs = {(row["parent"], row["child"]) for row in absent}
    assert (len(present), len(pairs)) == (5, 30 - 5 - 7)
    assert ("humid", "wilting") in pairs
    assert ("wilting", "humid") not in pairs
    kept, added = ([bounds(row)[0] for row in rows] for rows in (present, absent))
    assert (kept, added) == (sorted(kept), sorted(added, reverse=True))
    assert float(found["all_kept"][0]["upper"]["approx"]) == pytest.approx(kept[0])
    assert float(found["all_right"][0]["upper"]["approx"]) == pytest.approx(
        min(kept[0], 1 - added[0])
    )


def test_the_chance_that_all_are_kept_has_frechets_bounds():
    pairs = [("humid", "blight"), ("blight", "spots")]
    found = edges("bic", "example", 15, edges=pairs, method="exact")
    first, second = (row.probability for row in found.edges)
    assert found.all_kept == ((15, None, first + second - 1, first, "certified"),)
    assert first + second > 1
    [drawn] = edges("bic", "example", 15, edges=pairs, method="sampled", runs=2000).all_kept
    assert drawn.lower < first + second - 1 < first < drawn.upper
    assert drawn.method == "sampled"


def test_lists_add_entries(cli, tmp_path):
    path = tmp_path / "edges.csv"
    rows = cli(f"{ONE} -m bdeu -n 3,4 --alpha 1/2,5 --json --csv", path).json["edges"]
    settings = [(row["alpha"]["exact"], row["n"]) for row in rows]
    assert settings == [("1/2", 3), ("1/2", 4), ("5", 3), ("5", 4)]
    won, tied = won_and_tied(BLIGHT_BY_HUMID, "bdeu", 4, alpha=5)
    assert Fraction(list(csv.DictReader(path.open()))[-1]["chance"]) == won + tied / 2


@pytest.mark.parametrize("method", [pytest.param("certified", marks=pytest.mark.slow), "sampled"])
def test_a_target_is_reached_where_one_row_fewer_is_not(cli, method):
    flags = f"{ONE} -m bic --method {method} --runs 3000 --json"
    [row] = cli(f"{flags} --target 0.9").json["edges"]
    before, at = cli(f"{flags} -n {row['n'] - 1},{row['n']}").json["edges"]
    assert bounds(before)[0] < Fraction(9, 10) <= bounds(at)[0]
    assert at == row | {"ladder": []}


def test_a_target_out_of_reach_gives_null(cli):
    assert cli(f"{ONE} -m bic --target 0.99 --max-n 9 --json").json["edges"][0]["n"] is None
    assert "over 9" in cli(f"{ONE} -m bic --target 0.99 --max-n 9").out


def test_a_table_is_a_truth_with_a_dag(cli, tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("A,C,times\nx,u,26\nx,v,14\ny,u,12\ny,v,48\n")
    flags = "edges -m k2 -n 6 --weights times --json"
    [row] = cli(f"{flags} --dag [A][C|A]", path).json["edges"]
    assert row["probability"] == cli(f"{ONE} -m k2 -n 6 --json").json["edges"][0]["probability"]
    assert cli(flags, path).refused("--dag")


def test_a_variable_with_one_state_always_ties():
    found = edges(
        "bic", {"A": "xxy", "C": "uuu"}, 500, dag="[A][C]", absent=True, method="certified"
    )
    assert len(found.edges) == 2
    assert all(row.probability.lower <= 0.5 <= row.probability.upper for row in found.edges)


def test_sampling_stands_in_past_the_certified_reach(cli):
    assert cli(f"{ONE} -m bic -n 2e6 --runs 50 --json").json["edges"][0]["method"] == "sampled"
    assert cli(f"{ONE} -m bic -n 2e6 --method certified").refused(
        "humid -> blight", "certified answer", "would fit"
    )


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-m bic", "either -n or --target"),
        ("-m bic -n 5 --max-n 9", "--max-n goes with --target"),
        ("-m bic --target 1", "below 1"),
        ("-m bic --target 0.9 --absent", "only the edges that the graph has"),
        ("-m bic --target 0.9999 --method sampled --runs 100", "--runs 100000"),
        ("-m bic -n 5 --tolerance 0", "above 0"),
        ("-m bic -n 5 --alpha 2", "takes no --alpha"),
        ("-m likelihood -n 5", "θ"),
        ("-m bic -n 5 --edge spots humid", "cycle"),
        ("-m bic -n 5 --edge spots spots", "cycle"),
        ("-m bic -n 5 --edge rain spots", "rain"),
        ("-m bic -n 5 --dag [humid][spots]", "--absent"),
        ("-m bic -n 5000 --method exact", "would fit"),
    ],
)
def test_bad_input_is_named(cli, flags, words):
    assert cli(f"edges example {flags}").refused(words)


def test_an_edge_is_a_pair():
    with pytest.raises(InputError, match="a parent and a child"):
        edges("bic", "example", 5, edges=("humid", "blight"))


def test_the_pictures():
    [curve] = plot(edges("bic", "example", [2, 5], edges=[("humid", "blight")])).axes[0].lines
    assert list(curve.get_xdata()) == [2, 5]
    found = edges("bic", "example", 2)
    widths = [bar.get_width() for bar in plot(found).axes[0].patches]
    assert widths == [float(row.probability) for row in found.edges]


def test_asia(cli, shared):
    path = shared / "data" / "networks" / "asia.bif.gz"
    [row] = cli("edges -m bic -n 200 --edge smoke lung --tolerance 1e-9 --json", path).json["edges"]
    assert [round(end, 7) for end in bounds(row)] == [Fraction("0.8018206")] * 2

from fractions import Fraction

import pytest

from exact.classifiers import CRITERIA, criteria_curves, read_sample
from exact.values import as_value
from tests.classifiers.networks import COPY, EXAMPLES, chain

CHAIN, ROWS = EXAMPLES / "chain.bif", EXAMPLES / "chain-rows.csv"


def test_curves_read_back_as_the_exact_scores(cli):
    document = cli("criteria --class C --json --data", ROWS, CHAIN).json
    curves = criteria_curves(chain(), "C", read_sample(ROWS, chain().structure))
    assert [row["criterion"] for row in document["criteria"]] == list(CRITERIA)
    for row in document["criteria"]:
        assert tuple(as_value(v["exact"]) for v in row["scores"]) == curves.scores[row["criterion"]]
    assert [row["true"] for row in document["structures"]] == [False, False, True, False]


def test_exact_chances_sum_to_one(cli):
    document = cli(
        "criteria --class C -n 3 --method exact --json --dag [C] --dag [C][B|C]", CHAIN
    ).json
    assert (document["method"], document["patterns"]) == ("exact", 120)
    for row in document["criteria"]:
        assert len(row["picks"]) == 2
        assert sum(Fraction(chance["exact"]) for chance in row["picks"]) == 1


def test_sampled_figures_have_intervals_and_follow_the_seed(cli):
    words = "criteria -n 10 --runs 4 --split 5cv --deletions 1 --additions 0 --json --seed"
    first, again, other = (cli(words, seed).json for seed in (1, 1, 2))
    assert first == again != other
    assert first["method"] == "sampled"
    assert first["criteria"][0]["rmse"].keys() == {"exact", "approx", "lower", "upper"}


def test_the_table_names_each_structure_and_prints_its_intervals(cli, tmp_path):
    words = "criteria --class C -n 9 --runs 50 --dag [C|A] --dag [C|A:B] --dag [C|A][B|C] --csv"
    out = cli(words, tmp_path / "table.csv", CHAIN).out
    assert "Structure 1: [A][B][C|A:B]," in out
    assert "Structure 2 (true): [A][B|C][C|A]," in out
    assert "Relative model selection error" in out
    assert next(line for line in out.splitlines() if line.startswith("BV")).count("±") == 5
    assert (tmp_path / "table.csv").read_text().startswith("criterion,rmse,error,p_0,p_1,p_2\n")


@pytest.mark.parametrize("mode", ["", "--method exact"])
def test_a_users_measure_competes(cli, tmp_path, mode):
    own = f"{EXAMPLES / 'association.py'}:chi_square"
    words = f"criteria --class C -n 4 {mode} --json -m bdeu -m bd0 -m"
    rows = cli(words, own, "--plot", tmp_path / "picture.svg", CHAIN).json["criteria"]
    assert [row["criterion"] for row in rows[8:]] == ["bdeu (alpha = 1)", "bd0", "chi-square"]
    assert rows[8] | {"criterion": "BDe"} == rows[2]


def test_weighted_rows_count_as_repeats(cli, tmp_path):
    (tmp_path / "counted.csv").write_text("A,C,B,n\na0,c0,b0,3\na1,c1,b1,2\na1,,b1,9\n")
    words = "criteria --class C --json --weights n --drop-incomplete --data"
    document = cli(words, tmp_path / "counted.csv", CHAIN).json
    assert (document["n"], len(document["cautions"])) == (5, 1)


def test_elr_figures_have_no_exact_part(cli):
    document = cli("criteria --class C -n 10 --fit elr --json", CHAIN).json
    assert document["method"] == "numerical"
    assert {error["exact"] for error in document["errors"]} == {None}


@pytest.mark.parametrize("mode", ["", "--method exact", "--runs 3"])
def test_pictures_survive_a_least_error_of_zero_and_odd_names(cli, tmp_path, mode):
    (tmp_path / "copy.bif").write_text(COPY.replace("A", "$_$"))
    picture = tmp_path / "picture.png"
    run = cli(f"criteria --class $_$ -n 8 {mode} --plot", picture, tmp_path / "copy.bif")
    assert "least error is 0" in run.out
    assert picture.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "give either -n"),
        ("-n 0", "rows must be"),
        ("-n 1e30", "drawing the sample needs"),
        ("-n 5 --method exact --runs 3", "only one of"),
        ("-n 5 --runs 1", "runs must be"),
        ("-n 10 --method exact", "would fit"),
        ("-n 4 --split 5cv", "at least 5 rows"),
        ("-n 5 --penalty all", "choose from tables, blanket"),
        ("-n 5 --no-header", "--no-header needs --data"),
        ("-n 5 --fit em", "choose from ofe, elr"),
        ("-n 5 --bde-prior k2 --alpha 2", "takes no --alpha"),
        ("-n 5 --dag [frost]", "no variable 'frost'"),
        ("-n 5 --dag [blight] --additions 1", "--dag lists the candidates"),
    ],
)
def test_bad_arguments(cli, flags, cause):
    assert cli(f"criteria {flags}").refused(cause)

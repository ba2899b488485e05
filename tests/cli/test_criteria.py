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
    document = cli("criteria --class C -n 3 --exact --json --dag [C] --dag [C][B|C]", CHAIN).json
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


def test_elr_figures_have_no_exact_part(cli):
    document = cli("criteria --class C -n 10 --fit elr --json", CHAIN).json
    assert document["method"] == "numerical"
    assert {error["exact"] for error in document["errors"]} == {None}


@pytest.mark.parametrize("mode", ["", "--exact", "--runs 3"])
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
        ("-n 5 --exact --runs 3", "only one of"),
        ("-n 5 --runs 1", "runs must be"),
        ("-n 10 --exact", "would fit"),
        ("-n 4 --split 5cv", "at least 5 rows"),
        ("-n 5 --fit em", "choose from ofe, elr"),
        ("-n 5 --bde-prior k2 --alpha 2", "takes no --alpha"),
        ("-n 5 --dag [frost]", "no variable 'frost'"),
        ("-n 5 --dag [blight] --additions 1", "--dag lists the candidates"),
    ],
)
def test_bad_arguments(cli, flags, cause):
    assert cli(f"criteria {flags}").refused(cause)

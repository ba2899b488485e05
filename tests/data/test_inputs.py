"""Small files, each shaped like what a real program writes, with their right results."""

from pathlib import Path

import pytest

FAMILY, CROP = "--child b --parents a", "--child crop --parents soil"
PLINK = "--child PHENOTYPE --parents m1_A --drop-incomplete"


@pytest.fixture(autouse=True)
def among_the_inputs(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "inputs")


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        (f"good.csv {FAMILY}", "1/144"),
        (f"cardinality-row.csv {FAMILY} --state-counts", "1/144"),
        (f"cardinality-row.dat {FAMILY} --state-counts", "1/144"),
        (f"count-column.csv {CROP} --weights Freq", "1/180"),
        (f"r-write-table.txt {FAMILY}", "1/144"),
        (f"r-write-table.tsv {FAMILY}", "1/144"),
        (f"weka.arff {FAMILY}", "1/900"),
        ("no-header.data --child 2 --parents 1 --no-header", "1/144"),
        (f"star-missing.txt {CROP} --drop-incomplete", "1/60"),
        (f"netica-cases.cas {CROP}", "1/54450"),
        (f"weighted.arff {CROP}", "1/54450"),
        (f"row-on-data-line.arff {CROP}", "1/12"),
        (f"orange-types.tab {CROP}", "1/5040"),
        (f"orange-states.tab {CROP}", "1/79380"),
        (f"qualtrics.csv {CROP}", "1/5040"),
        (f"surveymonkey.csv {CROP} --skip 2", "1/5040"),
        (f"plink.raw {PLINK} --missing -9", "1/3600"),
        (f"dot-missing.csv {CROP} --drop-incomplete", "1/5040"),
        ("good.csv --dag edges.gph", "1/20160"),
        ("good.csv --dag graph.dot", "1/20160"),
        ("good.csv --dag adjacency.csv", "1/20160"),
    ],
)
def test_scores(cli, arguments, value):
    assert cli(f"score -m k2 --json {arguments}").json["value"]["exact"] == value


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (f"cardinality-row.csv {FAMILY}", ["line 2", "--state-counts"]),
        (f"cardinality-row.dat {FAMILY}", ["line 2", "--state-counts"]),
        (f"count-column.csv {CROP}", ["'Freq'", "--weights"]),
        (f"star-missing.txt {CROP}", ["line 8", "'*'", "--drop-incomplete"]),
        (f"surveymonkey.csv {CROP}", ["line 2", "--skip 2", "--literal"]),
        (f"plink.raw {PLINK}", ["line 6", "--missing -9"]),
        (f"dot-missing.csv {CROP}", ["line 7", "'.'"]),
        ("continuous.csv --child v --parents u", ["'u'", "continuous"]),
    ],
)
def test_refusals(cli, arguments, words):
    assert cli(f"score -m k2 {arguments}").refused(*words)


def test_the_weights_of_a_truth_may_be_probabilities(cli):
    run = "choose probabilities.csv -m er -n 4 --child state --parents g1,g2 --parents g1"
    (row,) = cli(f"{run} --weights p --json").json["rows"]
    assert row["candidates"][0]["probability"]["exact"] == "6939811/10240000"
    assert cli(run).refused("--weights p")


def test_a_clean_table_gets_no_caution(cli):
    assert cli("score good.csv -m k2 --json --dag edges.gph").json["cautions"] == []


def test_a_missing_header_is_suggested(cli):
    assert cli("score no-header.data -m k2 --child 2 --parents 1").refused("--no-header")


@pytest.mark.parametrize(
    ("file", "error"),
    [
        ("space-in-name.bif", "6/25"),
        ("bnlearn-interval.bif", "6/25"),
        ("pgmpy-interval.bif", "6/25"),
        ("four-decimals.bif", "1/3"),
        ("hugin.net", "3/10"),
        ("msbn.dsc", "3/10"),
        ("xmlbif.xml", "3/10"),
        ("genie.xdsl", "3/10"),
        ("swallowed-row.bif", "3/10"),
    ],
)
def test_bayes_errors(cli, file, error):
    assert cli(f"error {file} --class C --json").json["error"]["exact"] == error


def test_a_list_of_prior_sizes(cli):
    run = f"score good.csv -m bdeu {FAMILY} --json --against"
    rows = cli(run, "", "--alpha", "1,10").json["by_alpha"]
    for row, alpha in zip(rows, ("1", "10"), strict=True):
        assert row.pop("alpha")["exact"] == alpha
        assert row == cli(run, "", "--alpha", alpha).json
    assert cli(f"score good.csv -m bdeu {FAMILY} --alpha 1..3").out.count("[b|a]") == 3


def test_a_number_of_features_too_long_for_python_to_print(cli):
    found = cli("score good.csv -m mdl --child b --features 1e5000 --json").json
    assert found["value"]["exact"] == "10013/2 + 1/2*log2(3) + 5000*log2(5)"

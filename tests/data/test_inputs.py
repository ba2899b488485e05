"""Small files, each shaped like what a real program writes, with their right results."""

from pathlib import Path

import pytest

FAMILY, CROP = "--child b --parents a", "--child crop --parents soil"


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
        ("continuous.csv --child v --parents u", ["'v'", "continuous"]),
    ],
)
def test_cautions(cli, arguments, words):
    caution = cli(f"score -m k2 --json {arguments}").json["cautions"][-1]
    assert all(word in caution for word in words)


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

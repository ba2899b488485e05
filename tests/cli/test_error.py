import pytest

from tests.classifiers.networks import EXAMPLES, PAIR, naive_bayes

CHAIN, ROWS = EXAMPLES / "chain.bif", EXAMPLES / "chain-rows.csv"


def test_the_bayes_error(cli, tmp_path):
    (tmp_path / "pair.bif").write_text(PAIR)
    document = cli("error --class A --json", tmp_path / "pair.bif").json
    assert document["error"] == {"exact": "17/100", "approx": "0.17"}  # 0.3·0.1 + 0.7·0.2
    assert (document["blanket"], document["blanket_size"]) == (["B"], 3)
    assert document["method"] == "exact"


def test_rounded_rows_are_noted(cli, tmp_path):
    (tmp_path / "pair.bif").write_text(PAIR.replace("0.3, 0.7", "0.3333333, 0.6666666"))
    assert "divided by its sum" in cli("error --class A", tmp_path / "pair.bif").err


def test_a_classifier_from_rows_or_from_a_file(cli, tmp_path):
    (tmp_path / "rows.csv").write_text("A,B,C\na0,b0,c0\na1,b0,c1\n")
    from_a = cli("error --class C --json --dag [A][C|A] --data", tmp_path / "rows.csv", CHAIN).json
    assert from_a["error"]["exact"] == "6/25"  # 0.6·0.2 + 0.4·0.3
    itself = cli("error --class C --json --classifier", CHAIN, CHAIN).json
    assert itself["error"] == itself["bayes_error"] == from_a["bayes_error"]


def test_elr_is_never_called_exact(cli):
    document = cli("error --class C --json --fit elr --data", ROWS, CHAIN).json
    assert (document["method"], document["error"]["exact"]) == ("numerical", None)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("error missing.bif --class C", "cannot read 'missing.bif'"),
        ("error example --class frost", "no variable 'frost'"),
        ("error example --fit elr", "--fit needs --data"),
        ("error example --classifier a --data b", "not both"),
    ],
)
def test_bad_arguments(cli, words, cause):
    assert cli(words).refused(cause)


def test_bad_files(cli, tmp_path):
    path = tmp_path / "net.bif"
    assert cli("error", CHAIN).refused("--class", "'A', 'B', 'C'")
    assert cli("error example --classifier", CHAIN).refused("classifier has no variable 'blight'")
    path.write_text(PAIR.replace("(a1) 0.2, 0.8;", ""))
    assert cli("error --class A", path).refused("net.bif", "line 5", "no row for '(a1)'")
    path.write_text(naive_bayes(60))
    assert cli("error --class C", path).refused("about 2.3e+18 joint states")

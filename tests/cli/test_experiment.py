import pytest

from tests.classifiers.networks import naive_bayes

pytestmark = pytest.mark.slow

TINY = "--sequences 2 --runs 1 --workers 1"


def approx(value):
    return float(value["approx"])


def test_the_example_needs_no_file_and_resumes(cli, tmp_path):
    words = f"experiment network {TINY} --json --store"
    first = cli(words, tmp_path / "store", "--plot", tmp_path / "picture.png").json
    assert [row["n"] for row in first["rows"]] == [10, 20, 50]
    assert (first["method"], first["rows"][0]["subject"]) == ("sampled", "blight")
    assert (tmp_path / "picture.png").read_bytes().startswith(b"\x89PNG")
    assert cli(words, tmp_path / "store").json == first


def test_synthetic_groups_are_pooled(cli, tmp_path):
    run = cli(f"experiment synthetic -n 10 {TINY} --json --plot", tmp_path / "picture.svg")
    *groups, pooled = run.json["rows"]
    assert (len(groups), pooled["subject"]) == (6, "all")
    mean = sum(approx(row["rmse"]["BV"]) for row in groups) / 6
    assert approx(pooled["rmse"]["BV"]) == pytest.approx(mean)


def test_procedures_are_compared_by_their_errors(cli, tmp_path):
    words = f"experiment procedures -n 5 --criterion bde {TINY} --store {tmp_path / 'store'}"
    pooled = cli(words, "--json", "--plot", tmp_path / "picture.png").json["rows"][-1]
    errors = {name: approx(error) for name, error in pooled["errors"].items()}
    assert (pooled["criterion"], len(set(errors.values()))) == ("BDe", 4)
    difference = approx(pooled["differences"]["ELR - OFE (5CV)"])
    assert difference == pytest.approx(errors["5CV, ELR"] - errors["5CV, OFE"])
    assert "ELR is numerical" in cli(words).out


def test_procedures_are_shown_by_group_and_may_share_a_fit(cli):
    out = cli(f"experiment procedures -n 5 --fit ofe --group-by parameters {TINY}").out
    assert "70 parameters" in out
    assert "5CV - 1S (OFE)" in out
    assert "ELR" not in out


def test_alarm_has_three_classes(cli, shared):
    run = cli(f"experiment alarm -n 10 {TINY} --json", shared / "data/networks/alarm.bif.gz")
    assert [row["subject"] for row in run.json["rows"]] == ["HREKG", "DISCONNECT", "VENTLUNG"]


def test_an_unfinished_batch_gives_no_table(cli, tmp_path):
    (tmp_path / "wide.bif").write_text(naive_bayes(35))
    run = cli(f"experiment network --class C -n 5 {TINY}", tmp_path / "wide.bif")
    assert run.refused("2 of 2 batches did not finish", "joint states")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("alarm", "give your copy"),
        ("alarm example", "no variable 'HREKG'"),
        ("cats", "dog-problem"),
        ("synthetic net.bif", "takes no NET"),
        ("synthetic --variables 9", "7 or 15"),
        ("synthetic --criterion BV", "takes no --criterion"),
        ("procedures --fit elr --split 1s", "nothing to compare"),
        ("network --group-by edges", "takes no --group-by"),
        ("procedures --criterion BIC", "unknown criterion"),
        ("procedures -n 4", "at least 5 rows"),
        ("network -n 10,,20", "rows must be"),
        ("network --sequences 1", "sequences must be"),
    ],
)
def test_bad_arguments(cli, words, cause):
    assert cli(f"experiment {words}").refused(cause)

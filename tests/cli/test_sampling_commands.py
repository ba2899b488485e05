import pytest

ER = "-m er -n 10 --truth 1 --rival 5"
PAIR = "-m er -n 10 --models 1 5 --pr 0.8"


@pytest.fixture
def counts(cli, tmp_path):
    path = tmp_path / "counts.csv"
    run = cli(f"sample {ER} --pr 0.8 --runs 2e4 --json --csv", path)
    assert sum(row["count"] for row in run.json["counts"]) == 20_000
    assert run.json["method"] == "sampled" and run.json["counts"][0]["probability"]["exact"] is None
    return path


def test_a_sample_validates(cli, counts):
    assert counts.read_text().startswith("truth,rival,count\n0,0,")
    run = cli(f"validate {ER} --pr 0.8 --json", counts)
    assert (run.status, run.json["consistent"], run.json["conclusive"]) == (0, True, True)
    assert 0.001 < float(run.json["p_value"]["approx"]) <= 1


def test_a_rejection_exits_1_and_names_the_pairs(cli, counts, tmp_path):
    run = cli(f"validate {ER} --pr 0.75", counts, "--plot", tmp_path / "off.svg")
    assert run.status == 1 and "truth = 0, rival = 0" in run.out and "Rejected" in run.out
    assert (tmp_path / "off.svg").read_text().startswith("<?xml")
    impossible = cli(f"validate {ER} --pr 1 --json", counts)
    assert (impossible.status, impossible.json["p_value"]) == (1, {"exact": "0", "approx": "0"})


def test_the_papers_mdl_scores_as_decimals(cli, tmp_path):
    (tmp_path / "mdl.csv").write_text("truth;rival;count\n32,963003;35,539765\t;1\n")
    flags = "-m mdl --features 1000 -n 10 --truth 1 --rival 2 --pr 0.7 --json"
    run = cli(f"validate {flags}", tmp_path / "mdl.csv")
    assert (run.status, run.json["consistent"], run.json["conclusive"]) == (3, None, False)


def test_a_users_measure_with_shared_parents(cli, tmp_path):
    (tmp_path / "own.py").write_text(
        "from exact.measures import HIGHER, additive\n"
        "gap = additive('gap', better=HIGHER)(lambda cell: max(cell.counts) - min(cell.counts))\n"
    )
    flags = f"-n 6 --truth 0.9,0.2 --rival 2 --pr 0.7 -m {tmp_path / 'own.py'}:gap"
    assert cli(f"sample {flags} --shared 1 --runs 1e4 --csv", tmp_path / "c.csv").status == 0
    assert cli(f"validate {flags} --shared 1", tmp_path / "c.csv").status == 0
    assert cli(f"validate {flags}", tmp_path / "c.csv").status == 1


def test_sampled_ratios(cli):
    (row,) = cli(f"sample {PAIR} --scores 0 0 --runs 2e4 --confidence 0.999 --json").json["rows"]
    for value, exact in zip(
        [*row["ratios"], row["odds"]], (22.052004, 1.296566, 17.008012), strict=True
    ):
        assert exact / 3 < float(value["lower"]) < exact < float(value["upper"]) < 3 * exact
    assert "rare or impossible" in cli(f"sample {PAIR} --scores -1 0 --runs 10").out


def test_sampled_selection(cli):
    rows = cli(f"sample {ER} --pr 0.8 -w 1,3 --runs 500 --json").json["rows"]
    assert [row["w"] for row in rows] == ["1", "3"] and rows[0]["wins"] == 500 > rows[1]["wins"]


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        (f"{PAIR} --scores 0 0 --ratio 22.082228", 0),
        (f"{PAIR} --scores 0 0 --ratio 1.296588 --which second", 0),
        (f"{PAIR} --scores 0 0 --ratio 22.5", 1),
        (f"{ER} --pr 0.8 -w 1 --selection 1", 0),
        (f"{ER} --pr 0.8 -w 1e6 --selection 0.5", 1),
        (f"{ER} --pr 0.8 --scores 0 any --probability 0.10912", 0),
        (f"{ER} --pr 0.8 --scores 0 0 --probability 0.10912", 1),
    ],
)
def test_one_number(cli, flags, status):
    run = cli(f"validate {flags} --runs 1e8 --json")
    assert (run.status, run.json["conclusive"]) == (status, True)


def test_plan(cli):
    flags = "-m bd0 -n 10 --models 3 5 --pr 1 --scores 1/16 1/16"
    run = cli(f"plan {flags} --runs 1e8 --observed 6.159124 45.166910 --digits 2 --json")
    second = run.json["ratios"][1]
    assert (second["expected_hits"]["approx"], second["implied_hits"]["approx"]) == ("7.1", "3.1")
    assert "2.29e+10" in cli(f"plan {flags}").out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("sample -m er -n 10 --truth 1 --pr 0.8", "--truth and --rival"),
        (f"sample {PAIR} --truth 1", "--truth and --rival"),
        (f"sample {PAIR} -w 3", "-w takes"),
        (f"sample {ER} --pr 0.8 -w 3 --shared 1", "-w takes"),
        (f"sample {ER} --pr 0.8 -w 0", "W"),
        (f"sample {ER} --pr 0.8 --scores 0 0", "--models"),
        (f"sample {PAIR} --scores 0 x --runs 1e12", "a score"),
        (f"validate {ER} --pr 0.8", "exactly one of"),
        (f"validate absent.csv {ER} --pr 0.8", "cannot read"),
        (f"validate c.csv {ER} --pr 0.8 --runs 5", "takes no --runs"),
        (f"validate c.csv {PAIR}", "takes no --models"),
        (f"validate c.csv {ER} --pr 0.8 --false-alarm 0", "false-alarm rate"),
        (f"validate {PAIR} --ratio 2", "needs --scores and --runs"),
        (f"validate {PAIR} --ratio -2 --scores 0 0 --runs 9", "negative"),
        (f"validate {ER} --pr 0.8 --probability 1 --scores any any --runs 9", "or both"),
        (f"plan {PAIR} --scores 9 9", "cannot occur together"),
    ],
)
def test_bad_input(cli, words, message):
    assert cli(words).refused(message)


def test_a_seed_too_long_to_print_is_refused(cli):
    assert cli("sample -m er -n 2 --truth 1 --rival 1 --pr 0.8 --seed 1e5000").refused("seed")


def test_five_runs_do_not_pass_for_the_wrong_strength(cli, tmp_path):
    counts, models = tmp_path / "counts.csv", "-m er -n 10 --truth 1 --rival 2"
    cli(f"sample {models} --pr 0.8 --runs 5 --workers 1 --csv", counts)
    run = cli(f"validate {models} --pr 0.7 --json", counts)
    assert (run.status, run.json["consistent"]) == (3, None)
    coarse = cli(f"validate {models} --pr 0.7 --detect 0.5 --json", counts)
    assert int(run.json["runs_needed"]) / int(coarse.json["runs_needed"]) == pytest.approx(
        100, 0.02
    )

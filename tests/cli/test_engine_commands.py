"""The paper's examples and the contract, through the command line."""

import csv
import os
import pty
import signal
import subprocess
import sys
from fractions import Fraction

import pytest

from tests.cases import overriding

ER = "-m er -n 10 --models 1 5 --pr 0.8"


@pytest.mark.parametrize(
    ("flags", "ratios"),
    [
        (f"{ER} --scores 0 0", ["22.052003664", "1.296565617"]),
        ("-m bd0 -n 10 --models 3 5 --pr 1 --scores 1/16 1/16", ["8.103252329", "19.769714683"]),
        (
            "-m mdl --features 1000 -n 10 --models 1 2 --pr 0.7 --scores 32.963003 35.539765",
            ["0.652249686", "6.729019057"],
        ),
    ],
)
def test_ratios_of_the_papers_examples(cli, flags, ratios):
    (row,) = cli(f"ratio {flags} --json").json["rows"]
    assert [round(Fraction(ratio["exact"]), 9) for ratio in row["ratios"]] == list(
        map(Fraction, ratios)
    )


@pytest.mark.parametrize(
    ("flags", "odds"),
    [
        ("-m xer -n 10 --models 1 2 --pr 0.8 --scores 1/2 0", "1181501036/77813585"),
        ("-m k2 -n 3 --models 1 2 --pr 0.8 --scores 1/6 1/6", "25/31"),
        ("-m er -n 2 --models 1 2 --pr 1 --scores 0 1", "inf"),
    ],
)
def test_odds_of_the_papers_examples(cli, flags, odds):
    assert cli(f"ratio {flags} --json").json["rows"][0]["odds"]["exact"] == odds


def test_printed_scores_are_read_back(cli):
    flags = "ratio -m bic -n 4 --models 0.8, 0.9,0.2 --json"
    for row in cli(flags).json["rows"]:
        for form in ("exact", "approx"):
            assert cli(f"{flags} --scores", *(v[form] for v in row["scores"])).json["rows"] == [row]


def test_joint_json_csv_and_picture(cli, tmp_path):
    files = ["--csv", tmp_path / "joint.csv", "--plot", tmp_path / "joint.png"]
    run = cli("joint -m er -n 2 --truth 1 --rival 2 --pr 4/5 --json", *files)
    assert run.json["joint"][0]["probability"] == {"exact": "151/200", "approx": "0.755"}
    assert run.err == ""
    rows = list(csv.DictReader((tmp_path / "joint.csv").read_text().splitlines()))
    assert sum(Fraction(row["probability"]) for row in rows) == 1
    assert (tmp_path / "joint.png").read_bytes().startswith(b"\x89PNG")


def test_coherence_exits_0_either_way(cli, tmp_path):
    run = cli(f"coherence {ER} --json --plot", tmp_path / "odds.svg")
    assert (run.status, run.json["coherent"]) == (0, False)
    assert run.json["witness"] == cli(f"ratio {ER} --json").json["rows"][0]
    assert "incoherent score pairs: 9" in (tmp_path / "odds.svg").read_text()
    run = cli("coherence -m likelihood -n 30 --models 1 5 --pr 0.8 --json")
    assert (run.status, run.json["witness"], run.json["regret"]["exact"]) == (0, None, "0")


def test_patterns_behind_a_score_add_up_to_its_probability(cli, tmp_path):
    flags = "-m xer -n 6 --truth 1 --rival 2 --pr 0.8 --json"
    level = cli(f"distribution {flags} --plot", tmp_path / "bars.pdf").json["distribution"][2]
    behind = cli(f"patterns {flags} --score", level["score"]["exact"]).json["patterns"]
    total = sum(Fraction(pattern["probability"]["exact"]) for pattern in behind)
    assert total == Fraction(level["probability"]["exact"])


def test_results_past_4300_digits_print(cli):
    rows = cli("distribution -m er -n 6 --truth 1 --pr 1e-900 --json").json["distribution"]
    assert len(rows[0]["probability"]["exact"]) > 4300


def test_a_users_measure_from_a_file(cli, tmp_path):
    source = tmp_path / "mine.py"
    source.write_text(
        "from exact.measures import LOWER, additive\n"
        "minority = additive('minority', better=LOWER)(lambda cell: min(cell.counts))\n"
        "broken = additive('broken', better=LOWER)(lambda cell: 1 // cell.total)\n"
    )
    flags = "ratio -n 5 --models 1 2 --pr 0.8 --json -m"
    assert cli(flags, f"{source}:minority").json == cli(flags, "er").json
    assert cli(flags, f"{source}:broken").refused("line 3", "ZeroDivisionError")
    assert cli(flags, f"{source}:absent").refused("no measure called")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("--pr 1.2", ["pr", "between 0 and 1"]),
        ("-n 0", ["N must be"]),
        ("-n 2.5", ["whole number"]),
        ("-n 1e999999999", ["too large"]),
        ("--models 0.1,0.2,0.3 1", ["2^k", "3 were given"]),
        ("--models 0.8 1", ["0.8, for no parents"]),
        ("--scores 0 11", ["cannot score"]),
        ("--scores 0 x", ["score must be written"]),
        ("--shared 2", ["shared parents"]),
        ("--prior 1", ["prior"]),
        ("--digits 0", ["digits"]),
        ("--alpha 2", ["takes no --alpha"]),
        ("-m mdl", ["--features"]),
        ("-m mdl --features 3", ["5 parents"]),
        ("-m bds", ["tables only"]),
        ("-m bdeu --alpha 0", ["bd0"]),
        ("-m nonsense", ["unknown measure", "xer"]),
        ("--plot odds.txt", [".png"]),
        ("--csv absent/odds.csv", ["folder"]),
        ("--max-seconds 0", ["above 0"]),
        ("--frobnicate", ["--frobnicate"]),
        ("-n 100000", ["time budget", "--max-seconds", "would fit"]),
        ("-n 100000 --scores 0 0", ["would fit"]),
        ("-n 1e12 -m likelihood", ["would fit"]),
        ("-n 200 -m k2", ["--max-seconds", "would fit"]),
        ("-n 200 -m k2 --scores 1e-70 1e-70", ["would fit"]),
        ("-n 200 -m k2 --shared 1", ["would fit"]),
    ],
)
def test_odd_input_gets_one_line(cli, change, words):
    assert cli(overriding(f"ratio {ER}", change)).refused(*words)


def test_a_symmetric_model_needs_pr(cli):
    assert cli("joint -m er -n 3 --truth 1 --rival 0.8,").refused("--pr")


def test_a_terminal_shows_progress_and_ctrl_c_stops_cleanly():
    words = "coherence -m k2 -n 45 --models 5 6 --pr 0.8 --max-seconds inf --max-memory inf"
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "exact.cli", *words.split()],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"cells" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        while b"exact: interrupted" not in shown:
            shown += os.read(screen, 4096)
        assert (process.stdout.read(), process.wait()) == (b"", 130)
    os.close(screen)
    assert b"Traceback" not in shown


def test_long_weights_do_not_make_a_small_job_look_large(cli):
    assert cli("coherence -m er -n 4 --models 1 2 --pr", "0." + "1234567" * 700).status == 0


@pytest.mark.parametrize(
    ("typed", "score", "chance"), [("-1.4", "-7/5", "322/625"), ("-1.3862943611", "-2*ln(2)", "1")]
)
def test_a_threshold_is_the_one_that_the_answer_names(cli, typed, score, chance):
    (row,) = cli("distribution -m bic -n 4 --truth 1 --pr 4/5 --json --at", typed).json[
        "cumulative"
    ]
    assert (row["score"]["exact"], row["probability"]["exact"]) == (score, chance)

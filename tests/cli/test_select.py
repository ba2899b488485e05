from fractions import Fraction

import pytest

PAPER = "select -m likelihood -n 60 --truth 1 --rival 1 --pr 7/10"
SMALL = "select -m er -n 4 --truth 1 --rival 2 --pr 4/5"


def test_the_contracts_fields(cli):
    exact, certified = cli(f"{PAPER} -w 100,1e6 -q 1e7 --digits 12 --json").json["rows"]
    assert Fraction(exact["p_select"]["exact"]) == Fraction(exact["s"]["exact"]) / 10**5
    assert certified["w"] == "1000000"
    assert certified["s"] == {
        "exact": None,
        "approx": "0.0386934746369",
        "lower": "0.0386934746368",
        "upper": "0.0386934746369",
    }
    assert cli(f"{PAPER} -w 2 --json").json["rows"][0]["p_select"] is None


def test_a_value_too_small_for_a_fraction_is_still_a_decimal_string(cli):
    run = cli("select -m bic -n 10 --truth 5 --rival 1 --rival 7 --pr 4/5 -w 1e6 --digits 3 --json")
    # 2^−999999 = 2.02006…·10^−301030.
    assert run.json["rows"][0]["s"] == {
        "exact": None,
        "approx": "2.02e-301030",
        "lower": "2.02e-301030",
        "upper": "2.03e-301030",
    }


def test_a_target(cli):
    run = cli("select -m likelihood --truth 1 --rival 1 --pr 1 -w 2 --target 7/8 --json")
    assert run.json["monotone"]
    # The rival ties with chance 2^−N.
    assert run.json["rows"] == [
        {
            "measure": "likelihood",
            "w": "2",
            "n": 2,
            "s": {"exact": "7/8", "approx": "0.875"},
            "ladder": [],
        }
    ]


@pytest.mark.parametrize(
    "words",
    [
        f"{SMALL} -w 1..1e3 -q 1e3",
        "select -m bic -n 10 --truth 5 --rival 1 --pr 4/5 -w 1,2,1e400",
        "select -m er --truth 1 --rival 2 --pr 4/5 -w 2,1e9 --target 0.6 --max-n 12",
    ],
)
def test_pictures_and_tables(cli, tmp_path, words):
    run = cli(words, "--plot", tmp_path / "s.png", "--csv", tmp_path / "s.csv")
    assert run.status == 0
    assert (tmp_path / "s.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "s.csv").read_text().startswith("w,")


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("-w 10 -q 9", "Q must be at least W"),
        ("-w 2.5", "whole number"),
        ("-w 2,,3", "W must be"),
        ("-w 2 --target 0.5", "either -n"),
        ("-w 2 --max-n 5", "goes with --target"),
        ("-w 2 --shares 1,1", "one share for each rival"),
        ("-w 2 --shared 2", "shared parents"),
    ],
)
def test_bad_input(cli, more, words):
    assert cli(f"{SMALL} {more}").refused(words)


def test_certainty_is_out_of_reach_while_a_rival_can_tie(cli):
    run = cli("select -m likelihood --truth 1 --rival 1 --pr 0.7 -w 8 --target 1 --json")
    assert run.json["rows"][0]["n"] is None


def test_a_tiny_chance_has_no_exact_form_in_csv(cli, tmp_path):
    flags = "select -m likelihood -n 3 --truth 0.6,0.4 --rival 0.9,0.1 -w 1e7 --csv"
    assert cli(flags, tmp_path / "s.csv").status == 0
    assert (tmp_path / "s.csv").read_text().splitlines()[1].split(",")[1] == ""

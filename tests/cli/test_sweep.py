import csv

import pytest

GRID = "sweep -m er,bdeu --models 1 2 --pr 4/5 --workers 1"


def test_a_point_is_what_coherence_says(cli):
    alone = cli("coherence -m bdeu --alpha 10 -n 4 --models 1 2 --pr 4/5 --prior 1/3 --json").json
    result = cli(f"{GRID} --alpha 10 -n 4 --prior 1/3 --json").json
    point = result["points"][1]
    assert (point["measure"], point["alpha"]["exact"], point["n"]) == ("bdeu", "10", 4)
    assert (point["coherent"], point["regret"]) == (alone["coherent"], alone["regret"])
    assert point["witness"] == {name: alone["witness"][name] for name in ("scores", "odds")}
    assert result["measures"][1]["smallest"] == point
    assert result["method"] == "exact" and len(result["leaders"]) == 1


def test_a_csv_brings_a_store_and_holds_only_the_grid_asked_for(cli, tmp_path):
    table, picture = tmp_path / "grid.csv", tmp_path / "grid.png"
    assert cli(f"{GRID} -n 1..3 --csv", table).status == 0
    again = cli(f"{GRID} -n 3 -n 4 --csv", table, "--plot", picture)
    assert "4 done (2 from the store)" in again.out
    assert [row["n"] for row in csv.DictReader(table.read_text().splitlines())] == ["3", "4"] * 2
    assert picture.read_bytes().startswith(b"\x89PNG")
    for summary in ("measures", "witnesses", "leaders"):
        run = cli(f"{GRID} -n 1..4 --summary {summary} --store", f"{table}.sweep")
        assert summary in run.out.splitlines()[0].lower() and "8 from the store" in run.out


def test_a_refused_point_exits_2_after_the_rest_are_written(cli, tmp_path):
    run = cli(f"{GRID} -n 2,1e9 --csv", tmp_path / "grid.csv")
    assert run.status == 2 and "2 of 4 points" in run.err
    assert "9/800" in run.out and "--max-" in run.out
    assert (tmp_path / "grid.csv").read_text().count(",done,") == 2


def test_a_measure_from_a_file_is_known_by_its_values(cli, tmp_path):
    def run(rule):
        (tmp_path / "own.py").write_text(
            "from exact.measures import LOWER, additive\n"
            f"own = additive('=own', better=LOWER)(lambda cell: {rule}(cell.counts))\n"
        )
        more = "-m", f"{tmp_path / 'own.py'}:own", "--csv", tmp_path / "grid.csv"
        return cli(f"{GRID} -n 2 --json", *more).json["points"]

    er, _, own = run("min")
    assert own["regret"] == er["regret"]
    assert [point["resumed"] for point in run("max")] == [True, True, False]
    assert "\n'=own," in (tmp_path / "grid.csv").read_text()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-n 5..2", "ascend"),
        ("-n 2 -m nope", "unknown measure"),
        ("-n 2 --features 9", "--features"),
        ("-n 2 --store absent/store", "folder"),
        ("-n 2 --store a.csv --csv a.csv", "same file"),
        ("-n 2 --store notes.txt", "store"),
    ],
)
def test_bad_input_is_refused_in_one_line(cli, tmp_path, monkeypatch, flags, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("not a database")
    assert cli(f"{GRID} {flags}").refused(words)

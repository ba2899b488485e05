import csv
from fractions import Fraction
from pathlib import Path

import pytest

from exact import InputError, Model
from exact.sampling import sample, validate
from exact.sampling.counts_file import read_counts

VERSION_1 = Path(__file__).parent / "fixtures" / "counts-v1.csv"
ONE, TWO = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")


def test_version_1_stays_readable():
    verdict = validate(VERSION_1, "xer", ONE, TWO, 3)
    assert verdict and verdict.runs == 100_000


@pytest.mark.parametrize("measure", ["xer", "bdeu", "bic"])
def test_a_saved_sample_is_plain_csv_and_reads_back(tmp_path, measure):
    drawn, path = sample(measure, ONE, TWO, 5, runs=999), tmp_path / "counts.csv"
    drawn.save(path)
    header, *rows = csv.reader(path.read_text().splitlines())
    assert header == ["truth", "rival", "count"]
    assert [int(row[2]) for row in rows] == list(drawn.counts.values())
    assert len({validate(each, measure, ONE, TWO, 5).points for each in (drawn, path)}) == 1


def test_a_spreadsheets_version_of_the_file(tmp_path):
    path = tmp_path / "counts.csv"
    text = "Run 3\r\n\r\n Count ;TRUTH;Rival\r\n1.250;0,5;1\r\n17;2;1,5\r\n;;\r\n"
    path.write_text(text, "utf-8-sig", newline="")
    entries, notes = read_counts(path)
    read = [(*map(Fraction, entry.scores), entry.count) for entry in entries]
    assert read == [(0.5, 1, 1250), (2, 1.5, 17)] and "line 3" in notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("truth,rival,count,format_version\n0,0,5,2\n", "version 2 of the counts format"),
        ("truth,rival,count\n", "no counts"),
        ("truth,rival,count\n0,0,0\n", "number of runs"),
        ("truth,rival\n0,0\n", "no column 'count'"),
        ("truth,rival,count\n0,0,5\n0,1,-1\n", "line 3: 'count' must be a whole number"),
        ("truth,rival,count\n0,0,0.25\n", "line 2: 'count' must be a whole number"),
        ("truth,rival,count\n0,0,5\n01-Feb,1,1\n", "line 3: a score must be written like"),
        ("truth,rival,count\n,1,1\n", "line 2: a score must be written like"),
    ],
)
def test_bad_files(tmp_path, text, message):
    (tmp_path / "counts.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        validate(tmp_path / "counts.csv", "xer", ONE, TWO, 3)


def test_repeated_rows_add_up_and_keep_their_first_line(tmp_path):
    path = tmp_path / "runs.csv"
    path.write_text("truth,rival,count\n0,1,1\n0,1,1\n2,1,1\n0,1,3\n2,1,1\n")
    entries = [(each.scores, each.count, each.place[-6:]) for each in read_counts(path)[0]]
    assert entries == [(("0", "1"), 5, "line 2"), (("2", "1"), 2, "line 4")]

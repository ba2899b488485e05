"""Each limit refuses what is past it, and the manual states it."""

import gzip
from pathlib import Path

import pytest

from exact import score
from exact.data import limits
from exact.data.reading.decoding import MOST_BYTES, read_text
from exact.errors import InputError

TABLE = "a,b,c\n" + "0,1,0\n1,1,0\n" * 10
ARFF = "@relation r\n" + "".join(f"@attribute {name} {{0,1}}\n" for name in "abc") + "@data\n"


@pytest.mark.parametrize(
    ("limit", "most", "content"),
    [
        ("sources.MOST_TABLE_BYTES", len(TABLE), TABLE),
        ("sources.MOST_TABLE_BYTES", len(TABLE), gzip.compress(TABLE.encode(), mtime=0)),
        ("reading.lines.MOST_LINES", 21, TABLE),
        ("reading.lines.LONGEST_LINE", 5, TABLE),
        ("reading.headers.MOST_COLUMNS", 3, TABLE),
        ("reading.splitting.MOST_CELLS", 60, TABLE),
        ("reading.arff.MOST_COLUMNS", 3, ARFF + "{}\n"),
        ("reading.tables.MOST_CELLS", 7, ARFF + "0,1,0\n1,1,0\n"),
        ("state_counts.MOST_DECLARED_STATES", 6, TABLE.replace("\n", "\n2,2,2\n", 1) + TABLE[6:]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_table_is_read_up_to_each_limit(tmp_path, monkeypatch, limit, most, content):
    file = tmp_path / "rows"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    monkeypatch.setattr(f"exact.data.{limit}", most)
    assert score(file, "er", child="b").value == 0
    monkeypatch.setattr(f"exact.data.{limit}", most - 1)
    with pytest.raises(InputError, match=f"over {most - 1} .*limit"):
        score(file, "er", child="b")


def test_a_long_run_of_accents_is_refused_before_it_is_normalized(tmp_path):
    label = "a" + "\u0301" * 10**5 + "\u0316" * 10**5
    (tmp_path / "rows").write_text(f"C\n{label}\n", "utf-8")
    for data in (tmp_path / "rows", {"C": [label]}):
        with pytest.raises(InputError, match="accents"):
            score(data, "k2", child="C")


def test_every_carriage_return_ends_a_line(tmp_path):
    (tmp_path / "rows").write_bytes(b"C" + b"\r" * 10**5 + b"x")
    assert read_text(tmp_path / "rows").content == "C" + "\n" * 10**5 + "x"


def test_a_sparse_arff_is_not_written_out(tmp_path):
    head = "".join(f"@attribute a{at} {{0,1}}\n" for at in range(3_000))
    (tmp_path / "rows").write_text(f"@relation r\n{head}@data\n" + "{7 1}\n{}\n{}\n" * 1_000)
    assert score(tmp_path / "rows", "er", child="a7").value == 1_000


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "formats.md").read_text("utf-8")
    section = page.partition("## Limits")[2]
    stated = [value for name, value in vars(limits).items() if name.isupper()]
    for value in [*stated, MOST_BYTES]:
        spellings = f" {value:,} ", f" {value // 10**6} MB", f" 10^{len(str(value)) - 1} "
        assert any(each in section for each in spellings[: 2 + (str(value).rstrip("0") == "1")])

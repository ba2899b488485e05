"""Workbooks, and the files of Parquet, Stata, SPSS and R."""

import gzip
import importlib.util
from fractions import Fraction

import pandas as pd
import pytest

from exact import score
from exact.errors import InputError, MissingExtraError
from exact.networks.truths import as_truth

FRAME = pd.DataFrame({"a": [0, 0, 0, 1, 1, 1, None], "b": list("uuvuvvv")})


def write_spss(frame, path):
    pytest.importorskip("pyreadstat").write_sav(frame, str(path))


@pytest.fixture(params=["xlsx", "parquet", "dta", "sav"])
def file(request, tmp_path):
    pytest.importorskip({"xlsx": "openpyxl", "parquet": "pyarrow"}.get(request.param, "pandas"))
    path = tmp_path / f"rows.{request.param}"
    {
        "xlsx": lambda: FRAME.to_excel(path, index=False, startrow=2),
        "parquet": lambda: FRAME.to_parquet(path),
        "dta": lambda: FRAME.to_stata(path, write_index=False),
        "sav": lambda: write_spss(FRAME, path),
    }[request.param]()
    return path.rename(tmp_path / "no suffix")


def test_each_format_gives_the_score_of_its_rows(file):
    found = score(file, "k2", child="b", parents="a", drop_incomplete=True)
    assert (found.value, found.states["a"]) == (Fraction(1, 144), ("0", "1"))
    assert as_truth(file, drop_incomplete=True).weights(["a", "b"]).tolist() == [[2, 1], [1, 2]]
    with pytest.raises(InputError, match=r"(row 7|line 10): column 'a' has a missing value"):
        score(file, "k2", child="a")


def test_a_file_that_is_cut_short_is_refused(file):
    file.write_bytes(file.read_bytes()[:200])
    with pytest.raises(InputError, match=r"cannot read|zip archive"):
        score(file, "k2", child="b")


def test_without_pandas_the_extra_is_named(file, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match=r"\.\[pandas\]"):
        score(file, "k2", child="b")


def test_among_several_sheets_the_named_columns_must_pick_one(tmp_path):
    pytest.importorskip("openpyxl")
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"b": ["other"]}).to_excel(book, sheet_name="notes", index=False)
        FRAME[:6].to_excel(book, sheet_name="rows", index=False)
    found = score(tmp_path / "book.xlsx", "k2", child="b", parents="a")
    assert (found.value, found.cautions) == (Fraction(1, 144), ("Read the sheet 'rows'.",))
    with pytest.raises(InputError, match="sheets 'notes', 'rows'"):
        score(tmp_path / "book.xlsx", "k2", child="b")


def test_a_file_of_r_gets_advice(tmp_path):
    (tmp_path / "rows.rda").write_bytes(gzip.compress(b"RDX3\nX\n\0\0\0\3"))
    with pytest.raises(InputError, match=r"write\.csv"):
        score(tmp_path / "rows.rda", "k2", child="b")

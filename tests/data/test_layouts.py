"""Tables that are not one observation in each row, under a header."""

import bz2
import gzip
import lzma
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import score
from exact.errors import BudgetError, InputError
from exact.oracle.cases import SCORES

ROWS = [(0, 0), (0, 0), (0, 1), (1, 0), (1, 1), (1, 1)]
ARFF = "% a note\n@RELATION r\n@attribute 'a b' {n, 'y, y'}\n@attribute c{n,y,maybe}\n@data\n"


@pytest.fixture
def scored(tmp_path):
    def run(text, child="b", parents="a", **options):
        (tmp_path / "rows").write_bytes(text if isinstance(text, bytes) else text.encode())
        return score(tmp_path / "rows", "k2", child=child, parents=parents, **options)

    return run


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("name", SCORES)
def test_weights_give_the_score_of_the_repeated_rows(name):
    table = {"a": "xyxyz", "b": "uuvvu", "n": [5, 1, 0, 4, 0]}
    repeated = {c: np.repeat(list(table[c]), table["n"]) for c in "ab"}
    expected = score(repeated, name, child="b", parents="a", states={"a": list("xyz")})
    found = score(table, name, child="b", parents="a", weights="n")
    assert (found.value, found.rows, found.cautions) == (expected.value, 10, ())


@pytest.mark.parametrize(("cell", "rows"), [("1e+05", 100_001), ("2.0", 3), ('"1,234"', 1235)])
def test_weights_as_programs_write_them(scored, cell, rows):
    assert scored(f"a,b,n\nx,u,1\ny,v,{cell}\n", weights="n").rows == rows


@pytest.mark.parametrize(
    ("cell", "words"),
    [("-1", "line 3.*whole"), ("0.5", "line 3.*whole"), ("", "line 3"), ("0", "add up")],
)
def test_bad_weights(scored, cell, words):
    with pytest.raises(InputError, match=words):
        scored(f"a,b,n\nx,u,0\ny,v,{cell}\n", weights="n")


def test_the_weights_are_no_variable_and_cannot_ask_for_endless_work(scored):
    with pytest.raises(InputError, match="holds the weights"):
        scored("a,b\n1,1\n", weights="b")
    with pytest.raises(BudgetError):
        scored("a,b,n\nx,u,1e15\n", weights="n")


def test_from_thirty_rows_on_a_row_of_state_counts_is_trusted(scored):
    clean, text = "a,b\n" + lines(ROWS * 5), "a,b\n2,3\n" + lines(ROWS * 5)
    found = scored(text)
    assert found.value == scored(clean, states={"b": range(3)}).value
    assert "line 2" in found.cautions[0]
    assert scored(text.replace("2,3", "2.0,3.0e+00")).value == found.value
    assert scored(text, state_counts=False).rows == 31
    assert scored(text, states={"a": range(3), "b": range(4)}).rows == 31
    with pytest.raises(InputError, match=r"line 2.*state_counts"):
        scored(text.removesuffix("1,1\n"))


@pytest.mark.parametrize("first", ["1,2", "2,1", "0,2"])
def test_the_sign_of_state_counts_must_hold_in_every_column(scored, first):
    assert scored(f"a,b\n{first}\n" + lines(ROWS * 5)).rows == 31


def test_state_counts_that_do_not_fit_are_refused(scored):
    for text, words in (("a,b\nx,2\n", "whole numbers"), ("a,b\n1,2\n" + lines(ROWS), "2 labels")):
        with pytest.raises(InputError, match=words):
            scored(text, state_counts=True)


def test_incomplete_rows_are_dropped_by_the_columns_in_use(scored):
    text = "a,b,c\n" + lines((*row, "") for row in ROWS) + "NA,1,x\n0,?,x\n,1,x\n"
    found = scored(text, drop_incomplete=True)
    assert found.value == Fraction(1, 144)
    assert found.cautions == ("Dropped 3 of 9 rows as incomplete: the first is line 8.",)
    assert scored(text, drop_incomplete=True, states={"a": ["0", "1", "NA"]}).rows == 7
    with pytest.raises(InputError, match="every row"):
        scored("a,b\nNA,1\n", drop_incomplete=True)


@pytest.mark.parametrize("separator", ",;\t| ")
def test_no_header_and_row_names_under_each_separator(scored, separator):
    bare = "# a note\n" + lines(ROWS, separator)
    assert scored(bare, 2, 1, no_header=True).value == Fraction(1, 144)
    named = lines([("a", "b"), *((at, *row) for at, row in enumerate(ROWS, 1))], separator)
    assert scored(named).value == Fraction(1, 144)


@pytest.mark.parametrize("packer", [gzip, bz2, lzma])
def test_a_packed_table(scored, packer):
    assert scored(packer.compress(("a,b\n" + lines(ROWS)).encode())).value == Fraction(1, 144)


def test_arrays_and_frames_with_gaps():
    records = np.array(ROWS, [("a", int), ("b", "S1")])
    gappy = pd.DataFrame([*ROWS, (None, 1)], columns=["a", "b"])
    for found in (
        score(np.array(ROWS), "k2", child=1, parents=0),
        score(np.array(ROWS), "k2", child=2, parents=1, no_header=True),
        score(records, "k2", child="b", parents="a"),
        score(gappy, "k2", child="b", parents="a", drop_incomplete=True),
    ):
        assert found.value == Fraction(1, 144)
    with pytest.raises(InputError, match="dimensions"):
        score(np.zeros(3), "k2", child=0)


def test_arff_with_quotes_sparse_rows_and_gaps(scored):
    rows = "n,n % first\n{}\n{1 y}\n\"y, y\", n\n{0 'y, y', 1 y}\n'y, y',y\n?,y\n"
    assert scored(ARFF + rows, "c", "a b", drop_incomplete=True).value == Fraction(1, 900)


def test_dense_and_sparse_rows_of_arff_may_have_weights(scored):
    weighted = scored(ARFF + "n,n,{2}\n{1 y}, {3}\n{} {0}\n{0 'y, y'}\n", "c", "a b")
    repeated = scored(ARFF + "n,n\n" * 2 + "n,y\n" * 3 + "'y, y',n\n", "c", "a b")
    assert (weighted.value, weighted.rows) == (repeated.value, 6)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("n", "1 values"),
        ("n,z", "declared"),
        ("n,?", "missing"),
        ("n,y,{-3}", "weight"),
        ("{2 y}", "sparse"),
        ("'n,y", "quotation"),
    ],
)
def test_bad_arff(scored, row, words):
    with pytest.raises(InputError, match=f"line 6.*{words}"):
        scored(ARFF + row, "c", "a b")


@settings(max_examples=100)
@given(st.integers(0, len(ARFF) + 8), st.integers(0, 4), st.text("{},'\"%?@\\ \nny1", max_size=4))
def test_damaged_arff_is_scored_or_refused(tmp_path_factory, at, cut, stray):
    text, file = ARFF + "n,n\n{1 y}\n", tmp_path_factory.getbasetemp() / "damaged.arff"
    file.write_text(text[:at] + stray + text[at + cut :])
    try:
        found = score(file, "k2", child="c", parents="a b")
    except InputError:
        return
    assert 0 < found.value <= 1

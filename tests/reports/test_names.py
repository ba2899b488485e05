"""A user's names stay text, in any script, in every kind of report."""

import csv
import io
import warnings
from fractions import Fraction

import pytest

import exact
from exact.reports.table import Report


def table(*names):
    return Report("title", ["name", "value"], [(name, Fraction(1, 2)) for name in names])


@pytest.mark.parametrize("name", ["x\r=1+1", "x;=1+1", "x\t@a", "x\n-1", " =1", 'a"b,=c'])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_of_a_csv_file_is_a_formula_however_it_is_split(name, separator):
    text = table(name).csv()
    assert len(list(csv.reader(io.StringIO(text, newline="")))) == 2
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.strip().startswith(tuple("=+-@"))]


def test_wide_and_combining_characters_keep_the_columns_in_line():
    lines = table("天気", "e\u0301te\u0301", "abcd").text().splitlines()[-3:]
    assert lines == ["天気  1/2", "e\u0301te\u0301   1/2", "abcd  1/2"]


def test_latex_keeps_another_script_and_says_what_it_needs():
    with pytest.warns(exact.Caution, match="XeLaTeX"):
        source = table("Дождь").latex()
    assert "Дождь &" in source and "% Some names" in source


def test_html_is_kept_from_mathjax():
    assert table("$a$").html().startswith('<div class="tex2jax_ignore mathjax_ignore">')


def test_a_picture_spells_out_what_no_font_has(tmp_path):
    private = "\U0010fffd"
    power = exact.edges("k2", {private: "xy", "Дождь": "uv"}, 2, dag=[(private, "Дождь")])
    with warnings.catch_warnings(record=True, action="always") as caught:
        figure = exact.plot(power, tmp_path / "edges.png")
    assert [each.category for each in caught] == [exact.Caution]
    assert figure.axes[0].get_yticklabels()[0].get_text() == "<U+10FFFD> → Дождь"

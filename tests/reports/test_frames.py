"""Results as data frames."""

import math
import sys
from fractions import Fraction

import pytest

import exact
from exact import Model, sampling
from exact.errors import MissingExtraError
from exact.reports.frames import data_frame
from exact.reports.table import Report, Rounded
from exact.values import Enclosure

ONE, TWO = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")


def test_floats_or_exact_values():
    found = exact.distribution("bic", TWO, 5)
    rough, whole = found.to_pandas(), found.to_pandas(exact=True)
    assert list(rough.dtypes) == [float, float]
    assert rough["probability"].sum() == pytest.approx(1)
    assert list(rough["score"]) == [float(score) for score in found.scores]
    assert dict(zip(whole["score"], whole["probability"], strict=True)) == dict(found)
    assert rough.attrs["method"] == "exact"


def test_an_estimate_brings_its_interval():
    drawn = sampling.sample_selection("er", ONE, TWO, 4, [2], runs=100)
    s = drawn.rows[0].s
    assert drawn.to_pandas().iloc[0, 2:].to_dict() == {
        "S(W)": float(s.value),
        "S(W) lower": s.lower,
        "S(W) upper": s.upper,
    }


def test_a_rounded_table_gives_whole_values():
    verdict = sampling.validate_ratio(2, "er", ONE, TWO, 4, scores=(0, 0), runs=100)
    assert verdict.to_pandas(exact=True)["exact"][0] == verdict.exact
    planned = sampling.plan("er", ONE, TWO, 4, scores=(0, 0))
    assert list(planned.to_pandas()["runs_needed"]) == [r.runs_needed for r in planned.ratios]


def test_bounds_are_rounded_outward():
    third = Fraction(1, 3)
    row = data_frame(Report("", ["p"], [[Enclosure(third, third, 30)]]), False).iloc[0]
    assert Fraction(row["p lower"]) < third < Fraction(row["p upper"])
    assert row["p upper"] - row["p lower"] < 1e-16


def test_awkward_entries():
    rows = [
        [10**400, Fraction(10**400), Rounded(Fraction(1, 3), 2), 2**60 + 1],
        [1, None, "", None],
    ]
    table = Report("", ["w", "ratio", "p", "p"], rows)
    rough = data_frame(table, False)
    assert list(rough.columns) == ["w", "ratio", "p", "p"]
    assert list(rough.iloc[0, :3]) == [10**400, math.inf, 1 / 3]
    assert rough.iloc[1, 1:].isna().all()
    assert list(data_frame(table, True).iloc[0, 2:]) == [Fraction(1, 3), 2**60 + 1]


def test_without_pandas(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(MissingExtraError, match=r"\[pandas\]"):
        exact.distribution("er", ONE, 2).to_pandas()

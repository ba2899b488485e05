import csv
import io
import json
import math
from fractions import Fraction

import pytest

from exact import InputError
from exact.reports.json_values import json_text
from exact.reports.table import Report
from exact.runtime.atomic import replacing, write_text
from exact.values import Enclosure, ln


def test_a_failed_write_leaves_the_old_file(tmp_path):
    target = tmp_path / "result.csv"
    write_text(target, "old")
    with pytest.raises(KeyboardInterrupt), replacing(target) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    with pytest.raises(InputError, match="cannot write"):
        write_text(tmp_path / "absent" / "result.csv", "new")


def test_json_values_follow_the_contract():
    enclosure = Enclosure(Fraction(33331, 10**5), Fraction(33334, 10**5), 3)
    assert json.loads(json_text([Fraction(2, 3), 1 - ln(2), math.inf, None, enclosure], 3)) == [
        {"exact": "2/3", "approx": "0.667"},
        {"exact": "1 - 1*ln(2)", "approx": "0.307"},
        {"exact": "inf", "approx": "inf"},
        None,
        {"exact": None, "approx": "0.333", "lower": "0.333", "upper": "0.334"},
    ]


def test_user_text_stays_text():
    report = Report("<b>\x1b[2J", ["name", "value"], [("=<i>|\n", Fraction(-1, 3))])
    assert "\x1b" not in report.text() and len(report.text().splitlines()) == 5
    assert "<i>" not in report.html() and "&lt;b&gt;" in report.html()
    assert r"=\<i>\|" in report.markdown()
    assert list(csv.reader(io.StringIO(report.csv(2)))) == [
        ["name", "value", "value_approx"],
        ["'=<i>|\n", "-1/3", "-0.33"],
    ]


def test_a_column_is_all_fractions_or_all_decimals():
    report = Report("", ["a", "b"], [(Fraction(1, 4), Fraction(1, 4)), (1, Fraction(1, 3**30))])
    assert report.text().splitlines()[2].split() == ["1/4", "0.25"]

"""The claims against an inventory made apart from them, and against the paper's text."""

import csv
import re

import pytest

from proofs.catalogue import claims, verify
from proofs.helman.s6_conclusions import EXAMPLES, SECTIONS

pytestmark = pytest.mark.slow


def test_every_listed_statement_has_its_listed_verdict(shared):
    text = (shared / "CLAIMS.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| (\w+-[\w.-]+) \| .*? \| ([a-z-]+)[^|]* \| ", text, re.MULTILINE))
    assert len(listed) > 70
    assert {id: verify(id).verdict for id in listed} == listed


def test_every_listed_figure_is_compared(shared):
    with (shared / "printed-values.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) > 80
    for row in rows:
        figures = {each.printed.removeprefix("> "): each for each in verify(row["id"]).figures}
        figure = figures[row["printed"]]
        if row["runs"] and "bound" not in row["quantity"]:
            assert figure.runs == int(row["runs"]) and figure.hits and figure.z


def test_the_transcribed_numbers_are_the_papers(shared):
    paper = (shared / "papers" / "helman-2005.txt").read_text(encoding="utf-8")
    assert re.findall(r"^(\d(?:\.\d)*)\.? [A-Z]", paper, re.MULTILINE) == SECTIONS.split()
    assert re.findall(r"^Example (\d\.\d)", paper, re.MULTILINE) == EXAMPLES.split()
    for id in claims():
        decimals = [each.printed for each in verify(id).figures if "." in each.printed]
        assert claims()[id].ours or all(printed in paper for printed in decimals)

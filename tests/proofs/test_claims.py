"""Every claim, each as its own test."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from proofs.catalogue import claims, verify
from proofs.checking.checker import check
from proofs.checking.claims import Verdict
from proofs.checking.outcomes import Method
from proofs.markdown import claims_page
from proofs.reports import page

DOCS = Path(__file__).parents[2] / "docs"
FOR_ALL_N = ["thm-3.1", "thm-3.2", "thm-3.3", "thm-3.4", "lem-4.1", "thm-4.2-corrected", "thm-4.3"]
FOR_ALL_N += ["thm-4.1-large-k", "thm-4.1-marginal", "thm-5.1", "thm-5.2", "thm-5.3"]


def expecting(*verdicts):
    return [id for id, claim in claims().items() if claim.expect in verdicts]


@pytest.mark.parametrize("id", claims())
def test_claim(id):
    result = verify(id)
    assert result.as_expected, page(result)
    if result.method is Method.SYMBOLIC and not claims()[id].ours:
        assert any(each.is_cross_check for each in result.evidence), "never held against the engine"


@pytest.mark.parametrize("id", FOR_ALL_N)
def test_the_theorems_are_proved_for_all_n(id):
    result = verify(id)
    assert result.verdict.passes and result.method is Method.SYMBOLIC
    assert any(each.is_cross_check for each in result.evidence)


@pytest.mark.parametrize("id", expecting(Verdict.HOLDS_WITH_HYPOTHESIS))
def test_a_dropped_hypothesis_is_caught(id):
    assert check(replace(claims()[id], needs=None)).verdict is Verdict.FALSE


@pytest.mark.parametrize(
    "id", expecting(Verdict.FALSE, Verdict.MISPRINT, Verdict.HOLDS_WITH_HYPOTHESIS)
)
def test_the_command_of_a_failure_runs(id, cli):
    result = verify(id)
    for failure in filter(None, (result.counterexample, result.exception)):
        program, *arguments = shlex.split(failure.command)
        assert program == "exact" and cli("", *arguments).status == 0


@pytest.mark.parametrize(
    "id, shown",
    [
        ("thm-4.1", "1672/1725"),
        ("cor-3.2-broad", "25/31"),
        ("sec-4.2-direction", "5843/6518"),
        ("ex-4.2-odds", "1181501036/77813585"),
        ("sec-4.4-dl-data", "1537013444441567/1373783164407999"),
        ("thm-4.2", '"2.9999999999'),
        ("ex-4.3-bd-limit", '"6.9999999999'),
        ("lem-4.2", '"4.0000'),
    ],
)
def test_the_command_shows_the_counterexample(id, shown, cli):
    assert shown in cli(verify(id).counterexample.command.removeprefix("exact"), "--json").out


def test_the_page_of_claims_is_current():
    fresh = claims_page([verify(id) for id in claims()])
    stale = "run: exact verify --markdown docs/claims.md"
    assert (DOCS / "claims.md").read_text(encoding="utf-8") == fresh, stale


def test_the_errata_name_every_flaw_of_the_paper():
    named = set(re.findall(r"`([\w.-]+)`", (DOCS / "errata.md").read_text(encoding="utf-8")))
    flawed = expecting(Verdict.FALSE, Verdict.MISPRINT, Verdict.HOLDS_WITH_HYPOTHESIS)
    assert {id for id in flawed if not claims()[id].ours} <= named
    assert {id for id in named if re.match(r"(thm|sec|ex|cor|lem|def|fig)-", id)} <= set(claims())

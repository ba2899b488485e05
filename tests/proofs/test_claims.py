"""Every claim, each as its own test."""

import re
import shlex
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import comb, factorial
from pathlib import Path

import pytest
from sympy.functions.combinatorial.numbers import stirling

from exact.results import readable
from proofs.catalogue import claims, verify
from proofs.checking.checker import check
from proofs.checking.claims import Verdict
from proofs.checking.outcomes import Method
from proofs.formal import statements
from proofs.markdown import claims_page
from proofs.pages import page
from proofs.verification import verify_all

pytestmark = pytest.mark.slow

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
def test_the_theorems_are_sketched_for_all_n(id):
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


def test_the_false_statements_are_six_errors():
    flawed = defaultdict(set)
    for id in expecting(Verdict.FALSE):
        flawed[verify(id).flaw, claims()[id].repeats].add(id)
    numbers = {"ex-4.2-odds", "ex-4.2-footnote-pattern", "sec-4.4-dl-data"}
    assert {key: ids for key, ids in flawed.items() if key[0]} == {
        ("error", None): {"thm-4.1", "thm-4.2", "sec-4.2-direction", *numbers},
        ("repeat", "thm-4.2"): {"thm-4.2-product", "thm-4.2-y2", "ex-4.3-bd-limit"},
        ("slip", None): {"thm-4.2-epsilon", "lem-4.2"},
        ("broad-reading", None): {
            "cor-3.2-broad",
            "sec-4.3-expected-bd",
            "sec-3.2-strict-reversal",
        },
    }


def test_theorem_4_1_has_its_telling_case():
    def perfect(cells, ones, rows):
        """The chance that rows thrown into cells at random leave no cell with both classes."""
        return sum(
            comb(cells, used)
            * factorial(used)
            * int(stirling(ones, used))
            * Fraction((cells - used) ** (rows - ones), cells**rows)
            for used in range(cells + 1)
        )

    def when_true(thetas, rival_cells):
        """The chance of ER = 0 for the truth, alone and together with a rival."""
        alone = together = 0
        for counts in product(range(11), repeat=len(thetas)):
            for classes in product((0, 1), repeat=len(thetas)) if sum(counts) == 10 else ():
                if not any(
                    label and not count for label, count in zip(classes, counts, strict=True)
                ):
                    chance, ones = Fraction(factorial(10), len(thetas) ** 10), 0
                    for theta, count, label in zip(thetas, counts, classes, strict=True):
                        chance *= (theta if label else 1 - theta) ** count / factorial(count)
                        ones += count * label
                    alone += chance
                    together += chance * perfect(rival_cells, ones, 10)
        return alone, together

    thetas = Fraction(3, 5), Fraction(2, 5)
    (simple, _), (complex_, both) = when_true(thetas, 4), when_true(thetas * 2, 2)
    ratio = simple * complex_ / both
    (telling,) = verify("thm-4.1").further_counterexamples
    assert telling.case == "N = 10, k′ = 2, pr = 3/5" and telling.found.endswith(readable(ratio))
    for text in (claims()["thm-4.1"].note, (DOCS / "errata.md").read_text(encoding="utf-8")):
        assert f"{float(ratio):.3f} at N = 10" in text


def test_a_step_that_cites_a_theorem_names_the_hypothesis_it_needs():
    cited = [
        (claims()[f"thm-{number}"].needs, link)
        for id, claim in claims().items()
        if not claim.ours
        for link in verify(id).unchecked_links
        for numbers in re.findall(r"Theorems? ((?:\d\.\d(?:, | and | to )?)+)", link)
        for number in re.findall(r"\d\.\d", numbers)
    ]
    assert sum(bool(needs) for needs, _ in cited) >= 4
    assert [link for needs, link in cited if needs and needs.text not in link] == []


@pytest.mark.parametrize("id", ["thm-5.2", "thm-5.3"])
def test_the_sketches_of_section_5_treat_pr_1_apart(id):
    (sketch,) = verify(id).own_evidence
    apart = [step.mechanical for step in sketch.steps if "at pr = 1," in step.what]
    assert apart.count(True) >= 2


def test_every_sketch_says_in_words_how_its_algebra_bears_on_the_statement():
    sketches = [verify(id) for id, claim in claims().items() if not claim.ours]
    assert [r.claim.id for r in sketches if r.is_sketch and len(r.unchecked_links) < 2] == []


def test_the_manual_lists_every_statement_in_coq():
    manual = (DOCS / "verifying.md").read_text(encoding="utf-8")
    assert [each.name for each in statements() if f"`{each.name}`" not in manual] == []


def test_the_page_of_claims_is_current():
    fresh = claims_page(verify_all(list(claims().values())))
    stale = "run: exact verify --markdown docs/claims.md --force"
    assert (DOCS / "claims.md").read_text(encoding="utf-8") == fresh, stale


def test_the_errata_name_every_flaw_of_the_paper():
    named = set(re.findall(r"`([\w.-]+)`", (DOCS / "errata.md").read_text(encoding="utf-8")))
    flawed = expecting(Verdict.FALSE, Verdict.MISPRINT, Verdict.HOLDS_WITH_HYPOTHESIS)
    assert {id for id in flawed if not claims()[id].ours} <= named
    assert {id for id in named if re.match(r"(thm|sec|ex|cor|lem|def|fig)-", id)} <= set(claims())

"""`exact verify --formal` exits 0 on the packaged proofs, and 1 on each kind of damage."""

import pytest

from exact import InputError
from proofs import formal

THEOREM = "Theorem ratio_ignores_other_models_proved : ratio_ignores_other_models R.\n"
PROOF = "Proof. by move=> space EV N i j v v' *; rewrite ratioE evaluation_ratioE. Qed."


def words(run):
    return " ".join(run.out.split())


def test_the_packaged_proofs_pass(cli, built, monkeypatch):
    monkeypatch.setenv("EXACT_COQ_CACHE", str(built.cache))
    run = cli("verify --formal thm-3.1 ex-3.3-order --json")
    proved, other = run.json["claims"]
    assert run.status == 0 and "formal" not in other
    assert proved["formal"]["theorems"] == ["theorem_3_1_proved"]
    assert proved["formal"]["checked"] is True and proved["formal"]["reused"] is True
    assert run.json["kernel"]["problems"] == [] and "Coherence" in run.json["kernel"]["reused"]


@pytest.mark.parametrize(
    "reused, said",
    [((), "accepted the proofs of all"), (("Rows", "Laws"), "on trust the proofs in 2")],
)
def test_a_reused_build_is_told_from_a_fresh_one(cli, coq, monkeypatch, reused, said):
    passed = formal.FormalCheck(formal.statements(), coq, (), 63, reused)
    monkeypatch.setattr(formal, "check", lambda: passed)
    text = words(cli("verify --formal thm-3.1 ex-3.3-order"))
    assert said in text and ("accepted" in text) != bool(reused)
    assert "Coq has no statement of ex-3.3-order" in text


def test_a_wrong_constant_exits_1(cli, built, mutated, monkeypatch):
    sources = mutated("Statements", "1672%:R / 1725%:R", "1673%:R / 1725%:R")
    monkeypatch.setenv("EXACT_COQ_SOURCES", str(sources))
    monkeypatch.setenv("EXACT_COQ_CACHE", str(built.cache))
    run = cli("verify --formal thm-4.1 --json")
    assert run.status == 1 and run.json["claims"][0]["formal"]["checked"] is False
    assert "Coq rejects ApparentError.v" in run.json["kernel"]["problems"][0]


@pytest.mark.parametrize(
    "module, old, new, problem",
    [
        ("Coherence", PROOF, "Proof. Admitted.", "Admitted is not allowed"),
        ("Coherence", "End Coherence.", "End Coherence.\nAxiom a : False.", "Axiom is not allowed"),
        ("Coherence", THEOREM + PROOF, "", "ratio_ignores_other_models_proved is missing"),
        ("Statements", "[thm-5.3]", "", "the statement theorem_5_3 is missing"),
    ],
    ids=["Admitted", "axiom", "deleted theorem", "deleted statement"],
)
def test_a_gap_exits_1(cli, coq, mutated, monkeypatch, module, old, new, problem):
    monkeypatch.setenv("EXACT_COQ_SOURCES", str(mutated(module, old, new)))
    run = cli("verify --formal thm-3.1")
    assert run.status == 1 and problem in words(run) and "FAILED" in run.out


def test_a_statement_without_a_proof_is_shown_as_unproved(cli, mutated, monkeypatch):
    monkeypatch.setenv("EXACT_COQ_SOURCES", str(mutated("Coherence", THEOREM + PROOF, "")))
    assert "ratio_ignores_other_models (UNPROVED)" in words(cli("verify def-3.1"))
    assert cli("verify def-3.1 --json").json["claims"][0]["formal"]["theorems"] == []


def test_an_error_of_the_engine_in_the_small_cases_exits_1(cli, coq, monkeypatch):
    def lost():
        raise InputError("no such score")

    monkeypatch.setattr(formal.audit, "small_cases", lost)
    run = cli("verify --formal thm-3.1 --figures")
    assert run.status == 1 and "no such score" in run.out

"""The formal check passes on the packaged proofs, and fails on each kind of damage."""

import re
from dataclasses import replace

import pytest

from exact import ExactError, Model, compare
from proofs.formal import INSTALL_COMMAND, check, compiler, examples, require_coq, toolchain
from proofs.formal.small_cases import disagreements, small_cases
from proofs.formal.sources import read_modules

FIRST_THEOREM = "Theorem ratio_ignores_other_models_proved : ratio_ignores_other_models R.\n"
FIRST_PROOF = "Proof. by move=> space EV N i j v v' *; rewrite ratioE evaluation_ratioE. Qed."


def only_problem(sources, cache=None):
    result = check(sources, cache)
    assert not result.passed
    (problem,) = result.problems
    return problem


def test_the_kernel_accepts_every_proof_and_the_engine_agrees(built):
    assert built.result.problems == ()
    assert built.result.passed
    assert built.result.reused == ()
    assert built.result.compared > 100
    assert built.result.at_full_size == 46


def test_a_wrong_constant_fails(built, mutated):
    sources = mutated("Statements", "1672%:R / 1725%:R", "1673%:R / 1725%:R")
    assert "Coq rejects ApparentError.v" in only_problem(sources, built.cache)


def test_a_wrong_last_digit_in_an_example_fails(built, mutated):
    sources = mutated(
        "ExampleStatements", "/ 691592802457679987392578125", "/ 691592802457679987392578126"
    )
    assert "Coq rejects Examples.v" in only_problem(sources, built.cache)


def test_an_engine_that_is_wrong_only_at_full_size_fails(built, monkeypatch):
    def stronger_with_five_parents(measure, first, second, n):
        if second.k == 5 and measure.name == "er":
            second = Model.symmetric(5, "0.8000001")
        return compare(measure, first, second, n)

    monkeypatch.setattr(examples, "compare", stronger_with_five_parents)
    problems = check(None, built.cache).problems
    assert len(problems) == 6
    assert problems[0].startswith("Coq and the engine differ on ER_ties at the scores 0, 0")


def test_an_admitted_proof_fails(coq, mutated):
    problem = only_problem(mutated("Coherence", FIRST_PROOF, "Proof. Admitted."))
    assert re.fullmatch(r"Coherence.v, line \d+: Admitted is not allowed", problem)


def test_an_added_axiom_fails_even_if_unused(coq, mutated):
    sources = mutated("Coherence", "End Coherence.", "End Coherence.\nAxiom anything : False.")
    assert "Axiom is not allowed" in only_problem(sources)


def test_a_hypothesis_outside_a_section_is_an_axiom(coq, tmp_path):
    with pytest.raises(compiler.RejectedError, match="local-declaration"):
        compiler.compile_module("Loose", "Hypothesis anything : False.", tmp_path)


def test_an_axiom_borrowed_from_a_library_fails(built, mutated):
    mutated("Coherence", "Section Coherence.", "Require Classical_Prop.\nSection Coherence.")
    detour = FIRST_PROOF.replace("by move", "by case: (Classical_Prop.classic True) => _; move")
    problem = only_problem(mutated("Coherence", FIRST_PROOF, detour), built.cache)
    assert "rest on assumptions" in problem and "classic" in problem


def test_a_deleted_theorem_fails(coq, mutated):
    problem = only_problem(mutated("Coherence", FIRST_THEOREM + FIRST_PROOF, ""))
    assert problem == "def-3.1: the theorem ratio_ignores_other_models_proved is missing"


def test_a_deleted_statement_fails(coq, mutated):
    problem = only_problem(mutated("Statements", "[thm-5.3]", ""))
    assert problem == "thm-5.3: the statement theorem_5_3 is missing"


def test_a_theorem_that_proves_something_else_fails(built, mutated):
    trivial = "Theorem corollary_3_2_proved : 1 = 1 :> R.\nProof. by []. Qed.\nLemma unused"
    sources = mutated("Coherence", "Theorem corollary_3_2_proved", trivial)
    assert "Coq rejects Audit.v" in only_problem(sources, built.cache)


def test_a_definition_that_is_not_the_engines_is_noticed(coq, built, mutated, tmp_path):
    modules = read_modules(mutated("Definitions", "minn (tally", "maxn (tally"))
    needed = {name: modules[name] for name in ("Definitions", "Rationals")}
    needed |= read_modules(None, coq.release.folder)
    reused = compiler.build(needed, tmp_path, built.cache, str(coq))
    assert reused == ["Rationals", "Compatibility"]
    cases = [case for case in small_cases() if "for a true model" in case.title][1:]
    (message,) = disagreements(cases, modules["Definitions"], tmp_path)
    assert message.startswith("Coq and the engine differ on the distribution of er")


def test_without_mathcomp_the_error_has_the_install_command(coq, monkeypatch):
    monkeypatch.setattr(toolchain, "_LIBRARIES", "From mathcomp Require no_such_library.\n")
    with pytest.raises(ExactError, match=f"MathComp is not installed.*{INSTALL_COMMAND}"):
        require_coq()


@pytest.mark.parametrize("change", [{"new": "no_such_lemma"}, {"later": "size"}])
def test_an_older_or_newer_mathcomp_exits_2(cli, coq, monkeypatch, change):
    monkeypatch.setattr(toolchain, "SUPPORTED", [replace(coq.release, **change)])
    run = cli("verify --formal thm-3.1")
    assert run.refused("MathComp that is installed", f"MathComp {coq.release.mathcomp}")

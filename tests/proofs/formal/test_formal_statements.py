"""What is read from the Coq sources without Coq."""

import re

import pytest

from exact import ExactError, InputError
from proofs.catalogue import claims
from proofs.checking.claims import Flaw, Verdict
from proofs.formal import INSTALL_COMMAND, check, statements
from proofs.formal.required import REQUIRED
from proofs.formal.sources import STATEMENT_MODULES, gaps, imports, read_modules


def test_every_numbered_claim_has_a_statement_with_a_proof():
    ids = set(claims())
    numbered = {each for each in ids if re.fullmatch(r"(thm|lem|cor|fact)-\d\.\d", each)}
    assert len(numbered) == 15
    assert numbered <= {statement.claim for statement in statements()} <= ids
    assert all(statement.has_proof for statement in statements())


def test_each_of_the_six_errors_is_refuted():
    refuted = {statement.claim for statement in statements() if statement.refutes}
    errors = {
        id
        for id, claim in claims().items()
        if claim.expect is Verdict.FALSE and claim.flaw is Flaw.ERROR
    }
    assert len(errors) == 6 and errors <= refuted


def test_an_example_comes_with_its_values_and_definitions_from_other_files():
    (statement,) = (each for each in statements() if each.claim == "ex-4.3-bd-limit-corrected")
    names = {text.split()[1] for text in statement.auxiliary}
    assert statement.stated_in == "ExampleStatements"
    assert {"example", "for_pairs", "BD_unequal", "BD_ratio"} <= names and "odds" not in names


def test_every_statement_is_required():
    required = {(claim, name) for claim, names in REQUIRED.items() for name in names}
    assert {(statement.claim, statement.name) for statement in statements()} == required


def test_a_statement_comes_with_its_words_and_the_definitions_it_needs():
    (statement,) = (each for each in statements() if each.claim == "thm-4.2")
    assert statement.refutes and statement.module == "Dirichlet"
    assert statement.summary == "R does not tend to the reciprocal of the printed product."
    assert statement.text.startswith("Definition theorem_4_2_is_false := ~ forall")
    assert statement.text.endswith("y')^-1.")
    names = [text.split()[1] for text in statement.auxiliary]
    assert names == ["printed_product", "noiseless_pair", "BD_ratio"]


def test_the_statements_rest_on_the_definitions_alone():
    modules = read_modules(None)
    for name in STATEMENT_MODULES:
        assert set(imports(modules[name])) <= {"Compatibility", "Definitions", *STATEMENT_MODULES}
    assert imports(modules["Definitions"]) == []


def test_a_theorem_in_a_comment_is_no_proof(mutated, monkeypatch):
    line = "Theorem theorem_4_3_proved : theorem_4_3 R."
    monkeypatch.setenv("EXACT_COQ_SOURCES", str(mutated("Dirichlet", line, f"(*\n{line}\n*)")))
    assert [each.name for each in statements() if not each.has_proof] == ["theorem_4_3"]


def test_nested_comments_hide_only_what_is_in_them():
    assert gaps("(* (* Axiom *)\n admit *) Parameter x : nat.") == [(2, "Parameter")]


def test_a_directory_without_coq_files_is_refused(tmp_path):
    with pytest.raises(InputError, match="no Coq files"):
        statements(tmp_path / "absent")


def test_without_coq_the_error_has_the_install_command(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ExactError, match=f"Coq is not installed.*{INSTALL_COMMAND}"):
        check()


@pytest.mark.parametrize("version", ["8.18.0", "8.2", "9.1.0"])
def test_another_coq_exits_2_and_names_the_supported_ones(cli, monkeypatch, tmp_path, version):
    for name in ("coqc", "coqdep"):
        (tmp_path / name).write_text(f"#!/bin/sh\necho {version} 4.14.1\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    run = cli("verify --formal thm-3.1")
    assert run.refused(f"Coq {version} is not", "8.16 with MathComp 1.15", "8.20 with MathComp 2.3")

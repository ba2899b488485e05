import subprocess
import sys
from dataclasses import replace
from functools import cache

import pytest

from proofs import catalogue, helman
from proofs.checking.checker import check
from proofs.checking.claims import Claim, Verdict, claim
from proofs.formal import INSTALL_COMMAND, statements


def test_json_follows_the_contract(cli):
    run = cli("verify thm-4.2 ex-4.1-unequal thm-4.2 --json")
    wrong, *_, sampled = run.json["claims"]
    assert run.status == 0
    assert (wrong["id"], wrong["verdict"], wrong["method"]) == ("thm-4.2", "false", "symbolic")
    assert wrong["correction"] == "thm-4.2-corrected" and wrong["counterexample"]["command"]
    assert [each["z"]["approx"][:4] for each in sampled["figures"]] == ["0.77", "1.73"]
    assert sampled["figures"][0]["value"]["approx"].startswith("6.34424")


@pytest.mark.parametrize("name", ["ex-4.2", "Example 4.2", "example4.2", "Ex. 4.2"])
def test_a_printed_number_gathers_its_errors(cli, name):
    document = cli("verify --json", name).json
    false = [each["id"] for each in document["claims"] if each["verdict"] == "false"]
    assert document["claims"][0]["id"] == "ex-4.2"
    assert false == ["ex-4.2-odds", "ex-4.2-footnote-pattern"]


def test_several_pages_open_with_their_verdicts(cli):
    opening = cli("verify ex-4.2").out.partition("ex-4.2 (Helman 2005)")[0]
    assert "ex-4.2-odds false error" in " ".join(opening.split())
    assert "2 distinct errors" in opening


def test_what_each_kind_of_name_gathers():
    def ids(*names):
        return [each.id for each in catalogue.claims_named(names)]

    assert ids("ex-4.2-odds") == ["ex-4.2-odds"]
    assert ids("Figure 1", "fig-1-log") == ["fig-1", "fig-1-log"]
    assert "ex-4.3-bd-limit" in ids("ex-4.3-bd")
    assert ids("Example 4.3") == ids("ex-4.3-bd", "ex-4.3-mdl")
    assert {"def-4.2", "ex-4.2-odds", "sec-4.2-direction"} < set(ids("Section 4.2"))
    assert {"lem-4.1", "thm-4.2"} < set(ids("sec-4.3"))
    assert "ex-3.3-digit" in ids("Section 3.3")


def test_a_page_tells_checked_steps_from_argued_ones(cli):
    lines = cli("verify thm-3.1").out.splitlines()
    assert lines[0] == "thm-3.1 (Helman 2005): holds-with-hypothesis; method: symbolic"
    assert {"argued", "checked", "Needs:", "Reproduce:"} <= {
        w for n in lines for w in n.split()[:1]
    }


def test_a_page_shows_the_formal_statement_and_every_unchecked_link(cli):
    text = " ".join(cli("verify thm-5.3").out.split())
    entry = cli("verify thm-5.3 --json").json["claims"][0]
    (statement,) = entry["formal"]["statements"]
    assert entry["formal"]["theorems"] == ["theorem_5_3_proved"]
    assert entry["sketch"] and not entry["formal"]["checked"]
    assert " ".join(statement["text"].split()) in text and "PSelect" in statement["text"]
    assert all(f"argued {link}" in text for link in entry["unchecked_links"])
    assert "sketch with checked algebra" in text and "kernel did not run this time" in text


def test_json_counts_the_errors_fairly(cli):
    document = cli("verify ex-4.2-odds thm-4.2-product ex-4.1-odds --json").json
    assert document["flaws"] == {"error": 1, "repeat": 1, "slip": 0, "broad-reading": 0}
    flaws = [(each["flaw"], each["repeats"]) for each in document["claims"]]
    assert flaws == [("error", None), ("repeat", "thm-4.2"), (None, None)]
    assert document["kernel"] is None
    assert ["formal" in each for each in document["claims"]] == [True, False, True]


def test_without_coq_only_formal_is_refused(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert cli("verify --formal thm-3.1").refused(INSTALL_COMMAND)
    assert cli("verify thm-3.1").status == 0


def test_a_claim_that_raises_lets_the_others_run(cli, monkeypatch):
    broken = claim("ex-4.1-odds", "A statement.")(lambda: 1 / 0)
    verify = catalogue.verify
    monkeypatch.setattr(
        catalogue, "verify", lambda id: check(broken) if id == broken.id else verify(id)
    )
    run = cli("verify ex-4.1-odds ex-4.2-odds --json")
    assert run.status == 1
    assert [each["verdict"] for each in run.json["claims"]] == ["undecided", "false"]
    assert "ZeroDivisionError" in run.json["claims"][0]["note"]


def test_a_module_that_cannot_be_loaded_is_one_undecided_claim(cli, monkeypatch, tmp_path):
    (tmp_path / "broken.py").write_text("from exact.measures import GONE\n")
    monkeypatch.setattr(helman, "__path__", [*helman.__path__, str(tmp_path)])
    for name in ("parts", "claims"):
        monkeypatch.setattr(catalogue, name, cache(getattr(catalogue, name).__wrapped__))
    run = cli("verify proofs.helman.broken ex-4.2-odds --json")
    assert run.status == 1 and "GONE" in run.json["claims"][0]["note"]
    assert [each["verdict"] for each in run.json["claims"]] == ["undecided", "false"]
    assert cli("verify ex-9.9").refused("proofs.helman.broken")


def test_latex_gets_the_table_even_with_ids(cli, tmp_path):
    assert cli("verify ex-4.2-odds --latex", tmp_path / "table.tex").status == 0
    assert "ex-4.2-odds & paper & false" in (tmp_path / "table.tex").read_text(encoding="utf-8")


@pytest.mark.slow
def test_without_ids_every_claim_has_a_row(cli):
    run = cli("verify")
    assert run.status == 0
    assert "6 distinct errors" in run.out and "kernel did not run this time" in run.out
    assert all(f"{each.theorem}: {each.summary}" in run.out for each in statements())
    assert set(catalogue.claims()) <= {line.split(" ")[0] for line in run.out.splitlines()}


def test_the_list_checks_nothing(cli, monkeypatch):
    monkeypatch.delattr(catalogue, "verify")
    assert [c["id"] for c in cli("verify --list --json").json["claims"]] == list(catalogue.claims())
    assert "Theorem 4.2" in cli("verify --list").out


def test_figures_and_files(cli, tmp_path):
    table, page = tmp_path / "figures.csv", tmp_path / "claims.md"
    run = cli("verify ex-4.3-bd-rare --figures --csv", table, "--markdown", page)
    assert "2,614 / 7.1" in run.out and "45.166910" in table.read_text(encoding="utf-8")
    assert "within-sampling-error" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "spoil", [lambda c: replace(c, expect=Verdict.FALSE), lambda c: Claim(c.id, c.statement)]
)
def test_a_surprise_or_an_undecided_claim_exits_1(cli, monkeypatch, spoil):
    monkeypatch.setattr(catalogue, "verify", lambda id: check(spoil(catalogue.claims()[id])))
    run = cli("verify ex-4.1-odds")
    assert run.status == 1 and "NOT AS EXPECTED" in run.out


def test_bad_input(cli, tmp_path):
    assert cli("verify tmh-4.2").refused("'tmh-4.2'", "thm-4.2")
    assert cli("verify", "Example 4.9").refused("'Example 4.9'", "--list")
    assert cli("verify nothing").refused("--list")
    assert cli("verify", "").refused("--list")
    assert cli("verify --list --formal").refused("--list")
    assert cli("verify --list --figures").refused("--list")
    assert cli("verify --markdown", tmp_path / "absent" / "claims.md").refused("folder")


def test_help_imports_nothing_heavy():
    script = "import sys, proofs.command; print({'sympy', 'flint', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"

import subprocess
import sys
from dataclasses import replace

import pytest

from proofs import catalogue
from proofs.checking.checker import check
from proofs.checking.claims import Claim, Verdict


def test_json_follows_the_contract(cli):
    run = cli("verify thm-4.2 ex-4.1-unequal thm-4.2 --json")
    wrong, sampled = run.json["claims"]
    assert run.status == 0
    assert (wrong["id"], wrong["verdict"], wrong["method"]) == ("thm-4.2", "false", "symbolic")
    assert wrong["correction"] == "thm-4.2-corrected" and wrong["counterexample"]["command"]
    assert [each["z"]["approx"][:4] for each in sampled["figures"]] == ["0.77", "1.73"]
    assert sampled["figures"][0]["value"]["approx"].startswith("6.34424")


def test_a_page_tells_checked_steps_from_argued_ones(cli):
    lines = cli("verify thm-3.1").out.splitlines()
    assert lines[0] == "thm-3.1 (Helman 2005): holds-with-hypothesis; method: symbolic"
    assert {"argued", "checked", "Needs:", "Reproduce:"} <= {
        w for n in lines for w in n.split()[:1]
    }


def test_without_ids_every_claim_has_a_row(cli):
    run = cli("verify")
    assert run.status == 0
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
    assert cli("verify thm4.2").refused("'thm4.2'", "thm-4.2")
    assert cli("verify nothing").refused("--list")
    assert cli("verify", "").refused("--list")
    assert cli("verify --list --figures").refused("--list")
    assert cli("verify --markdown", tmp_path / "absent" / "claims.md").refused("folder")


def test_help_imports_nothing_heavy():
    script = "import sys, proofs.command; print({'sympy', 'flint', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"

"""`exact verify FILE.py`."""

from pathlib import Path

import pytest

HEAD = """
import sympy
from proofs import POSITIVE, AtMost, Equal, Less, Sign, claim
p = sympy.Symbol("p")
"""


def verified(cli, tmp_path, body, over="{'n': (1, 2, 3)}"):
    path = tmp_path / "mine.py"
    path.write_text(
        f"{HEAD}@claim('thm-4.2', 'Mine.', over={over})\ndef mine(n):\n    return {body}"
    )
    return cli("verify --json", path)


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("Sign('it', p**n - (1 - p) ** n, POSITIVE)", "holds"),
        ("Less('it', p ** (n + 1), p**n)", "holds"),
        ("Equal('it', (1 - p) * sum(p**i for i in range(n)), 1 - p**n)", "holds"),
        ("AtMost('it', sympy.Rational(1, 4), p**n)", "false"),
        ("Equal('it', [p * (p + n)], [p**2 + n * p])", "undecided"),
        ("Sign('it', sympy.exp(p), POSITIVE)", "undecided"),
    ],
)
def test_a_users_claim_gets_a_verdict(cli, tmp_path, body, verdict):
    done = verified(cli, tmp_path, body)
    (found,) = done.json["claims"]
    assert (found["verdict"], found["source"], done.status) == (
        verdict,
        "yours",
        verdict != "holds",
    )
    assert "formal" not in found  # The paper's claim of that id lends it no proof.
    if verdict == "false":
        assert "N = 3" in str(found["counterexample"]) and "mine.py" in str(found["counterexample"])


@pytest.mark.parametrize(("text", "words"), [("x = (", "SyntaxError"), ("x = 1", "no claim")])
def test_a_file_without_claims_is_refused(cli, tmp_path, text, words):
    (tmp_path / "mine.py").write_text(text)
    assert cli("verify", tmp_path / "mine.py").refused(words)


def test_a_claim_that_is_false_as_expected_passes(cli):
    done = cli("verify --json", Path(__file__).parents[2] / "docs" / "examples" / "my_claims.py")
    assert (done.status, [each["verdict"] for each in done.json["claims"]]) == (
        0,
        ["holds", "false"],
    )


def test_a_bare_inequality_is_pointed_to_a_step(cli, tmp_path):
    run = verified(cli, tmp_path, "p <= 1")
    assert run.status == 1 and "AtMost" in run.out

import shlex
import subprocess
import sys
import venv
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def test_the_documented_program_is_right(cli):
    program = shlex.join([sys.executable, str(EXAMPLES / "k2_program.py")])
    run = cli("check --json --command", program)
    (k2,) = run.json["scores"]
    assert (run.status, k2["score"], k2["verdict"], k2["smallest"]) == (0, "k2", "right", None)
    assert (run.json["name"], run.json["version"]) == ("my-k2", "1.0")
    assert "exhaustive" in run.json["method"]


def test_a_faulty_adapter_leaves_a_test_that_fails_until_it_is_mended(cli, tmp_path):
    run = cli("check --json --scripts", tmp_path / "out", EXAMPLES / "faulty_adapter.py")
    (k2,) = run.json["scores"]
    assert (run.status, k2["verdict"], k2["changes_winner"]) == (1, "wrong", True)
    assert (k2["smallest"]["rows"], k2["smallest"]["expected"]["exact"]) == ([[0, 0]], "-1*ln(2)")
    script = tmp_path / "out" / "test_k2.py"
    alone = [sys.executable, "-I", "-S", script]
    assert b"AssertionError" in subprocess.run(alone, capture_output=True).stderr
    mended = script.read_text().replace("len({row[-1] for row in rows})", "cardinalities[-1]")
    script.write_text(mended)
    assert subprocess.run(alone).returncode == 0


def test_an_adapter_may_print_refuse_and_raise(cli, tmp_path):
    adapter = tmp_path / "adapter.py"
    adapter.write_text(
        "SCORES = ['k2', 'll']\n"
        "def local_score(score, *rest):\n"
        "    print('noise')\n"
        "    raise NotImplementedError('later') if score == 'k2' else KeyError(3)\n"
    )
    found = cli("check --json", adapter).json["scores"]
    outcomes = [(each["verdict"], each["smallest"]["message"]) for each in found]
    assert outcomes == [("refused", "later"), ("crashed", "KeyError: 3")]
    run = cli("check --json -m k2", adapter)
    assert (run.status, run.json["outcome"]) == (3, "inconclusive")


def test_a_script_replaces_only_what_the_program_wrote(cli, tmp_path):
    theirs, other = tmp_path / "test_k2.py", tmp_path / "test_bic.py"
    theirs.write_text("mine\n")
    other.write_text("mine too\n")
    asked = "check --scripts", tmp_path, EXAMPLES / "faulty_adapter.py"
    assert cli(*asked).refused("test_k2.py", "--force")
    assert theirs.read_text() == "mine\n"
    assert cli(*asked, "--force").status == cli(*asked).status == 1
    assert "def test_k2" in theirs.read_text()
    assert other.read_text() == "mine too\n"


@pytest.mark.parametrize(
    "value", ["__import__('sibling').VALUE", "VALUE", "len(open(__file__ + '.txt').read())"]
)
def test_a_script_finds_what_lies_beside_the_adapter(cli, tmp_path, value):
    adapter = tmp_path / "adapter.py"
    (tmp_path / "sibling.py").write_text("VALUE = 42\n")
    (tmp_path / "adapter.py.txt").write_text("x" * 42)
    imports = "from sibling import VALUE\n" if value == "VALUE" else ""
    adapter.write_text(f"{imports}SCORES = ['k2']\ndef local_score(*_): return {value}\n")
    assert cli("check --scripts", tmp_path / "out", adapter).status == 1
    run = subprocess.run([sys.executable, "-I", tmp_path / "out/test_k2.py"], capture_output=True)
    assert b"AssertionError: 42" in run.stderr


def test_an_adapter_is_decoded_as_python_decodes_it(cli, tmp_path):
    adapter = tmp_path / "adapter.py"
    text = "SCORES = ['k2']\n\ndef local_score(*_): return len('é')\n"
    adapter.write_bytes(text.encode("latin-1"))
    assert cli("check", adapter).refused("UTF-8")
    adapter.write_bytes(f"# coding: latin-1\n{text}".encode("latin-1"))
    assert cli("check --scripts", tmp_path / "out", adapter).status == 1
    run = subprocess.run([sys.executable, tmp_path / "out/test_k2.py"], capture_output=True)
    assert b"AssertionError: 1" in run.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the interpreter is not under bin")
def test_an_absent_library_gets_a_line_on_installing_it(cli, tmp_path, monkeypatch):
    venv.create(tmp_path, symlinks=True)
    assert cli("check pgmpy --interpreter", tmp_path / "bin" / "python").refused("pip", "[pgmpy]")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert cli("check bnlearn").refused("r-bnlearn")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "either"),
        (["pgmpy", "--command", "x"], "either"),
        (["weka"], "unknown library 'weka'"),
        (["absent.py"], "no adapter file"),
        (["--command", ""], "empty"),
        (["--command", "'open"], "cannot read"),
        (["--command", "./no-such-program"], "cannot run"),
        (["pgmpy", "--timeout", "0"], "timeout"),
        (["pgmpy", "--scripts", __file__], "folder"),
        ([EXAMPLES / "faulty_adapter.py", "-m", "bic"], "no score 'bic'"),
        ([EXAMPLES / "cooper-herskovits.csv"], "unknown library"),
    ],
)
def test_bad_input(cli, arguments, words):
    assert cli("check", *arguments).refused(words)

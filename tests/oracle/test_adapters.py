"""The real libraries. No test needs one to stay broken: a fault must only be reproducible."""

import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from exact.errors import MissingExtraError
from exact.oracle import check
from exact.oracle.checking import tables

pytestmark = pytest.mark.slow


def needs(module):
    return pytest.mark.skipif(find_spec(module) is None, reason=f"{module} is not installed")


@pytest.fixture
def few_cases(monkeypatch):
    """The tiniest tables, and one wider one that tells a graph prior from a constant."""
    kept = [c for c in tables.cases(0) if len(c.rows) <= 2 or (c.child, len(c.rows)) == (3, 4)]
    monkeypatch.setattr(tables, "cases", lambda seed: kept)


def assert_first_fault_reproduces(result, interpreter, folder):
    for example in [f.smallest for f in result.scores if f.is_fault][:1]:
        script = folder / example.script_name
        script.write_text(example.script)
        run = subprocess.run([interpreter, script], capture_output=True, text=True)
        assert run.returncode == 1
        assert "AssertionError" in run.stderr or "is not TRUE" in run.stderr


@pytest.mark.parametrize(
    ("library", "sound"),
    [
        pytest.param("pgmpy", ["ll", "aic", "bic"], marks=needs("pgmpy")),
        pytest.param("pyagrum", ["ll", "aic", "bic", "k2", "bdeu"], marks=needs("pyagrum")),
        pytest.param("causal-learn", [], marks=needs("causallearn")),
        pytest.param("scikit-learn", ["er", "xer"], marks=needs("sklearn")),
    ],
)
def test_a_python_adapter_runs_its_library(library, sound, few_cases, tmp_path):
    result = check(library)
    assert result.version
    assert not any(result[score].is_fault for score in sound)
    for found in result.scores:
        assert found.verdict != "crashed"
        assert found.failed + found.refused < found.asked
    assert_first_fault_reproduces(result, sys.executable, tmp_path)


@pytest.mark.skipif(shutil.which("Rscript") is None, reason="R is not installed")
def test_the_r_adapter_runs_bnlearn(few_cases, tmp_path):
    try:
        result = check("bnlearn")
    except MissingExtraError as absence:
        pytest.skip(str(absence))
    assert {result[score].verdict for score in ("ll", "bic", "k2", "bdeu", "bds")} == {"right"}
    assert_first_fault_reproduces(result, "Rscript", tmp_path)


@pytest.mark.parametrize(
    ("library", "sound"),
    [
        pytest.param("pgmpy", "cpdag d-separated best/bic fit/bdeu sample", marks=needs("pgmpy")),
        pytest.param(
            "pyagrum", "climb/k2 query/lazy-propagation fit/k2 sample-given", marks=needs("pyagrum")
        ),
        pytest.param("causal-learn", "cpdag equivalent distance", marks=needs("causallearn")),
        pytest.param(
            "bnlearn",
            "cpdag tree climb/bic fit/bdeu sample sample-given",
            marks=pytest.mark.skipif(shutil.which("Rscript") is None, reason="R is not installed"),
        ),
    ],
)
def test_an_adapter_answers_the_other_checks(library, sound, few_cases, tmp_path):
    try:
        result = check(library, what="graphs,search,networks", cases=12)
    except MissingExtraError as absence:
        pytest.skip(str(absence))
    assert {result[name].verdict for name in sound.split()} == {"right"}
    for failure in [each.smallest for each in result.checks if each.smallest][:2]:
        script = tmp_path / failure.script_name
        script.write_text(failure.script)
        interpreter = "Rscript" if library == "bnlearn" else sys.executable
        assert subprocess.run([interpreter, script], capture_output=True).returncode == 1

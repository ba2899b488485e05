import json
import math
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from exact.errors import InputError
from exact.oracle import Case, check
from exact.oracle.cases import SCORES
from exact.oracle.checking.protocol import DECLARABLE
from exact.reports import document
from exact.reports.conformance import page
from exact.reports.json_values import json_text
from tests.oracle import reference

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])


def checked(plant, timeout=60, **declared):
    program = [sys.executable, "-m", "tests.oracle.planted", plant, json.dumps(declared)]
    return check(command=program, timeout=timeout)


def finding(*arguments, **options):
    return checked(*arguments, **options).scores[0]


def test_a_right_implementation_is_cleared_on_every_score():
    result = checked("right")
    assert {f.score: f.verdict for f in result.scores} == dict.fromkeys(SCORES, "right")
    assert result.passed
    assert all(f.asked > 500 and f.smallest is None for f in result.scores)


@pytest.mark.parametrize("plant", ["wide-doubled", "three-parents"])
def test_a_term_on_wide_tables_alone_is_no_graph_prior(plant):
    found = finding(plant, kinds=["graph prior"])
    assert (found.verdict, found.conventions) == ("wrong", ())


def test_null_fields_count_as_absent():
    assert finding("null-fields").verdict == "right"


def test_the_tolerance_is_1e_5_nats():
    assert finding("within-tolerance").verdict == "right"
    shifted = finding("past-tolerance")
    assert (shifted.verdict, shifted.changes_winner) == ("wrong", False)


@pytest.mark.parametrize(
    ("plant", "kinds", "words"),
    [
        ("negated", ["sign"], "negated"),
        ("bits", ["log base"], "bits"),
        ("negated-base-10", ["sign", "log base"], "10"),
        ("deviance", ["sign"], "−2"),
        ("aic-in-bits", ["log base", "penalty unit"], "one bit"),
        ("mdl-as-bic", ["sign", "log base", "graph prior"], "nats"),
        ("fixed-prior", ["prior size"], "always 7"),
        ("graph-prior", ["graph prior"], "parents"),
        ("prior-on-columns", ["graph prior"], "up to 2 nats"),
        ("ties-first", ["tie rule"], "first class"),
        ("ties-last", ["tie rule"], "last class"),
        ("ties-won", ["tie rule"], "as correct"),
        ("ties-lost", ["tie rule"], "as an error"),
        ("accuracy", ["unit", "sign"], "share"),
    ],
)
def test_a_convention_is_named_and_is_no_fault(plant, kinds, words):
    result = checked(plant, kinds=[kind for kind in kinds if kind in DECLARABLE])
    (found,) = result.scores
    assert (found.verdict, found.failed, result.passed) == ("other-convention", 0, True)
    assert [difference.kind for difference in found.conventions] == kinds
    assert words in repr(result)


@pytest.mark.parametrize(
    "plant",
    [
        "too-many-parameters",
        "rewards-parents",
        "always-zero",
        "enormous",
    ],
)
def test_a_fault_is_not_excused_as_a_convention(plant):
    result = checked(plant, kinds=DECLARABLE)
    assert (result.scores[0].verdict, result.scores[0].conventions) == ("wrong", ())
    assert json.loads(json_text(document(result)))["scores"][0]["smallest"]["rows"] == [[0, 0]]


@pytest.mark.parametrize(
    ("plant", "kind", "kept"),
    [
        ("ignores-alpha", "prior size", []),
        ("steep-prior", "graph prior", []),
        ("aic-in-bits", "penalty unit", ["log base"]),
        ("mdl-as-bic", "graph prior", ["sign", "log base"]),
        ("ties-first", "tie rule", []),
    ],
)
def test_a_convention_that_can_change_the_winner_fails_unless_declared(plant, kind, kept):
    result = checked(plant, kinds=[other for other in DECLARABLE if other != kind])
    (found,) = result.scores
    assert (found.verdict, result.outcome, found.changes_winner) == ("wrong", "failed", True)
    assert [difference.kind for difference in found.undeclared] == [kind]
    assert [difference.kind for difference in found.conventions] == kept
    assert f'declare "{kind}"' in repr(result)


@pytest.mark.parametrize(
    ("plant", "declared", "verdict", "words"),
    [
        ("forty-two", {"reason": "rough"}, "wrong", "needs a bound"),
        ("forty-two", {"reason": "rough", "bound": 1e9}, "wrong", "too large for any bound"),
        ("rounded", {"reason": "two decimals"}, "wrong", "needs a bound"),
        ("rounded", {"reason": "two decimals", "bound": 0.004}, "wrong", "past their bounds"),
        ("rounded", {"bound": 0.005}, "wrong", "should return"),
        ("rounded", {"reason": "two decimals", "bound": "inf"}, "crashed", "no finite number"),
    ],
)
def test_an_approximation_needs_a_reason_and_a_bound_that_holds(plant, declared, verdict, words):
    result = checked(plant, **declared)
    assert (result["k2"].verdict, result.passed) == (verdict, False)
    assert words in " ".join(result["k2"].details())


def test_a_few_right_answers_among_refusals_are_inconclusive():
    result = checked("one-row-only")
    assert (result["k2"].verdict, result.outcome, result.passed) == (
        "refused",
        "inconclusive",
        False,
    )


@pytest.mark.parametrize(("plant", "verdict"), [("dies-late", "crashed"), ("drifts", "wrong")])
def test_a_failure_that_needs_earlier_requests_blames_no_table(plant, verdict):
    result = checked(plant)
    found = result["k2"]
    assert (found.verdict, found.smallest, result.passed) == (verdict, None, False)
    assert found.lapse.answer.turn >= 100
    assert found.lapse.fresh.value == pytest.approx(float(found.lapse.question.expected))
    assert json.loads(json_text(document(result)))["scores"][0]["lapse"]["turn"] >= 100


def test_a_program_that_prints_without_end_is_stopped_and_told_so():
    assert "printed over 16 MB without answering" in finding("floods").smallest.answer.message


def test_only_a_declared_approximation_is_approximate():
    assert finding("rounded").verdict == "wrong"
    declared = checked("rounded", reason="two decimals", bound=0.005)
    assert (declared["k2"].verdict, declared.passed) == ("approximate", True)
    assert 0.004 < declared["k2"].largest_error <= 0.005
    assert finding("within-tolerance", reason="needlessly modest").verdict == "right"


@pytest.mark.parametrize(
    ("plant", "unit"), [("empty-cell", 1), ("empty-cell-in-bits", math.log(2))]
)
def test_a_fault_comes_with_its_smallest_table_and_a_changed_winner(plant, unit):
    found = finding(plant)
    assert found.verdict == "wrong"
    assert found.smallest.question.case == Case((2, 3), [(0, 0)], [0])
    assert found.smallest.should_return == pytest.approx(math.log(1 / 3) / unit)
    first, second = (
        reference.score("k2", q.case.cardinalities, q.case.rows, q.case.parents)
        for q in (found.upset.first, found.upset.second)
    )
    assert first > second
    assert (found.upset.exact, found.upset.reported) == ("first", "second")


@pytest.mark.parametrize(
    ("plant", "rows", "cardinalities"), [("long-tables", 9, (2, 2)), ("many-states", 1, (2, 128))]
)
def test_a_fault_of_larger_tables_is_shrunk(plant, rows, cardinalities):
    case = finding(plant).smallest.question.case
    assert (len(case.rows), case.cardinalities) == (rows, cardinalities)


@pytest.mark.skipif(sys.platform == "win32", reason="the script is for a POSIX shell")
def test_the_script_of_a_command_repeats_the_wrong_answer():
    example = finding("empty-cell").smallest
    run = subprocess.run(["sh", "-c", example.script], capture_output=True, text=True, check=True)
    assert json.loads(run.stdout.splitlines()[-1]) == {"value": example.answer.value}


@pytest.mark.parametrize(
    ("plant", "verdict", "passed", "words"),
    [
        ("nan", "non-finite", False, "nan"),
        ("refuses", "refused", True, "two classes only"),
        ("raises", "crashed", False, r"IndexError \x1b"),
        ("chatters", "crashed", False, "debugging"),
    ],
)
def test_an_answer_that_is_no_number(plant, verdict, passed, words):
    result = checked(plant)
    assert (result["k2"].verdict, result.passed) == (verdict, passed)
    assert result["k2"].smallest.question.case == Case((2, 3), [(0, 0)], [])
    assert words in repr(result)


def test_the_check_goes_on_after_the_program_dies():
    result = checked("dies")
    assert (result["k2"].verdict, result["ll"].verdict) == ("crashed", "right")
    assert "status 7" in result["k2"].smallest.answer.message


def test_a_program_that_hangs_is_ended():
    before = set(psutil.Process().children())
    found = finding("hangs", timeout=0.2)
    assert found.verdict == "crashed"
    assert "within 0.2 s" in found.smallest.answer.message
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("hello", "greeting"),
        ('{"protocol": 1, "scores": ["k2"], "conventions": {"k2": "tie rule"}}', "lists of kinds"),
        ('{"protocol": 1, "scores": ["k2"], "conventions": {"k2": [{}]}}', "choose from"),
        ('{"protocol": 3, "scores": ["k2"]}', "protocol 3"),
        ('{"protocol": 1, "scores": []}', "at least one score"),
        ('{"protocol": 1, "scores": ["k3"]}', "unknown score 'k3'"),
        ('{"protocol": 1, "scores": ["k2"], "approximations": ["k2"]}', "approximations"),
    ],
)
def test_a_bad_greeting_is_bad_input(line, words):
    with pytest.raises(InputError, match=words):
        check(command=[sys.executable, "-c", f"print({line!r})"])


def test_a_program_that_fails_to_start_says_why():
    with pytest.raises(InputError, match=r"status 1.*no licence"):
        check(command=[sys.executable, "-c", "raise SystemExit('no licence')"])


def test_the_conformance_page_marks_faults_only():
    text = page([checked("empty-cell"), checked("bits")])
    assert "| `k2` | **wrong** | other-convention |" in text
    assert "log base: 2" in text

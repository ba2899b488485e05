"""Answers for every strength at once, against the numeric ones; and `prove`."""

import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import (
    InputError,
    Model,
    compare,
    distribution,
    greedy,
    joint,
    penalties,
    plot,
    prove,
    select,
)
from exact.values.algebra.algebraic import Algebraic
from exact.values.algebra.piecewise import upper_envelope
from exact.values.algebra.polynomials import Polynomial, expression_text, value_at
from tests import cases
from tests.command_reference import REFERENCE, RUNS

P = sympy.Symbol("p")
HALF = sympy.Rational(1, 2)
strengths = st.fractions("1/2", 1, max_denominator=60).filter(lambda p: 0.5 < p < 1)
few = settings(max_examples=12)


def at(entry, p):
    return entry(p) if callable(entry) else entry.subs(P, p)


def models(p, ks):
    return [Model.symmetric(k, p) for k in ks]


@few
@given(
    st.sampled_from(["er", "xer", "k2", "bic", "bd0", "likelihood"]),
    st.integers(1, 5),
    st.sampled_from([((1, 2), 0), ((3, 1), 0), ((2, 2), 1)]),
    st.sampled_from(["1/2", "1/3"]),
    strengths,
)
def test_regret_and_penalties_are_the_numeric_ones(name, n, sizes, prior, p):
    (ks, shared), measure = sizes, cases.measure(name)
    asked = {"n": n, "shared": 0 if measure.uses_theta else shared, "prior": prior}
    general, single = (compare(measure, *models(x, ks), **asked).coherence() for x in (P, p))
    assert general.regret(p) == single.regret
    assert single.coherent or not general.coherent
    if measure.uses_theta:
        return
    general, single = (penalties(measure, *models(x, ks), **asked) for x in (P, p))
    for field in "raw", "penalized", "best_rule":
        assert at(getattr(general, field), p) == getattr(single, field)
    assert shared or general.ceiling(p) == single.ceiling
    assert {name: at(chance, p) for name, chance in general.criteria.items()} == single.criteria
    assert all(best == single.best for on, best in general.best if p in on)


@given(st.lists(st.lists(st.integers(-4, 4), max_size=4), min_size=1, max_size=5), strengths)
def test_the_envelope_names_the_highest_polynomials(coefficients, p):
    polynomials = list(map(Polynomial, coefficients))
    values, envelope = (
        [value_at(each, p) for each in polynomials],
        list(upper_envelope(polynomials)),
    )
    ends = [end for on, _ in envelope for end in (on.lower, on.upper)]
    assert (ends[0], ends[-1], ends[1:-1:2]) == (Fraction(1, 2), 1, ends[2::2])
    for on, leaders in envelope:
        assert p not in on or leaders == [i for i, each in enumerate(values) if each == max(values)]


@few
@given(st.sampled_from(["er", "xer", "bdeu", "bic", "likelihood"]), st.integers(1, 5), strengths)
def test_selection_and_greedy_search_are_the_numeric_ones(name, n, p):
    general, single = (
        select(name, Model.symmetric(2, x), models(x, (1, 3)), [2, n], [2, 7], 9, miss=True).rows
        for x in (P, p)
    )
    for ours, theirs in zip(general, single, strict=True):
        assert [at(chance, p) for chance in ours[3:6]] == list(theirs[3:6])
    if name != "likelihood":
        truths = (Model.of([x, x * x]) for x in (P, p))
        general, single = (greedy(name, each, min(n, 3), 3, max_parents=2) for each in truths)
        assert [(*each[:2], at(each[2], p)) for each in general.outcomes] == list(single.outcomes)
        assert at(general.p_true, p) == single.p_true


def test_the_documented_polynomial_and_leaders(cli):
    (row,) = cli("select -m er -n 3 --truth 1 --rival 2 --pr p -w 2 --json").json["rows"]
    assert row["s"] == {"exact": "(144*p**2 - 144*p + 85)/128", "approx": None}
    found = cli("select -m xer,bdeu -n 4 --truth 2 --rival 1 --pr p -w 2 --digits 12 --json").json
    first, second = found["leaders"]
    assert (first["measures"], second["measures"]) == (["xer"], ["bdeu"])
    assert first["upper"] == second["lower"] and first["upper"]["approx"] == "0.789445837559"
    assert first["upper"]["polynomial"] == ["11", "-70", "93", "-46", "23"]


def test_a_symbol_is_refused_where_the_chance_is_no_polynomial():
    with pytest.raises(InputError, match="order of the scores"):
        select("likelihood", Model.symmetric(1, P), Model.symmetric(1, "4/5"), 3, 2)
    with pytest.raises(InputError, match="not a probability"):
        select("er", Model.of([P, 2 * P]), Model.symmetric(1, P), 3, 2)
    with pytest.raises(InputError, match="exact chances"):
        greedy("k2", Model.symmetric(1, P), 3, 3, method="sampled")


def test_sympy_reads_a_piecewise_value(cli):
    found = cli("coherence -m er -n 6 --models 1 3 --pr p --json").json["regret"]
    regret = compare("er", *models(P, (1, 3)), 6).coherence().regret
    assert found["approx"] is None and "CRootOf" in found["exact"]
    for p in Fraction(51, 100), Fraction(3, 4), Fraction(99, 100):
        assert (
            sympy.parse_expr(found["exact"]).subs(P, p) == regret(p) == sympy.S(regret).subs(P, p)
        )
    assert pickle.loads(pickle.dumps(regret)) == regret


def test_a_long_integer_is_written_out():
    assert expression_text(P / 10**5000 + 1).endswith("/1" + "0" * 5000)


@pytest.mark.parametrize("run", [run for run in RUNS if "--pr 4/5" in run or "--pr 0.7" in run])
def test_every_command_takes_a_symbol_or_says_why_not(run, cli, monkeypatch):
    monkeypatch.chdir(REFERENCE.parent / "examples")
    done = cli(run.replace("--pr 4/5", "--pr p").replace("--pr 0.7", "--pr p") + " --json")
    assert done.refused("") if done.status else done.json["method"] == "symbolic"


@pytest.mark.parametrize(
    "result",
    [
        lambda: distribution("er", Model.symmetric(1, P), 3),
        lambda: compare("er", *models(P, (1, 2)), 2),
        lambda: select("xer,bdeu", *models(P, (2, 1)), 4, 2),
        lambda: greedy("k2", Model.symmetric(1, P), 3, 3),
        lambda: joint("er", *models(P, (1, 2)), 2),
        lambda: compare("er", *models(P, (1, 3)), 4).coherence(),
        lambda: penalties("er", *models(P, (1, 3)), 4),
    ],
)
def test_a_symbolic_result_is_typeset_and_drawn(result):
    found = result()
    assert r"p^{2}" in found.report().latex() and r"\(" in found._repr_html_()
    assert plot(found).axes[0].get_xlim() == (0.5, 1)


def test_a_true_statement_shows_its_factors():
    proof = prove(P**2 + (1 - P) ** 2 > HALF)
    assert proof.holds and proof.counterexample is None
    assert str(proof.difference) == "(2*p - 1)**2/2"
    assert not prove(P**2 + (1 - P) ** 2 > HALF, between=(0, 1))
    assert prove(sympy.Eq((P**2 - 1) / (P - 1), P + 1))


def test_a_counterexample_is_a_fraction_if_any_is():
    assert prove(P**2 > 1 - P).counterexample == Fraction(4, 7)
    point = prove((2 * P**2 - 1) ** 2 > 0).counterexample
    assert isinstance(point, Algebraic) and point.coefficients == (-1, 0, 2)
    assert prove((2 * P**2 - 1) ** 2 >= 0)


def test_a_statement_fails_where_it_divides_by_zero():
    assert prove(1 / (4 * P - 3) ** 2 > 0).counterexample == Fraction(3, 4)
    assert prove(sympy.Eq((16 * P**2 - 9) / (4 * P - 3), 4 * P + 3)).counterexample == Fraction(
        3, 4
    )


@given(
    st.lists(st.integers(-9, 9), min_size=2, max_size=5),
    st.sampled_from(["<", "<=", "!="]),
    strengths,
)
def test_a_verdict_agrees_with_any_one_strength(coefficients, relation, p):
    statement = sympy.Rel(sum(c * P**at for at, c in enumerate(coefficients)), 0, relation)
    point = prove(statement).counterexample
    if point is None:
        assert statement.subs(P, p)
    elif isinstance(point, Fraction):
        assert not statement.subs(P, point)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (P > 0.5, "float"),
        (sympy.log(P) < 0, "no polynomial"),
        (sympy.sqrt(2) * P < 2, "rational coefficients"),
        (sympy.Symbol("q") > P, "several: p, q"),
        (P == 1, "sympy.Eq"),
        ("p > 0", "one sympy relation"),
        ((P > 0) & (P < 2), "one sympy relation"),
        ((P + 1) ** 10**9 > 0, "limits"),
    ],
)
def test_what_cannot_be_decided_is_refused(statement, words):
    with pytest.raises(InputError, match=words):
        prove(statement)

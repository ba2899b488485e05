"""Ties the Coq definitions to the engine: both compute the same quantities, and must agree.

Coq sums over every dataset, row by row, so the cases have three rows at most.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from exact import Model, compare, distribution, select
from proofs.formal.evaluation import evaluate
from proofs.formal.sources import LIBRARY, defined_names

# A model is given by the chance of class 1 in each of its cells.
Thetas = tuple[str, ...]
SIMPLE: Thetas = ("3/5", "2/5")
COMPLEX: Thetas = ("3/5", "2/5", "2/5", "3/5")
LOPSIDED: Thetas = ("2/3", "1/5")
NOISELESS: Thetas = ("1", "0")
COMMON: Thetas = ("1", "1", "1", "0")
REVERSED: Thetas = ("0", "0", "0", "1")

_PREAMBLE = f"""From Coq Require Import ZArith.
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From {LIBRARY} Require Import Definitions Rationals Compatibility.
"""


@dataclass(frozen=True)
class SmallCase:
    """`term` is a list of rationals in Coq, and `expected` is the engine's value of each."""

    title: str
    term: str
    expected: tuple[Fraction, ...]


def small_cases() -> Iterator[SmallCase]:
    """Each score's distributions and evaluation ratios, a posterior, and S(W) with PSelect(W)."""
    for coq, measure, pair in (
        ("likelihood", "likelihood", ("9/25", "6/25")),
        ("ER", "er", ("0", "0")),
        ("XER", "xer", ("1", "0")),
        (f"(BD {_rational(1)})", "bdeu", ("5/12", "1/4")),
        ("BD0", "bd0", ("1/2", "1/4")),
    ):
        yield _distribution(coq, measure, [LOPSIDED], 3)
        yield _distribution(coq, measure, [LOPSIDED, COMPLEX], 2)
        yield _ratios(coq, measure, SIMPLE, COMPLEX, 2, pair)
    yield _ratios("BD0", "bd0", NOISELESS, NOISELESS, 3, ("1/4", "1/4"))
    # Example 3.1 has one row, so these are at its full size.
    yield _ratios("likelihood", "likelihood", COMMON, REVERSED, 1, ("1", "1"))
    yield _distribution("likelihood", "likelihood", [COMMON, REVERSED], 1)
    yield _distribution("likelihood", "likelihood", [COMMON, COMMON], 1)
    yield _posterior(LOPSIDED, SIMPLE, 2, Fraction(1, 3))
    yield _selection(SIMPLE, SIMPLE, 2, 3)
    yield _selection(SIMPLE, COMPLEX, 2, 2)
    yield _selection(NOISELESS, NOISELESS, 3, 2)
    yield _success("BD0", "bd0", LOPSIDED, SIMPLE, 2, 3)


def disagreements(cases: list[SmallCase], definitions: str, directory: Path) -> list[str]:
    """One message for each of `cases` on which Coq and the engine differ.

    `definitions` is the text of Definitions.v, which is already compiled in `directory`.
    """
    # MathComp's sums and products compute only once they are exposed and unlocked.
    unfold = f"cbv beta delta [{' '.join(defined_names(definitions))}]; rewrite ?unlock"
    terms = [f"map parts ({case.term})" for case in cases]
    messages = []
    for case, values in zip(cases, evaluate(terms, _PREAMBLE, directory, unfold), strict=True):
        if tuple(values) != case.expected:
            messages.append(
                f"Coq and the engine differ on {case.title}: Coq has {', '.join(map(str, values))}"
                f" and the engine {', '.join(map(str, case.expected))}"
            )
    return messages


def _distribution(coq: str, measure: str, models: list[Thetas], n: int) -> SmallCase:
    """The last of `models` is scored, and the first is true."""
    truth = Model.of(models[0]) if models[1:] else None
    chances = distribution(measure, Model.of(models[-1]), n, truth=truth)
    event = f"scores {_space(models)} {coq} {len(models) - 1} v"
    return _case(
        f"the distribution of {measure} for a {'true' if truth is None else 'random'} model",
        f"[seq chance {_space(models)} 0 {n} ({event}) | v <- {_rationals(chances)}]",
        chances.values(),
    )


def _ratios(
    coq: str, measure: str, first: Thetas, second: Thetas, n: int, scores: tuple[str, str]
) -> SmallCase:
    one, other = _model(first), _model(second)
    v, w = map(_rational, scores)
    return _case(
        f"the evaluation ratios of {measure} at N = {n}",
        f"[:: ratio {coq} {n} {one} {other} {v} {w}; ratio {coq} {n} {other} {one} {w} {v}]",
        compare(measure, Model.of(first), Model.of(second), n).ratios(*scores),
    )


def _posterior(first: Thetas, second: Thetas, n: int, prior: Fraction) -> SmallCase:
    """The posterior of `first`, given that it has ER = 0 and `second` has ER = 1."""
    space, priors = _space([first, second]), _rationals([prior, 1 - prior])
    event = f"fun d => scores {space} ER 0 {_rational(0)} d && scores {space} ER 1 {_rational(1)} d"
    comparison = compare("er", Model.of(first), Model.of(second), n, prior=prior)
    return _case(
        "a posterior",
        f"[:: posterior {space} (nth {_rational(0)} {priors}) 0 {n} ({event})]",
        [comparison.row(0, 1).posterior],
    )


def _selection(truth: Thetas, rival: Thetas, n: int, q: int) -> SmallCase:
    """Every W in a space of `q` models."""
    selection = select("likelihood", Model.of(truth), Model.of(rival), n, range(1, q + 1), q)
    contest = f"{_space([truth] + [rival] * (q - 1))} 0 (iota 1 rivals) {n}"
    return _case(
        f"S(W) and PSelect(W) among {q} models at N = {n}",
        f"flatten [seq [:: success {contest}; PSelect {contest}] | rivals <- iota 0 {q}]",
        (value for row in selection.rows for value in (row.s, row.p_select)),
    )


def _success(coq: str, measure: str, truth: Thetas, rival: Thetas, n: int, w: int) -> SmallCase:
    """S(W) for a measure whose high scores are good."""
    (row,) = select(measure, Model.of(truth), Model.of(rival), n, [w]).rows
    return _case(
        f"S({w}) under {measure}",
        f"[:: success_by {coq} {_space([truth] + [rival] * (w - 1))} 0 (iota 1 {w - 1}) {n}]",
        [row.s],
    )


def _case(title: str, term: str, expected: Iterable[object]) -> SmallCase:
    return SmallCase(title, term, tuple(Fraction(str(value)) for value in expected))


def _space(models: Iterable[Thetas]) -> str:
    return _list(map(_model, models))


def _model(thetas: Thetas) -> str:
    return f"(@Model rationals {Model.of(thetas).k} (nth {_rational(0)} {_rationals(thetas)}))"


def _rationals(values: Iterable[object]) -> str:
    return _list(map(_rational, values))


def _rational(value: object) -> str:
    top, bottom = Fraction(str(value)).as_integer_ratio()
    return f"(fraction {top} {bottom} : rationals)"


def _list(terms: Iterable[str]) -> str:
    return f"[:: {'; '.join(terms)}]"

"""Finds the convention that best explains a program's answers.

Floats only propose a convention here. Whether an answer then agrees with it is decided by Arb.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from flint import arb

from exact.measures import HIGHER, named
from exact.oracle.cases import Case
from exact.oracle.checking.conventions import (
    ERROR_COUNTS,
    Convention,
    Difference,
    Shape,
    exceeds_tolerance,
    fixed_conventions,
    nats,
    shape,
    with_prior_size,
)
from exact.oracle.checking.protocol import Question
from exact.values import ball

Values: TypeAlias = Mapping[Question, float]

# A program that is wrong everywhere matches some convention on a few tables by accident.
_LEAST_SHARE_MATCHED = 0.2
_NEAR = 0.05
_MOST_SMALL_COLUMNS = 3
# A fitted convention matches many answers by construction, so it must explain nearly all.
_LEAST_SHARE_FITTED = 0.95


def infer_convention(score: str, values: Values) -> Convention:
    """The simplest convention that explains every answer, or else the one that explains most."""
    fixed = fixed_conventions(score)
    if not values:
        return fixed[0]
    matched = []
    for convention in fixed:
        matched.append(_share_matched(convention, values))
        if matched[-1] == 1:
            return convention
    credible = []
    for convention, share in zip(fixed, matched, strict=True):
        near = _share_near(convention, values)
        if not convention.differences or share > _LEAST_SHARE_MATCHED or near > 1 / 2:
            credible.append((share, near, convention))
    for convention in _fitted(score, fixed, values):
        if (share := _share_matched(convention, values)) > _LEAST_SHARE_FITTED:
            credible.append((share, 0, convention))
    return max(credible, key=lambda entry: entry[:2])[2]


def _share_matched(convention: Convention, values: Values) -> float:
    errors = (convention.error(*answer) for answer in values.items())
    return 1 - sum(map(exceeds_tolerance, errors)) / len(values)


def _share_near(convention: Convention, values: Values) -> float:
    return statistics.fmean(
        math.isclose(float(convention.predicted(question)), value, rel_tol=_NEAR)
        for question, value in values.items()
    )


def _fitted(score: str, fixed: list[Convention], values: Values) -> list[Convention]:
    if score in ERROR_COUNTS:
        return []
    sized = [
        with_prior_size(convention, alpha)
        for convention in fixed
        if "alpha" in named(score).options and (alpha := _prior_size(convention, values))
    ]
    priors = (_with_graph_prior(score, convention, values) for convention in (*fixed, *sized))
    return [*sized, *filter(None, priors)]


def _prior_size(convention: Convention, values: Values) -> Fraction | None:
    """In a cell of two classes, a second row like the first has chance (α/2 + 1)/(α + 1)."""
    by_case = {q.case: convention.in_our_terms(q, value) for q, value in values.items()}
    one, two = (by_case.get(Case((2, 2), ((0, 0),) * times, ())) for times in (1, 2))
    if one is None or two is None:
        return None
    chance = math.exp(min(float(two - one), 0))
    if not 1 / 2 < chance < 1:
        return None
    return Fraction(2 * (1 - chance) / (2 * chance - 1)).limit_denominator(1000)


def _with_graph_prior(score: str, convention: Convention, values: Values) -> Convention | None:
    """A term that depends on the numbers of columns and parents alone, if it can be a prior."""
    residues: defaultdict[Shape, list[float]] = defaultdict(list)
    for question, value in values.items():
        residue = convention.in_our_terms(question, value) - ball(convention.target(question))
        residues[shape(question.case)].append(float(residue))
    terms = {key: _agreed_term(found) for key, found in residues.items()}
    direction = 1 if named(score).better is HIGHER else -1
    rewards = any(direction * term > 0 and exceeds_tolerance(term) for term in terms.values())
    # A prior shows on the small tables too. A term on the few wide ones alone is a fault.
    small = [term for (columns, _), term in terms.items() if columns <= _MOST_SMALL_COLUMNS]
    if rewards or not any(map(exceeds_tolerance, small)):
        return None
    if not any(exceeds_tolerance(term - small[0]) for term in terms.values()):
        return None
    largest = max(abs(float(term * nats(score))) for term in terms.values())
    detail = f"a term of up to {largest:.3g} nats that depends only on how many parents and columns"
    prior = Difference("graph prior", detail)
    return replace(convention, differences=(*convention.differences, prior), graph_prior=terms)


def _agreed_term(residues: list[float]) -> arb:
    """The residue that most tables of one shape have, or 0 if they disagree."""
    median = arb(statistics.median_low(residues))
    agreeing = sum(not exceeds_tolerance(median - residue) for residue in residues)
    return median if 2 * agreeing > len(residues) else arb(0)

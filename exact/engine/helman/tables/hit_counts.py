"""Binomial closed forms for the likelihood of a model whose θ takes the values pr and 1 − pr.

A hit is a row whose class has probability pr in its cell. The truth hits with probability pr.
A rival with as many cells of each kind hits with probability 1/2, whatever the labels.
"""

from fractions import Fraction

from flint import fmpz, fmpz_mat, fmpz_poly

from exact.engine.helman.tables.score_tables import ScoreTable, TableQuestion
from exact.engine.helman.tables.weights import WeightScale
from exact.measures import LIKELIHOOD
from exact.models import Model
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.rates import work
from exact.values import Value
from exact.values.symbolic import Theta


def has_closed_form(question: TableQuestion) -> bool:
    if question.measure.cell_score is not LIKELIHOOD.cell_score:
        return False
    pr, cells = _strength(question.model), dict(question.model.groups)
    two_valued = set(cells) <= {pr, 1 - pr}
    return two_valued and (question.scaling is not None or cells.get(1 - pr) == cells[pr])


def closed_form_cost(question: TableQuestion, n: int) -> Cost:
    scaling = WeightScale.of(question.model, n)
    bits = n * (2 * scaling.scale.bit_length() + scaling.bits)
    return work(n * (300 + bits / 2), fraction=n, weight_digit=n * bits**1.3)


def hit_table(question: TableQuestion) -> ScoreTable:
    """The table, with one column. For a symbolic model, the levels are the hit counts."""
    n, pr, scaling = question.n, _strength(question.model), question.scaling
    miss, hit = scaling.class_weights(pr) if scaling else (1, 1)
    by_hits = (fmpz_poly([miss, hit]) ** n).coeffs()
    by_hits += [fmpz(0)] * (n + 1 - len(by_hits))
    levels: list[Value] = []
    weights: list[fmpz] = []
    for level, weight in zip(_levels(pr, n), by_hits, strict=True):
        if levels and levels[-1] == level:
            weights[-1] += weight
        elif weight:
            levels.append(level)
            weights.append(weight)
    if isinstance(pr, Fraction) and pr < 1 - pr:
        levels, weights = levels[::-1], weights[::-1]
    return ScoreTable(tuple(levels), fmpz_mat(len(levels), 1, weights), (miss + hit) ** n)


def _strength(model: Model) -> Theta:
    return model.groups[0][0]


def _levels(pr: Theta, n: int) -> list[Fraction]:
    if not isinstance(pr, Fraction):
        return [Fraction(hits) for hits in range(n + 1)]
    if pr == 1:
        return [Fraction(0)] * n + [Fraction(1)]
    levels, odds = [(1 - pr) ** n], pr / (1 - pr)
    for _ in range(n):
        checkpoint()
        levels.append(levels[-1] * odds)
    return levels

"""The general engine: products and powers of exponential generating functions.

A series lists, for each number of rows, a sparse polynomial whose exponents are keys and whose
coefficients are integer weights. Products are binomial convolutions, and high powers come from
J. C. P. Miller's recurrence (Knuth 1997, section 4.7).
"""

from collections.abc import Mapping, Sequence
from math import comb
from typing import TypeAlias

from flint import fmpz_mpoly, fmpz_mpoly_ctx

from exact.engine.helman.tables.cell_groups import CellGroup, Columns
from exact.engine.helman.tables.weights import Weight
from exact.runtime.budget import checkpoint
from exact.runtime.progress import track

Series: TypeAlias = list[fmpz_mpoly]

_RING = fmpz_mpoly_ctx.get(("z",), "lex")
# Up to this power, plain products are smaller than the recurrence's terms before they cancel.
_LARGEST_PLAIN_POWER = 4


def polynomial(weights: Mapping[int, Weight]) -> fmpz_mpoly:
    return _RING.from_dict({(exponent,): w for exponent, w in weights.items() if w})


def terms(poly: fmpz_mpoly) -> list[tuple[int, Weight]]:
    return [(int(exponent), w) for (exponent,), w in zip(poly.monoms(), poly.coeffs(), strict=True)]


def sparse_columns(groups: Sequence[CellGroup], n: int, bound: int | None) -> Columns:
    """The weights of all datasets of n rows whose total key is at most `bound`."""
    cut = None if bound is None else polynomial({(bound + 1) * (n + 1): 1})
    columns: Columns = {}
    for exponent, weight in terms(product_series(_cell_factors(groups), [n], cut)[0]):
        key, ones = divmod(exponent, n + 1)
        columns.setdefault(key, {})[ones] = weight
    return columns


def by_class_count(groups: Sequence[CellGroup], given_labels: bool) -> list[list[fmpz_mpoly]]:
    """[rows][ones]: the weights by key of all datasets, or of those with one vector of labels."""
    stride, tables = len(groups[0].keys), []
    for rows, coefficient in enumerate(product_series(_cell_factors(groups), range(stride))):
        weights: list[dict[int, Weight]] = [{} for _ in range(rows + 1)]
        for exponent, weight in terms(coefficient):
            key, ones = divmod(exponent, stride)
            weights[ones][key] = weight // comb(rows, ones) if given_labels else weight
        tables.append(list(map(polynomial, weights)))
    return tables


def _cell_factors(groups: Sequence[CellGroup]) -> list[tuple[Series, int]]:
    """Each cell's series and its power. An exponent is key·(N + 1) + the rows of class 1."""

    def coefficient(group: CellGroup, rows: int) -> fmpz_mpoly:
        weights = {}
        for ones, key in enumerate(group.keys[rows]):
            if key is not None:
                weight = comb(rows, ones) * group.one**ones * group.zero ** (rows - ones)
                weights[key * len(group.keys) + ones] = weight
        return polynomial(weights)

    return [([coefficient(g, rows) for rows in range(len(g.keys))], g.count) for g in groups]


def product_series(
    factors: Sequence[tuple[Series, int]], wanted: Sequence[int], cut: fmpz_mpoly | None = None
) -> Series:
    """The `wanted` coefficients of ∏ series^power, modulo the monomial `cut`."""
    n = len(factors[0][0]) - 1
    plain: list[Series] = []
    for series, power in factors:
        if series[0].is_zero():  # No cell may be empty, so more than n cells are impossible.
            plain += [series] * min(power, n + 1)
        elif power <= _LARGEST_PLAIN_POWER:
            plain += [series] * power
        else:
            plain.append(_power(series, power, cut))
    total = plain[0]
    for done, series in enumerate(plain[1:], 2):
        degrees = track(wanted if done == len(plain) else range(n + 1), "multiplying cells")
        total = [
            _convolved(series, total, [comb(rows, j) for j in range(rows + 1)], cut)
            for rows in degrees
        ]
    return total if len(plain) > 1 else [total[rows] for rows in wanted]


def _power(series: Series, power: int, cut: fmpz_mpoly | None) -> Series:
    """G = F^power for F(0) = 1, by Miller's recurrence, which follows from G′F = power·F′G.

    Its cost barely depends on `power`.
    """
    result = [series[0]]
    for rows in track(range(1, len(series)), "multiplying cells"):
        factors = [power * comb(rows - 1, j - 1) - comb(rows - 1, j) for j in range(1, rows + 1)]
        result.append(_convolved(series, result, [0, *factors], cut))
    return result


def _convolved(
    left: Series, right: Series, factors: list[int], cut: fmpz_mpoly | None
) -> fmpz_mpoly:
    """Σ_j factors[j]·left[j]·right[rows − j], where j runs from 0 to rows."""
    rows, total = len(factors) - 1, polynomial({})
    for j in range(rows, -1, -1):
        if factors[j] and left[j] and right[rows - j]:
            checkpoint()
            term = (left[j] * factors[j]) * right[rows - j]
            total += term if cut is None else term % cut
    return total

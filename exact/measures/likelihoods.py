"""The likelihood, its maximum, and the criteria that penalize that maximum."""

import math
from fractions import Fraction

from exact.errors import InputError, argument
from exact.measures.definition import HIGHER, LOWER, Cell, Context, additive, product
from exact.measures.terms import CountLogCount, Split
from exact.values import Factored, Value, factored_product, ln, log2, power


@product("likelihood", better=HIGHER, uses_theta=True, unit="probability")
def likelihood(cell: Cell) -> Factored:
    """∏ θ_c^n_c: the probability of the labels under the model's own θ (Helman 2005)."""
    return factored_product(map(power, cell.theta, cell.counts))


def best_fit(cell: Cell) -> Factored:
    """The probability of the labels under the cell's own frequencies."""
    by_class = factored_product(power(count, count) for count in cell.counts if count)
    return by_class / power(cell.total, cell.total)


def _aic_penalty(context: Context) -> int:
    return -context.parameters


def _bic_penalty(context: Context) -> Value:
    return -Fraction(context.parameters, 2) * ln(context.n)


def _table_bits(context: Context) -> Value:
    return Fraction(context.parameters, 2) * log2(context.n)


def _features(context: Context) -> int:
    if context.features is None:
        raise InputError(f"an MDL score needs the number of features: give {argument('features')}")
    if context.features < context.k:
        raise InputError(f"{context.k} parents cannot be chosen from {context.features} features")
    return context.features


def _model_bits(context: Context) -> Value:
    features = _features(context)
    return log2(features) + log2(math.comb(features, context.k)) + _table_bits(context)


def _lam_bacchus_bits(context: Context) -> Value:
    return context.k * log2(_features(context)) + _table_bits(context)


def fit_split(_: Context) -> Split:
    """The logarithm of `best_fit`, as Σ n_c ln n_c − t ln t."""
    return Split(CountLogCount(), CountLogCount())


def _bits_split(_: Context) -> Split:
    return Split(CountLogCount(negative_bits=True), CountLogCount(negative_bits=True))


@product("ml", better=HIGHER, unit="probability", split=fit_split)
def maximum_likelihood(cell: Cell) -> Factored:
    """∏ (n_c/t)^n_c: the likelihood at its maximum (Fisher 1922)."""
    return best_fit(cell)


@additive("ll", better=HIGHER, unit="nats", split=fit_split)
def log_likelihood(cell: Cell) -> Value:
    """Σ n_c ln(n_c/t): the logarithm of the maximum likelihood (Fisher 1922)."""
    return ln(best_fit(cell))


@additive("aic", better=HIGHER, model_term=_aic_penalty, unit="nats", split=fit_split)
def aic(cell: Cell) -> Value:
    """ll − p, for p free parameters (Akaike 1974)."""
    return ln(best_fit(cell))


@additive("bic", better=HIGHER, model_term=_bic_penalty, unit="nats", split=fit_split)
def bic(cell: Cell) -> Value:
    """ll − (p/2) ln N, for p free parameters (Schwarz 1978)."""
    return ln(best_fit(cell))


@additive(
    "mdl",
    better=LOWER,
    model_term=_model_bits,
    options=("features",),
    unit="bits",
    split=_bits_split,
)
def mdl(cell: Cell) -> Value:
    """log2 F + log2 C(F, k) + (p/2) log2 N − log2 ml (Friedman and Goldszmidt 1996)."""
    return log2(1 / best_fit(cell))


@additive(
    "mdl-lb",
    better=LOWER,
    model_term=_lam_bacchus_bits,
    options=("features",),
    unit="bits",
    split=_bits_split,
)
def mdl_lam_bacchus(cell: Cell) -> Value:
    """k log2 F + (p/2) log2 N − log2 ml: parents coded as by Lam and Bacchus (1994)."""
    return log2(1 / best_fit(cell))

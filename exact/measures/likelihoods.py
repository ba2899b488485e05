"""The likelihood, its maximum, and the criteria that penalize that maximum."""

import math
from fractions import Fraction

from exact.errors import InputError
from exact.measures.definition import HIGHER, LOWER, Cell, Context, additive, product
from exact.values import Factored, Value, factored_product, ln, log2, power


@product("likelihood", better=HIGHER, uses_theta=True, unit="probability")
def likelihood(cell: Cell) -> Factored:
    """The probability of the labels under the model's own θ."""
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
        raise InputError("an MDL score needs the number of features: give --features F")
    if context.features < context.k:
        raise InputError(f"{context.k} parents cannot be chosen from {context.features} features")
    return context.features


def _model_bits(context: Context) -> Value:
    features = _features(context)
    return log2(features) + log2(math.comb(features, context.k)) + _table_bits(context)


def _lam_bacchus_bits(context: Context) -> Value:
    return context.k * log2(_features(context)) + _table_bits(context)


@product("ml", better=HIGHER, unit="probability")
def maximum_likelihood(cell: Cell) -> Factored:
    return best_fit(cell)


@additive("ll", better=HIGHER, unit="nats")
def log_likelihood(cell: Cell) -> Value:
    return ln(best_fit(cell))


@additive("aic", better=HIGHER, model_term=_aic_penalty, unit="nats")
def aic(cell: Cell) -> Value:
    return ln(best_fit(cell))


@additive("bic", better=HIGHER, model_term=_bic_penalty, unit="nats")
def bic(cell: Cell) -> Value:
    return ln(best_fit(cell))


@additive("mdl", better=LOWER, model_term=_model_bits, options=("features",), unit="bits")
def mdl(cell: Cell) -> Value:
    return log2(1 / best_fit(cell))


@additive("mdl-lb", better=LOWER, model_term=_lam_bacchus_bits, options=("features",), unit="bits")
def mdl_lam_bacchus(cell: Cell) -> Value:
    return log2(1 / best_fit(cell))

"""A product from its exact logarithm."""

import math
from fractions import Fraction
from itertools import accumulate

from exact.values.enclosure import Enclosure, certify
from exact.values.factored import Factored
from exact.values.logsum import Value, ball

MAX_EXACT_DIGITS = 10_000
# Large factors may still cancel, so a product somewhat past the limit is multiplied out to see.
_MAX_TRIED_DIGITS = 20 * MAX_EXACT_DIGITS


def product_of_log(log: Value, digits: int) -> Fraction | Enclosure:
    """The product whose logarithm is `log`. One too long to write is certified to `digits` digits.

    >>> from exact.values import ln
    >>> product_of_log(ln(Fraction(3, 4)), 5)
    Fraction(3, 4)
    """
    # The logarithm's terms are the product's factors after cancelling.
    terms = () if isinstance(log, Fraction) else log.terms
    lengths = accumulate(abs(int(n)) * math.log10(base) for base, n in terms)
    if all(so_far <= _MAX_TRIED_DIGITS for so_far in lengths):
        exact = Factored({base: int(n) for base, n in terms}).fraction()
        if max(exact.numerator, exact.denominator) < 10**MAX_EXACT_DIGITS:
            return exact
    return certify(lambda: ball(log).exp(), digits)

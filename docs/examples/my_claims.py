"""Two claims for `exact verify my_claims.py`."""

import sympy

from exact import Model, compare
from proofs import Less, Verdict, claim

p = sympy.Symbol("p")


def odds(n, errors):
    """For one parent against two, when both models make so many errors on n rows."""
    return compare("er", Model.symmetric(1, p), Model.symmetric(2, p), n).odds(errors, errors)


@claim("perfect-ties", "A tie without errors favours the simpler model.", over={"n": range(2, 9)})
def perfect_ties(n):
    return Less("1 < the odds", 1, odds(n, 0))


@claim(
    "all-ties",
    "Every tie favours the simpler model.",
    over={"n": range(2, 9), "errors": lambda n: range(n // 2 + 1)},
    expect=Verdict.FALSE,
)
def all_ties(n, errors):
    return Less("1 < the odds", 1, odds(n, errors))

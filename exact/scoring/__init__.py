"""How a family is scored and two scores are compared, for every route and every rule.

Each measure is turned into a *merit*: a score that adds over cells and families, and is better
when higher. docs/method.md proves the bounds on rounding.
"""

"""Every score, slowly and from its first definition. It shares no code with `exact`."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product


def score(name, cardinalities, rows, parents, alpha=1):
    """A Fraction for the products and the error counts, and a float for the rest."""
    r, q, n = cardinalities[-1], math.prod(cardinalities[p] for p in parents), len(rows)
    cells = {}
    for row in rows:
        cells.setdefault(tuple(row[p] for p in parents), []).append(row[-1])
    cells = list(cells.values())
    fit, penalty = math.prod(map(best_fit, cells)), q * (r - 1)
    features = len(cardinalities) - 1

    def urns(prior):
        return math.prod(urn(labels, r, Fraction(prior)) for labels in cells)

    return {
        "ll": lambda: ln(fit),
        "aic": lambda: ln(fit) - penalty,
        "bic": lambda: ln(fit) - penalty / 2 * math.log(n),
        "mdl": lambda: (
            math.log2(features * math.comb(features, len(parents)))
            + penalty / 2 * math.log2(n)
            - ln(fit) / math.log(2)
        ),
        "k2": lambda: urns(1),
        "bdj": lambda: urns(Fraction(1, 2)),
        "bdeu": lambda: urns(Fraction(alpha) / (q * r)),
        "bds": lambda: urns(Fraction(alpha) / (len(cells) * r)),
        "fnml": lambda: fit / math.prod(all_fits(r, len(labels)) for labels in cells),
        "qnml": lambda: fit * all_fits(q, n) / all_fits(q * r, n),
        "er": lambda: Fraction(sum(len(c) - max(map(c.count, c)) for c in cells)),
        "xer": lambda: sum(held_out_errors(labels, r) for labels in cells),
    }[name]()


def reported(name, cardinalities, rows, parents, alpha=1):
    """The score as a library reports it: a float, and a product as its logarithm."""
    value = score(name, cardinalities, rows, parents, alpha or 1)
    return ln(value) if name in ("k2", "bdj", "bdeu", "bds", "fnml", "qnml") else float(value)


def ln(fraction):
    return math.log(fraction.numerator) - math.log(fraction.denominator)


def urn(labels, r, prior):
    """Predict each label from those before it."""
    chance, seen = Fraction(1), Counter()
    for place, label in enumerate(labels):
        chance *= (seen[label] + prior) / (place + r * prior)
        seen[label] += 1
    return chance


def best_fit(labels):
    return math.prod(Fraction(n, len(labels)) ** n for n in Counter(labels).values())


@cache
def all_fits(states, n):
    """Small cases list every sequence; larger ones climb from two states by the recurrence."""
    if states**n <= 256:
        return sum(map(best_fit, product(range(states), repeat=n)))
    two = sum(math.comb(n, j) * j**j * (n - j) ** (n - j) for j in range(n + 1))
    low, high = Fraction(1), Fraction(two, n**n)
    for r in range(1, states - 1):
        low, high = high, high + Fraction(n, r) * low
    return high


def held_out_errors(labels, r, credit=lambda label, leaders: Fraction(1, len(leaders))):
    errors = Fraction(0)
    for label, times in Counter(labels).items():
        rest = list(labels)
        rest.remove(label)
        votes = [rest.count(state) for state in range(r)]
        leaders = [state for state in range(r) if votes[state] == max(votes)]
        errors += times * (1 - (credit(label, leaders) if label in leaders else 0))
    return errors

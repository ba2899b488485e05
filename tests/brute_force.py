"""The slow, obvious reference: every dataset row by row, and every score from its formula.

Nothing here comes from the package. A model is its list of θ, and a logarithmic score is the
pair (a, x) that stands for a + log(x)/2.
"""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import product

FEATURES = 7
ALPHA = Fraction(3, 2)


def symmetric(k, pr):
    return [pr if bin(cell).count("1") % 2 == 0 else 1 - pr for cell in range(2**k)]


def sequential(rows, prior):
    """The labels' probability, each predicted from the earlier rows of its cell."""
    chance = Fraction(1)
    for index, (cell, label) in enumerate(rows):
        earlier = [other for where, other in rows[:index] if where == cell]
        chance *= (earlier.count(label) + prior) / (len(earlier) + 2 * prior)
    return chance


def error(rows, hold_out):
    total = Fraction(0)
    for index, (cell, label) in enumerate(rows):
        voters = rows[:index] + rows[index + 1 :] if hold_out else rows
        lead = voters.count((cell, label)) - voters.count((cell, 1 - label))
        total += 0 if lead > 0 else 1 if lead < 0 else Fraction(1, 2)
    return total


def best_fit(rows):
    sizes = Counter(cell for cell, _ in rows)
    return math.prod(Fraction(rows.count(row), sizes[row[0]]) for row in rows)


@cache
def normalizer(states, n):
    """The best fits of all sequences of n values, summed by how often the first value occurs."""
    if states == 1 or n == 0:
        return Fraction(1)
    return sum(
        math.comb(n, h) * Fraction(h**h * (n - h) ** (n - h), n**n) * normalizer(states - 1, n - h)
        for h in range(n + 1)
    )


def factorized_nml(rows, r=2):
    sizes = Counter(cell for cell, _ in rows)
    return best_fit(rows) / math.prod(normalizer(r, size) for size in sizes.values())


def pure_limit(rows):
    cells = {cell for cell, _ in rows}
    return Fraction(1, 2 ** len(cells)) if len(set(rows)) == len(cells) else Fraction(0)


def score(name, rows, thetas):
    q, n = len(thetas), len(rows)
    k = q.bit_length() - 1
    formulas = {
        "likelihood": lambda: math.prod(thetas[c] if y else 1 - thetas[c] for c, y in rows),
        "er": lambda: error(rows, hold_out=False),
        "xer": lambda: error(rows, hold_out=True),
        "bd0": lambda: pure_limit(rows),
        "bdeu": lambda: sequential(rows, ALPHA / (2 * q)),
        "k2": lambda: sequential(rows, Fraction(1)),
        "bdj": lambda: sequential(rows, Fraction(1, 2)),
        "ml": lambda: best_fit(rows),
        "fnml": lambda: factorized_nml(rows),
        "qnml": lambda: best_fit(rows) * normalizer(q, n) / normalizer(2 * q, n),
        "ll": lambda: (0, best_fit(rows) ** 2),
        "aic": lambda: (-q, best_fit(rows) ** 2),
        "bic": lambda: (0, best_fit(rows) ** 2 / n**q),
        "mdl": lambda: (0, (FEATURES * math.comb(FEATURES, k) / best_fit(rows)) ** 2 * n**q),
        "mdl-lb": lambda: (0, (FEATURES**k / best_fit(rows)) ** 2 * n**q),
    }
    return formulas[name]()


def joint(scorer, truth, rival, n, shared=0):
    """{(truth's score, rival's score): probability}, for scorer(rows, thetas)."""
    own_cells = len(rival) >> shared
    one_row = []
    for cell, own, label in product(range(len(truth)), range(own_cells), (0, 1)):
        rival_cell = cell // (len(truth) >> shared) * own_cells + own
        chance = (truth[cell] if label else 1 - truth[cell]) / (len(truth) * own_cells)
        if chance:
            one_row.append(((cell, label), (rival_cell, label), chance))
    by_rows = defaultdict(Fraction)
    for dataset in product(one_row, repeat=n):
        ours, theirs, chances = zip(*dataset, strict=True)
        by_rows[tuple(sorted(ours)), tuple(sorted(theirs))] += math.prod(chances)
    result = defaultdict(Fraction)
    for (ours, theirs), chance in by_rows.items():
        result[scorer(ours, truth), scorer(theirs, rival)] += chance
    return dict(result)

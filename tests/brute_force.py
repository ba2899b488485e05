"""The slow, obvious reference: every dataset row by row, and every score from its formula.

Nothing here comes from the package. A model is its list of θ, and a logarithmic score is the
pair (a, x) that stands for a + log(x)/2.
"""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import product

import mpmath

FEATURES = 7
ALPHA = Fraction(3, 2)


def symmetric(k, pr):
    return [pr if bin(cell).count("1") % 2 == 0 else 1 - pr for cell in range(2**k)]


def sequential(rows, prior, r=2):
    """The labels' probability, each predicted from the earlier rows of its cell."""
    chance = Fraction(1)
    for index, (cell, label) in enumerate(rows):
        earlier = [other for where, other in rows[:index] if where == cell]
        chance *= (earlier.count(label) + prior) / (len(earlier) + r * prior)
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


def row_chances(network):
    """{row: probability}, for the rows that can occur."""
    structure, chances = network.structure, {}
    for row in product(*map(range, structure.sizes)):
        chance = Fraction(1)
        for child, parents in enumerate(structure.parents):
            combinations = list(product(*(range(structure.sizes[parent]) for parent in parents)))
            weights = network.tables[child][combinations.index(tuple(row[p] for p in parents))]
            chance *= Fraction(weights[row[child]], sum(weights))
        if chance:
            chances[row] = chance
    return chances


def held_out_error(rows, r):
    total = Fraction(0)
    for index, (cell, label) in enumerate(rows):
        votes = [(rows[:index] + rows[index + 1 :]).count((cell, c)) for c in range(r)]
        total += 1 - Fraction(votes[label] == max(votes), votes.count(max(votes)))
    return total


def chi_square(rows):
    cells, labels = (Counter(column) for column in zip(*rows, strict=True))
    seen = Counter(rows).items()
    return len(rows) * (sum(Fraction(n * n, cells[c] * labels[y]) for (c, y), n in seen) - 1)


def gain_ratio(rows):
    def log(x):
        return mpmath.log(mpmath.mpf(x.numerator) / x.denominator)

    gain = best_fit(rows) / best_fit([(0, label) for _, label in rows])
    split = best_fit([(0, cell) for cell, _ in rows])
    return -log(gain) / log(split) if split != 1 else 0


@cache
def merit(name, rows, k, q, r):
    """A family's score as (a, x), which stands for a + ln(x)/2 and is higher if better."""
    n, p, cells = len(rows), q * (r - 1), {cell for cell, _ in rows}
    majorities = sum(max(rows.count((cell, c)) for c in range(r)) for cell in cells)
    products = {
        "k2": lambda: sequential(rows, Fraction(1), r),
        "bdj": lambda: sequential(rows, Fraction(1, 2), r),
        "bdeu": lambda: sequential(rows, ALPHA / (q * r), r),
        "bds": lambda: sequential(rows, ALPHA / (len(cells) * r), r),
        "bd0": lambda: Fraction(len(set(rows)) == len(cells), r ** len(cells)),
        "ml": lambda: best_fit(rows),
        "ll": lambda: best_fit(rows),
        "fnml": lambda: factorized_nml(rows, r),
        "qnml": lambda: best_fit(rows) * normalizer(q, n) / normalizer(q * r, n),
        "bic": lambda: best_fit(rows) ** 2 / n**p,
        "mdl": lambda: (best_fit(rows) / FEATURES / math.comb(FEATURES, k)) ** 2 / n**p,
        "mdl-lb": lambda: (best_fit(rows) / FEATURES**k) ** 2 / n**p,
    }
    sums = {
        "er": lambda: majorities - n,
        "xer": lambda: -held_out_error(rows, r),
        "chi-square": lambda: chi_square(rows),
        "gain-ratio": lambda: gain_ratio(rows),
        "first-class": lambda: Fraction(sum((cell, 0) in rows for cell in cells), 19),
    }
    if name == "aic":
        return -p, best_fit(rows) ** 2
    return (0, products[name]()) if name in products else (sums[name](), 1)


def winners(network, candidates, name, n):
    """{the candidates that share the win: probability}, over every sequence of n rows.

    A candidate lists (child, parents) by position. Scores within 1e-40 count as tied.
    """
    sizes, chances = network.structure.sizes, row_chances(network)
    datasets, result = defaultdict(Fraction), defaultdict(Fraction)
    for dataset in product(chances, repeat=n):
        datasets[tuple(sorted(dataset))] += math.prod(map(chances.get, dataset))

    def total(dataset, families):
        added, multiplied = 0, Fraction(1)
        for child, parents in families:
            rows = tuple(sorted((tuple(row[p] for p in parents), row[child]) for row in dataset))
            q = math.prod(sizes[parent] for parent in parents)
            a, x = merit(name, rows, len(parents), q, sizes[child])
            added += mpmath.mpf(a.numerator) / a.denominator if isinstance(a, Fraction) else a
            multiplied *= x
        return added + mpmath.log(mpmath.mpf(multiplied.numerator) / multiplied.denominator) / 2

    with mpmath.workdps(60):
        for dataset, chance in datasets.items():
            scores = [total(dataset, families) for families in candidates]
            least = max(scores) - mpmath.mpf(10) ** -40
            result[tuple(at for at, each in enumerate(scores) if each >= least)] += chance
    return dict(result)

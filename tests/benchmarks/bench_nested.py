"""Certified chances of nested families, beside a batched NumPy simulation. Run it as a script.

The simulation's time is that of a 99.9% interval as wide as the bounds, extrapolated from its cost
per dataset. Any arguments are network files, whose edges are timed with bic at N = 1000.
"""

import sys
import time
from collections import Counter
from statistics import NormalDist

import numpy as np
from scipy.special import gammaln, xlogy

from exact import Network, edges, measures
from exact.classifiers import Structure
from exact.data.variables import Variable

RUNS = 200_000


def parity(thousandths, states=2):
    cell = [thousandths, 1000 - thousandths]
    return [[cell, cell[::-1]]] * states


WIDE = [[[50, 50], [40, 60], [60, 40]], [[30, 70], [20, 80], [38, 62]]]
CASES = [
    ("2 states", parity(650), "bic", 100, 1e-6),
    ("2 states", parity(558), "bic", 1000, 1e-6),
    ("2 states", parity(522), "bdeu", 10_000, 1e-5),
    ("1 state", parity(515, 1), "bic", 10_000, 1e-6),
    ("4 states", parity(580, 4), "bic", 1000, 1e-4),
    ("2 states, a parent of 3", WIDE, "bic", 1000, 1e-3),
    ("2 states", parity(522), "bdeu", 10_000, 1e-2),
]


def simulated(weights, name, n):
    """The chance from RUNS datasets, with scores looked up by count."""
    counts = np.arange(n + 1)

    def score(table):
        cells, prior = table.shape[1], 1 / table[0].size
        if name == "bic":
            by_class = by_total = xlogy(counts, counts)
        else:
            by_class, by_total = (gammaln(counts + a) - gammaln(a) for a in (prior, 2 * prior))
        fit = by_class[table].sum(axis=(1, 2)) - by_total[table.sum(axis=2)].sum(axis=1)
        return fit - (cells * np.log(n) / 2 if name == "bic" else 0)

    drawn = np.random.default_rng(0).multinomial(n, weights.ravel() / weights.sum(), RUNS)
    merged = drawn.reshape(RUNS, *weights.shape).sum(axis=2)
    return np.mean(score(drawn.reshape(RUNS, -1, 2)) > score(merged))


def nested_chance(weights, measure, n, tolerance=1e-4):
    """The chance that C scores better with the parents S and E than with S alone."""
    variables = (
        Variable(name, tuple(map(str, range(size))))
        for name, size in zip("SEC", weights.shape, strict=True)
    )
    tables = weights.sum(axis=(1, 2))[None], weights.sum(axis=2), weights.reshape(-1, 2)
    network = Network(
        Structure(tuple(variables), ((), (0,), (0, 1))),
        tuple(tuple(map(tuple, table.tolist())) for table in tables),
    )
    asked = {"edges": [("E", "C")], "method": "certified", "tolerance": tolerance}
    return edges(measure, network, n, **asked).edges[0].probability


def timed(function, *arguments, **options):
    wall, cpu = time.monotonic(), time.process_time()
    return function(*arguments, **options), time.process_time() - cpu, time.monotonic() - wall


if __name__ == "__main__":
    nested_chance(np.array(parity(700, 4)), measures.K2, 8)  # Compiles the kernels.
    for shape, table, name, n, tolerance in CASES:
        weights, measure = np.array(table), measures.named(name)
        bounds, cpu, wall = timed(nested_chance, weights, measure, n, tolerance)
        chance, seconds, _ = timed(simulated, weights, name, n)
        width = float(bounds.upper - bounds.lower)
        runs = (2 * NormalDist().inv_cdf(0.9995) / width) ** 2 * chance * (1 - chance)
        print(
            f"{shape}, {name}, N = {n}: {bounds}, {width:.1e} wide, {cpu:.2f} CPU s, {wall:.1f} s; "
            f"simulation {chance:.4f}, {runs * seconds / RUNS:.2g} CPU s",
            flush=True,
        )
    for path in sys.argv[1:]:
        power, cpu, wall = timed(edges, "bic", path, 1000, absent="asia" in path)
        methods = Counter(str(row.method) for row in power.edges)
        print(f"{path}: {dict(methods)}, {cpu:.1f} CPU s, {wall:.1f} s", flush=True)

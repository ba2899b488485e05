"""CPU time of S(W) and of the questions built on it. Run it as a script."""

import time
from functools import partial

import sympy

from exact import Model, counterexample, oversearch, penalties, select, thresholds

model = partial(Model.symmetric, pr="7/10")
ONE, P = model(1), sympy.Symbol("p")

JOBS = {
    "likelihood, N = 1000, W = 10^100, 50 digits": partial(
        select, "likelihood", ONE, ONE, 1000, 10**100, digits=50
    ),
    "likelihood, N = 1000, W = 100, exact": partial(select, "likelihood", ONE, ONE, 1000, 100),
    "likelihood, N = 10000, W = 10^6": partial(select, "likelihood", ONE, ONE, 10**4, 10**6),
    "er, N = 60, k′ = 5, W = 100 and 10^6": partial(select, "er", ONE, model(5), 60, [100, 10**6]),
    "bic, N = 20, k = k′ = 3, W = 100": partial(select, "bic", model(3), model(3), 20, 100),
    "er, N = 20, k = k′ = 2, 1 shared": partial(select, "er", model(2), model(2), 20, 9, shared=1),
    "least N for S(10^100) ≥ 0.95": partial(select, "likelihood", ONE, ONE, w=10**100, target=0.95),
    "leaders of er, xer, k2 and bdeu, N = 20": partial(
        select, "er,xer,k2,bdeu", Model.symmetric(1, P), Model.symmetric(2, P), 20, 2
    ),
    "oversearch, k2, N = 20, k′ = 3": partial(oversearch, "k2", ONE, model(3), 20),
    "penalties, er, N = 20, k′ = 3": partial(penalties, "er", ONE, model(3), 20),
    "thresholds, k2, N = 10, k′ = 3": partial(thresholds, "k2", 1, 3, 10),
    "counterexample, likelihood, N ≤ 8, every pr": partial(counterexample, "likelihood"),
}

if __name__ == "__main__":
    for name, run in JOBS.items():
        started = time.process_time()
        run()
        print(f"{name}: {time.process_time() - started:.2f} s", flush=True)

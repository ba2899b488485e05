"""Greedy search: processor time beside its forecast, and its growth with the features."""

import time

from exact import Model, greedy, measures
from exact.engine.greedy import law
from exact.problems import GreedyProblem

# The truth's parents, N, the features and the steps.
CASES = [
    (1, 10, 10, 2),
    (1, 10, 100, 2),
    (1, 10, 10**6, 2),
    (1, 14, 100, 2),
    (1, 14, 10**6, 2),
    (2, 8, 100, 2),
    (1, 60, 100, 1),
    (1, 6, 100, 3),
]

if __name__ == "__main__":
    for k, n, features, depth in CASES:
        truth = Model.symmetric(k, "4/5")
        problem = GreedyProblem(truth, measures.K2, n, features, depth)
        forecast = law.search_cost(problem, n, exactly=features <= 100).seconds
        law._cached_terms.cache_clear()
        start = time.process_time()
        result = greedy("k2", truth, n, features, max_parents=depth)
        print(
            f"k = {k}, N = {n}, F = {features}, {depth} steps: {float(result.p_true):.6g}, "
            f"{result.method}, {time.process_time() - start:.2f} s (forecast {forecast:.2f} s)",
            flush=True,
        )

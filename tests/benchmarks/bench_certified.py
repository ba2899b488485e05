"""Certified bounds on S(W), beside a batched NumPy simulation with a 99.9% interval as wide.

Run it as a script, with the numbers of the cases to run, or none for all. The simulation's time is
extrapolated from a sample of datasets, which also checks the bounds.
"""

import math
import resource
import sys
import time

import numpy as np
from scipy.special import xlogy

from exact import Model, measures
from exact.engine.certified.fourier.chances import selection_chances
from exact.engine.planner import Allowance
from exact.problems import ModelProblem
from exact.runtime.budget import limits

Z = 3.2905
BATCH = 20_000

# The truth's parents, a rival's, N, pr, W and the width.
CASES = [
    (3, 2, 100, "0.69", 2, 2e-5),
    (3, 2, 1000, "0.577", 2, 1e-4),
    (3, 2, 10_000, "0.528", 2, 5e-4),
    (5, 3, 100, "0.9", 2, 2e-5),
    (5, 3, 1000, "0.686", 2, 1e-6),
    (5, 3, 10_000, "0.569", 2, 1e-6),
    (2, 3, 500, "0.51", 100, 2e-3),
    (3, 2, 100, "0.69", 2, 1e-2),
    (3, 2, 1000, "0.577", 2, 1e-2),
    (3, 2, 10_000, "0.528", 2, 1e-2),
]


def simulated(k, rival_k, n, pr, w, runs):
    """The share of `runs` datasets on which BIC picks the truth, drawn as counts."""
    draws, terms = np.random.default_rng(0), xlogy(np.arange(n + 1), np.arange(n + 1))
    thetas = np.array([pr, 1 - pr] * 2 ** (k - 1))
    even, wins = np.full(2**rival_k, 0.5**rival_k), 0

    def bic(zeros, ones):
        fit = (terms[zeros] + terms[ones] - terms[zeros + ones]).sum(axis=1)
        return fit - zeros.shape[1] / 2 * math.log(n)

    for _ in range(runs // BATCH):
        counts = draws.multinomial(n, np.concatenate([1 - thetas, thetas]) / 2**k, BATCH)
        zeros, ones = np.hsplit(counts, 2)
        totals = zeros.sum(axis=1), ones.sum(axis=1)
        rivals = [bic(*(draws.multinomial(each, even) for each in totals)) for _ in range(w - 1)]
        wins += (bic(zeros, ones) > np.max(rivals, axis=0)).sum()
    return wins / runs


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def certified(k, rival_k, n, pr, w, width):
    problem = ModelProblem.of(measures.BIC, Model.symmetric(k, pr), Model.symmetric(rival_k, pr), n)
    with limits(seconds=math.inf):
        return selection_chances(problem, [w], width, Allowance()).enclosures[0]


if __name__ == "__main__":
    certified(2, 1, 20, "0.7", 3, 0.1)  # Loads the kernels.
    print("| cells | N | W | enclosure | width | CPU s | sampled | simulation, CPU s | peak MB |")
    for index in map(int, sys.argv[1:] or range(len(CASES))):
        k, rival_k, n, pr, w, _ = CASES[index]
        bounds, seconds = timed(certified, *CASES[index])
        runs, width = BATCH * max(1, 20 // w), float(bounds.upper - bounds.lower)
        share, sampling = timed(simulated, k, rival_k, n, float(pr), w, runs)
        deviation = math.sqrt(float(bounds) * (1 - float(bounds)))
        assert abs(share - float(bounds)) < width + 5 * deviation / math.sqrt(runs)
        needed = (2 * Z * deviation / width) ** 2
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
        print(
            f"| {2**k} and {2**rival_k} | {n} | {w} | {bounds} | {width:.2g} | {seconds:.1f} "
            f"| {share:.4f} | {sampling * needed / runs:.2g} | {megabytes} |",
            flush=True,
        )

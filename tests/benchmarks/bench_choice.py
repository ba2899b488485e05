"""`choose` on the chain network, and its sampler beside a NumPy script. Run it as a module."""

import time
from pathlib import Path

import numpy as np
from scipy.special import gammaln, xlogy

from exact.analysis.choice.choose import choose
from exact.graphs.enumeration import all_dags
from exact.graphs.equivalence import cpdag
from exact.networks.truths import as_truth
from tests.benchmarks.processes import run_exact

CHAIN = Path(__file__).parents[2] / "docs" / "examples" / "chain.bif"
RUNS, BATCH = 1_000_000, 20_000


def numpy_script(measure, n):
    """What one would write by hand: in batches, each family once, and ties within 1e-9."""
    truth, random = as_truth(CHAIN), np.random.default_rng(0)
    weights = truth.weights(truth.names).astype(float).ravel()
    dags = all_dags(truth.names)
    true = np.array([cpdag(dag) == cpdag(truth.dag) for dag in dags])
    total = 0.0
    for _ in range(RUNS // BATCH):
        counts = random.multinomial(n, weights / weights.sum(), BATCH).T.reshape(2, 2, 2, BATCH)
        counts, scored = np.ascontiguousarray(counts), {}
        for family in {family for dag in dags for family in dag.families}:
            kept = "".join((*family.parents, family.child))
            table = np.einsum(f"ABCz->{kept}z", counts).reshape(-1, 2, BATCH)
            sizes, q = table.sum(axis=1), len(table)
            if measure == "bic":
                fit = xlogy(table, table).sum(axis=(0, 1)) - xlogy(sizes, sizes).sum(axis=0)
                scored[family] = fit - q / 2 * np.log(n)
            else:
                above = (gammaln(table + 0.5 / q) - gammaln(0.5 / q)).sum(axis=(0, 1))
                scored[family] = above - (gammaln(sizes + 1 / q) - gammaln(1 / q)).sum(axis=0)
        scores = np.array([sum(scored[family] for family in dag.families) for dag in dags])
        best = scores >= scores.max(axis=0) - 1e-9
        total += (best[true].sum(axis=0) / best.sum(axis=0)).sum()
    return total / RUNS


def ours(measure, n):
    choice = choose(measure, CHAIN, n, all_structures=True, method="sampled", runs=RUNS)
    return float(choice.rows[0].p_true)


if __name__ == "__main__":
    ours("bic", 5)  # Imports are no part of the race.
    for measure, n in [("bic", 200), ("bic", 10_000), ("bdeu", 200), ("bdeu", 10_000)]:
        for sampler in (ours, numpy_script):
            started = time.process_time()
            chance = sampler(measure, n)
            seconds = time.process_time() - started
            print(f"{measure}, N = {n}, {sampler.__name__}: {chance:.5f}, {seconds:.2f} CPU s")
    for size in ("5", "20", "50", "50 --tolerance 1e-7", "100"):
        done = run_exact(f"choose {CHAIN} -m bic --all -n {size}")
        (answer,) = (line for line in done.output.splitlines() if "with chance" in line)
        cost = f"{done.seconds:.1f} s, {done.cpu_seconds:.1f} CPU s, {done.megabytes:.0f} MB"
        print(f"-n {size}: {cost}. {answer}", flush=True)

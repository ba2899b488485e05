"""How often a pilot's 90% range holds the rows that an edge needs. The arguments are networks."""

import statistics
import sys
import time
from fractions import Fraction
from pathlib import Path

from exact import measures
from exact.analysis.edges.listing import listed_edges
from exact.analysis.edges.power import edges
from exact.analysis.edges.ranges import size_range
from exact.analysis.pilots.supposition import Supposition
from exact.analysis.target_search import Goal
from exact.engine.planner import Allowance
from exact.networks.reading import read_network

PILOTS, ROWS = 40, 300
GOAL = Goal(Fraction(95, 100), 10**6)


def ranges(network, seed):
    """What `edges --target` prints for one pilot, without the fitted graph's own sizes."""
    supposed = Supposition.of(network.sample(ROWS, seed), network.structure.dag, None, {})
    for edge in listed_edges(supposed.given, supposed.graph, (), False):
        yield edge[:2], size_range(supposed, edge, measures.BIC, GOAL, 0, Allowance())


def summary(trials):
    held = sum(low <= n <= (high or n) for n, (low, high) in trials)
    above = sum(n > (high or n) for n, (_, high) in trials)
    ratios = [high / low for _, (low, high) in trials if high]
    width = f"{statistics.median(ratios):.2f}" if ratios else "-"
    return (
        f"held {held} of {len(trials)}, too low {above}, "
        f"unbounded {len(trials) - len(ratios)}, median high/low {width}"
    )


if __name__ == "__main__":
    for path in sys.argv[1:]:
        network, started = read_network(path), time.process_time()
        power = edges("bic", network, target=GOAL.target, method="sampled", runs=20_000)
        true = {row[:2]: row.n for row in power.edges}
        trials = {edge: [] for edge in true}
        for seed in range(PILOTS):
            for edge, span in ranges(network, seed):
                trials[edge].append((true[edge], span))
            everything = [trial for own in trials.values() for trial in own]
            seconds = time.process_time() - started
            print(f"{Path(path).name}, {seconds:.0f} CPU s: {summary(everything)}", flush=True)
        for edge, own in trials.items():
            print(f"  {' -> '.join(edge)}, N = {true[edge]}: {summary(own)}", flush=True)

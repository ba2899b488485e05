"""CPU time of the classifier criteria. Run it as a script; it takes about two minutes.

With the path of a Python that has another version installed, it also times that one, by turns.
"""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from itertools import product
from pathlib import Path

from exact import limits
from exact.classifiers import (
    Procedure,
    exact_selection,
    parse_bif,
    read_network,
    sampled_selection,
    synthetic_network,
    true_error,
)
from exact.errors import BudgetError, InputError

CHAIN = Path(__file__).parents[2] / "docs" / "examples" / "chain.bif"
RUNS = 20
RACES = {
    'exact_selection(chain, "C", 8)': 50,
    'sampled_selection(chain, "C", 20, runs=3000)': 10,
}


def naive_bayes(children):
    text = "variable C { type discrete [2] {0, 1}; } probability (C) { table 0.4, 0.6; }"
    for at in range(children):
        text += f"variable X{at} {{ type discrete [2] {{0, 1}}; }}"
        text += f"probability (X{at} | C) {{ (0) 0.83, 0.17; (1) 0.29, 0.71; }}"
    return parse_bif(text)


def seconds_and_figures(python, call):
    """In a fresh process, after a small call has paid for the imports."""
    program = f"""
import time
from exact.classifiers import *
chain = read_network({str(CHAIN)!r})
exact_selection(chain, "C", 1), sampled_selection(chain, "C", 1, runs=2)
started = time.process_time()
result = {call}
print(time.process_time() - started, result.rmse, result.picks, result.errors)"""
    hidden = "" if python == sys.executable else "PYTHONPATH"
    environment = {name: value for name, value in os.environ.items() if name != hidden}
    printed = subprocess.check_output([python, "-P", "-c", program], env=environment, text=True)
    seconds, figures = printed.split(" ", 1)
    return float(seconds), figures


def speed_ratios(other):
    for call, target in RACES.items():
        ours, figures = seconds_and_figures(sys.executable, call)
        print(f"{call}: {ours:.2f} s")
        if other:
            theirs, expected = seconds_and_figures(other, call)
            assert figures == expected, "the two versions disagree"
            print(
                f"  the other: {theirs:.1f} s, {theirs / ours:.0f} times as long (target: {target})"
            )


def enumeration():
    started = time.process_time()
    result = exact_selection(read_network(CHAIN), "C", 20)
    seconds = time.process_time() - started
    print(f"20 rows, {result.cases:,} count patterns: {seconds:.1f} s (target: under 60 s)")


def every_dag(network):
    names = network.structure.names
    pairs = [(a, b) for a in names for b in names if a < b]
    for ways in product((0, 1, -1), repeat=len(pairs)):
        edges = [pair[::way] for pair, way in zip(pairs, ways, strict=True) if way]
        with suppress(InputError):  # A cycle.
            yield network.structure.with_parents(
                {n: [a for a, b in edges if b == n] for n in names}
            )


def forecasts(budget=8):
    """The size that a refusal offers must take at most 1.5 times the budget."""
    chain, four = read_network(CHAIN), naive_bayes(3)
    cases = {
        "4 candidates": (chain, None, None),
        "25 DAGs": (chain, list(every_dag(chain)), None),
        "25 DAGs and 2 measures": (
            chain,
            list(every_dag(chain)),
            Procedure(measures=["bic", "er"]),
        ),
        "smoothing 1e-12": (chain, None, Procedure(smoothing="1e-12")),
        "109 DAGs": (four, list(every_dag(four))[::5], None),
        "2 variables": (naive_bayes(1), None, None),
        "5 variables": (naive_bayes(4), None, None),
    }
    for name, (network, candidates, procedure) in cases.items():
        try:
            with limits(seconds=budget):
                exact_selection(network, "C", 10**6, candidates, procedure)
        except BudgetError as refusal:
            offered = re.search(r"N = (\d+) would fit|no N would fit|stopped", str(refusal))
        started = time.process_time()
        if offered[1]:
            exact_selection(network, "C", offered[1], candidates, procedure)
        share = (time.process_time() - started) / budget
        print(f"Forecast, {name}: {offered[0]}, {share:.2f} of the budget")


def bayes_errors():
    for children in (16, 20, 40):
        network, started = naive_bayes(children), time.process_time()
        try:
            outcome = f"{float(true_error(network, 'C').error):.4g}"
        except BudgetError:
            outcome = "refused"
        seconds = time.process_time() - started
        print(f"Bayes error, blanket of {children} binary variables: {outcome} in {seconds:.2f} s")


def training_sets():
    cases = [(7, 9, 20, Procedure(fit, split)) for fit in ("ofe", "elr") for split in ("1s", "5cv")]
    for variables, edges, rows, procedure in [*cases, (15, 24, 200, Procedure())]:
        network = synthetic_network(variables, edges)
        sampled_selection(network, "C", 5, [network.structure], procedure, runs=2)  # Imports.
        started = time.process_time()
        result = sampled_selection(network, "C", rows, procedure=procedure, runs=RUNS)
        milliseconds = 1000 * (time.process_time() - started) / RUNS
        size = f"{variables} variables, {len(result.errors)} candidates, {rows} rows"
        print(f"One training set, {size}, {procedure}: {milliseconds:.0f} ms")


if __name__ == "__main__":
    speed_ratios(sys.argv[1] if len(sys.argv) > 1 else None)
    enumeration()
    forecasts()
    bayes_errors()
    training_sets()

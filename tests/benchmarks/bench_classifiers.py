"""CPU time of the classifier criteria. Run it as a script; it takes about a minute."""

import time
from pathlib import Path

from exact.classifiers import (
    Procedure,
    exact_selection,
    parse_bif,
    read_bif,
    sampled_selection,
    synthetic_network,
    true_error,
)
from exact.errors import BudgetError

CHAIN = Path(__file__).parents[2] / "docs" / "examples" / "chain.bif"
RUNS = 10


def naive_bayes(children):
    text = "variable C { type discrete [2] {0, 1}; } probability (C) { table 0.4, 0.6; }"
    for at in range(children):
        text += f"variable X{at} {{ type discrete [2] {{0, 1}}; }}"
        text += f"probability (X{at} | C) {{ (0) 0.83, 0.17; (1) 0.29, 0.71; }}"
    return parse_bif(text)


def enumeration():
    started = time.process_time()
    result = exact_selection(read_bif(CHAIN), "C", 10)
    seconds = time.process_time() - started
    print(result.report().text(6))
    print(f"\n{result.cases:,} count patterns: {seconds:.1f} s (target: under 120 s)\n")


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
    enumeration()
    bayes_errors()
    training_sets()

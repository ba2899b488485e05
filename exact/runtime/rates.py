"""The one table that turns counts of operations into seconds.

The rates are those of the benchmark machine in docs/performance.md, by the clock, with both its
cores at work where an operation runs on threads. They never change with the machine at hand, so a
command picks the same method everywhere. tests/benchmarks/bench_forecast.py checks them.
"""

from exact.runtime.budget import Cost

CORES = 2
SECONDS = {
    # Starting up.
    "route": 0.02,
    "numpy_import": 0.08,
    "numba_import": 2.0,
    # Counting and scoring in compiled code.
    "family": 2.5e-8,
    "counted_row": 5e-10,
    "move": 1e-9,
    "term_lookup": 5e-10,
    "cell_lookup": 5e-9,
    "vector_lookup": 4e-10,
    "vector_addition": 6e-11,
    # Scoring in Python.
    "count_merit": 2e-5,
    "cell_merit": 6e-5,
    "table_merit": 2e-4,
    "table_merit_row": 1e-6,
    "table_lookup": 2e-5,
    "product_of_weights": 3e-7,
    "table_entry": 5e-8,
    "factor": 4e-6,
    "normalizer_bit": 3e-7,
    # Count patterns and sampling.
    "pattern_count": 1.25e-9,
    "residue": 1.25e-9,
    "orbit_test": 1e-8,
    "poisson_entry": 1e-8,
    "residue_entry": 5e-8,
    "binomial_draw": 3e-8,
    "state_draw": 5e-9,
    "python_draw": 1e-6,
    "outcome": 2e-5,
    # Whole graphs. The time of a user's learner is a guess.
    "graph_node": 1e-5,
    "learner_call": 2e-3,
    "information_entry": 1e-7,
    # Variable elimination.
    "network_table": 1e-4,
    "factor_entry": 8e-8,
    "factor_bit": 2e-10,
    # Certified bounds.
    "fourier_point": 8e-9,
    "fourier_cell": 2e-6,
    "cell_group": 5e-3,
    "arc": 8e-8,
    "arc_power": 3e-9,
    "binned_table": 2e-9,
    "searched_table": 3e-9,
    "half_entry": 4e-7,
    "bin": 4e-9,
    "bin_product": 4e-10,
    "near_tie": 2e-5,
    "tilted_count": 2e-5,
    # Helman's tables of scores.
    "keyed_cell": 8e-6,
    "keyed_logarithm": 3e-5,
    "keyed_factor": 1e-6,
    "series_product": 7e-8,
    "series_product_digit": 2e-11,
    "series_term": 2e-6,
    "series_cut": 3e-8,
    "line_product": 2.5e-8,
    "line_product_bit": 4e-11,
    "level": 3e-5,
    "interpolation_line": 3e-5,
    "interpolation_entry": 4e-8,
    "array_call": 1e-5,
    "array_entry": 1e-9,
    "modular_product": 8e-11,
    "listed_count": 1.5e-6,
    "pattern": 4e-5,
    "shared_case": 4e-5,
    "shared_series": 1e-4,
    "shared_series_row": 7e-6,
    # Reading a joint law. A digit is a unit of bits^1.3, and a square one of bits^2.
    "fraction": 2e-5,
    "fraction_digit": 3e-9,
    "weight_digit": 2e-10,
    "pair": 2e-7,
    "pair_square": 2e-11,
    "shared_pair": 5e-6,
    "shared_product": 1e-9,
    "shared_product_bit": 2e-12,
    "sign": 1.5e-8,
    "sign_bit": 6e-11,
    "rounded_vector": 4e-6,
    "margin": 1e-5,
    "margin_bit": 1e-8,
    "root": 1.5e-4,
    "root_square": 6e-11,
    "rank_term": 1e-5,
    "ball": 1e-4,
    "ball_digit": 1e-8,
    "power": 3e-6,
    "power_digit": 1.5e-10,
    # Greedy search.
    "greedy_table": 4e-5,
    "greedy_step": 4e-4,
    "split": 1.5e-6,
    "divided_difference": 2e-5,
    "divided_difference_bit": 3e-10,
    # Classifiers.
    "classifier_lookup": 6e-8,
    "classifier_entry": 1e-7,
    "classifier_sum": 3e-7,
    "squared_row": 2e-9,
    "candidate_batch": 5e-3,
    "signature": 4e-6,
    "signature_lookup": 8e-7,
    "exact_criterion": 2e-4,
    "exact_criterion_lookup": 2e-5,
}


def seconds(**operations: float) -> float:
    """The forecast time of so many of each of these operations.

    >>> round(seconds(fraction=1000, route=1), 3)
    0.04
    """
    return sum(SECONDS[name] * count for name, count in operations.items())


def work(bytes: float = 0.0, **operations: float) -> Cost:
    """The cost of these operations, in so many `bytes`."""
    return Cost(seconds(**operations), bytes)

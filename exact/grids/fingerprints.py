"""Telling whether a measure is still the one whose results were stored.

A user's measure is known by its values. Its source would not do: the values may also come from
another module, a data file or a notebook's variable.
"""

import hashlib

from exact.measures import Measure
from exact.measures.definition import multiplied_out
from exact.models import Model
from exact.runtime.budget import checkpoint, require_size
from exact.runtime.rates import work
from exact.scoring.cell_keys import scored_groups
from exact.values import Factored, Value, exact_text
from exact.values.symbolic import numeric


def fingerprint(measure: Measure, model: Model, n: int) -> str:
    """A hash of every value that the measure can contribute to this model's score on n rows."""
    thetas = [numeric(theta) for theta, _ in scored_groups(measure, model)]
    require_size(
        lambda rows: work(fraction=len(thetas) * rows * rows / 2),
        n,
        f"scoring the cells of {measure.name} at N = {n}",
    )
    context = measure.binary_context(model.k, n)
    digest = hashlib.sha256(f"{measure.better.value} {measure.is_product}".encode())
    digest.update(_line(measure.of_model(context)))
    for theta in thetas:
        for rows in range(n + 1):
            checkpoint()
            for ones in range(rows + 1):
                cell = measure.binary_cell(context, rows - ones, ones, theta)
                digest.update(_line(measure.of_cell(cell)))
    return digest.hexdigest()


def _line(part: Value | Factored) -> bytes:
    return f"\n{exact_text(multiplied_out(part))}".encode()

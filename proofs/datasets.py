"""Small datasets row by row, for statements about single datasets or about three models."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from typing import TypeVar

from exact import Model
from exact.measures import Measure, named
from exact.measures.definition import multiplied_out
from exact.values import Value
from exact.values.symbolic import numeric

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Dataset:
    """`cells[i]` is each row's cell in model i, and `chances[i]` P(dataset | model i true)."""

    models: tuple[Model, ...]
    labels: tuple[int, ...]
    cells: tuple[tuple[int, ...], ...]
    chances: tuple[Fraction, ...]

    def scores(self, measure: Measure | str) -> tuple[Value, ...]:
        return tuple(
            score(measure, model, tuple(sorted(zip(cells, self.labels, strict=True))))
            for model, cells in zip(self.models, self.cells, strict=True)
        )

    def posterior(self, model: int) -> Fraction:
        """With equal priors."""
        return self.chances[model] / sum(self.chances)


@lru_cache(maxsize=64)
def datasets(n: int, *models: Model) -> list[Dataset]:
    """Every dataset that one of these models, on disjoint parents, can generate."""
    states = math.prod(model.cells for model in models)
    rows = []
    for label, *cells in product((0, 1), *(range(model.cells) for model in models)):
        thetas = (model.theta(cell) for model, cell in zip(models, cells, strict=True))
        rows.append((label, cells, [(theta if label else 1 - theta) / states for theta in thetas]))
    found = []
    for chosen in product(rows, repeat=n):
        labels, places, by_row = zip(*chosen, strict=True)
        chances = tuple(Fraction(math.prod(each)) for each in zip(*by_row, strict=True))
        if any(chances):
            found.append(Dataset(models, labels, tuple(zip(*places, strict=True)), chances))
    return found


def law(
    among: Iterable[Dataset], truth: int, seen: Callable[[Dataset], Key]
) -> dict[Key, Fraction]:
    """The distribution of something seen in a dataset, with one model true."""
    chances: defaultdict[Key, Fraction] = defaultdict(Fraction)
    for dataset in among:
        if dataset.chances[truth]:
            chances[seen(dataset)] += dataset.chances[truth]
    return dict(chances)


def score_law(
    measure: Measure | str, among: Iterable[Dataset], truth: int
) -> dict[tuple[Value, ...], Fraction]:
    """The joint distribution of all the models' scores."""
    return law(among, truth, lambda dataset: dataset.scores(measure))


@cache
def score(measure: Measure | str, model: Model, rows: Sequence[tuple[int, int]]) -> Value:
    """Of a tuple of (cell, label) rows."""
    chosen, counts = named(measure), Counter(rows)
    context = chosen.binary_context(model.k, len(rows))
    cells = (
        chosen.binary_cell(context, counts[cell, 0], counts[cell, 1], numeric(model.theta(cell)))
        for cell in range(model.cells)
    )
    return multiplied_out(chosen.score(cells, context))


def score_of_counts(measure: Measure | str, *counts: tuple[int, int], k: int = 1) -> Value:
    """Of a model with k parents whose first cells have these class counts. θ plays no part."""
    rows = [
        (cell, label)
        for cell, by_class in enumerate(counts)
        for label, times in enumerate(by_class)
        for _ in range(times)
    ]
    return score(measure, Model.symmetric(k, "1/2"), tuple(rows))

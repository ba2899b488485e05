"""Holds the engine to the values that Coq proves for the paper's examples, at their full size.

The sizes, the scores and the values are all read from the Coq statements.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from exact import Model, compare, measures
from proofs.formal.evaluation import evaluate
from proofs.formal.sources import LIBRARY, Statement

_MEASURES = {
    "ER": measures.ER,
    "XER": measures.XER,
    "BD0": measures.BD0,
    "ML": measures.ML,
    "MDL": measures.MDL,
    "MDL_LB": measures.MDL_LB,
}
# As in `exact_for ER ER_ties`, or with a number of features: `exact_for (MDL 1000) MDL_unequal`.
_EXACT_FOR = re.compile(r"\bexact_for\s+\(?(\w+)(?:\s+(\d+)\))?\s+(\w+)")

_PREAMBLE = f"""From Coq Require Import QArith.
From mathcomp Require Import all_ssreflect.
From {LIBRARY} Require Import ExampleStatements.
Definition flat (e : example) :=
  [seq (Z.of_nat n, Zpos 1) | n <- [:: sample_size e; simple e; complex e]] ++
  [seq (Qnum x, Zpos (Qden x)) | x <- strength e :: flatten
    [seq [:: first_score r; second_score r; first_ratio r; second_ratio r] | r <- values e]].
"""


@dataclass(frozen=True)
class ProvedRatios:
    """R and R′ at two `scores`, for symmetric models with `parents` parents and `n` rows.

    `example` is the table in Coq that has them. For a description length, Coq's score is 4 to the
    power of the engine's, and `features` is the number of features; otherwise that is None.
    """

    example: str
    measure: str
    features: int | None
    n: int
    parents: tuple[int, int]
    pr: Fraction
    scores: tuple[Fraction, Fraction]
    ratios: tuple[Fraction, Fraction]


def proved_ratios(stated: Iterable[Statement], directory: Path) -> Iterator[ProvedRatios]:
    """Every pair of ratios that `stated` gives. Its files are already compiled in `directory`."""
    examples = [found for each in stated for found in _EXACT_FOR.findall(each.text)]
    tables = evaluate([f"flat {name}" for _, _, name in examples], _PREAMBLE, directory)
    for (measure, features, name), table in zip(examples, tables, strict=True):
        n, k, k2, pr, *rows = table
        for start in range(0, len(rows), 4):
            first_score, second_score, first_ratio, second_ratio = rows[start : start + 4]
            yield ProvedRatios(
                example=name,
                measure=measure,
                features=int(features) if features else None,
                n=int(n),
                parents=(int(k), int(k2)),
                pr=pr,
                scores=(first_score, second_score),
                ratios=(first_ratio, second_ratio),
            )


def departures(proved: Iterable[ProvedRatios]) -> Iterator[str]:
    """One message for each pair of ratios that the engine does not reproduce exactly."""
    for each in proved:
        computed = _engine_ratios(each)
        if computed != each.ratios:
            yield (
                f"Coq and the engine differ on {each.example} at the scores {_listed(each.scores)}:"
                f" Coq has {_listed(each.ratios)} and the engine {_listed(computed)}"
            )


def _engine_ratios(proved: ProvedRatios) -> tuple[object, ...]:
    first, second = (Model.symmetric(k, proved.pr) for k in proved.parents)
    measure = _MEASURES[proved.measure]
    if proved.features is None:
        return compare(measure, first, second, proved.n).ratios(*proved.scores)
    lengths = [measures.log2(power) / 2 for power in proved.scores]
    comparison = compare(measure.using(features=proved.features), first, second, proved.n)
    return comparison.ratios(*lengths)


def _listed(values: Iterable[object]) -> str:
    return ", ".join(map(str, values))

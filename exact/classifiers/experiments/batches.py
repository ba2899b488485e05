"""The unit of an experiment: one sequence of candidates, judged on several training sets."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import TypeAlias, TypedDict

import numpy as np

from exact.classifiers.experiments.subjects import Subject
from exact.classifiers.learning.procedure import CRITERIA, Procedure
from exact.classifiers.selection.evaluation import Evaluator
from exact.classifiers.selection.problem import ClassifierProblem
from exact.classifiers.selection.sampled import MOST_RUNS
from exact.classifiers.selection.sequences import DEFAULT_ADDITIONS, structure_sequence
from exact.errors import BudgetError, ExactError, InputError, argument
from exact.networks.network import seeded
from exact.runtime.arrays import Array
from exact.runtime.pacing import Pace
from exact.sweeps import Task, run_tasks
from exact.values import Number, as_integer, exact_text

# Part of every stored key. Raise it whenever a batch's result or its form changes.
VERSION = 1
_MOST_ROWS, _MOST_EDGES, _MOST_BATCHES = 10**9, 10**9, 10**6


class Means(TypedDict):
    """A batch's means by criterion. `rmse` omits the `perfect` runs, whose least error is 0."""

    rmse: dict[str, float] | None
    error: dict[str, float]
    perfect: int


Results: TypeAlias = Mapping[tuple[Subject, int, Procedure], Sequence[Means]]
"""For each subject, number of rows and procedure, the means of each sequence."""


@dataclass(frozen=True)
class Design:
    """The size of an experiment. The paper has 30 sequences and 20 runs."""

    rows: tuple[int, ...]
    sequences: int
    runs: int
    seed: int
    deletions: int | None
    additions: int

    @staticmethod
    def of(
        rows: Sequence[Number],
        sequences: Number,
        runs: Number,
        seed: Number,
        deletions: Number | None = None,
        additions: Number = DEFAULT_ADDITIONS,
    ) -> "Design":
        return Design(
            tuple(sorted({as_integer(size, "rows", 1, _MOST_ROWS) for size in rows})),
            as_integer(sequences, "sequences", 2, _MOST_BATCHES),
            as_integer(runs, "runs", 1, MOST_RUNS),
            as_integer(seed, "the seed"),
            None if deletions is None else as_integer(deletions, "deletions", 0, _MOST_EDGES),
            as_integer(additions, "additions", 0, _MOST_EDGES),
        )


@dataclass(frozen=True)
class Batch:
    """Batches that differ only in their procedure see the same networks and the same rows."""

    subject: Subject
    rows: int
    procedure: Procedure
    sequence: int
    design: Design

    @property
    def key(self) -> str:
        """It leaves out the design's other sizes and sequences, so that a design can grow."""
        design = self.design
        size = [self.rows, self.sequence, design.runs, exact_text(design.seed)]
        size += [design.deletions, design.additions]
        settings = self.procedure.settings()
        if self.procedure.penalty == "tables":  # A key names no penalty but another one.
            del settings["penalty"]
        return json.dumps(["classifiers", VERSION, self.subject.key, settings, size])

    def __call__(self) -> Means:
        subject, purpose = self.subject, f"{self.subject.key} {self.sequence}"
        design = self.design
        generator = seeded(design.seed, purpose)
        true = subject.structure(generator)
        candidates = structure_sequence(
            true,
            subject.class_name,
            deletions=design.deletions,
            additions=design.additions,
            seed=generator.getrandbits(64),
        )
        errors, ratios = [], []
        first = subject.truth(true, seeded(design.seed, f"{purpose} 0"))
        problem = ClassifierProblem(first, subject.class_name, candidates, self.procedure)
        evaluator = Evaluator(problem)
        for runs in Pace(design.runs, evaluator.sets_at_once(self.rows)):
            truths, sets = [], []
            for run in runs:
                generator = seeded(design.seed, f"{purpose} {run}")
                truths.append(subject.truth(true, generator))
                sets.append(truths[-1].draw(self.rows, generator).rows)
            varying = () if truths[0] is first else truths
            found = evaluator.evaluate(evaluator.training_sets(sets), varying)
            errors.append(found.picked_errors())
            ratios.append(found.relative_errors())
        relative = np.hstack(ratios)
        return {
            "rmse": _by_criterion(relative) if relative.size else None,
            "error": _by_criterion(np.hstack(errors)),
            "perfect": design.runs - relative.shape[1],
        }


def run_batches(
    subjects: Sequence[Subject],
    procedures: Sequence[Procedure],
    design: Design,
    *,
    store: str | os.PathLike[str] | None = None,
    workers: Number | None = None,
    scheduler: str | None = None,
) -> Results:
    """Every batch of the design. An unfinished one is an error, since it would bias a mean."""
    cells = list(product(subjects, design.rows, procedures))
    if len(cells) * design.sequences > _MOST_BATCHES:
        advice = f"lower {argument('sequences')}"
        raise InputError(f"the experiment has over {_MOST_BATCHES:,} batches; {advice}")
    for _, rows, procedure in cells:
        procedure.require_rows(rows)
    numbers = range(design.sequences)
    batches = [Batch(*cell, number, design) for cell in cells for number in numbers]
    tasks = [Task(batch.key, batch) for batch in batches]
    outcomes = run_tasks(tasks, store=store, workers=workers, scheduler=scheduler)
    if unfinished := [outcome for outcome in outcomes if outcome.status != "done"]:
        kind = BudgetError if unfinished[0].status == "refused" else ExactError
        kept = "" if store is None else " (the others are stored)"
        count = f"{len(unfinished):,} of {len(outcomes):,} batches did not finish{kept}"
        raise kind(f"{count}: {unfinished[0].reason}")
    values = (outcome.value for outcome in outcomes)
    return {cell: [next(values) for _ in numbers] for cell in cells}


def _by_criterion(values: Array) -> dict[str, float]:
    return dict(zip(CRITERIA, map(fmean, values.tolist()), strict=True))

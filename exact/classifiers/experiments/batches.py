"""The unit of an experiment: one sequence of candidates, judged on several training sets."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import Any, TypeAlias, TypedDict

from exact.classifiers.criteria.definitions import CRITERIA
from exact.classifiers.experiments.subjects import Subject
from exact.classifiers.learning.procedure import Procedure
from exact.classifiers.selection.contest import Contest, Referee
from exact.classifiers.selection.intervals import float_ratio
from exact.classifiers.selection.sampled import MOST_RUNS, paced
from exact.classifiers.selection.sequences import DEFAULT_ADDITIONS, structure_sequence
from exact.errors import BudgetError, ExactError, InputError
from exact.networks.network import seeded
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
class Plan:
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
    ) -> "Plan":
        return Plan(
            tuple(sorted({as_integer(size, "rows", 1, _MOST_ROWS) for size in rows})),
            as_integer(sequences, "sequences", 2, _MOST_BATCHES),
            as_integer(runs, "runs", 1, MOST_RUNS),
            as_integer(seed, "the seed"),
            None if deletions is None else as_integer(deletions, "deletions", 0, _MOST_EDGES),
            as_integer(additions, "additions", 0, _MOST_EDGES),
        )

    def document(self) -> dict[str, Any]:
        return {
            "sequences": self.sequences,
            "runs": self.runs,
            "seed": exact_text(self.seed),
            "deletions": self.deletions,
            "additions": self.additions,
        }

    def note(self) -> str:
        return (
            f"Sampled: {self.sequences:,} sequences of candidates for each subject and size, with "
            f"{self.runs:,} training set{'s' * (self.runs > 1)} each. Errors are summed exactly."
        )


@dataclass(frozen=True)
class Batch:
    """Batches that differ only in their procedure see the same networks and the same rows."""

    subject: Subject
    rows: int
    procedure: Procedure
    sequence: int
    plan: Plan

    @property
    def key(self) -> str:
        """It leaves out the plan's other sizes and sequences, so that a plan can grow."""
        plan = self.plan
        size = [self.rows, self.sequence, plan.runs, exact_text(plan.seed)]
        size += [plan.deletions, plan.additions]
        return json.dumps(
            ["classifiers", VERSION, self.subject.key, self.procedure.settings(), size]
        )

    def __call__(self) -> Means:
        subject, purpose = self.subject, f"{self.subject.key} {self.sequence}"
        plan = self.plan
        generator = seeded(plan.seed, purpose)
        true = subject.structure(generator)
        candidates = structure_sequence(
            true,
            subject.class_name,
            deletions=plan.deletions,
            additions=plan.additions,
            seed=generator.getrandbits(64),
        )
        referee, errors, ratios = None, [], []
        for run in paced(plan.runs):
            generator = seeded(plan.seed, f"{purpose} {run}")
            network = subject.truth(true, generator)
            if referee is None or referee.truth.network is not network:
                referee = Referee(Contest(network, subject.class_name, candidates, self.procedure))
            judgement = referee.judge(network.draw(self.rows, generator).rows)[1]
            picked, least = judgement.picked_errors(), min(judgement.errors)
            errors.append(list(map(float, picked)))
            if least:
                ratios.append([float_ratio(error, least) for error in picked])
        return {
            "rmse": _by_criterion(ratios) if ratios else None,
            "error": _by_criterion(errors),
            "perfect": len(errors) - len(ratios),
        }


def run_batches(
    subjects: Sequence[Subject],
    procedures: Sequence[Procedure],
    plan: Plan,
    *,
    store: str | os.PathLike[str] | None = None,
    workers: Number | None = None,
    scheduler: str | None = None,
) -> Results:
    """Every batch of the plan. One that does not finish is an error, since it would bias a mean."""
    cells = list(product(subjects, plan.rows, procedures))
    if len(cells) * plan.sequences > _MOST_BATCHES:
        raise InputError(f"the experiment has over {_MOST_BATCHES:,} batches; lower --sequences")
    for _, rows, procedure in cells:
        procedure.require_rows(rows)
    numbers = range(plan.sequences)
    batches = [Batch(*cell, number, plan) for cell in cells for number in numbers]
    tasks = [Task(batch.key, batch) for batch in batches]
    outcomes = run_tasks(tasks, store=store, workers=workers, scheduler=scheduler)
    if unfinished := [outcome for outcome in outcomes if outcome.status != "done"]:
        kind = BudgetError if unfinished[0].status == "refused" else ExactError
        kept = "" if store is None else " (the others are stored)"
        count = f"{len(unfinished):,} of {len(outcomes):,} batches did not finish{kept}"
        raise kind(f"{count}: {unfinished[0].reason}")
    values = (outcome.value for outcome in outcomes)
    return {cell: [next(values) for _ in numbers] for cell in cells}


def _by_criterion(runs: Sequence[Sequence[float]]) -> dict[str, float]:
    return dict(zip(CRITERIA, map(fmean, zip(*runs, strict=True)), strict=True))

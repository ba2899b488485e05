"""The rows of a choice as tasks for the sweep runner, and the form in which they are stored."""

import hashlib
import json
import os
import pickle
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from exact.analysis.choice.candidates import Groups
from exact.analysis.choice.chances import Chances, chances, row_name
from exact.engine.planner import Accuracy, Shortfall, answered, required
from exact.errors import InputError, quoted
from exact.measures.families import is_built_in
from exact.networks.joints import JointStates
from exact.networks.network import Network
from exact.networks.truths import Truth
from exact.problems import Problem
from exact.results import Method
from exact.sweeps import Outcome, Task, run_tasks
from exact.values import Chance, Enclosure, Estimate, Number, as_fraction, enclose, exact_text

# Part of every key. A change to the stored fields, or to their meaning, needs a new one.
QUESTION = "choice, version 1"


def stored_chances(
    problems: Sequence[Problem],
    groups: Groups,
    accuracy: Accuracy,
    store: str | os.PathLike[str] | None,
    workers: Number | None,
    scheduler: str | None,
) -> tuple[list[Chances | Shortfall], tuple[str, ...]]:
    """Each problem's chances, and cautions. A failure is raised once the rest are stored."""
    measure, cautions = problems[0].measure, []
    if not is_built_in(measure):
        _require_portable(problems[0])
        if store is not None:
            store = None
            cautions.append("Nothing was stored: a change to your own measure could go unseen.")
    question = _digest(problems[0].truth, groups)

    def run(asked: Sequence[Problem], accuracy: Accuracy) -> list[Chances | Shortfall]:
        tasks = [
            Task(_key(question, each, accuracy), partial(_evaluate, each, groups, accuracy))
            for each in reversed(asked)  # Large ones go first, so that no worker is left with one.
        ]
        outcomes = run_tasks(tasks, store=store, workers=workers, scheduler=scheduler)[::-1]
        return list(map(_found, asked, outcomes))

    # A key does not say whether its tolerance was typed. So a row may be stored as sampled, and
    # a typed tolerance then asks for it again, as certified.
    found = run(problems, replace(accuracy, binding_tolerance=False))
    if accuracy.binding_tolerance and not accuracy.method:
        sampled = [at for at, each in enumerate(found) if each.method is Method.SAMPLED]
        certified = replace(accuracy, method=Method.CERTIFIED)
        again = run([problems[at] for at in sampled], certified) if sampled else []
        for at, each in zip(sampled, again, strict=True):
            found[at] = each
    return answered(problems, found, row_name), tuple(cautions)


def _found(problem: Problem, outcome: Outcome) -> Chances | Shortfall:
    if outcome.status == "refused":
        return Shortfall(str(outcome.reason))
    if outcome.status != "done":
        raise InputError(f"{row_name(problem)}: {outcome.reason}")
    return _read(outcome.value)


def _require_portable(problem: Problem) -> None:
    import cloudpickle

    try:
        cloudpickle.dumps(problem.measure)
    except (pickle.PicklingError, TypeError) as error:
        name = quoted(problem.measure.name)
        raise InputError(f"the measure {name} cannot be sent to a worker: {error}") from None


def _digest(truth: Truth, groups: Groups) -> str:
    """Of all that the chances owe to the truth and the candidates."""
    representatives = [each.families for each in groups.representatives]
    facts: list[object] = [representatives, groups.sizes, groups.true]
    if len(representatives) > 1:
        named = {name for each in groups.representatives for name in each.names}
        joint = JointStates(truth, tuple(name for name in truth.names if name in named))
        facts += [joint.names, joint.sizes]
        if not joint.obstacle:
            facts += [joint.states.tolist(), list(map(hex, joint.weights))]
        elif isinstance(network := truth.source, Network):
            tables = [[list(map(hex, row)) for row in table] for table in network.tables]
            facts += [truth.names, network.structure.parents, tables]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def _key(question: str, problem: Problem, accuracy: Accuracy) -> str:
    measure = problem.measure
    numbers: tuple[Fraction | int, ...] = (
        measure.alpha,
        measure.features or 0,
        accuracy.tolerance,
        accuracy.runs,
        accuracy.seed,
    )
    named = [QUESTION, question, measure.name, problem.n, accuracy.method]
    return json.dumps([*named, *map(exact_text, numbers)])


def _evaluate(problem: Problem, groups: Groups, accuracy: Accuracy) -> dict[str, Any]:
    method, shared, alone, true = required(chances(problem, groups, accuracy))
    return {
        "method": str(method),
        "shared": list(map(_written, shared)),
        "alone": list(map(_written, alone)),
        "true": _written(true),
    }


def _written(chance: Chance) -> list[str]:
    """[value] if exact, [lower, upper] if certified, and [value, lower, upper] if sampled."""
    if isinstance(chance, Fraction):
        return [exact_text(chance)]
    value = [] if isinstance(chance, Enclosure) else [chance.value]
    return [exact_text(Fraction(each)) for each in (*value, chance.lower, chance.upper)]


def _read(stored: dict[str, Any]) -> Chances:
    def chance(texts: list[str]) -> Chance:
        first, *rest = (as_fraction(text, "a stored chance") for text in texts)
        if len(rest) == 2:
            return Estimate(first, *rest)
        return enclose(first, rest[0]) if rest else first

    shared, alone = (list(map(chance, stored[name])) for name in ("shared", "alone"))
    return Chances(Method(stored["method"]), shared, alone, chance(stored["true"]))

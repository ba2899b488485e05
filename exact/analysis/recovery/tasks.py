"""The sizes of a recovery as tasks for the sweep runner, and the form in which they are stored."""

import hashlib
import json
import os
import pickle
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from exact.analysis.recovery.laws import Joint, Recovering, Search
from exact.engine.law import Law, SampledLaw
from exact.engine.planner import Accuracy, Allowance, Patience, Shortfall, answered, required
from exact.errors import InputError, quoted
from exact.measures.families import is_built_in
from exact.networks.network import Network
from exact.networks.truths import Truth
from exact.sweeps import Outcome, Task, run_tasks
from exact.values import Number, as_fraction, exact_text

# Part of every key. A change to the stored fields, or to their meaning, needs a new one.
QUESTION = "recovery, version 1"


def stored_laws(
    truth: Truth,
    searches: Sequence[Search],
    sizes: Sequence[int],
    accuracy: Accuracy,
    store: str | os.PathLike[str] | None = None,
    workers: Number | None = None,
    scheduler: str | None = None,
) -> tuple[list[list[Joint] | Shortfall], tuple[str, ...]]:
    """The laws at each size, and cautions. A failure is raised once the rest are stored."""
    assert isinstance(truth.source, Network)
    own = [search for search in searches if not (search.measure and is_built_in(search.measure))]
    cautions = []
    for search in own:
        _require_portable(search)
    if own and store is not None:
        store = None
        cautions.append("Nothing was stored: a change to your own code could go unseen.")
    network = replace(truth.source)  # A copy has none of the caches, which need not travel.
    fixed = replace(accuracy, binding_runs=True)  # A key does not say what the budget was.
    question = [QUESTION, _digest(network), list(map(_described, searches))]
    tasks = [
        Task(
            json.dumps([*question, n, fixed.method, *map(exact_text, (fixed.runs, fixed.seed))]),
            partial(_evaluate, network, searches, n, fixed),
        )
        for n in reversed(sizes)  # Large ones go first, so that no worker is left with one.
    ]
    outcomes = run_tasks(tasks, store=store, workers=workers, scheduler=scheduler)[::-1]
    found = [_found(n, each, fixed.seed) for n, each in zip(sizes, outcomes, strict=True)]
    return answered(sizes, found, "N = {}".format), tuple(cautions)


def _require_portable(search: Search) -> None:
    import cloudpickle

    try:
        cloudpickle.dumps(search)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"{quoted(search.name)} cannot be sent to a worker: {error}") from None


def _digest(network: Network) -> str:
    """Of all that the laws owe to the truth. They number the variables, so names do not count."""
    tables = [[list(map(hex, row)) for row in table] for table in network.tables]
    return hashlib.sha256(json.dumps([network.structure.parents, tables]).encode()).hexdigest()


def _described(search: Search) -> list[object]:
    measure = search.measure
    options = [exact_text(measure.alpha), exact_text(measure.features or 0)] if measure else []
    return [search.name, *options, search.kind, search.ties, search.max_parents]


def _evaluate(
    network: Network, searches: Sequence[Search], n: int, accuracy: Accuracy
) -> list[dict[str, Any]]:
    """Each law, as its outcomes with their `hits` or their exact `chances`."""
    laws = Recovering(Truth(network), searches).laws(n, accuracy, Allowance(), Patience())
    return [
        {"outcomes": list(law.hits), "hits": list(law.hits.values())}
        if isinstance(law, SampledLaw)
        else {"outcomes": list(law.chances), "chances": list(map(exact_text, law.chances.values()))}
        for law in required(laws)
    ]


def _found(n: int, outcome: Outcome, seed: int) -> list[Joint] | Shortfall:
    if outcome.status == "refused":
        return Shortfall(outcome.reason)
    if outcome.status != "done":
        raise InputError(f"N = {n}: {outcome.reason}")
    return [_read(each, seed) for each in outcome.value]


def _read(stored: dict[str, Any], seed: int) -> Joint:
    outcomes = [tuple(map(tuple, each)) for each in stored["outcomes"]]
    if "hits" in stored:
        return SampledLaw.of(Counter(dict(zip(outcomes, stored["hits"], strict=True))), seed)
    chances = (as_fraction(text, "a stored chance") for text in stored["chances"])
    return Law(dict(zip(outcomes, chances, strict=True)))

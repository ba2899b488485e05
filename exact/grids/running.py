"""A grid's points as tasks for the runner."""

import json
import os
import pickle
import uuid
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, TypeAlias

from exact.errors import InputError, quoted
from exact.grids.evaluation import QUESTION, evaluate, point_result
from exact.grids.fingerprints import fingerprint
from exact.grids.points import GridPoint, MeasureAxis, ModelPair, Setting, grid_points
from exact.grids.results import Sweep
from exact.measures import Measure
from exact.measures.families import is_built_in
from exact.models import Model
from exact.sweeps import Outcome, Task, run_tasks
from exact.values import Number, exact_text
from exact.values.axes import Axis
from exact.values.symbolic import numeric

Runner: TypeAlias = Callable[[Iterable[Task]], list[Outcome]]


def sweep(
    measures: MeasureAxis,
    models: Iterable[ModelPair],
    n: Axis,
    *,
    pr: Axis | None = None,
    alpha: Axis | None = None,
    features: Axis | None = None,
    shared: Axis = 0,
    prior: Axis = Fraction(1, 2),
    store: str | os.PathLike[str] | None = None,
    workers: Number | None = None,
    scheduler: str | None = None,
) -> Sweep:
    """Coherence, regret and the chance of picking the truth, at every point of a grid.

    `measures` lists measures or their names. `models` lists pairs, each member a Model or a number
    of parents (symmetric, with the strength `pr`). The other axes are `n`, the rows; `alpha` and
    `features`, for the measures that take them; `shared`, the parents that a pair has in common;
    and `prior`, the first model's. Each is one value, an iterable, or text such as "2..10,20".

    Points run on `workers` processes or on the Dask cluster at the address `scheduler`, and are
    kept in the file `store`, from which a later call resumes. Each has the whole budget of
    `exact.limits`; one that is refused or fails says so in its `status`.

    Returns a Sweep. Raises InputError for a bad axis, more than 100,000 points or an unusable
    store, before any work starts.

    >>> result = sweep("er", [(1, 2)], n=[1, 2], pr="4/5", workers=1)
    >>> [(point.coherent, str(point.regret)) for point in result.points]
    [(True, '0'), (False, '9/800')]
    """
    points = grid_points(
        measures, models, n, pr=pr, alpha=alpha, features=features, shared=shared, prior=prior
    )
    run = partial(run_tasks, workers=workers, scheduler=scheduler)
    parcels = {measure: _parcel(measure) for measure in dict(points)}
    marks = _fingerprints(points, parcels, run) if store is not None else {}
    outcomes: dict[GridPoint, Outcome] = {}
    tasks: dict[GridPoint, Task] = {}
    # Large points go first, so that no worker is left alone with one at the end.
    for measure, setting in sorted(points, key=lambda point: -point[1].n):
        asked = ((measure, model, setting.n) for model in (setting.first, setting.second))
        own = [marks[each] for each in asked if each in marks]
        if unsettled := [mark for mark in own if mark.status != "done"]:
            outcomes[measure, setting] = unsettled[0]
            continue
        key = point_key(measure, setting, [mark.value for mark in own])
        # The points of one measure and N share their tables.
        compute = partial(_evaluate, parcels[measure], setting)
        tasks[measure, setting] = Task(key, compute, group=(measure, setting.n))
    outcomes.update(zip(tasks, run(tasks.values(), store=store), strict=True))
    return Sweep(tuple(point_result(*point, outcomes[point]) for point in points))


def point_key(measure: Measure, setting: Setting, fingerprints: Sequence[str] = ()) -> str:
    models = [
        [model.k, exact_text(numeric(model.pr))]
        if model.pr is not None
        else [exact_text(numeric(model.theta(cell))) for cell in range(model.cells)]
        for model in (setting.first, setting.second)
    ]
    alpha, prior = exact_text(measure.alpha), exact_text(setting.prior)
    features = measure.features and exact_text(measure.features)
    score = [measure.name, alpha, features, *fingerprints]
    return json.dumps([QUESTION, score, models, setting.n, setting.shared, prior])


def _fingerprints(
    points: Sequence[GridPoint], parcels: dict[Measure, bytes], run: Runner
) -> dict[tuple[Measure, Model, int], Outcome]:
    """Those of users' measures. They run the user's code, so they too are tasks with a budget."""
    own = {measure for measure in parcels if not is_built_in(measure)}
    # Unless the measure sees θ, any model with as many parents has the same fingerprint.
    tasks = {
        (measure, model, setting.n): Task(
            repr((str(measure), model if measure.uses_theta else model.k, setting.n)),
            partial(_fingerprint, parcels[measure], model, setting.n),
        )
        for measure, setting in points
        if measure in own
        for model in (setting.first, setting.second)
    }
    return dict(zip(tasks, run(tasks.values()), strict=True))


def _parcel(measure: Measure) -> bytes:
    """The measure for the workers. The token keeps a later sweep from reusing its tables."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps((measure, uuid.uuid4())))
    except (pickle.PicklingError, TypeError) as error:
        name = quoted(measure.name)
        raise InputError(f"the measure {name} cannot be sent to a worker: {error}") from None


@lru_cache(maxsize=16)
def _opened(parcel: bytes) -> Measure:
    """Tables are cached by measure, and a second copy of a user's function would not be equal."""
    measure: Measure = pickle.loads(parcel)[0]
    return measure


def _fingerprint(parcel: bytes, model: Model, n: int) -> str:
    return fingerprint(_opened(parcel), model, n)


def _evaluate(parcel: bytes, setting: Setting) -> dict[str, Any]:
    return evaluate(_opened(parcel), setting)

"""Checking a table of counts against the exact joint distribution."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, TypeAlias

import numpy as np
from flint import arb

from exact.analysis.distributions.joints import joint
from exact.analysis.distributions.marginals import distribution
from exact.errors import InputError, argument
from exact.measures import Measure, named
from exact.models import Model
from exact.results import readable
from exact.runtime import budget
from exact.runtime.arrays import Integers
from exact.sampling.counts_file import Entry, read_counts
from exact.sampling.intervals import as_rate
from exact.sampling.simulation.experiment import Experiment
from exact.sampling.simulation.samples import SampledJoint
from exact.sampling.validation.events import NO_RIVAL, EventFamily, Events
from exact.sampling.validation.levels import Levels, are_logarithms
from exact.sampling.validation.tails import certified_p_value, outer_tail
from exact.sampling.validation.verdicts import (
    DEFAULT_FALSE_ALARM,
    POWER,
    CountsVerdict,
    Discrepancy,
    PValue,
    rejects,
)
from exact.values import Number, TypedScore, Value, as_integer
from exact.values.tolerances import as_runs

PairCounts: TypeAlias = (
    str | os.PathLike[str] | SampledJoint | Mapping[Any, Any] | Iterable[Sequence[TypedScore]]
)

DEFAULT_TOLERANCE = "0.05"
_MOST_FINDINGS = 50
_LEAST_EXPECTED_DRAWN = 0.01
_METHOD = "exact binomial tails with Bonferroni's correction; certified"


@budget.job()
def validate(
    counts: PairCounts,
    measure: Measure | str,
    truth: Model,
    rival: Model | None,
    n: Number,
    *,
    alpha: Number | None = None,
    shared: Number = 0,
    false_alarm: Number = DEFAULT_FALSE_ALARM,
    tolerance: Number = DEFAULT_TOLERANCE,
) -> CountsVerdict:
    """Test whether `counts` could have come from scoring `truth` and `rival` on random datasets.

    `counts` is the path of a counts file, a result of `sample`, a mapping from (truth's score,
    rival's score) to a count, or one such pair for each run. The datasets have `n` rows from the
    Model `truth`, `measure` scores both models, and their first `shared` parents are the same
    features. If `rival` is None, the counts are of the truth's score alone. A product may be given
    by its natural logarithm.

    Pairs, levels and regions of scores get exact binomial tests with Bonferroni's correction, so a
    correct simulation is rejected with a probability of at most `false_alarm`. Agreement is
    conclusive when an error of `tolerance` in any of their probabilities would be caught nine times
    in ten.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    Returns a CountsVerdict. Raises InputError for a bad argument, and BudgetError if the true value
    is out of reach.

    >>> coins = Model.symmetric(1, "1/2")
    >>> validate({(0, 0): 10_000}, "er", coins, coins, n=2).consistent
    False
    """
    measure = named(measure, alpha)
    if rival is None and as_integer(shared, "shared"):
        raise InputError(f"{argument('shared')} needs a rival")
    experiment = Experiment.of(measure, truth, rival or truth, n, shared)
    title = experiment.title() if rival else f"{measure}, N = {experiment.n}; truth: {truth}"
    rate = as_rate(false_alarm, "the false-alarm rate")
    allowed = as_rate(tolerance, "the error to detect")
    entries, notes = _entries(counts, rival is None)
    runs = as_runs(sum(entry.count for entry in entries))
    events = _events(experiment, rival is None)
    as_logs = are_logarithms(measure, (score for entry in entries for score in entry.scores))
    sides = [Levels(levels, as_logs) for levels in events.levels[: len(events.names)]]
    hits, impossible = _placed(entries, events, sides)
    pairs = events.families[0]
    if impossible:
        p_value: PValue = Fraction(0)
        findings, off = impossible[:_MOST_FINDINGS], np.zeros(len(hits), np.bool_)
        notes = (_about_impossible(impossible, events, sides), *notes)
    else:
        p_value, findings = _tested(events, hits, runs, rate)
        off = pairs.rough_p_values(hits, runs) <= float(rate)
    consistent = not rejects(p_value, rate)
    reach = _reach(events, rate)
    needed = math.ceil((reach / float(allowed)) ** 2)
    if consistent:
        notes = (_about_power(reach / math.sqrt(runs), runs, needed, allowed), *notes)
    drawn = (hits > 0) | (pairs.floats[0] * runs >= _LEAST_EXPECTED_DRAWN)
    points = [*zip(*(each[drawn].tolist() for each in (pairs.floats[0], hits, off)), strict=True)]
    points += [(0.0, finding.observed, True) for finding in impossible]
    method = "exact, since a pair of scores has probability 0" if impossible else _METHOD
    return CountsVerdict(
        title=title,
        conclusive=not consistent or runs >= needed,
        p_value=p_value,
        false_alarm=rate,
        runs=runs,
        runs_needed=needed,
        notes=(*notes, f"Method: {method}."),
        method=method,
        findings=tuple(findings),
        points=tuple(points),
    )


def assert_consistent(
    counts: PairCounts,
    measure: Measure | str,
    truth: Model,
    rival: Model | None,
    n: Number,
    *,
    alpha: Number | None = None,
    shared: Number = 0,
    false_alarm: Number = DEFAULT_FALSE_ALARM,
    tolerance: Number = DEFAULT_TOLERANCE,
) -> None:
    """`validate` for a test suite: raises AssertionError on a rejection, or on too few runs.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    `counts`, `measure`, `truth`, `rival`, `n`, `shared`, `false_alarm` and `tolerance` are as in
    `validate`, and so are the other errors.

    >>> sure = Model.symmetric(1, 1)
    >>> assert_consistent({(0, 0): 10_000}, "er", sure, sure, n=1)
    """
    measure = named(measure, alpha)
    __tracebackhide__ = True
    settings = {"shared": shared, "false_alarm": false_alarm, "tolerance": tolerance}
    validate(counts, measure, truth, rival, n, **settings).assert_consistent()


def _entries(counts: PairCounts, is_alone: bool) -> tuple[list[Entry], tuple[str, ...]]:
    """With the truth alone, any rival's scores are dropped."""
    if isinstance(counts, str | os.PathLike):
        return read_counts(counts, is_alone)
    if isinstance(counts, SampledJoint):
        counts = counts.counts

    def scores(key: Any) -> tuple[TypedScore, ...]:
        if is_alone and (isinstance(key, str) or not isinstance(key, Iterable)):
            return (key,)
        truth, rival = key
        return (truth,) if is_alone else (truth, rival)

    try:
        if hasattr(counts, "columns"):  # A data frame would iterate over its column names.
            raise TypeError
        # A pandas Series has items, but is no Mapping.
        if hasattr(counts, "items"):
            listed = [(scores(key), count) for key, count in counts.items()]
        else:
            listed = list(Counter(map(scores, counts)).items())
    except (TypeError, ValueError):
        what = "the truth's score" if is_alone else "(truth's score, rival's score)"
        raise InputError(
            f"counts must be a file's path, a mapping from {what} to a count, or one such "
            f"{'score' if is_alone else 'pair'} for each run"
        ) from None
    return [Entry(key, as_integer(count, "a count")) for key, count in listed], ()


@lru_cache(maxsize=1)  # A test suite checks many samples of one experiment.
def _events(of: Experiment, is_alone: bool) -> Events:
    if is_alone:
        law = distribution(of.measure, of.truth, of.n)
        rows = ((score, NO_RIVAL, chance) for score, chance in law.items())
        return Events(rows, [law, {NO_RIVAL: Fraction(1)}], ["truth"])
    both = joint(of.measure, of.truth, of.rival, of.n, shared=of.shared)
    return Events(both, both.marginals(), ["truth", "rival"])


def _placed(
    entries: Sequence[Entry], events: Events, sides: Sequence[Levels]
) -> tuple[Integers, list[Discrepancy]]:
    """The count of each possible pair, and a finding for each impossible one."""
    matched = lru_cache(maxsize=None, typed=True)(Levels.match)
    hits = np.zeros(len(events.families[0].probabilities), np.int64)
    impossible = Counter[tuple[Value, ...]]()
    for entry in entries:
        budget.checkpoint()
        if not entry.count:
            continue
        try:
            places, scores = zip(*map(matched, sides, entry.scores), strict=True)
        except InputError as error:
            raise InputError(f"{entry.place}: {error}" if entry.place else str(error)) from None
        if (row := events.row_at(*places)) is not None:
            hits[row] += entry.count
        else:
            impossible[scores] += entry.count
    return hits, [
        Discrepancy(events.describe(scores), scores, count, Fraction(0), Fraction(0))
        for scores, count in impossible.most_common()
    ]


def _tested(
    events: Events, counts: Integers, runs: int, rate: Fraction
) -> tuple[PValue, list[Discrepancy]]:
    """The least corrected p-value, and the events that are off.

    Floats only pick the events to certify. A wrong pick could raise the p-value, never lower it.
    """
    suspects: list[tuple[float, EventFamily, int, int]] = []
    for family in events.families:
        hits = family.count(counts)
        rough = family.rough_p_values(hits, runs)
        worst = np.argsort(rough, kind="stable")[:_MOST_FINDINGS].tolist()
        suspects += [(float(rough[event]), family, event, int(hits[event])) for event in worst]
    least = min(suspects, key=lambda suspect: suspect[0])
    p_value: PValue = Fraction(1)
    findings = []
    for suspect in suspects:
        guess, family, event, observed = suspect
        if guess > 1.01 or (guess > 1.01 * rate and suspect is not least):
            continue
        p = family.probabilities[event]
        certified = certified_p_value(partial(_corrected_tail, family, observed, runs, p))
        p_value = min(p_value, certified, key=float)
        if rejects(certified, rate):
            scores = events.pair(event) if family is events.families[0] else None
            findings.append(Discrepancy(family.name(event), scores, observed, runs * p, certified))
    return p_value, findings


def _corrected_tail(family: EventFamily, hits: int, runs: int, p: Fraction) -> arb:
    return family.correction * outer_tail(hits, runs, p)


def _reach(events: Events, rate: Fraction) -> float:
    """An error of reach/√runs in any event is caught with POWER, by Hoeffding's inequality."""
    correction = max(family.correction for family in events.families)
    return math.sqrt(math.log(correction / rate) / 2) + math.sqrt(-math.log(1 - POWER) / 2)


def _about_power(resolution: float, runs: int, needed: int, tolerance: Fraction) -> str:
    if runs < needed:
        return (
            f"Too few runs to tell: an error of {float(tolerance):g} in a probability could go "
            f"unseen. Use at least {needed:,} runs."
        )
    return f"An error of {resolution:.2g} in any pair's probability would be caught 9 times in 10."


def _about_impossible(
    findings: Sequence[Discrepancy], events: Events, sides: Sequence[Levels]
) -> str:
    reasons = [
        f"the {who} never scores {readable(score)} "
        f"(the nearest level is {readable(side.nearest(score))})"
        for who, score, side, levels in zip(
            events.names, findings[0].scores or (), sides, events.levels, strict=False
        )
        if score not in levels
    ]
    why = " and ".join(reasons) or "each score occurs, but never with the other"
    kind = "Pairs" if len(sides) > 1 else "Scores"
    return f"{kind} of probability 0: {len(findings):,}. In the first, {why}."

"""Deciding whether a printed number agrees with the true one."""

import math
from fractions import Fraction

from flint import arb

from exact.results import readable
from exact.values import Enclosure, Value, as_fraction, ball, certify, decimal_step
from proofs.checking.obligations import Exceeds, Printed, Sampled
from proofs.checking.outcomes import Figure, Method, Outcome

# Both tests raise a false alarm about once in 1000 estimates.
MOST_STANDARD_ERRORS = Fraction(33, 10)
LEAST_POISSON_TAIL = Fraction(1, 2000)
FEW_HITS = 100


def printed(step: Printed) -> Outcome:
    number, last_place = as_fraction(step.printed), decimal_step(step.printed)

    def agrees(value: Value) -> bool:
        if last_place is None or "." not in step.printed:
            return value == number
        cut = (value < 0) == (number < 0) and abs(number) <= abs(value) < abs(number) + last_place
        return cut or abs(value - number) <= last_place / 2

    value = step.value
    ends = (value.lower, value.upper) if isinstance(value, Enclosure) else (value,)
    verdicts = set(map(agrees, ends))
    # Two disagreeing ends decide nothing if the printed number lies between them.
    straddles = ends[0] < number < ends[-1] and True not in verdicts
    true = verdicts.pop() if len(verdicts) == 1 and not straddles else None
    return _outcome(true, Figure(step.what, step.printed, value, bool(true)))


def exceeds(step: Exceeds) -> Outcome:
    true = step.value > as_fraction(step.printed)
    return _outcome(true, Figure(step.what, f"> {step.printed}", step.value, true))


def sampled(step: Sampled) -> Outcome:
    """By the delta method, or by a Poisson test where the divisor is counted only a few times."""
    counted = [step.frequency, *([step.divisor] if step.divisor else [])]
    value = step.frequency.chance / (step.divisor.chance if step.divisor else 1)
    estimate = as_fraction(step.printed)
    variance = value**2 * sum((1 - each.chance) / each.hits for each in counted)
    z = certify(lambda: ball(estimate - value) / ball(variance).sqrt())
    if step.divisor and step.divisor.hits < FEW_HITS:
        true = _poisson_allows(step.divisor.hits, round(step.divisor.hits * value / estimate))
    else:
        true = (estimate - value) ** 2 <= MOST_STANDARD_ERRORS**2 * variance
    hits = tuple(each.hits for each in counted)
    return _outcome(
        true, Figure(step.what, step.printed, value, true, step.frequency.runs, hits, z)
    )


def _poisson_allows(mean: Fraction, count: int) -> bool:
    """Whether neither tail from `count` is below the least tail."""
    if count > 10 * FEW_HITS:
        return False

    def below(end: int) -> arb:
        terms = (mean**hits / math.factorial(hits) for hits in range(end))
        return ball(sum(terms, Fraction(0))) * ball(-mean).exp()

    at_most, fewer = certify(lambda: below(count + 1)), certify(lambda: below(count))
    return min(at_most.lower, 1 - fewer.upper) >= LEAST_POISSON_TAIL


def _outcome(true: bool | None, figure: Figure) -> Outcome:
    method = Method.EXHAUSTIVE if isinstance(figure.value, Fraction) else Method.ENCLOSURE
    return Outcome(
        true, method, f"it is {readable(figure.value)}, printed {figure.printed}", figure
    )

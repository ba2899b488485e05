"""A row of printed probabilities as exact weights, allowing for how it was rounded."""

from collections.abc import Sequence
from fractions import Fraction

from exact.errors import InputError, quoted
from exact.formats.scanner import FormatError
from exact.networks.tables import as_weights, over_one_denominator
from exact.runtime.budget import checkpoint
from exact.values import as_fraction, rounded_text
from exact.values.rational import decimal_step

TOLERANCE = Fraction(1, 10**6)
_COARSEST_STEP = Fraction(1, 1000)


class RowReader:
    """Reads the rows of one network, and remembers those whose sum missed 1."""

    def __init__(self) -> None:
        self._values: dict[str, Fraction] = {}  # Large tables repeat a few numbers.
        self._misses: list[Fraction] = []

    def weights(self, line: int, words: Sequence[str], size: int, name: str) -> tuple[int, ...]:
        """Integers in proportion to `words`, a row of `size` probabilities of `name` on `line`.

        A sum that misses 1 by more than rounding explains is a FormatError.
        """
        checkpoint()
        try:
            for word in dict.fromkeys(words):
                if word not in self._values:
                    self._values[word] = _probability(word, name)
            if len(words) != size:
                raise InputError(f"a row of {name} needs {size} probabilities, not {len(words)}")
            values = list(map(self._values.__getitem__, words))
            weights, denominator = over_one_denominator(values)
            if sum(weights) != denominator:
                self._misses.append(_miss(Fraction(sum(weights), denominator), words, name))
        except InputError as error:
            raise FormatError.at(line, error) from None
        return tuple(weights) if sum(weights) == denominator else as_weights(values)

    def notes(self) -> tuple[str, ...]:
        """A note on the rows that were rescaled, if there were any."""
        if not self._misses:
            return ()
        count, largest = len(self._misses), rounded_text(max(self._misses), 2, "up")
        rows, each = ("1 table row", "it") if count == 1 else (f"{count} table rows", "each")
        return (f"{rows} missed 1 by up to {largest}; {each} was divided by its sum.",)


def _probability(word: str, name: str) -> Fraction:
    value = as_fraction(word, f"a probability of {name}")
    if value < 0:
        raise InputError(f"a row of {name} has the negative probability {quoted(word)}")
    return value


def _miss(total: Fraction, words: Sequence[str], name: str) -> Fraction:
    miss = abs(total - 1)
    if miss > TOLERANCE and (total == 0 or miss > _rounding(words, upward=total > 1)):
        raise InputError(
            f"a row of {name} sums to {rounded_text(total, 12)}, which misses 1 by more than "
            f"{rounded_text(TOLERANCE, 1)}, and more than rounding to 3 or more decimals explains"
        )
    return miss


def _rounding(words: Sequence[str], upward: bool) -> Fraction:
    """The most by which rounding can have moved the sum: half a last place for each number."""
    # Nothing is rounded up to 0, and a fraction is not rounded at all.
    moved = (word for word in words if not upward or as_fraction(word))
    steps = [step for step in map(decimal_step, moved) if step is not None]
    finest = min(steps, default=Fraction(1))
    if finest > _COARSEST_STEP:
        return Fraction(0)
    # Beside 0.333, a 0.5 has only lost its trailing zeros.
    return sum((step if step <= _COARSEST_STEP else finest for step in steps), Fraction(0)) / 2

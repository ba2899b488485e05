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
    """Reads the rows of one network, and remembers those whose sum missed 1.

    With `has_weights`, a row of whole numbers, or with a number above 1, may have any sum.
    `advice` ends the error for any other row with a wrong sum.
    """

    def __init__(self, has_weights: bool, advice: str) -> None:
        self._advice = advice
        self._has_weights = has_weights
        self._values: dict[str, Fraction] = {}  # Large tables repeat a few numbers, and rows.
        self._proper: dict[tuple[str, ...], tuple[int, ...]] = {}
        self._weighted: dict[str, None] = {}
        self._misses = 0
        self._largest_miss = Fraction(0)

    def weights(
        self, line: int, words: Sequence[str], size: int, name: str, times: int = 1
    ) -> tuple[int, ...]:
        """Integers in proportion to `words`, a row of `size` probabilities of `name` on `line`.

        The table has the row so many `times`. A sum that misses 1 by more than rounding explains
        is a FormatError.
        """
        checkpoint()
        row = tuple(words)
        try:
            if len(row) == size and row in self._proper:
                return self._proper[row]
            return self._read(row, size, name, times)
        except InputError as error:
            raise FormatError.at(line, error) from None

    def _read(self, row: tuple[str, ...], size: int, name: str, times: int) -> tuple[int, ...]:
        for word in dict.fromkeys(row):
            if word not in self._values:
                self._values[word] = _probability(word, name)
        if len(row) != size:
            raise InputError(f"a row of {name} needs {size} probabilities, not {len(row)}")
        values = list(map(self._values.__getitem__, row))
        weights, denominator = over_one_denominator(values)
        if sum(weights) == denominator:
            return self._proper.setdefault(row, tuple(weights))
        if self._has_weights and any(weights) and (denominator == 1 or max(values) > 1):
            self._weighted[name] = None
        else:
            miss = _miss(Fraction(sum(weights), denominator), row, name, self._advice)
            if times:
                self._misses += times
                self._largest_miss = max(self._largest_miss, miss)
        return as_weights(values)

    def notes(self) -> tuple[str, ...]:
        """Notes on the rows that were rescaled, if there were any."""
        notes = []
        if self._weighted:
            first, *others = self._weighted
            names = f"{first} and {len(others)} more" if others else first
            notes.append(f"The rows of {names} hold weights; each was divided by its sum.")
        if self._misses:
            count, largest = self._misses, rounded_text(self._largest_miss, 2, "up")
            rows, each = ("1 table row", "it") if count == 1 else (f"{count} table rows", "each")
            notes.append(f"{rows} missed 1 by up to {largest}; {each} was divided by its sum.")
        return tuple(notes)


def _probability(word: str, name: str) -> Fraction:
    value = as_fraction(word, f"a probability of {name}")
    if value < 0:
        raise InputError(f"a row of {name} has the negative probability {quoted(word)}")
    return value


def _miss(total: Fraction, words: Sequence[str], name: str, advice: str) -> Fraction:
    miss = abs(total - 1)
    if miss > TOLERANCE and (total == 0 or miss > _rounding(words, upward=total > 1)):
        raise InputError(
            f"a row of {name} sums to {rounded_text(total, 12)}, which misses 1 by more than "
            f"{rounded_text(TOLERANCE, 1)}, and more than rounding to 3 or more decimals explains"
            f"{advice}"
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

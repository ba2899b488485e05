"""The table of a noisy-MAX node, whose state is the strongest of its causes' separate effects."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from exact.networks.tables import Table
from exact.runtime.budget import Cost, checkpoint, require

_SECONDS_PER_ENTRY, _BYTES_PER_ENTRY = 2e-6, 150


def noisy_max_table(effects: Sequence[Table], leak: Sequence[int]) -> Table:
    """The child's weights for each combination of its parents' states.

    `effects[i][s]` is the law of the effect that parent i has in its state s, and `leak` that of
    all other causes. States run from the strongest to the weakest. The effects are independent, so
    the chance that the child is no stronger than a state is the product of theirs.

    >>> noisy_max_table([((4, 1), (0, 1))], leak=(1, 9))
    ((41, 9), (1, 9))
    """
    entries = len(leak) * math.prod(map(len, effects))
    bits = sum(max(map(sum, rows)).bit_length() for rows in (*effects, [leak]))
    seconds = entries * _SECONDS_PER_ENTRY * (1 + bits / 1000) ** 2
    require(Cost(seconds, entries * (_BYTES_PER_ENTRY + bits / 3)), "a noisy-MAX node's table")
    products = [_tails(leak)]
    for rows in effects:
        checkpoint()
        tails = list(map(_tails, rows))
        products = [tuple(map(int.__mul__, old, new)) for old in products for new in tails]
    return tuple(map(_weights, products))


def _tails(weights: Sequence[int]) -> tuple[int, ...]:
    return tuple(accumulate(reversed(weights)))[::-1]


def _weights(tails: Sequence[int]) -> tuple[int, ...]:
    common = math.gcd(*tails)
    return tuple((more - less) // common for more, less in pairwise((*tails, 0)))

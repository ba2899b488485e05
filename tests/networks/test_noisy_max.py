"""GeNIe's noisy-MAX, against a sum over every combination of the causes' effects."""

import math
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact.data.reading.decoding import Text
from exact.errors import InputError
from exact.networks.reading import network_in


def words(values):
    return " ".join(map(str, values))


def xdsl(sizes, size, strengths, parameters):
    def states(count):
        return "".join(f'<state id="{at}"/>' for at in range(count))

    parents = "".join(
        f'<cpt id="P{at}">{states(n)}<probabilities>{f"1/{n} " * n}</probabilities></cpt>'
        for at, n in enumerate(sizes)
    )
    gate = (
        f"{states(size)}<parents>{words(f'P{at}' for at in range(len(sizes)))}</parents>"
        f"<strengths>{words(strengths)}</strengths><parameters>{words(parameters)}</parameters>"
    )
    text = f'<smile><nodes>{parents}<noisymax id="C">{gate}</noisymax></nodes></smile>'
    return network_in(Text("'file'", text))


@settings(max_examples=40)
@given(
    st.lists(st.integers(2, 3), max_size=3), st.integers(2, 3), st.randoms(use_true_random=False)
)
def test_the_child_takes_the_strongest_effect(sizes, size, chooser):
    def law():
        weights = [chooser.randrange(4) for _ in range(size - 1)] + [1]
        return [Fraction(weight, sum(weights)) for weight in weights]

    effects, leak = [[law() for _ in range(n)] for n in sizes], law()
    orders = [chooser.sample(range(n), n) for n in sizes]
    laws = [effects[at][state] for at, order in enumerate(orders) for state in order]
    strengths = [state for order in orders for state in order]
    network = xdsl(sizes, size, strengths, [p for each in (*laws, leak) for p in each])
    for states, row in network.table("C").items():
        causes = [leak, *(effects[at][int(state)] for at, state in enumerate(states))]
        expected = [0] * size
        for outcomes in product(range(size), repeat=len(causes)):
            expected[min(outcomes)] += math.prod(map(list.__getitem__, causes, outcomes))
        assert list(row) == expected


@pytest.mark.parametrize(
    ("strengths", "parameters", "message"),
    [
        ([0, 0], [1, 0, 0, 1, 0, 1], "list each state of 'P0' once"),
        ([0], [1, 0, 0, 1, 0, 1], "needs 2 strengths, not 1"),
        ([0, 1], [1, 0, 0, 1], "needs 6 parameters, not 4"),
        ([0, 1], [1, 1, 0, 1, 0, 1], "sums to 2"),
    ],
)
def test_a_malformed_gate(strengths, parameters, message):
    with pytest.raises(InputError, match=message):
        xdsl([2], 2, strengths, parameters)

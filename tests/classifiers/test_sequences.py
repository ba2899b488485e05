from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact.classifiers import example_network, structure_sequence, synthetic_network
from exact.classifiers.experiments.synthetic import GROUP_EDGES
from exact.errors import InputError
from tests.classifiers.by_definition import parents_of
from tests.classifiers.networks import networks


def edges(structure):
    return {(tail, head) for head, tails in parents_of(structure).items() for tail in tails}


def in_blanket(structure):
    present = edges(structure)
    return {edge for edge in present if edge[1] == "C" or ("C", edge[1]) in present}


@given(networks(5), st.integers(0, 100))
def test_a_sequence_grows_one_blanket_edge_at_a_time(network, seed):
    sequence = structure_sequence(network.structure, "C", seed=seed)
    assert sequence[0].blanket("C") == ()
    assert len(sequence) - sequence.index(network.structure) <= 4
    for before, after in pairwise(sequence):
        (added,) = edges(after) - edges(before)
        assert edges(before) < edges(after)
        assert added in in_blanket(after)


def test_the_lengths_and_the_seed_are_obeyed():
    true = example_network().structure
    sequence = structure_sequence(true, "blight", deletions=1, additions=2)
    assert (len(sequence), sequence[1]) == (4, true)
    assert sequence[-1].blanket("blight") == true.blanket("blight")
    assert len({structure_sequence(true, "blight", seed=seed) for seed in (0, 0, 1)}) == 2


@pytest.mark.parametrize("variables", [7, 15])
def test_each_complexity_group_has_its_number_of_blanket_edges(variables):
    assert len(GROUP_EDGES[variables]) == 6
    for count in GROUP_EDGES[variables]:
        drawn = [synthetic_network(variables, count, seed) for seed in range(4)]
        assert len(set(drawn)) == 4
        assert {len(in_blanket(network.structure)) for network in drawn} == {count}
        assert {network.structure.sizes for network in drawn} == {(2,) * variables}


def test_impossible_structures_are_refused():
    with pytest.raises(InputError, match="edges must be a whole number from 0 to 3"):
        synthetic_network(3, 4)
    with pytest.raises(InputError, match="cycle"):
        synthetic_network(3, 1).structure.with_parents({"C": ["X1"], "X1": ["C"]})

from fractions import Fraction

import pytest

from exact.classifiers import read_network, true_error
from tests.classifiers import by_definition
from tests.classifiers.networks import row


@pytest.fixture
def published(shared):
    return lambda name: read_network(next((shared / "data" / "networks").glob(f"{name}.*")))


@pytest.mark.parametrize(
    ("name", "variables", "arcs", "rounded"),
    [
        ("asia", 8, 8, 0),
        ("cancer", 5, 4, 0),
        ("sachs", 11, 17, 35),
        ("child", 20, 25, 0),
        ("alarm", 37, 46, 6),
        ("dog-problem", 5, 4, 0),
    ],
)
def test_each_file_is_read(published, name, variables, arcs, rounded):
    network = published(name)
    assert len(network.structure.variables) == variables
    assert sum(map(len, network.structure.parents)) == arcs
    assert [note.split()[0] for note in network.notes] == [str(rounded)] * bool(rounded)


def test_the_blanket_sizes_of_alarm(published):
    alarm = published("alarm").structure
    sizes = [alarm.blanket_size(name) for name in ("HREKG", "DISCONNECT", "VENTLUNG")]
    assert sizes == [15, 28, 188]


def test_the_dog_problem(published):
    dog = published("dog-problem")
    assert dog.table("dog_out")["true", "false"] == row("0.97", "0.03")
    evidence = {"light_on": "true", "hear_bark": "false"}
    assert dog.probability({"family_out": "true"}, evidence) == Fraction(4420548, 8831351)


def test_impossible_evidence_has_no_posterior(published):
    assert published("asia").probability({"smoke": "yes"}, {"lung": "yes", "either": "no"}) is None


def test_every_bayes_error_of_asia_by_brute_force(published):
    asia = published("asia")
    model, states = by_definition.model_of(asia), by_definition.states_of(asia.structure)
    for name in states:
        others = {other: own for other, own in states.items() if other != name}
        right = sum(
            max(by_definition.chance(model, world | {name: state}) for state in states[name])
            for world in by_definition.worlds(others)
        )
        assert true_error(asia, name).error == 1 - right

"""Small networks for the tests: written by hand, drawn by Hypothesis, and as BIF text."""

from fractions import Fraction
from pathlib import Path

from hypothesis import strategies as st

from exact.classifiers import Network, Structure, read_network
from exact.networks.structure import Variable

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"

PAIR = """network pair { }
variable A { type discrete [ 2 ] { a0, a1 }; }
variable B { type discrete [ 2 ] { b0, b1 }; }
probability ( A ) { table 0.3, 0.7; }
probability ( B | A ) {
  (a0) 0.9, 0.1;
  (a1) 0.2, 0.8;
}
"""
COPY = PAIR.replace("0.9, 0.1", "1, 0").replace("0.2, 0.8", "0, 1")


def chain():
    return read_network(EXAMPLES / "chain.bif")


@st.composite
def structures_over(draw, variables):
    order = draw(st.permutations(range(len(variables))))
    parents = [()] * len(variables)
    for rank, child in enumerate(order):
        earlier = draw(st.permutations(order[:rank]))
        parents[child] = tuple(parent for parent in earlier if draw(st.integers(0, 2)) < 2)
    return Structure(variables, tuple(parents))


@st.composite
def networks_over(draw, variables):
    """Small weights make zeros and ties common."""
    structure = draw(structures_over(variables))
    tables = []
    for child, size in enumerate(structure.sizes):
        row = st.tuples(*[st.integers(0, 3)] * size).map(lambda r: r if any(r) else (1,) * len(r))
        tables.append(tuple(draw(row) for _ in range(structure.row_count(child))))
    return Network(structure, tuple(tables))


@st.composite
def networks(draw, most=4):
    """The variable called C has at least two states."""
    sizes = draw(st.lists(st.sampled_from([2, 3, 2, 1]), min_size=1, max_size=most - 1))
    named = [(f"X{at}", size) for at, size in enumerate(sizes)]
    named.insert(draw(st.integers(0, len(sizes))), ("C", draw(st.integers(2, 3))))
    variables = (Variable(name, tuple(f"s{at}" for at in range(size))) for name, size in named)
    return draw(networks_over(tuple(variables)))


def naive_bayes(children):
    """BIF text for a class C with that many binary children."""
    text = "variable C { type discrete [2] {0, 1}; } probability (C) { table 0.5, 0.5; }"
    for at in range(children):
        text += f"variable X{at} {{ type discrete [2] {{0, 1}}; }}"
        text += f"probability (X{at} | C) {{ (0) 0.9, 0.1; (1) 0.2, 0.8; }}"
    return text


def row(*values):
    return tuple(map(Fraction, values))

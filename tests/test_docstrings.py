"""Whatever is public explains itself, for `help` and for the site's reference."""

import inspect
import re

import pytest

from exact import measures
from tests.public import exports

PUBLIC = {
    name: thing
    for name, thing in exports().items()
    if callable(thing) and not isinstance(thing, measures.Measure)
}


def is_error(thing):
    return inspect.isclass(thing) and issubclass(thing, Exception)


def faults(thing):
    """A parameter counts as named in backticks, or at the head of a line, before a colon."""
    text = thing.__doc__ or ""
    prose, prompt, _ = text.partition(">>>")
    if not prose.strip():
        return ["no explanation"]
    if is_error(thing):
        return []
    heads = re.findall(r"`([^`]+)`", prose) + re.findall(r"^ *([\w*, ]+):", prose, re.MULTILINE)
    named = set(re.findall(r"\w+", " ".join(heads)))
    parameters = [name for name in inspect.signature(thing).parameters if name[0] != "_"]
    found = [f"{name} is not named" for name in parameters if name not in named]
    return found if prompt else [*found, "no example"]


@pytest.mark.parametrize("name", PUBLIC)
def test_names_its_parameters_and_has_an_example(name):
    assert faults(PUBLIC[name]) == []


def test_a_word_in_passing_or_in_the_example_names_no_parameter():
    def scores(model, n, *, prior):
        """The scores of a model on `n` rows.

        >>> scores(1, 2, prior=3)
        """

    def bare(n):
        """Counts `n` rows."""

    assert faults(scores) == ["model is not named", "prior is not named"]
    assert faults(bare) == ["no example"]
    assert faults(lambda: None) == ["no explanation"]


@pytest.mark.parametrize("measure", measures.ALL, ids=lambda measure: measure.name)
def test_each_measure_has_its_own_docstring(measure):
    others = [each.__doc__ for each in measures.ALL if each is not measure]
    assert measure.__doc__
    assert measure.__doc__ not in [*others, measures.Measure.__doc__]

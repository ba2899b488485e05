"""What is public stays, what is new is recorded on purpose, and all of it is documented."""

import importlib
import subprocess
import sys

import pytest

from tests import surface


def test_the_surface_is_the_recorded_one():
    assert sorted(surface.recorded() - surface.lines()) == [], "public things are gone"
    assert sorted(surface.lines() - surface.recorded()) == [], "run python -m tests.surface"
    page = surface.REFERENCE.read_text(encoding="utf-8")
    assert page.split() == surface.reference().split(), "run python -m tests.surface"


@pytest.mark.parametrize("name", surface.commands())
def test_every_command_has_an_example_and_a_recorded_run(name):
    assert f"exact {name}" in surface.help_of(name).partition("Example")[2]
    assert any(run.split()[0] == name for run in surface.RUNS)


@pytest.mark.parametrize("suffix", surface.MODULES)
def test_every_public_name_is_on_the_api_page(suffix):
    assert set(importlib.import_module(f"exact{suffix}").__all__) <= surface.documented()


def test_help_loads_no_mathematics():
    program = (
        "import sys; from exact.cli.main import main; main(['--help']);"
        "print({'flint', 'numpy', 'sympy', 'matplotlib', 'rich'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.endswith("set()\n")
